package mask

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"sort"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// line is a line of the template's own text, or the lines that one expression prints. The tree alone does not tell
// which key a line ends up under: that is the nearest one above and to its left that is printed too.
type line struct {
	// start is the offset of the line's first token, or of the expression.
	start int
	columns
	// item is set for a line of text that starts with a list's dash.
	item bool
	// printer is nil for a line of text.
	printer *expression
	// textColumn is the indentation of the block scalar that the printer stands in, or 0.
	textColumn int
}

// outline lists the lines in order. It is nil if the tree tells all, as there are no conditions and no printed lines.
func (t *Template) outline() []line {
	printed := t.printedLines()
	if len(printed) == 0 && !slices.ContainsFunc(t.expressions, func(x expression) bool { return x.controls() }) {
		return nil
	}
	lines := append(printed, t.textLines()...)
	slices.SortStableFunc(lines, func(a, b line) int { return cmp.Compare(a.start, b.start) })
	t.fitToTextBelow(lines)
	staysInBlockScalar := func(l line) bool { return l.textColumn > 0 && l.from >= l.textColumn }
	return slices.DeleteFunc(lines, staysInBlockScalar)
}

func (t *Template) printedLines() []line {
	var lines []line
	for i := range t.expressions {
		x := &t.expressions[i]
		scalar := scalarAround(t.Root, x.start)
		where, startsLines := t.printedColumns(i, scalar)
		if !startsLines {
			continue
		}
		printed := line{start: x.start, columns: where, printer: x}
		if scalar != nil && scalar.Style == yamltree.Block {
			printed.textColumn = textColumn(t.Text, scalar)
		}
		lines = append(lines, printed)
	}
	return lines
}

func (t *Template) textLines() []line {
	var lines []line
	for offset := 0; offset < len(t.Text); offset = yamltree.NextLine(t.Text, offset) {
		token := yamltree.SkipSpaces(t.Text, offset)
		if yamltree.BlankAt(t.Text, token) || t.Text[token] == '#' {
			continue
		}
		if at := t.between(token, token+1); len(at) > 0 && at[0].alone {
			continue
		}
		lines = append(lines, line{start: token, columns: only(token - offset), item: yamltree.IsDash(t.Text, token)})
	}
	return lines
}

// fitToTextBelow fits printed lines to the text that follows them. That text is taken to stay under the key where it stands,
// so a helper in the middle of a container prints nothing to the left of the container's keys.
func (t *Template) fitToTextBelow(lines []line) {
	var below textBelow
	last := len(t.expressions) - 1
	for i := range slices.Backward(lines) {
		l := &lines[i]
		for ; last >= 0 && t.expressions[last].start >= l.start; last-- {
			below.moveAbove(&t.expressions[last])
		}
		switch {
		case l.printer == nil:
			below.column = l.from
		case l.to == farRight:
			l.from = max(l.from, below.column)
		case l.to < below.column && l.printer.output.form != data:
			l.to = farRight // The lines can only fit in if they bring more indentation of their own.
		}
	}
}

// textBelow follows, from the end of a document upwards, which text may be printed next.
type textBelow struct {
	// column is the leftmost in which the next line of text may start.
	column int
	// blocks are those whose end the walk has passed, but not their start.
	blocks []blockColumns
}

// blockColumns has the column of the text after a block, and the least one with which any of its branches starts.
type blockColumns struct{ after, least int }

func (b *textBelow) moveAbove(x *expression) {
	inner := len(b.blocks) - 1
	switch {
	case x.role == closes:
		b.blocks = append(b.blocks, blockColumns{after: b.column, least: b.column})
	case x.controls() && inner < 0:
		b.column = 0 // The block ends in a later document.
	case x.role == branches:
		b.blocks[inner].least = min(b.blocks[inner].least, b.column)
		b.column = b.blocks[inner].after
	case x.role == opens:
		b.column = min(b.blocks[inner].least, b.column)
		b.blocks = b.blocks[:inner]
	}
}

// lineAt is the index of the first line at or after an offset.
func (t *Template) lineAt(offset int) int {
	return sort.Search(len(t.lines), func(i int) bool { return t.lines[i].start >= offset })
}

