package yamledit

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// spliceBlock adds and deletes the members of an indented collection, by whole lines where it can.
func (e *editor) spliceBlock(collection *yamltree.Node, members []member, appended []addition, at slot) {
	column := yamltree.Column(e.text, members[0].start)
	writer := e.blockWriterFor(collection, members[0].start)
	insertLines := func(offset int, additions []addition) {
		if len(additions) > 0 {
			e.splice(offset, offset, writer.lines(additions, column))
		}
	}

	last := &members[len(members)-1]
	if header := e.openBlockScalar(last); header > 0 && len(appended) > 0 {
		if collection.Kind == yamltree.Mapping {
			last.before = append(last.before, appended...)
			appended = nil
		} else {
			e.stripFinalBreak(header)
		}
	}

	// The first member may share its line with a dash, which must not be left alone on it.
	first := 0
	sharesLine := !e.startsLine(members[0].start)
	if sharesLine {
		first = slices.IndexFunc(members, member.stays)
		text := ""
		if before := additionsBefore(members[:first+1]); len(before) > 0 {
			text = writer.members(before, column) + writer.newline + indent(column)
		}
		if first > 0 || text != "" {
			e.splice(members[0].start, members[first].start, text)
		}
	}

	var survivor *member
	for i := first; i < len(members); i++ {
		m := &members[i]
		switch {
		case sharesLine && i == first:
			// Its additions are written already.
		case i > 0:
			insertLines(e.lineAfter(&members[i-1], column), m.before)
		case at.indicatorEnd > 0:
			insertLines(yamltree.NextLine(e.text, max(at.indicatorEnd, e.propertiesEnd(collection))), m.before)
		default:
			insertLines(yamltree.LineStart(e.text, m.start), m.before)
		}
		if m.stays() {
			survivor = m
			continue
		}
		end := yamltree.NextLine(e.text, m.end)
		e.splice(yamltree.LineStart(e.text, m.start), end, "")
		following := appended
		if m != last {
			following = members[i+1].before
		}
		if survivor != nil && len(following) == 0 {
			e.keepOutOfBlockScalar(survivor, end, column)
		}
	}
	insertLines(e.lineAfter(last, column), appended)
}

// lineAfter is where the next member goes: past the comments that are indented as a part of one that stays.
func (e *editor) lineAfter(m *member, column int) int {
	line := yamltree.NextLine(e.text, m.end)
	if !m.stays() {
		return line
	}
	for {
		token := yamltree.SkipSpaces(e.text, line)
		if token-line <= column || !strings.HasPrefix(e.text[token:], "#") {
			return line
		}
		line = yamltree.NextLine(e.text, line)
	}
}

// propertiesEnd is the end of the last line that holds a block collection's anchor or tag, or 0.
func (e *editor) propertiesEnd(collection *yamltree.Node) int {
	if collection.Body() == int(collection.Start) {
		return 0
	}
	return yamltree.LineStart(e.text, collection.Body()) - 1
}

// startsLine reports whether only white space stands before offset on its line.
func (e *editor) startsLine(offset int) bool {
	before := strings.TrimRight(e.text[:offset], " \t")
	return before == "" || before[len(before)-1] == '\n'
}
