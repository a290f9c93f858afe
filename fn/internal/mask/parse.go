package mask

import (
	"errors"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yamltree"
)

// Template is a parsed document with the expressions in it. Most documents have none.
type Template struct {
	*yamltree.Document
	// Source is the text before masking. The nodes' offsets hold for it too.
	Source      string
	expressions []expression
}

// Fault says why a document does not parse, even masked.
type Fault struct {
	*yamltree.ParseError
	// Templated is set if an expression outside its scalars and comments may be the cause.
	Templated bool
}

// Parse reads a document as it stands if its expressions all lie in scalars and comments, and else masked.
func Parse(text string) (*Template, *Fault) {
	expressions := find(text)
	place(text, expressions)
	plain, fault := parse(text)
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
	numberBranches(expressions)
	return &Template{Document: document, Source: source, expressions: expressions}
}

// confine returns the expressions of a document that parses unmasked, less those that only look like one.
// It reports false if YAML has taken a line of the template for the rest of a plain scalar.
func confine(document *yamltree.Document, expressions []expression) ([]expression, bool) {
	scalars := appendScalars(nil, document.Root)
	var kept []expression
	var open []int
	for _, x := range expressions {
		for len(scalars) > 0 && int(scalars[0].End) <= x.start {
			scalars = scalars[1:]
		}
		inScalar := len(scalars) > 0 && int(scalars[0].Start) <= x.start
		switch {
		case inScalar && scalars[0].Style == yamltree.Plain && (x.alone || x.injects):
			return nil, false
		case inScalar && x.end > int(scalars[0].End), !inScalar && len(scalars) > 0 && x.end > int(scalars[0].Start):
			continue // Braces in two different strings.
		case !inScalar && !x.controls():
			continue
		}
		x.injects = false
		switch {
		case x.role == opens:
			open = append(open, len(kept))
		case x.role == closes && len(open) > 0:
			open = open[:len(open)-1]
		case x.controls() && len(open) == 0 && inScalar:
			x.role = prints
		}
		kept = append(kept, x)
	}
	// Another program's templates, in an argument or annotation, need not be balanced.
	for _, i := range open {
		if yamltree.SkipBlank(document.Text, yamltree.LineStart(document.Text, kept[i].start)) <= kept[i].start {
			kept[i].role = prints
		}
	}
	return kept, true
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

// SameExpressions reports whether two templates have the same expressions, in the same order and as often in
// their data. So it fails if an alias was written out with masks in the place of its expressions.
func SameExpressions(a, b *Template) bool {
	if a.Anchors && a.HasExpressions() && a.uses(a.Root) != b.uses(b.Root) {
		return false
	}
	return slices.EqualFunc(a.expressions, b.expressions, func(x, y expression) bool {
		return a.Source[x.start:x.end] == b.Source[y.start:y.end]
	})
}

// uses counts the expressions that bear on each node of the expanded data.
func (t *Template) uses(n *yamltree.Node) int {
	count := 0
	if target := n.Alias(); target != nil {
		count = len(t.between(int(target.Start), t.nextToken(target)))
	} else if n.Kind == yamltree.Scalar && t.Opaque(n) {
		count = 1
	}
	for _, child := range n.Content {
		count += t.uses(child)
	}
	return count
}
