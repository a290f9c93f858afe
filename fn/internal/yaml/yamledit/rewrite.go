// Package yamledit works out the fewest bytes to change so that a document holds other data.
package yamledit

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Rewrite returns the sorted splices that make the document hold want. New text follows the style of its
// neighbours, and newline ends its lines where they have none. New keys go where want has them.
//
// The splices copy nothing from the document's text, so those for a masked template also fit its source.
func Rewrite(document *yamltree.Document, want *yamltree.Node, newline string) []Splice {
	e := &editor{document: document, text: document.Text, newline: newline, layouts: map[*yamltree.Node]layout{}}
	unterminated := !strings.HasSuffix(e.text, "\n")
	if unterminated {
		e.text += newline
	}
	e.edit(document.Root, want, slot{})
	slices.SortStableFunc(e.splices, Compare)
	e.dropStrayTabs()
	if unterminated {
		e.dropFinalNewline()
	}
	return e.splices
}

type editor struct {
	document *yamltree.Document
	// text always ends with a line end, so that each line can be treated alike.
	text    string
	newline string
	splices []Splice
	// anchors holds the new data of each anchored node that was edited, and nil for one that is gone.
	anchors map[*yamltree.Node]*yamltree.Node
	// needsFinalNewline is set when a block scalar has become the last thing in the text.
	needsFinalNewline bool
	layouts           map[*yamltree.Node]layout
}

// slot is the place of a value in its collection.
type slot struct {
	parent *yamltree.Node
	// indicatorEnd is the offset after the value's colon or dash, or 0 if it has none.
	indicatorEnd int
}

func (e *editor) splice(start, end int, text string) {
	// A comment needs no space after a bracket or quote, but does after what may take their place.
	if end > 0 && strings.HasPrefix(e.text[end:], "#") && !yamltree.BlankAt(e.text, end-1) {
		text += " "
	}
	e.splices = append(e.splices, Splice{start, end, text})
}

// edit goes through the text in order, so it meets each anchor before its aliases.
func (e *editor) edit(old, want *yamltree.Node, at slot) {
	if old != want && e.editOnlyChild(old, want) {
		return
	}
	same := yamltree.Equal(old, want)
	if current, edited := e.anchors[old.Alias()]; edited {
		same = yamltree.Equal(current, want)
	}
	// An unchanged collection may still hold an alias whose anchor was edited.
	if same && (len(e.anchors) == 0 || len(old.Written()) == 0) {
		return
	}
	staysFilled := same || len(want.Content) > 0
	if old.Kind == want.Kind && staysFilled && e.editCollection(old, want, at) {
		if !same && old.Anchor() != "" {
			e.setAnchor(old, want)
		}
		return
	}
	if !e.editLiteral(old, want) {
		e.replace(old, want, at)
	}
}

// editCollection reports false, having done nothing, if the collection is better written anew.
func (e *editor) editCollection(old, want *yamltree.Node, at slot) bool {
	written := old.Written()
	if len(written) == 0 && !e.holdsComment(old) {
		return false
	}
	if isFilledFlow(old) && int(written[0].Start) == old.Body() {
		return false // A pair without braces, as in [a: b].
	}
	members := e.members(old)
	var appended []addition
	if old.Kind == yamltree.Mapping {
		appended = planMapping(old, want, members)
	} else {
		appended = planSequence(old, want, members)
	}
	keepsNothing := !slices.ContainsFunc(members, member.stays) && !e.holdsComment(old)
	if keepsNothing && (old.Style == yamltree.Flow || !e.startsLine(members[0].start)) {
		return false
	}
	for _, m := range members {
		if !m.stays() {
			e.dropAnchors(m.key)
			e.dropAnchors(m.value)
			continue
		}
		if m.key != nil {
			e.edit(m.key, m.wantKey, slot{parent: old})
		}
		e.edit(m.value, m.want, slot{parent: old, indicatorEnd: m.indicatorEnd})
	}
	if len(appended) == 0 && !slices.ContainsFunc(members, member.needsSplice) {
		return true
	}
	if old.Style == yamltree.Flow {
		e.spliceFlow(old, members, appended)
	} else {
		e.spliceBlock(old, members, appended, at)
	}
	return true
}

