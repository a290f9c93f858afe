package fn

import (
	"bytes"
	"errors"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// document is a resource as text that stands alone.
type document struct {
	data []byte
	// borrows is set if the resource has an alias to an anchor in another.
	borrows bool
}

func serialize(resource *yaml.Node) (document, error) {
	c := copier{anchors: map[string]*yaml.Node{}}
	data, err := encode(c.copy(resource))
	return document{data, c.borrows}, err
}

func encode(node *yaml.Node) ([]byte, error) {
	var text bytes.Buffer
	encoder := yaml.NewEncoder(&text)
	err := encoder.Encode(node)
	err = errors.Join(err, encoder.Close())
	return text.Bytes(), err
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
	text, err := encode(&yaml.Node{Kind: yaml.SequenceNode, Content: []*yaml.Node{{Kind: yaml.ScalarNode, Style: scalar.Style, Value: scalar.Value}}})
	var values []string
	return err == nil && yaml.Unmarshal(text, &values) == nil && len(values) == 1 && values[0] == scalar.Value
}
