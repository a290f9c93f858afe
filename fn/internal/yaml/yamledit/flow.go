package yamledit

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// spliceFlow adds and deletes the members of a bracketed collection.
func (e *editor) spliceFlow(collection *yamltree.Node, members []member, appended []addition) {
	writer := e.flowWriterFor(collection)
	last := -1
	for i, m := range members {
		if !m.stays() {
			e.deleteFlowMember(m)
			continue
		}
		if before := additionsBefore(members[last+1 : i+1]); len(before) > 0 {
			e.splice(m.start, m.start, writer.members(before)+writer.separator())
		}
		last = i
	}
	appended = append(additionsBefore(members[last+1:]), appended...)

	if last < 0 {
		writer.onePerLine = false
		writer.step = ""
		e.splice(collection.Body()+1, collection.Body()+1, writer.members(appended))
		return
	}
	hasTrailingComma := e.commaAfter(members[len(members)-1]) > 0
	e.endFlow(writer, members[last], appended, hasTrailingComma)
}

// endFlow appends members after m, the last one that stays. The collection ends in a comma only if it did before.
func (e *editor) endFlow(writer flowWriter, m member, appended []addition, hasTrailingComma bool) {
	gap := ""
	if endsWithoutValue(m.value) && yamltree.BlankAt(e.text, m.end) && yamltree.Equal(m.value, m.want) {
		gap = " " // Without a value, a comma would join the colon or tag before it.
	}
	comma := e.commaAfter(m)
	after := max(m.end, comma+1)
	if len(appended) > 0 && writer.onePerLine && e.endsLine(after) {
		// The new members get lines of their own, so that a comment stays with its member.
		if comma == 0 {
			e.splice(m.end, m.end, gap+",")
		}
		text := writer.indent + writer.members(appended)
		if hasTrailingComma {
			text += ","
		}
		line := yamltree.NextLine(e.text, after)
		e.splice(line, line, text+writer.newline)
		return
	}
	if len(appended) > 0 {
		e.splice(m.end, m.end, gap+writer.separator()+writer.members(appended))
	}
	if comma == 0 || hasTrailingComma {
		return
	}
	// Before a blank, a final "-" or ":" would turn from text into an indicator, so its comma stays.
	if comma == m.end && strings.ContainsAny(e.text[comma-1:comma], "-:") {
		return
	}
	if !e.endsLine(after) {
		after = yamltree.SkipSpaces(e.text, after)
	}
	e.splice(comma, after, "")
}

// isFilledFlow reports whether n is written in brackets, and has members.
func isFilledFlow(n *yamltree.Node) bool { return n.Style == yamltree.Flow && len(n.Written()) > 0 }

func endsWithoutValue(n *yamltree.Node) bool {
	if written := n.Written(); len(written) > 0 && written[len(written)-1].End == n.End { // A pair without braces.
		n = written[len(written)-1]
	}
	return n.Kind == yamltree.Scalar && n.Body() == int(n.End)
}

// holdsComment reports whether a flow collection may have a comment, which writing it anew would lose.
func (e *editor) holdsComment(n *yamltree.Node) bool {
	if n.Style != yamltree.Flow || n.Alias() != nil || e.document.JSON {
		return false
	}
	text := e.text[n.Body():n.End]
	return strings.Contains(text, "#") && strings.Contains(text, "\n")
}

// commaAfter is the offset of the comma that follows a member, or 0.
func (e *editor) commaAfter(m member) int {
	if next := yamltree.SkipBlank(e.text, m.end); strings.HasPrefix(e.text[next:], ",") {
		return next
	}
	return 0
}

// endsLine reports whether only spaces and a comment follow offset on its line.
func (e *editor) endsLine(offset int) bool {
	next := yamltree.SkipSpaces(e.text, offset)
	return yamltree.BlankAt(e.text, next) || e.text[next] == '#'
}

func (e *editor) deleteFlowMember(m member) {
	comma := e.commaAfter(m)
	start, end := m.start, max(m.end, comma+1)
	switch {
	case e.startsLine(start) && e.endsLine(end):
		start, end = yamltree.LineStart(e.text, start), yamltree.NextLine(e.text, end)
	case comma > 0 && !e.endsLine(end):
		end = yamltree.SkipSpaces(e.text, end)
	}
	e.splice(start, end, "")
}
