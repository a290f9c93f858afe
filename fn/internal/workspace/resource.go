package workspace

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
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
	// IsBuilt is set for what kustomize has made of a resource in File, or would make.
	IsBuilt bool

	// start is the document's offset in the file.
	start int
	// sops is nil unless SOPS has encrypted the resource.
	sops *sopsMetadata
}

// resourceKey tells a resource from all others, however often it was parsed.
type resourceKey struct {
	file   *File
	offset int
}

func (r *Resource) key() resourceKey { return resourceKey{r.File, r.start + startOf(r.Root)} }

// Built returns other data for the resource, such as what a patch makes of it. It is read as if it stood in a file,
// so that expressions in its strings are known for what they are.
func (r *Resource) Built(root *yamltree.Node) (*Resource, error) {
	parsed, fault := mask.Parse(yamledit.JSON(root))
	if fault != nil {
		return nil, fault
	}
	return &Resource{File: r.File, Header: krm.HeaderOf(parsed.Root), Root: parsed.Root, Template: parsed, IsBuilt: true, sops: r.sops}, nil
}

// FileName is what findings call the resource's file, or the one that a host took it from.
func (r *Resource) FileName() string {
	file, _ := r.locate(nil)
	return file
}

// Line is that on which a node of the resource starts.
func (r *Resource) Line(n *yamltree.Node) int { return r.File.LineAt(r.start + int(n.Start)) }

// HasUnseenKind reports whether the resource shows no kind, but is a template that may print one.
func (r *Resource) HasUnseenKind() bool {
	return r.Header.Kind == "" && r.Root.IsMapping() && r.Template.Decides(r.Root, yamltree.Path{}.Child("kind"), 0)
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

// locate finds a path, or the nearest node above it that the resource has.
func (r *Resource) locate(path yamltree.Path) (file string, line int) {
	if r.FromHost {
		if file := krm.HostPath(r.Root); file != "" {
			return file, 0 // The lines of a ResourceList are not those of the host's file.
		}
	}
	return r.File.Name, r.File.LineAt(r.start + startOf(r.Root.Nearest(path)))
}

// startOf is 0 for the root of an empty document.
func startOf(n *yamltree.Node) int {
	if n == nil {
		return 0
	}
	return int(n.Start)
}

// mapResources calls change for each resource in a parsed part, and returns the part's data with what it gave.
func (p Part) mapResources(parsed *mask.Template, change func(*Resource) *yamltree.Node) *yamltree.Node {
	var walk func(root *yamltree.Node, list krm.Header) *yamltree.Node
	walk = func(root *yamltree.Node, list krm.Header) *yamltree.Node {
		header := krm.HeaderOf(root).Within(list)
		items := root.Get("items")
		if !header.IsList() || !items.IsSequence() {
			return change(&Resource{File: p.file, Header: header, Root: root, Template: parsed, FromHost: list.IsResourceList(), start: p.Piece.Start, sops: cmp.Or(p.file.sops, sopsMetadataOf(root))})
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

	root := p.Piece.Root(parsed.Root)
	want := walk(root, p.listHeader())
	switch {
	case want == root:
		return parsed.Root
	case root != parsed.Root: // An item of a block list parses as a list of one.
		return parsed.Root.WithItems([]*yamltree.Node{want})
	default:
		return want
	}
}
