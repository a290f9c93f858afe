package mask

import (
	"errors"
	"regexp"
	"slices"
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
