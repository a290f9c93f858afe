package yamledit

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// editLiteral changes only those lines of a "|" scalar that differ. It reports false, having done nothing,
// if the scalar's header would have to change too.
func (e *editor) editLiteral(old, want *yamltree.Node) bool {
	isLiteral := old.IsBlockScalar() && e.text[old.Body()] == '|'
	if !isLiteral || !want.IsLiteral() || strings.TrimSpace(old.Value) == "" {
		return false
	}
	// Without a digit in the header, the first line sets the indentation.
	hasIndicator := strings.ContainsAny(e.header(old.Body()), "123456789")
	if needsQuotes(want.Value) || !hasIndicator && startsIndented(want.Value) {
		return false
	}
	oldBody, newBody := strings.TrimRight(old.Value, "\n"), strings.TrimRight(want.Value, "\n")
	if len(old.Value)-len(oldBody) != len(want.Value)-len(newBody) {
		return false
	}
	oldLines, newLines := strings.Split(oldBody, "\n"), strings.Split(newBody, "\n")

	// Each line of the value is one line of the text. starts has one more element, for the end of the last.
	starts := []int{yamltree.NextLine(e.text, old.Body())}
	for i := range oldLines {
		starts = append(starts, yamltree.NextLine(e.text, starts[i]))
	}
	first := slices.IndexFunc(oldLines, func(line string) bool { return line != "" })
	lineEnd := yamltree.LineEnd(e.text, starts[first])
	column := lineEnd - starts[first] - len(oldLines[first])
	newline := e.text[lineEnd:starts[first+1]]

	for _, change := range lcs.DiffLines(oldLines, newLines) {
		var text strings.Builder
		for _, line := range newLines[change.ReplStart:change.ReplEnd] {
			text.WriteString(indented(line, column) + newline)
		}
		e.splices = append(e.splices, Splice{starts[change.Start], starts[change.End], text.String()})
	}
	if old.Anchor() != "" {
		e.setAnchor(old, want)
	}
	return true
}

// needsQuotes reports whether the text has a character that only an escape can express.
func needsQuotes(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r != '\n' && r != '\t' && needsEscape(r) })
}

func startsIndented(text string) bool { return yamltree.BlankAt(strings.TrimLeft(text, "\n"), 0) }

// writesAsLiteral reports whether a new value is written under "|". One of several lines is, if it asks to be.
func writesAsLiteral(n *yamltree.Node) bool {
	if !n.IsLiteral() || !strings.Contains(n.Value, "\n") {
		return false
	}
	return !needsQuotes(n.Value) && !startsIndented(n.Value) && !strings.HasSuffix(n.Value, "\n\n")
}

// literal writes the header and the lines of a "|" scalar that is the value of a key at the given column.
func (w blockWriter) literal(n *yamltree.Node, column int) string {
	body, endsLine := strings.CutSuffix(n.Value, "\n")
	lines := []string{"|-"}
	if endsLine {
		lines[0] = "|"
	}
	for line := range strings.SplitSeq(body, "\n") {
		lines = append(lines, indented(line, column+w.layout.mapping))
	}
	return strings.Join(lines, w.newline)
}

func indented(line string, column int) string {
	if line == "" {
		return ""
	}
	return indent(column) + line
}

// A block scalar has no closing mark, so a change to the lines after it can change its value. These functions prevent that.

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

// keepOutOfBlockScalar keeps the lines from offset on, which followed a deleted member, from becoming part of
// a block scalar before that member.
func (e *editor) keepOutOfBlockScalar(previous *member, offset, column int) {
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
