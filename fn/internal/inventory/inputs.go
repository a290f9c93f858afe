package inventory

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// readManifests reads the volumes and runtime classes among files that are mostly about other things,
// and with withNodes also the nodes and pools.
func readManifests(files manifest.Files, withNodes bool) ([]nodes.File, []finding.Finding) {
	resources := files.OfKind(nodes.Kinds(withNodes)...)
	var findings []finding.Finding
	if withNodes {
		findings = append(unparsedNodes(files), unappliedPatches(files, resources)...)
	}
	var read []nodes.File
	for _, resource := range resources {
		name := fileOf(resource)
		object, fault := readResource(resource, resource.IsPatch())
		if fault != nil {
			findings = append(findings, fault.In(name))
			continue
		}
		read = append(read, nodes.File{Name: name, Objects: []nodes.Object{object}})
	}
	return read, findings
}

// fileOf is what findings call the file of a resource.
func fileOf(resource *manifest.Resource) string {
	if resource.FromHost {
		return cmp.Or(krm.HostPath(resource.Root), resource.File.Name)
	}
	return resource.File.Name
}

// readResource leaves out a patch, and a resource that a template shapes. That is worth a warning for a node or pool,
// as every verdict depends on it. A volume or class that is left out is like one that is not among the inputs.
func readResource(resource *manifest.Resource, isPatch bool) (nodes.Object, *finding.Finding) {
	isNodes := nodes.DescribesNodes(resource.Header)
	isTemplated := templateShapes(resource)
	switch {
	case isPatch && isNodes:
		return nodes.Object{}, new(notPatched(resource.ID(), "this patch"))
	case isTemplated && isNodes:
		return nodes.Object{}, new(templated(resource.ID().String()))
	case isPatch || isTemplated:
		return nodes.Object{}, nil
	}
	object, err := nodes.ReadObject(resource.Header, asWritten(resource.Root, resource.Template))
	if err != nil {
		return object, new(finding.New(finding.InvalidInput, "%v", err))
	}
	return object, nil
}

// templateShapes reports whether a template decides more of what is read than single values, which may be anything.
func templateShapes(resource *manifest.Resource) bool {
	if !resource.Template.HasExpressions() {
		return false
	}
	return slices.ContainsFunc(nodes.DecidingFields(resource.Header), func(path yamltree.Path) bool {
		field := resource.Root.At(path)
		isPrinted := field != nil && field.Kind == yamltree.Scalar && resource.Template.Opaque(field)
		return isPrinted || resource.Template.Decides(resource.Root, path, 0)
	})
}

// asWritten puts the expressions back that were hidden to parse a template.
func asWritten(n *yamltree.Node, template *mask.Template) *yamltree.Node {
	if !template.Opaque(n) {
		return n
	}
	if n.Kind == yamltree.Scalar {
		return yamltree.String(template.TextOf(n))
	}
	restored := &yamltree.Node{Kind: n.Kind}
	for _, child := range n.Content {
		restored.Content = append(restored.Content, asWritten(child, template))
	}
	return restored
}
