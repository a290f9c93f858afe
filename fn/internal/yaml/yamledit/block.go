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
			last.before, appended = append(last.before, appended...), nil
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
		if followed := m == last && len(appended) > 0 || m != last && len(members[i+1].before) > 0; survivor != nil && !followed {
			e.shieldBlockScalar(survivor, end, column)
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
	for token := yamltree.SkipSpaces(e.text, line); token-line > column && strings.HasPrefix(e.text[token:], "#"); token = yamltree.SkipSpaces(e.text, line) {
		line = yamltree.NextLine(e.text, line)
	}
	return line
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

// lastBlockScalar returns the "|" or ">" scalar that a member ends with, if it is to stay so.
func lastBlockScalar(m *member) *yamltree.Node {
	n, want := m.value, m.want
	if m.key != nil && m.indicatorEnd == 0 { // An explicit key without a value.
		n, want = m.key, m.wantKey
	}
	for written := n.Written(); len(written) > 0; written = n.Written() {
		last := written[len(written)-1]
		if n.Kind == yamltree.Mapping {
			if key := written[len(written)-2]; last.End == key.End {
				last, want = key, key
			} else if !key.IsMergeKey() {
				want = want.Get(key.Value)
			}
		} else if items := want.Items(); len(items) > 0 {
			want = items[len(items)-1]
		}
		n = last
	}
	if want == nil || n.Kind != yamltree.Scalar || n.Style != yamltree.Block || n.Alias() != nil || want.Kind == yamltree.Scalar && want.Value != n.Value && !want.IsLiteral() {
		return nil
	}
	return n
}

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
