package yamledit

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// A block scalar has no closing mark, so a change to the lines after it can change its value. This file prevents that.

// lastBlockScalar returns the "|" or ">" scalar that a member ends with, if it is to stay so.
func lastBlockScalar(m *member) *yamltree.Node {
	n, want := m.value, m.want
	if m.key != nil && m.indicatorEnd == 0 { // An explicit key without a value.
		n, want = m.key, m.wantKey
	}
	for len(n.Written()) > 0 {
		n, want = lastChild(n, want)
	}
	if want == nil || !n.IsBlockScalar() {
		return nil
	}
	if want.Kind == yamltree.Scalar && want.Value != n.Value && !want.IsLiteral() {
		return nil // The new value goes on one line.
	}
	return n
}

// lastChild returns the node that a collection's text ends with, and what is wanted in its place.
func lastChild(collection, want *yamltree.Node) (child, wantChild *yamltree.Node) {
	written := collection.Written()
	last := written[len(written)-1]
	if collection.Kind == yamltree.Sequence {
		if items := want.Items(); len(items) > 0 {
			return last, items[len(items)-1]
		}
		return last, want
	}
	key := written[len(written)-2]
	switch {
	case last.End == key.End: // An explicit key without a value.
		return key, key
	case key.IsMergeKey():
		return last, want
	default:
		return last, want.Get(key.Value)
	}
}

// header is the "|" or ">" at an offset, with its indicators.
func (e *editor) header(scalar int) string {
	end := scalar + 1
	for strings.IndexByte("+-0123456789", e.text[end]) >= 0 {
		end++
	}
	return e.text[scalar:end]
}

// openBlockScalar returns the offset of the header of a block scalar that ends both the member and a text
// without a final newline, or 0. A line after it would add that newline to its value.
func (e *editor) openBlockScalar(m *member) int {
	n := lastBlockScalar(m)
	if n == nil || int(n.End) != len(e.document.Text) || strings.Contains(e.header(n.Body()), "-") {
		return 0
	}
	return n.Body()
}

func (e *editor) stripFinalBreak(header int) {
	text := e.header(header)
	e.splice(header, header+len(text), strings.ReplaceAll(text, "+", "")+"-")
}

// shieldBlockScalar keeps the lines from offset on, which followed a deleted member, from becoming part of
// a block scalar before that member.
func (e *editor) shieldBlockScalar(previous *member, offset, column int) {
	scalar := lastBlockScalar(previous)
	if scalar == nil {
		return
	}
	keepsBlankLines := strings.Contains(e.header(scalar.Body()), "+")
	for line := offset; line < len(e.text); line = yamltree.NextLine(e.text, line) {
		token := yamltree.SkipSpaces(e.text, line)
		switch blank := token == yamltree.LineEnd(e.text, line); {
		case blank && keepsBlankLines:
			e.splice(line, yamltree.NextLine(e.text, line), "")
		case token-line > column && (blank || e.text[token] == '#'):
			e.splice(line+column, token, "")
			if !blank {
				return
			}
		case !blank:
			return
		}
	}
	e.needsFinalNewline = true
}
