package mask

import (
	"errors"
	"slices"
	"sort"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Template is a parsed document with the expressions in it. Most documents have none.
type Template struct {
	*yamltree.Document
	// Source is the text before masking. The nodes' offsets hold for it too.
	Source      string
	expressions []expression
	lines       []line
}

// Fault says why a document does not parse, even masked.
type Fault struct {
	*yamltree.ParseError
	// Templated is set if an expression outside its scalars and comments may be the cause.
	Templated bool
}

// Parser reads documents. The zero value is for the text of a file.
type Parser struct {
	// BlockScalarsAreText is for what another program has printed as YAML, where no expression stands in one.
	BlockScalarsAreText bool
	// Unusual, if set, is the fault of any text that the quick scanner does not read.
	Unusual *yamltree.ParseError
	// Arena, if set, holds the nodes.
	Arena *yamltree.Arena
}

// Parse reads the text of a file.
func Parse(text string) (*Template, *Fault) { return Parser{}.Parse(text) }

// Parse reads a document as it stands if its expressions all lie in scalars and comments, and else masked.
func (p Parser) Parse(text string) (*Template, *Fault) {
	plain, fault := p.parseYAML(text)
	expressions := find(text)
	if p.BlockScalarsAreText && fault == nil {
		expressions = outsideBlockScalars(plain, expressions)
	}
	readOutputs(text, expressions)
	place(text, expressions)
	if len(expressions) == 0 || fault != nil && fault.Limit {
		return newTemplate(plain, text, nil), fault
	}
	if fault == nil && !plain.ComplexKeys {
		if inScalars, ok := confine(plain, expressions); ok {
			return newTemplate(plain, text, inScalars), nil
		}
	}
	for _, blankControls := range []bool{false, true} {
		var masked *yamltree.Document
		masked, fault = p.parseYAML(hide(text, expressions, blankControls))
		if fault == nil {
			return newTemplate(masked, text, expressions), nil
		}
		if !slices.ContainsFunc(expressions, func(x expression) bool { return x.role != prints && !x.alone }) {
			break
		}
	}
	fault.Templated = !fault.Limit && (plain != nil || outsideScalars(text, expressions))
	return nil, fault
}

// outsideBlockScalars finds the expressions again without those scalars, as one that starts there may hide others.
func outsideBlockScalars(document *yamltree.Document, expressions []expression) []expression {
	startsInOne := func(x expression) bool {
		scalar := scalarAround(document.Root, x.start)
		return scalar != nil && scalar.Style == yamltree.Block
	}
	if !slices.ContainsFunc(expressions, startsInOne) {
		return expressions
	}
	text := []byte(document.Text)
	for scalar := nextScalar(document.Root, 0); scalar != nil; scalar = nextScalar(document.Root, int(scalar.End)) {
		if scalar.Style == yamltree.Block {
			copy(text[scalar.Start:], strings.Repeat(" ", int(scalar.End-scalar.Start)))
		}
	}
	return find(string(text))
}

func (p Parser) parseYAML(text string) (*yamltree.Document, *Fault) {
	if p.Unusual != nil {
		if document, isUsual := p.Arena.ParseUsual(text); isUsual {
			return document, nil
		}
		return nil, &Fault{ParseError: p.Unusual}
	}
	document, err := p.Arena.Parse(text)
	if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
		return nil, &Fault{ParseError: fault}
	}
	return document, nil
}

func newTemplate(document *yamltree.Document, source string, expressions []expression) *Template {
	if document == nil {
		return nil
	}
	t := &Template{Document: document, Source: source, expressions: expressions}
	if t.HasExpressions() {
		numberBranches(expressions)
		t.lines = t.outline()
	}
	return t
}

// confine returns the expressions of a document that parses unmasked, less those that only look like one.
// It reports false if YAML has taken a line of the template for the rest of a scalar.
func confine(document *yamltree.Document, expressions []expression) ([]expression, bool) {
	kept := make([]expression, 0, len(expressions))
	// open has the indexes of the kept expressions whose blocks have not ended.
	var open []int
	for _, x := range expressions {
		scalar := nextScalar(document.Root, x.start)
		inScalar := scalar != nil && int(scalar.Start) <= x.start
		switch {
		case inScalar && breaksOut(document.Text, scalar, x):
			return nil, false
		case inScalar && x.end > int(scalar.End), !inScalar && scalar != nil && x.end > int(scalar.Start):
			continue // Braces in two different strings.
		case !inScalar && !x.controls() && !x.output.mayHaveLines():
			continue // It stays inside its comment.
		}
		x.injects = false

		// Another program's template need not be balanced, and a block within one string is only text.
		opensInSameScalar := len(open) > 0 && inScalar && kept[open[len(open)-1]].start >= int(scalar.Start)
		switch {
		case x.role == opens:
			open = append(open, len(kept))
		case x.controls() && len(open) == 0, x.role == branches && opensInSameScalar:
			x.role = prints
		case x.role == closes:
			if opensInSameScalar {
				kept[open[len(open)-1]].role = prints
				x.role = prints
			}
			open = open[:len(open)-1]
		}
		kept = append(kept, x)
	}
	for _, i := range open {
		kept[i].role = prints
	}
	return kept, true
}

// breaksOut reports whether an expression that YAML has taken for a part of a scalar is none.
func breaksOut(text string, scalar *yamltree.Node, x expression) bool {
	if scalar.Style == yamltree.Block && x.injects && x.output.indented && !x.output.orMore {
		return x.output.rest < textColumn(text, scalar)
	}
	return scalar.Style == yamltree.Plain && (x.alone || x.injects || x.role == silent && x.end == int(scalar.End))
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