// editOnlyChild is the quick way through the mappings above an edit. It reports false, having done nothing,
// unless want was made from old by setting one of its keys that holds a collection.
func (e *editor) editOnlyChild(old, want *yamltree.Node) bool {
	if e.document.Anchors || old.Markup != nil || !old.IsMapping() || !want.IsMapping() || len(old.Content) != len(want.Content) {
		return false
	}
	changed := -1
	for i, child := range old.Content {
		if child == want.Content[i] {
			continue
		}
		if changed >= 0 || i%2 == 0 || len(child.Content) == 0 {
			return false
		}
		changed = i
	}
	if changed < 0 || old.Count(old.Content[changed-1].Value) > 1 {
		return false
	}
	key, value := old.Content[changed-1], old.Content[changed]
	e.edit(value, want.Content[changed], slot{parent: old, indicatorEnd: e.colonEnd(key, value)})
	return true
}

func (e *editor) setAnchor(anchored, value *yamltree.Node) {
	if e.anchors == nil {
		e.anchors = map[*yamltree.Node]*yamltree.Node{}
	}
	e.anchors[anchored] = value
}

// dropAnchors notes that the anchors in n are gone, so that their aliases get written out.
func (e *editor) dropAnchors(n *yamltree.Node) {
	if n == nil || !e.document.Anchors {
		return
	}
	if n.Anchor() != "" {
		e.setAnchor(n, nil)
	}
	for _, child := range n.Written() {
		e.dropAnchors(child)
	}
}

// dropFinalNewline fits the splices to the text as it was before Rewrite ended its last line.
func (e *editor) dropFinalNewline() {
	end := len(e.document.Text)
	// tail joins the splices that reach the end of the text with no gap between them.
	tail := Splice{Start: len(e.text), End: end}
	kept := len(e.splices)
	for kept > 0 && e.splices[kept-1].End == tail.Start {
		kept--
		tail.Start = e.splices[kept].Start
		tail.Text = e.splices[kept].Text + tail.Text
	}
	switch {
	case kept == len(e.splices):
		return
	case tail.Start > end:
		tail.Start = end
		tail.Text = e.newline + trimNewline(tail.Text)
	case tail.Text != "":
		tail.Text = trimNewline(tail.Text)
	case !e.needsFinalNewline:
		tail.Start = len(trimNewline(e.text[:tail.Start]))
	}
	e.splices = append(e.splices[:kept], tail)
}

func trimNewline(text string) string { return strings.TrimSuffix(strings.TrimSuffix(text, "\n"), "\r") }

// dropStrayTabs takes the indentation off the blank and comment lines after each splice, if it has tabs and
// the result does not parse otherwise. Kubernetes' parser allows those tabs only after a plain scalar.
func (e *editor) dropStrayTabs() {
	if e.document.JSON || !strings.Contains(e.text, "\t") {
		return
	}
	var drops []Splice
	for i, splice := range e.splices {
		limit := len(e.text)
		if i+1 < len(e.splices) {
			limit = e.splices[i+1].Start
		}
		rest := e.text[:limit]
		for line := yamltree.NextLine(rest, max(splice.End-1, 0)); line < limit; line = yamltree.NextLine(rest, line) {
			token := yamltree.SkipSpaces(rest, line)
			if !e.endsLine(token) {
				break
			}
			if line >= splice.End && strings.Contains(rest[line:token], "\t") {
				drops = append(drops, Splice{Start: line, End: token})
			}
		}
	}
	if len(drops) == 0 {
		return
	}
	if _, err := yamltree.Parse(Apply(e.text, e.splices)); err != nil {
		e.splices = append(e.splices, drops...)
		slices.SortStableFunc(e.splices, Compare)
	}
}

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
