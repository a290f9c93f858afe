package mask

import (
	"errors"
	"slices"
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

// Reading says where in a document an expression can stand.
type Reading uint8

const (
	// AsTemplate is for a file, where it can stand anywhere.
	AsTemplate Reading = iota
	// AsData is for what another program has printed as YAML. A block scalar is then text, whatever braces it has.
	AsData
)

// Parse is AsTemplate.Parse.
func Parse(text string) (*Template, *Fault) { return AsTemplate.Parse(text) }

// Parse reads a document as it stands if its expressions all lie in scalars and comments, and else masked.
func (reading Reading) Parse(text string) (*Template, *Fault) {
	plain, fault := parse(text)
	expressions := find(text)
	if reading == AsData && fault == nil && len(expressions) > 0 {
		expressions = find(withoutBlockScalars(plain))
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
		if masked, fault = parse(hide(text, expressions, blankControls)); fault == nil {
			return newTemplate(masked, text, expressions), nil
		}
		if !slices.ContainsFunc(expressions, func(x expression) bool { return x.role != prints && !x.alone }) {
			break
		}
	}
	fault.Templated = !fault.Limit && (plain != nil || outsideScalars(text, expressions))
	return nil, fault
}

// withoutBlockScalars is a document's text with blanks in place of those.
func withoutBlockScalars(document *yamltree.Document) string {
	text := []byte(document.Text)
	for _, scalar := range scalarsOf(document.Root) {
		if scalar.Style == yamltree.Block {
			copy(text[scalar.Start:], strings.Repeat(" ", int(scalar.End-scalar.Start)))
		}
	}
	return string(text)
}

func parse(text string) (*yamltree.Document, *Fault) {
	document, err := yamltree.Parse(text)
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
	scalars := scalarsOf(document.Root)
	var kept []expression
	var open []int
	for _, x := range expressions {
		inScalar := scalars.around(x.start) != nil
		switch {
		case inScalar && breaksOut(document.Text, scalars[0], x):
			return nil, false
		case inScalar && x.end > int(scalars[0].End), !inScalar && len(scalars) > 0 && x.end > int(scalars[0].Start):
			continue // Braces in two different strings.
		case !inScalar && !x.controls() && !x.output.mayHaveLines():
			continue // It stays inside its comment.
		}
		// Another program's template need not be balanced, and a block within one string is only text.
		x.injects = false
		switch {
		case x.role == opens:
			open = append(open, len(kept))
		case x.controls() && len(open) == 0:
			x.role = prints
		case x.role == branches && inScalar && kept[open[len(open)-1]].start >= int(scalars[0].Start):
			x.role = prints
		case x.role == closes:
			if opener := &kept[open[len(open)-1]]; inScalar && opener.start >= int(scalars[0].Start) {
				opener.role, x.role = prints, prints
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

// scalarQueue has the scalars of a document that a walk through its text has not passed yet.
type scalarQueue []*yamltree.Node

func scalarsOf(root *yamltree.Node) scalarQueue { return appendScalars(nil, root) }

// around drops the scalars that end before an offset, and returns the one that holds it, or nil.
func (q *scalarQueue) around(offset int) *yamltree.Node {
	for len(*q) > 0 && int((*q)[0].End) <= offset {
		*q = (*q)[1:]
	}
	if len(*q) == 0 || int((*q)[0].Start) > offset {
		return nil
	}
	return (*q)[0]
}

func appendScalars(scalars []*yamltree.Node, n *yamltree.Node) []*yamltree.Node {
	if n == nil {
		return scalars
	}
	if n.Kind == yamltree.Scalar {
		return append(scalars, n)
	}
	for _, child := range n.Written() {
		scalars = appendScalars(scalars, child)
	}
	return scalars
}
