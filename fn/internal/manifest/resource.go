package manifest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Resource is a parsed document, or an item of a list. Without a kind it is other data, such as a chart's values.
type Resource struct {
	File   *File
	Header krm.Header
	Root   *yamltree.Node
	// Template is the document that Root was read from.
	Template *mask.Template
	// FromHost is set for an item of a ResourceList.
	FromHost bool
	// Fragment is set for a resource that was made up from a patch. What it lacks is unknown, and it gets no record.
	Fragment *Fragment
	// Choices is nil outside a kustomize build. In one, it has the rules for the pods that selectors
	// are not to be asked about, and the outcome has those of every pod.
	Choices policy.Choices
	// start is the document's offset in the file.
	start int
	// seal is nil unless SOPS has encrypted the resource.
	seal *seal
}

// Fragment says how little is known of a resource.
type Fragment struct {
	// KindIsUnknown is set if its kind only stands for any that keeps a pod in the same place.
	KindIsUnknown bool
}

// IsPatch reports whether a kustomization lists the resource's file as a patch.
func (r *Resource) IsPatch() bool {
	return r.File.Patch || len(r.File.HostPatches) > 0 && r.File.HostPatches[krm.HostPath(r.Root)]
}

// HasUnseenKind reports whether the resource shows no kind, but is a template that may print one.
func (r *Resource) HasUnseenKind() bool {
	return r.Header.Kind == "" && r.Root.IsMapping() && r.Template.Decides(r.Root, yamltree.Path{}.Child("kind"), 0)
}

// Outcome is what is to become of one resource.
type Outcome struct {
	// Root is the wanted data. It is nil if nothing is to change.
	Root      *yamltree.Node
	Findings  []At[finding.Finding]
	Pods      []At[explain.Pod]
	PodGroups []At[nodes.PodGroup]
	// Workloads is 1 for a resource that holds a pod, and Edited is 1 if that has changed.
	Workloads, Edited int
	// IsRelease is set for a workload that describes Helm releases.
	IsRelease bool
	// EditsOthers is set if the workload's change lies in other resources too, as values in a ConfigMap do.
	EditsOthers bool
	Choices     policy.Choices
}

// At is a value and the path in its resource that it is about. Its file and line are filled in from that.
type At[T any] struct {
	Value T
	Path  yamltree.Path
}

// Report adds a finding about a path in a resource.
func (o *Outcome) Report(id finding.Resource, path yamltree.Path, f finding.Finding) {
	f.Resource = id
	f.Field = path.String()
	o.Findings = append(o.Findings, At[finding.Finding]{f, path})
}

// ID is what findings call the resource.
func (r *Resource) ID() finding.Resource {
	return finding.Resource{
		APIVersion: cmp.Or(r.textAt("apiVersion"), r.Header.APIVersion),
		Kind:       cmp.Or(r.textAt("kind"), r.Header.Kind),
		Namespace:  r.textAt("metadata", "namespace"),
		Name:       cmp.Or(r.textAt("metadata", "name"), r.textAt("metadata", "generateName")),
		Ordinal:    krm.Ordinal(r.Root),
	}
}

func (r *Resource) textAt(keys ...string) string {
	if !r.Template.HasExpressions() {
		return r.Root.Get(keys...).Text()
	}
	// A copy lets the masked text of a template be freed.
	return strings.Clone(r.Template.TextOf(r.Root.Get(keys...)))
}

// location is a place in an input whose line is still to be counted.
type location struct {
	file string
	// offset is negative where there is no line to give.
	offset int
}

// locate finds a path, or the nearest node above it that the resource has.
func (r *Resource) locate(path yamltree.Path) location {
	if r.FromHost {
		// The lines of a ResourceList are not those of the host's file.
		if file := krm.HostPath(r.Root); file != "" {
			return location{file: file, offset: -1}
		}
	}
	offset := r.start
	if nearest := r.Root.Nearest(path); nearest != nil {
		offset += int(nearest.Start)
	}
	return location{file: r.File.Name, offset: offset}
}

// mapResources calls change for each resource in a parsed part, and returns the part's data with what it gave.
func (p part) mapResources(parsed *mask.Template, change func(*Resource) *yamltree.Node) *yamltree.Node {
	var walk func(root *yamltree.Node, list krm.Header) *yamltree.Node
	walk = func(root *yamltree.Node, list krm.Header) *yamltree.Node {
		header := krm.HeaderOf(root).Within(list)
		items := root.Get("items")
		if !header.IsList() || !items.IsSequence() {
			return change(&Resource{File: p.file, Header: header, Root: root, Template: parsed, FromHost: list.IsResourceList(), start: p.piece.Start, seal: cmp.Or(p.file.seal, sealOf(root))})
		}
		changed := make([]*yamltree.Node, len(items.Content))
		for i, item := range items.Content {
			changed[i] = walk(item, header)
		}
		if slices.Equal(changed, items.Content) {
			return root
		}
		return root.Set("items", items.WithItems(changed))
	}

	root := p.piece.Root(parsed.Root)
	want := walk(root, p.list)
	switch {
	case want == root:
		return parsed.Root
	case root != parsed.Root: // An item of a block list parses as a list of one.
		return parsed.Root.WithItems([]*yamltree.Node{want})
	default:
		return want
	}
}
