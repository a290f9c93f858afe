package fn

import (
	"fmt"

	"sigs.k8s.io/kustomize/kyaml/kio/kioutil"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// editItems runs the engine on parsed resources by way of their text. Editing the nodes instead
// would miss what "<<" brings in, and change every alias of an anchored node.
// It changes nothing unless it succeeds and no finding is an error.
func editItems(items []*yaml.RNode, config []byte) ([]finding.Finding, error) {
	inputs := make([]engine.Input, len(items))
	documents := make([]document, len(items))
	for i, item := range items {
		if item.IsNil() {
			continue
		}
		var err error
		if documents[i], err = serialize(item.YNode()); err != nil {
			return nil, fmt.Errorf("item %d: %w", i, err)
		}
		inputs[i] = engine.Input{Name: pathOf(item), Data: documents[i].data, IsPrinted: true}
	}

	result := run(inputs, config)
	findings := result.Findings
	for i := range findings {
		findings[i].Line = 0 // it counts lines in a text that the caller never saw
	}
	if result.ExitCode != finding.ExitDone {
		return findings, nil
	}

	edited := make([]*yaml.RNode, len(items))
	for i, output := range result.Outputs {
		// An item with an alias into another must not follow that one's edit.
		if !output.Changed() && !documents[i].borrows {
			continue
		}
		var err error
		if edited[i], err = yaml.Parse(output.Edited()); err != nil {
			return findings, fmt.Errorf("item %d: kyaml cannot read the edited resource: %w", i, err)
		}
	}
	for i, item := range edited {
		if item != nil {
			items[i].SetYNode(item.YNode())
		}
	}
	return findings, nil
}

// pathOf is the file that a resource came from. kyaml's own getter panics on some shapes.
func pathOf(resource *yaml.RNode) string {
	for _, key := range []string{kioutil.PathAnnotation, "config.kubernetes.io/path"} {
		if path, err := resource.Pipe(yaml.Lookup("metadata", "annotations", key)); err == nil && path != nil {
			return path.YNode().Value
		}
	}
	return ""
}

// document is a resource as text that stands alone.
type document struct {
	data []byte
	// borrows is set if the resource has an alias to an anchor in another.
	borrows bool
}

func serialize(resource *yaml.Node) (document, error) {
	c := copier{anchors: map[string]*yaml.Node{}}
	data, err := yaml.Marshal(c.copy(resource))
	return document{data, c.borrows}, err
}

// copier copies nodes into a form that kyaml prints without loss.
type copier struct {
	anchors map[string]*yaml.Node
	borrows bool
}

func (c *copier) copy(node *yaml.Node) *yaml.Node {
	if node.Kind == yaml.AliasNode && node.Alias != nil && c.anchors[node.Value] != node.Alias {
		// The first use of a foreign anchor defines it, so nothing is expanded more than once.
		c.borrows = true
		node = node.Alias
	}
	if node.Anchor != "" {
		c.anchors[node.Anchor] = node
	}
	copied := *node
	copied.Content = make([]*yaml.Node, len(node.Content))
	for i, child := range node.Content {
		copied.Content[i] = c.copy(child)
	}
	if node.Style&(yaml.FoldedStyle|yaml.LiteralStyle) != 0 && !survivesPrinting(node) {
		copied.Style = yaml.DoubleQuotedStyle
	}
	if node.Tag == yaml.MergeTag {
		copied.Tag = "" // or it is printed as "!!merge <<"
	}
	return &copied
}

// survivesPrinting is false for the block scalars whose value kyaml changes by printing them.
func survivesPrinting(scalar *yaml.Node) bool {
	text, err := yaml.Marshal(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Style: scalar.Style, Value: scalar.Value}}})
	var values []string
	return err == nil && yaml.Unmarshal(text, &values) == nil && len(values) == 1 && values[0] == scalar.Value
}
