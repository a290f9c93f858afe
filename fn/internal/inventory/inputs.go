package inventory

import (
	"regexp"
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// readManifests reads the volumes and runtime classes among files that are mostly about other things,
// and with withNodes also the nodes and pools.
func readManifests(inputs *workspace.Workspace, withNodes bool) ([]nodes.Object, []finding.Finding) {
	resources := inputs.OfKind(nodes.Kinds(withNodes)...)
	var findings []finding.Finding
	if withNodes {
		findings = append(unparsedNodes(inputs), unappliedPatches(inputs, resources)...)
	}
	var read []nodes.Object
	for _, resource := range resources {
		name := resource.FileName()
		object, fault := readResource(resource, inputs.IsPatch(resource))
		if fault != nil {
			findings = append(findings, fault.In(name))
			continue
		}
		object.File = name
		read = append(read, object)
	}
	return read, findings
}

// readResource leaves out a patch, and a resource that a template shapes. That is worth a warning for a node or pool,
// as every verdict depends on it. A volume or class that is left out is like one that is not among the inputs.
func readResource(resource *workspace.Resource, isPatch bool) (nodes.Object, *finding.Finding) {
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
func templateShapes(resource *workspace.Resource) bool {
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

var namesNodeKind = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`kind["']?:\s*["']?(Node|NodeList|NodePool|ClusterConfig)\b`)
})

// unparsedNodes reports the nodes and pools that OfKind leaves out because they do not parse.
func unparsedNodes(inputs *workspace.Workspace) []finding.Finding {
	var findings []finding.Finding
	for _, file := range inputs.Files {
		_, faults := file.Parse(func(header krm.Header, sure bool, text string) bool {
			if sure && !header.IsList() {
				return nodes.DescribesNodes(header)
			}
			return namesNodeKind().MatchString(text)
		})
		for _, fault := range faults {
			if fault.Templated {
				fault.Finding.Message = templated("this node or pool").Message
			}
			findings = append(findings, fault.Finding)
		}
	}
	return findings
}

func templated(what string) finding.Finding {
	return finding.New(finding.Templated, "%s is not counted, as a template decides what it holds; give --nodes the template's output", what)
}
