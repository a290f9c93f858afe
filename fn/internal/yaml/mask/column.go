package mask

import (
	"math"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
