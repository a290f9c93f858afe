package audit

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/audit/code"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// isWorkload reports whether a node is a resource of a known kind that has a pod. A reference to one has none.
func (a *Auditor) isWorkload(n *yamltree.Node) bool {
	return slices.ContainsFunc(a.catalogue.PodsIn(n), func(site sites.Site) bool {
		return !a.catalogue.For(krm.HeaderOf(n)).IsBuiltIn() || hasContainers(n.At(site.Object))
	})
}

// HoldsFiles reports whether the values of a kind are texts, which may be manifests.
func HoldsFiles(header krm.Header) bool {
	return header.APIVersion == "v1" && (header.Kind == "ConfigMap" || header.Kind == "Secret")
}

// reportWorkloadsInFiles warns of each text in a ConfigMap or a Secret that has a workload.
func (a *Auditor) reportWorkloadsInFiles(job *place.Job, resource *target.Resource) {
	for _, field := range []string{"data", "stringData"} {
		for name, file := range resource.Input.Get(field).Entries() {
			a.reportWorkloadsAt(job, resource, yamltree.Path{}.Child(field, name.Value), file.Text())
		}
	}
}

func (a *Auditor) reportWorkloadsAt(job *place.Job, resource *target.Resource, path yamltree.Path, text string) {
	if !strings.Contains(text, "kind") || !a.HasWorkIn(text) {
		return
	}
	if found := a.workloadsInText(text); len(found) > 0 && !a.Excludes(job.Surroundings(), resource, path) {
		job.Add(path, finding.New(finding.Unreached,
			"the text of %s has a %s, which was left alone; edit it by hand, or run on the file that it is made from", path[len(path)-1].Key, found[0].kind))
	}
}

// textWorkload is a workload in a text that need not parse.
type textWorkload struct {
	// name is known only for a resource of Terraform.
	kind, name string
	line       int
}

// workloadsInText goes by the kinds that each document names, as such a text is often a template.
func (a *Auditor) workloadsInText(text string) []textWorkload {
	var found []textWorkload
	lines := yamltree.Lines{Text: text}
	for _, piece := range krm.Split(text) {
		document := piece.In(text)
		kinds := krm.GuessKinds(document)
		i := slices.IndexFunc(kinds, func(kind string) bool { return a.seemsToHavePod(kind, document) })
		if i >= 0 {
			offset := piece.Start + max(0, strings.Index(document, "kind: "+kinds[i]))
			found = append(found, textWorkload{kind: kinds[i], line: lines.At(offset)})
		}
	}
	return found
}

func (a *Auditor) seemsToHavePod(kind, text string) bool {
	if !strings.Contains(text, "apiVersion") || !strings.Contains(text, "spec") {
		return false
	}
	if a.Decider.HasConstraints() && seemsToBeRelease(kind, text) {
		return true
	}
	if (krm.Header{Kind: kind}).IsList() {
		return strings.Contains(text, "containers")
	}
	// A template may have its containers printed by another.
	isBare := a.catalogue.BuiltInKind(kind) != nil && !strings.Contains(text, "containers") && !strings.Contains(text, "template:")
	return !isBare && a.catalogue.MayHavePod(kind, text)
}

// Unreached warns of the workloads that are no resources of the inputs: those in a document without a kind, such as
// a bare array, those that Fleet installs, and those in partials, which are templates and code for other tools.
func (a *Auditor) Unreached(inputs *workspace.Workspace, partials []*workspace.File) []finding.Finding {
	ofInputs := parallel.Map(inputs.Files, func(file *workspace.File) []finding.Finding {
		switch {
		case code.IsCode(file.Name):
			return a.foreignWorkloads(inputs, file)
		case inputs.IsPatchFile(file) || inputs.IsSpared(file):
			return nil
		default:
			return append(a.unreachedInData(inputs, file), a.fleetBundles(inputs, file)...)
		}
	})
	ofPartials := parallel.Map(partials, func(file *workspace.File) []finding.Finding { return a.foreignWorkloads(inputs, file) })
	return slices.Concat(append(ofInputs, ofPartials...)...)
}

func (a *Auditor) unreachedInData(inputs *workspace.Workspace, file *workspace.File) []finding.Finding {
	// Nearly all documents end at the first test. Data that is no resource need not be YAML, so its faults do not count.
	documents, _ := file.Parse(func(header krm.Header, _ bool, text string) bool {
		return header.Kind == "" && !krm.HasLine(text, "kind:") && a.mayNameWorkload(text) && a.HasWorkIn(text)
	})
	var findings []finding.Finding
	for _, data := range documents {
		data.Root.Walk(nil, func(n *yamltree.Node, path yamltree.Path) bool {
			if !a.isWorkload(n) {
				return data.Header.Kind == ""
			}
			resource := &target.Resource{Header: krm.HeaderOf(n), Input: n, Template: data.Template}
			if len(path) > 0 && resource.OptOut() == "" && !a.Excludes(a.around(inputs, data), resource, nil) {
				f := finding.New(finding.Unreached, "%s", whyUnreached(path)).In(file.Name)
				f.Resource = (&workspace.Resource{Root: n, Template: data.Template}).ID()
				f.Line = data.Line(n)
				findings = append(findings, f)
			}
			return false
		})
	}
	return findings
}

// mayNameWorkload reports whether a text has the kind and the API group of a workload. That spares most data a parse.
func (a *Auditor) mayNameWorkload(text string) bool {
	groups := map[string]bool{}
	hasUnseenGroup := false
	for _, apiVersion := range krm.ValuesOf(text, "apiVersion") {
		if !strings.HasPrefix(apiVersion, "{") || strings.HasPrefix(apiVersion, "{{") {
			group, _ := krm.Header{APIVersion: apiVersion}.GroupVersion()
			groups[group] = true
			hasUnseenGroup = hasUnseenGroup || isUnseen(apiVersion)
		}
	}
	if len(groups) == 0 {
		return false
	}
	isWorkload := func(entry *sites.Entry) bool {
		return len(entry.Pods) > 0 && (hasUnseenGroup || entry.IsBuiltIn() || groups[entry.Group])
	}
	for _, kind := range krm.ValuesOf(text, "kind") {
		if isUnseen(kind) || slices.ContainsFunc(a.catalogue.ByKind(kind), isWorkload) {
			return true
		}
	}
	return false
}

// isUnseen reports whether only a parser can tell a value from its first word.
func isUnseen(word string) bool { return word == "" || strings.ContainsAny(word, `*&!\`) }

func whyUnreached(path yamltree.Path) string {
	if len(path) == 1 && path[0].InList {
		return "left alone, as a bare array is no Kubernetes resource; put its items in a List, or in documents of their own"
	}
	return "left alone, as it stands at " + path.String() + " in data that is no Kubernetes resource; edit it by hand, or run on what is made of it"
}
