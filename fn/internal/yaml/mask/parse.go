package mask

import (
	"errors"
	"regexp"
	"slices"
	"sort"
	"strings"
	"sync"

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
	// Earlier, if set, is the document that the text was made from. That saves time, and changes no result.
	Earlier *yamltree.Document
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
	locateInLines(text, expressions)
	if len(expressions) == 0 || fault != nil && fault.Limit {
		return newTemplate(plain, text, nil), fault
	}
	if fault == nil && !plain.ComplexKeys {
		if inScalars, ok := realExpressions(plain, expressions); ok {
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
			break // The second way would give the same text.
		}
	}
	fault.Templated = !fault.Limit && (plain != nil || outsideScalars(text, expressions))
	return nil, fault
}

// outsideBlockScalars drops the expressions that start in a block scalar. It searches the text again,
// as such an expression may reach past the scalar and cover real ones.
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
		if document, isUsual := p.Arena.ParseUsual(text, p.Earlier); isUsual {
			return document, nil
		}
		return nil, &Fault{ParseError: p.Unusual}
	}
	document, err := p.Arena.Parse(text, p.Earlier)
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

var blockScalarHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\s)[|>][-+0-9]*(\s+#.*)?\s*$`)
})

// outsideScalars reports whether an expression stands where YAML would take it for structure, and so may be
// why a text does not parse. There is no tree then, so it goes by the look of each line.
func outsideScalars(text string, expressions []expression) bool {
	// headerIndent is the indentation of the line that began the current block scalar, or -1.
	headerIndent := -1
	for line := 0; line < len(text) && len(expressions) > 0; line = yamltree.NextLine(text, line) {
		token := yamltree.SkipSpaces(text, line)
		end := yamltree.LineEnd(text, line)
		count := 0
		for count < len(expressions) && expressions[count].start < end {
			count++
		}
		onLine := expressions[:count]
		expressions = expressions[count:]

		inBlockScalar := headerIndent >= 0 && (token >= end || token-line > headerIndent)
		switch {
		case inBlockScalar:
		case hasStructure(text, line, onLine):
			return true
		case blockScalarHeader().MatchString(text[line:end]):
			headerIndent = token - line
		default:
			headerIndent = -1
		}
	}
	return false
}

// hasStructure reports whether one of a line's expressions, outside quotes and comments, controls or starts a token.
func hasStructure(text string, line int, expressions []expression) bool {
	var quote byte
	done := line
	for _, x := range expressions {
		for i := done; i < x.start; i++ {
			switch c := text[i]; {
			case quote == 0 && c == '#' && (i == line || text[i-1] == ' '):
				return false
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			case c == quote:
				quote = 0
			}
		}
		if quote == 0 && (x.controls() || x.alone || startsToken(text[line:x.start], text[x.start])) {
			return true
		}
		done = x.end
	}
	return false
}

// startsToken reports whether YAML takes an expression's first byte for a bracket, given the line before it.
func startsToken(before string, opener byte) bool {
	if opener != '{' || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-") {
		return false
	}
	return strings.ContainsAny(lastVisible(before), "\n:-[{,")
}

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
