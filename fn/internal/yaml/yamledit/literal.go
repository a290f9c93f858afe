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

// needsQuotes reports whether the text has a character that only an escape can spell.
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
