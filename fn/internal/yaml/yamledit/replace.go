package yamledit

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// replace writes want in the place of old.
func (e *editor) replace(old, want *yamltree.Node, at slot) {
	e.dropAnchors(old)
	start, end := int(old.Start), int(old.End)
	space := ""
	if start == at.indicatorEnd && start > 0 && (start == end || !e.document.JSON) {
		space = " "
	}
	isInlineString := start < end && old.Style != yamltree.Block && old.Type() == yamltree.Text
	switch {
	case isInlineString && want.Kind == yamltree.Scalar:
		e.splice(start, end, space+scalar(want, old.Style, e.document.JSON))
	case at.parent == nil:
		e.splice(start, end, flowWriter{json: e.document.JSON, space: " "}.value(want, ""))
	case at.parent.Style == yamltree.Flow:
		writer := e.flowWriterFor(at.parent)
		e.splice(start, end, space+writer.value(want, writer.indent))
	case at.indicatorEnd == 0: // A key.
		e.splice(start, end, Inline(want))
	default:
		e.replaceInBlock(old, want, at)
	}
}

func (e *editor) replaceInBlock(old, want *yamltree.Node, at slot) {
	start, end := int(old.Start), int(old.End)
	column := yamltree.Column(e.text, at.parent.Body())
	writer := e.blockWriterFor(at.parent, at.indicatorEnd)
	if isFilledFlow(old) {
		writer.flowItems = true
	}
	if at.parent.Kind == yamltree.Sequence {
		e.splice(at.indicatorEnd, end, strings.TrimPrefix(writer.item(want, column), "-"))
		return
	}

	// A value on one line takes the place of the text up to clearEnd. One of several lines goes at nextLine.
	nextLine := yamltree.NextLine(e.text, at.indicatorEnd)
	clearEnd := at.indicatorEnd
	switch {
	case start < nextLine:
		clearEnd = end
		nextLine = yamltree.NextLine(e.text, end)
	case old.Style != yamltree.Block && !yamltree.BlankAt(e.text, yamltree.SkipSpaces(e.text, end)):
		e.splice(start, yamltree.SkipSpaces(e.text, end), "") // Its comment stays.
	default:
		e.splice(yamltree.LineStart(e.text, start), yamltree.NextLine(e.text, end), "")
	}
	if old.Style == yamltree.Block && writesAsLiteral(want) {
		e.splice(at.indicatorEnd, clearEnd, " "+writer.literal(want, column))
		return
	}
	if len(want.Content) == 0 || isFilledFlow(old) {
		e.splice(at.indicatorEnd, clearEnd, " "+writer.inline(want))
		return
	}
	// No tab may follow the colon of an explicit key.
	rest := yamltree.SkipSpaces(e.text, clearEnd)
	if e.startsLine(at.indicatorEnd-1) && strings.Contains(e.text[clearEnd:rest], "\t") {
		e.splice(at.indicatorEnd, rest, " ")
	} else if clearEnd > at.indicatorEnd {
		e.splice(at.indicatorEnd, clearEnd, "")
	}
	e.splice(nextLine, nextLine, writer.nested(want, column))
}
