package mask

import (
	"cmp"
	"iter"
	"slices"
	"sort"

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
	t.narrow(lines)
	return slices.DeleteFunc(lines, func(l line) bool { return l.textColumn > 0 && l.from >= l.textColumn })
}

func (t *Template) printedLines() []line {
	var lines []line
	for i := range t.expressions {
		x := &t.expressions[i]
		scalar := scalarAround(t.Root, x.start)
		where, startsLines := t.columnsOf(i, scalar)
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
		isItem := t.Text[token] == '-' && yamltree.BlankAt(t.Text, token+1)
		lines = append(lines, line{start: token, columns: only(token - offset), item: isItem})
	}
	return lines
}

// narrow fits printed lines to the text that follows them. That text is taken to stay under the key where it stands,
// so a helper in the middle of a container prints nothing to the left of the container's keys.
func (t *Template) narrow(lines []line) {
	// The walk goes backwards. next is the leftmost column in which the following line of text may start.
	next := 0
	// A block has the value of next after its end, and the least one at the start of any of its branches.
	type block struct{ after, least int }
	var blocks []block
	expressions := t.expressions
	for i := len(lines) - 1; i >= 0; i-- {
		l := &lines[i]
		for len(expressions) > 0 && expressions[len(expressions)-1].start >= l.start {
			x := &expressions[len(expressions)-1]
			expressions = expressions[:len(expressions)-1]
			switch {
			case x.role == closes:
				blocks = append(blocks, block{after: next, least: next})
			case x.controls() && len(blocks) == 0:
				next = 0 // The block ends in a later document.
			case x.role == branches:
				inner := &blocks[len(blocks)-1]
				inner.least = min(inner.least, next)
				next = inner.after
			case x.role == opens:
				next = min(blocks[len(blocks)-1].least, next)
				blocks = blocks[:len(blocks)-1]
			}
		}
		switch {
		case l.printer == nil:
			next = l.from
		case l.to == farRight:
			l.from = max(l.from, next)
		case l.to < next && l.printer.output.form != data:
			l.to = farRight // The lines can only fit in if they bring more indentation of their own.
		}
	}
}

// linesUntil yields the lines from an offset on that may be printed with no line of text before them that ends them.
// A line under a condition ends only the rest of its own branch.
func (t *Template) linesUntil(offset int, ends func(line) bool) iter.Seq[line] {
	return func(yield func(line) bool) {
		for i := t.lineAt(offset); i < len(t.lines); {
			l := t.lines[i]
			if l.printer != nil || !ends(l) {
				if !yield(l) {
					return
				}
				i++
				continue
			}
			branch := t.branchAt(l.start)
			if branch == 0 || t.expressions[branch-1].start < offset {
				return
			}
			i = t.lineAt(t.expressions[branch-1].branchEnd)
		}
	}
}

// lineAt is the index of the first line at or after an offset.
func (t *Template) lineAt(offset int) int {
	return sort.Search(len(t.lines), func(i int) bool { return t.lines[i].start >= offset })
}

// linesUnder yields the lines from an offset on that may belong to a key in a column. A list need not be indented.
func (t *Template) linesUnder(offset, column int, takesItems bool) iter.Seq[line] {
	ends := func(l line) bool { return l.from < column || l.from == column && !(l.item && takesItems) }
	return func(yield func(line) bool) {
		for l := range t.linesUntil(offset, ends) {
			if (l.to > column || l.to == column && takesItems) && !yield(l) {
				return
			}
		}
	}
}
