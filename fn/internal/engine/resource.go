package engine

import (
	"cmp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// resource is the work on one Kubernetes object.
type resource struct {
	*pieceRun
	header krm.Header
	id     finding.Resource
	// file is the one that a host took the resource from, if it says so.
	file string
	// patch marks a kustomize patch, in which a new list would replace that of the base.
	patch bool
	// entry is nil for a kind that is known to hold no pod, or not known to hold one.
	entry *sites.Entry
	// input is the data as it came, undone as it is without the last tracked run, and root as it is by now.
	input, undone, root *yamltree.Node
	draft               yamltree.Draft
	record              record
	// widest is the first pod that shadows no other.
	widest *pod
	// pending describes the changes, for --check.
	pending []string
	failed  bool
}

// editResource returns the wanted data, which is root itself if nothing is to change.
func (p *pieceRun) editResource(root *yamltree.Node, header krm.Header, fromHost bool) *yamltree.Node {
	if header.Kind == "" {
		return root
	}
	r := &resource{pieceRun: p, header: header, input: root, root: root}
	r.identify(fromHost)
	if r.entry = r.findEntry(); r.kindsDiffer() {
		p.workloads++
		r.report(finding.New(finding.Templated, "left alone, as a condition decides between kinds that keep their pods in different places; edit it by hand, or run on its output"), nil)
		return root
	}
	var search sites.Search
	if r.entry != nil {
		search = r.entry.Find(root)
		p.workloads++
		if int(root.End-root.Start) > krm.MaxWorkload {
			r.report(tooLarge(), nil)
			return root
		}
	}
	if reason := r.optOut(); reason != "" {
		for _, site := range search.Sites {
			r.newPod(site).skip(reason)
		}
		return root
	}
	r.checkShape(search)
	r.pointOutUnknownPods()

	pods := make([]*pod, len(search.Sites))
	for i, site := range search.Sites {
		pods[i] = r.newPod(site)
	}
	if r.undo(pods); r.failed {
		return root
	}
	r.undone = r.root
	for _, pod := range pods {
		if pod.edit(); r.failed {
			return root
		}
	}
	if r.writeRecord(); r.failed || yamltree.Equal(r.root, root) {
		return root
	}
	p.edited++
	if p.config.Check {
		r.report(finding.New(finding.PendingChange, "%s would change; run without check, and commit the result", cmp.Or(schedule.List(r.pending), "its record")), nil)
	}
	return r.root
}

func (r *resource) identify(fromHost bool) {
	// A copy lets the masked text of a template be freed.
	text := func(keys ...string) string {
		if r.template.HasExpressions() {
			return strings.Clone(r.template.TextOf(r.input.Get(keys...)))
		}
		return r.input.Get(keys...).Text()
	}
	r.id = finding.Resource{
		APIVersion: cmp.Or(text("apiVersion"), r.header.APIVersion),
		Kind:       cmp.Or(text("kind"), r.header.Kind),
		Namespace:  text("metadata", "namespace"),
		Name:       cmp.Or(text("metadata", "name"), text("metadata", "generateName")),
	}
	r.patch = r.source.Patch || len(r.patches) > 0 && r.patches[pathAnnotation(r.input)]
	if fromHost {
		r.file = pathAnnotation(r.input)
	}
}

func (r *resource) findEntry() *sites.Entry {
	entry := r.entryFor(r.header)
	if entry == nil && r.undecided(r.input, "apiVersion") {
		// Charts choose between the API versions of a built-in kind.
		entry = r.builtIn(r.header.Kind)
	}
	switch {
	case entry != nil && len(entry.Pods) > 0:
		return entry
	case entry == nil && len(r.input.Get("spec", "template", "spec", "containers").Items()) > 0:
		return sites.UsualTemplate
	case entry == nil && r.undecided(r.input, "kind") && r.input.Get("spec", "template") != nil:
		return sites.UsualTemplate
	default:
		return nil
	}
}

// undecided reports whether a template expression decides the value of a key, or which of several counts.
func (r *resource) undecided(mapping *yamltree.Node, key string) bool {
	return r.template.HasExpressions() && (r.template.Opaque(mapping.Get(key)) || mapping.Count(key) > 1)
}

// report notes a finding at a path, or at the nearest node above it that the input has.
func (r *resource) report(f finding.Finding, path yamltree.Path) {
	r.failed = r.failed || f.Code == finding.InvalidInput || f.Code == finding.Limit
	f.Resource, f.Field, f.File = r.id, path.String(), cmp.Or(r.file, r.source.Name)
	r.findings = append(r.findings, placed[finding.Finding]{f, r.offsetOf(path)})
}

// offsetOf is negative for a resource from a host, whose lines are not those of its file.
func (r *resource) offsetOf(path yamltree.Path) int {
	if r.file != "" {
		return -1
	}
	n, offset := r.input, r.input.Start
	for i, step := range path {
		key, child := n.Entry(step.Key)
		if step.InList {
			child = n.At(path[i : i+1])
			key = child
		}
		if child == nil {
			break
		}
		n, offset = child, key.Start
	}
	return r.piece.Start + int(offset)
}
