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
	isLiteral := old.Kind == yamltree.Scalar && old.Style == yamltree.Block && old.Alias() == nil && e.text[old.Body()] == '|'
	if !isLiteral || !want.IsLiteral() || !fitsLiteral(want.Value) || !fitsLiteral(old.Value) {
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

// fitsLiteral reports whether a "|" scalar can hold the text without an indentation indicator or an escape.
func fitsLiteral(text string) bool {
	body := strings.TrimLeft(text, "\n")
	escaped := func(r rune) bool { return r != '\n' && r != '\t' && needsEscape(r) }
	return body != "" && !yamltree.BlankAt(body, 0) && !strings.ContainsFunc(body, escaped)
}

// writesAsLiteral reports whether a new value is written under "|". One of several lines is, if it asks to be.
func writesAsLiteral(n *yamltree.Node) bool {
	return n.IsLiteral() && fitsLiteral(n.Value) && strings.Contains(n.Value, "\n") && !strings.HasSuffix(n.Value, "\n\n")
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