// linesUnder yields the lines from an offset on that may belong to a key in a column.
// With takesItems, so may a list's items in that same column, as a list need not be indented.
func (t *Template) linesUnder(offset, column int, takesItems bool) iter.Seq[line] {
	return func(yield func(line) bool) {
		for i := t.lineAt(offset); i < len(t.lines); {
			l := t.lines[i]
			switch {
			case l.mayBeUnder(column, takesItems):
				if !yield(l) {
					return
				}
				i++
			case l.printer != nil:
				i++ // It may print nothing, so it does not end the key's value.
			default:
				// Text ends the value. If it is under a condition of its own, it does so only in that branch.
				branch := t.branchAt(l.start)
				if branch == 0 || t.expressions[branch-1].start < offset {
					return
				}
				i = t.lineAt(t.expressions[branch-1].branchEnd)
			}
		}
	}
}

func (l line) mayBeUnder(column int, takesItems bool) bool {
	if l.to == column {
		return takesItems && (l.item || l.printer != nil)
	}
	return l.to > column
}

func (t *Template) hasLinesUnder(offset, column int, takesItems bool) bool {
	for range t.linesUnder(offset, column, takesItems) {
		return true
	}
	return false
}

// columns is the range in which the outermost lines that an expression prints may start.
type columns struct{ from, to int }

// farRight is beyond any column. Text that continues a line counts as a line there, as it is part of that line's value.
const farRight = math.MaxInt32

var anyColumn = columns{0, farRight}

func only(column int) columns { return columns{column, column} }

func (c columns) has(column int) bool { return c.from <= column && column <= c.to }

// printedColumns works out where the expression at an index starts lines, and reports false if it starts none.
// The scalar is the one that the expression stands in, or nil.
func (t *Template) printedColumns(index int, scalar *yamltree.Node) (columns, bool) {
	x := &t.expressions[index]
	out := x.output
	if out == nil || isQuoted(scalar) {
		return columns{}, false
	}
	// Without an indent, or with "indent 0", a helper's lines stand where the helper has them.
	if out.form == helper && out.rest == 0 {
		inComment := scalar == nil
		return anyColumn, out.indented || x.alone || x.apart || x.controls() || inComment
	}
	if !out.indented && (!x.alone || scalar != nil) {
		return columns{}, false
	}

	first := out.first
	startsLine := out.newLine
	if !startsLine && x.alone {
		var blanks int
		blanks, startsLine = t.blanksBefore(index)
		first += blanks
	}
	var result columns
	switch {
	case out.form == oneLine && !startsLine:
		return only(farRight), x.alone
	case !out.indented && (!startsLine || first == 0):
		return anyColumn, true // The value has to bring its own indentation.
	case !out.indented || out.form == oneLine:
		result = only(first)
	case startsLine:
		result = columns{min(first, out.rest), max(first, out.rest)}
	case x.alone && out.form != helper:
		// The first line joins the one above. Only a helper would begin with a line break of its own.
		result = columns{out.rest, farRight}
	default:
		result = only(out.rest)
	}
	if out.orMore {
		result.to = farRight
	}
	return result, true
}

// blanksBefore counts the blanks that are printed before an expression that stands alone.
// It reports false if a "-" trims the line break away, so that the output continues the line above.
func (t *Template) blanksBefore(index int) (blanks int, startsLine bool) {
	for i := index; ; i-- {
		x := &t.expressions[i]
		visible := strings.TrimRight(t.Source[:x.start], " \t\r\n")
		gap := t.Source[len(visible):x.start]
		followsExpression := i > 0 && t.expressions[i-1].end == len(visible)
		if trimsBefore(t.Source[x.start:x.end]) || followsExpression && trimsAfter(visible) {
			gap = ""
		}
		lineBreak := strings.LastIndexByte(gap, '\n')
		blanks += len(gap) - lineBreak - 1
		if lineBreak >= 0 || visible == "" {
			return blanks, true
		}
		if !followsExpression || t.expressions[i-1].role == prints {
			return 0, false
		}
	}
}
