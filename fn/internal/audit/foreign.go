package audit

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/audit/code"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// foreignWorkloads names the workloads of a file that is written for another tool, and is not edited.
func (a *Auditor) foreignWorkloads(inputs *workspace.Workspace, file *workspace.File) []finding.Finding {
	var found []textWorkload
	advice := "edit it by hand, and then accept this by its path"
	switch {
	case !code.IsCode(file.Name):
		advice = "edit it by hand, or run on the template's output"
		if a.HasWorkIn(file.Text) {
			found = a.workloadsInText(file.Text)
		}
	case a.Decider.HasConstraints(): // Without them, a leftover says more.
		found = a.workloadsInCode(file)
	}
	var findings []finding.Finding
	for _, workload := range found {
		subject := &policy.Subject{Group: policy.Unknown, Version: policy.Unknown, Kind: workload.kind, Name: cmp.Or(workload.name, policy.Unknown)}
		if a.excludesWhatItDeploys(a.around(inputs, &workspace.Resource{File: file}), subject) {
			continue
		}
		f := finding.New(finding.Unreached, "left alone, as a %s file is not edited; %s", filepath.Ext(file.Name), advice).In(file.Name)
		f.Resource = finding.Resource{Kind: workload.kind, Name: workload.name}
		f.Line = workload.line
		findings = append(findings, f)
	}
	return findings
}

// terraformWorkload matches the types of resource that have a pod, or install a chart.
var terraformWorkload = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(helm_release|kubernetes_(pod|deployment|daemon_?set|stateful_set|replication_controller|job|cron_job)(_v1)?)$`)
})

// workloadsInCode finds Terraform's own workloads, and the manifests that code holds as an object or in a string.
func (a *Auditor) workloadsInCode(file *workspace.File) []textWorkload {
	read := code.Read(file.Name, file.Text)
	lines := yamltree.Lines{Text: file.Text}
	var found []textWorkload
	for _, block := range read.Blocks {
		if names := block.Names; len(names) == 3 && names[0] == "resource" && terraformWorkload().MatchString(names[1]) {
			found = append(found, textWorkload{kind: names[1], name: names[2], line: lines.At(block.Start)})
		}
	}
	for _, word := range read.Words {
		switch {
		case word.Key == "kind" && a.seemsToHavePod(word.Text, file.Text[word.In.Start:word.In.End]):
			found = append(found, textWorkload{kind: word.Text, line: lines.At(word.Start)})
		case strings.Contains(word.Text, "apiVersion") && strings.Contains(word.Text, "kind"):
			start := word.Start + strings.Index(file.Text[word.Start:], word.Text)
			for _, inString := range a.workloadsInText(unindented(word.Text)) {
				found = append(found, textWorkload{kind: inString.kind, line: lines.At(start) + inString.line - 1})
			}
		}
	}
	slices.SortStableFunc(found, func(a, b textWorkload) int { return a.line - b.line })
	return found
}

// unindented takes the indentation of a text's first line off all its lines.
func unindented(text string) string {
	body := strings.TrimLeft(text, "\r\n")
	indent := body[:len(body)-len(strings.TrimLeft(body, " \t"))]
	return strings.ReplaceAll("\n"+text, "\n"+indent, "\n")[1:]
}

// releaseKinds are those that install a chart if they name one, by their API group.
var releaseKinds = map[string]string{"HelmRelease": "helm.toolkit.fluxcd.io", "HelmChart": "helm.cattle.io", "Application": "argoproj.io"}

// seemsToBeRelease is false for a reference to a release, and for a patch of its values.
func seemsToBeRelease(kind, text string) bool {
	group, isRelease := releaseKinds[kind]
	return isRelease && strings.Contains(text, group) && strings.Contains(text, "chart")
}

// isRelease is seemsToBeRelease for parsed data.
func isRelease(n *yamltree.Node) bool {
	header := krm.HeaderOf(n)
	group, _ := header.GroupVersion()
	spec := n.Get("spec")
	hasChart := func(source *yamltree.Node) bool { return source.Get("chart") != nil || source.Get("chartRef") != nil }
	return group != "" && releaseKinds[header.Kind] == group &&
		(hasChart(spec) || hasChart(spec.Get("source")) || slices.ContainsFunc(spec.Get("sources").Items(), hasChart))
}

// fleetBundles names the charts that Rancher's Fleet installs, by a fleet.yaml or by a resource that is made from one.
func (a *Auditor) fleetBundles(inputs *workspace.Workspace, file *workspace.File) []finding.Finding {
	if !a.Decider.HasConstraints() {
		return nil
	}
	base := filepath.Base(file.Name)
	isNamed := base == "fleet.yaml" || base == "fleet.yml"
	bundles, _ := file.Parse(func(header krm.Header, _ bool, text string) bool {
		if header.Kind != "" {
			return strings.HasPrefix(header.APIVersion, "fleet.cattle.io/")
		}
		return isNamed || krm.HasLine(text, "defaultNamespace:") || krm.HasLine(text, "targetCustomizations:")
	})
	var findings []finding.Finding
	for _, bundle := range bundles {
		helm := chartOptionsOf(bundle)
		if helm == nil {
			continue
		}
		resource := &target.Resource{Header: bundle.Header, Input: bundle.Root, Template: bundle.Template}
		if resource.OptOut() == "" && !a.excludesWhatItDeploys(a.around(inputs, bundle), resource.Subject()) {
			f := finding.New(finding.Unreached,
				"left alone, as a Fleet bundle is not edited; set its chart's values by hand, and then accept this by its path").In(bundle.FileName())
			f.Resource = bundle.ID()
			if !bundle.FromHost {
				f.Line = bundle.Line(helm)
			}
			findings = append(findings, f)
		}
	}
	return findings
}

// chartOptionsOf returns a bundle's first options for Helm that name a chart or give it values, or nil.
// A bundle of plain manifests may have others, such as the name of its release.
func chartOptionsOf(bundle *workspace.Resource) *yamltree.Node {
	options := bundle.Root
	if bundle.Header.Kind != "" {
		options = options.Get("spec")
	}
	for _, holder := range slices.Concat([]*yamltree.Node{options}, options.Get("targetCustomizations").Items(), options.Get("targets").Items()) {
		helm := holder.Get("helm")
		if slices.ContainsFunc([]string{"chart", "repo", "values", "valuesFiles", "valuesFrom"}, func(key string) bool { return !helm.Get(key).IsEmpty() }) {
			return helm
		}
	}
	return nil
}
