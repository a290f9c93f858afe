package workload

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// isWorkload reports whether a node is a resource of a known kind that has a pod. A reference to one has none.
func (e *Editor) isWorkload(n *yamltree.Node) bool {
	header := krm.HeaderOf(n)
	if header.Kind == "" || header.APIVersion == "" {
		return false
	}
	entry := e.lookUp(header)
	if entry == nil {
		return false
	}
	return slices.ContainsFunc(entry.Find(n).Sites, func(site sites.Site) bool {
		return !entry.IsBuiltIn() || hasContainers(n.At(site.Object))
	})
}

// holdsFiles reports whether the values of a kind are texts, which may be manifests.
func holdsFiles(header krm.Header) bool {
	return header.APIVersion == "v1" && (header.Kind == "ConfigMap" || header.Kind == "Secret")
}

// pointOutWorkloadsInFiles warns of each text in a ConfigMap or a Secret that has a workload.
func (e *Editor) pointOutWorkloadsInFiles(resource *target.Resource, report *Report) {
	for _, field := range []string{"data", "stringData"} {
		for name, file := range resource.Input.Get(field).Entries() {
			text := file.Text()
			if !strings.Contains(text, "kind") || !e.hasWorkIn(text) {
				continue
			}
			path := yamltree.Path{}.Child(field, name.Value)
			if found := e.workloadsInText(text); len(found) > 0 && !e.excludes(resource, path) {
				report.Add(path, finding.New(finding.Unreached,
					"the text of %s has a %s, which was left alone; edit it by hand, or run on the file that it is made from", name.Value, found[0].kind))
			}
		}
	}
}

// textWorkload is a workload in a text that need not parse.
type textWorkload struct {
	kind   string
	offset int
}

// workloadsInText goes by the kinds that each document names, as such a text is often a template.
func (e *Editor) workloadsInText(text string) []textWorkload {
	var found []textWorkload
	for _, piece := range krm.Split(text) {
		document := piece.In(text)
		kinds := krm.GuessKinds(document)
		i := slices.IndexFunc(kinds, func(kind string) bool { return e.seemsToHavePod(kind, document) })
		if i >= 0 {
			found = append(found, textWorkload{kind: kinds[i], offset: piece.Start + max(0, strings.Index(document, "kind: "+kinds[i]))})
		}
	}
	return found
}

func (e *Editor) seemsToHavePod(kind, text string) bool {
	if !strings.Contains(text, "apiVersion") || !strings.Contains(text, "spec") {
		return false
	}
	if (krm.Header{Kind: kind}).IsList() {
		return strings.Contains(text, "containers")
	}
	return slices.ContainsFunc(e.Config.Catalogue.ByKind(kind), func(entry *sites.Entry) bool {
		if entry.IsBuiltIn() {
			// A template may have its containers printed by another.
			return len(entry.Pods) > 0 && (strings.Contains(text, "containers") || strings.Contains(text, "template:"))
		}
		return len(entry.Pods) > 0 && strings.Contains(text, entry.Group+"/")
	})
}

// Unreached warns of the workloads that are no resources of the inputs: those in a document without a kind, such as
// a bare array, and those in partials, which are templates that other templates include.
func (e *Editor) Unreached(files, partials manifest.Files) []finding.Finding {
	found := make([][]finding.Finding, len(files))
	parallel.For(len(files), func(i int) { found[i] = e.unreachedInData(files[i]) })
	findings := slices.Concat(found...)

	for _, file := range partials {
		if !e.hasWorkIn(file.Text) {
			continue
		}
		lines := yamltree.Lines{Text: file.Text}
		for _, workload := range e.workloadsInText(file.Text) {
			f := finding.New(finding.Unreached, "left alone, as a .tpl file is not edited; edit it by hand, or run on the template's output").In(file.Name)
			f.Resource.Kind = workload.kind
			f.Line = lines.At(workload.offset)
			findings = append(findings, f)
		}
	}
	return findings
}

func (e *Editor) unreachedInData(file *manifest.File) []finding.Finding {
	var findings []finding.Finding
	lines := yamltree.Lines{Text: file.Text}
	for _, document := range file.Documents {
		text := document.Piece.In(file.Text)
		// Nearly all documents end here, after a few bytes.
		hasKind := hasLine(text, "kind:") || document.List != nil
		if hasKind || file.Patch || !e.mayNameWorkload(text) || !e.hasWorkIn(text) {
			continue
		}
		if header, sure := krm.Sniff(file.Text, document.Piece); sure && header.Kind != "" {
			continue
		}
		parsed, fault := mask.Parse(text)
		if fault != nil || parsed.Root.Get("kind") != nil {
			continue // Data that is no resource need not be YAML.
		}
		e.eachWorkload(parsed.Root, nil, func(root *yamltree.Node, path yamltree.Path) {
			resource := &target.Resource{Header: krm.HeaderOf(root), Input: root, Template: parsed}
			if resource.OptOut() != "" || e.excludes(resource, nil) {
				return
			}
			f := finding.New(finding.Unreached, "%s", whyUnreached(path)).In(file.Name)
			f.Resource = (&manifest.Resource{Root: root, Template: parsed}).ID()
			f.Line = lines.At(document.Piece.Start + int(root.Start))
			findings = append(findings, f)
		})
	}
	return findings
}

// mayNameWorkload reports whether a text has the kind and the API group of a workload. That spares most data a parse.
func (e *Editor) mayNameWorkload(text string) bool {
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
		if isUnseen(kind) || slices.ContainsFunc(e.Config.Catalogue.ByKind(kind), isWorkload) {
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

func (e *Editor) eachWorkload(n *yamltree.Node, path yamltree.Path, visit func(*yamltree.Node, yamltree.Path)) {
	if e.isWorkload(n) {
		visit(n, path)
		return
	}
	for i, item := range n.Items() {
		e.eachWorkload(item, path.Item(i), visit)
	}
	for key, value := range n.Entries() {
		if len(value.Content) > 0 {
			e.eachWorkload(value, path.Child(key.Value), visit)
		}
	}
}
