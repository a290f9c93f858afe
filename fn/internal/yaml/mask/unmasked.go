package mask

import (
	"sort"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// realExpressions returns the expressions of a document that parses unmasked, less those that only look like one.
// It reports false if YAML has taken a line of the template for the rest of a scalar.
func realExpressions(document *yamltree.Document, expressions []expression) ([]expression, bool) {
	kept := make([]expression, 0, len(expressions))
	for _, x := range expressions {
		scalar := nextScalar(document.Root, x.start)
		inScalar := scalar != nil && int(scalar.Start) <= x.start
		switch {
		case inScalar && breaksOut(document.Text, scalar, x):
			return nil, false
		case inScalar && x.end > int(scalar.End):
			continue // The braces are in two different strings.
		case !inScalar && scalar != nil && x.end > int(scalar.Start):
			continue // The braces open in a comment and close in a string.
		case !inScalar && !x.controls() && !x.output.mayHaveLines():
			continue // What it prints stays inside its comment.
		}
		x.printsLines = false
		kept = append(kept, x)
	}
	markBlocksAsText(document.Root, kept)
	return kept, true
}

// markBlocksAsText gives the role "prints" to the control expressions that cannot decide on keys. A block within
// one string is only text. So is an unbalanced one, which is most likely a template for another program.
func markBlocksAsText(root *yamltree.Node, expressions []expression) {
	var open []*expression
	for i := range expressions {
		x := &expressions[i]
		switch {
		case !x.controls():
		case x.role == opens:
			open = append(open, x)
		case len(open) == 0:
			x.role = prints
		case x.role == branches:
			if inOneScalar(root, open[len(open)-1], x) {
				x.role = prints
			}
		case x.role == closes:
			opener := open[len(open)-1]
			open = open[:len(open)-1]
			if inOneScalar(root, opener, x) {
				opener.role = prints
				x.role = prints
			}
		}
	}
	for _, opener := range open {
		opener.role = prints
	}
}

func inOneScalar(root *yamltree.Node, first, last *expression) bool {
	scalar := scalarAround(root, last.start)
	return scalar != nil && first.start >= int(scalar.Start)
}

// breaksOut reports whether an expression that YAML has taken for a part of a scalar really stands outside it.
func breaksOut(text string, scalar *yamltree.Node, x expression) bool {
	switch scalar.Style {
	case yamltree.Block:
		return x.printsLines && x.output.hasExactIndent() && x.output.rest < textColumn(text, scalar)
	case yamltree.Plain:
		followsValue := x.role == silent && x.end == int(scalar.End)
		return x.alone || x.printsLines || followsValue
	default:
		return false
	}
}

// textColumn is the indentation of a block scalar's text.
func textColumn(text string, scalar *yamltree.Node) int {
	body := text[yamltree.NextLine(text, scalar.Body()):]
	return yamltree.Column(body, len(body)-len(strings.TrimLeft(body, " \r\n")))
}

// nextScalar is the first scalar in n that ends after an offset, or nil.
func nextScalar(n *yamltree.Node, offset int) *yamltree.Node {
	if n == nil || int(n.End) <= offset {
		return nil
	}
	if n.Kind == yamltree.Scalar {
		return n
	}
	children := n.Written()
	first := sort.Search(len(children), func(i int) bool { return int(children[i].End) > offset })
	for _, child := range children[first:] {
		if scalar := nextScalar(child, offset); scalar != nil {
			return scalar
		}
	}
	return nil
}

// scalarAround is the scalar in n that holds an offset, or nil.
func scalarAround(n *yamltree.Node, offset int) *yamltree.Node {
	scalar := nextScalar(n, offset)
	if scalar == nil || int(scalar.Start) > offset {
		return nil
	}
	return scalar
}
