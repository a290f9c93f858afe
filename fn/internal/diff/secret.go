package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
)

// hunk is changes that are printed together, and the range of the text that is printed with them.
type hunk struct {
	edits      []udiff.Edit
	start, end int
}

// hunksOf groups the changes. It reports false if they cannot be printed as text that applies and shows no Secret.
func hunksOf(text string, changes []udiff.Edit, s screen) (hunks []hunk, ok bool) {
	for len(changes) > 0 {
		count := 1
		for ; count < len(changes); count++ {
			end, next := changes[count-1].End, changes[count].Start
			if next > linesAfter(text, end, 2*contextLines) || !s.mayShow(end, next) {
				break
			}
		}
		h := hunk{edits: changes[:count]}
		changes = changes[count:]
		if slices.ContainsFunc(h.edits, s.hides) || !h.findContext(text, s) {
			return nil, false
		}
		hunks = append(hunks, h)
	}
	return hunks, true
}

// screen says which lines a patch may show.
type screen struct {
	// secrets is nil if the text has none. Its offsets do not count the byte order mark, which has markSize bytes.
	secrets  *secret.Edit
	markSize int
}

func (s screen) mayShow(start, end int) bool {
	return s.secrets == nil || s.secrets.MayShow(start-s.markSize, end-s.markSize)
}

func (s screen) hides(edit udiff.Edit) bool {
	if s.secrets == nil || !s.secrets.Touches(edit.Start-s.markSize, edit.End-s.markSize) {
		return false
	}
	return !s.mayShow(edit.Start, edit.End) || len(s.secrets.SecretWords(edit.New)) > 0
}

// findContext takes as many lines around the changes as may be shown, and reports whether that is enough.
// It takes as many above as below, since patch looks for any other hunk at an end of the file.
func (h *hunk) findContext(text string, s screen) bool {
	first, last := h.edits[0], h.edits[len(h.edits)-1]
	for count := contextLines; count > 0; count-- {
		h.start, h.end = linesBefore(text, first.Start, count), linesAfter(text, last.End, count)
		if s.mayShow(h.start, first.Start) && s.mayShow(last.End, h.end) {
			return true
		}
	}
	// Replaced lines mark the place themselves. But git applies a hunk with no line below it at the end of the file.
	h.start, h.end = first.Start, linesAfter(text, last.End, 1)
	return first.Start < first.End && first.New != "" && s.mayShow(last.End, h.end)
}

// fields prints the changes by their paths, in place of lines that cannot be shown.
func (p *printer) fields(changes []secret.Change) {
	for _, change := range changes {
		p.line(cyan, "@@ ", finding.Printable(fmt.Sprintf("%s, in the document at line %d @@", cmp.Or(change.Path.String(), "a field"), change.Line)))
		before := slices.Collect(strings.Lines(change.Before))
		after := slices.Collect(strings.Lines(change.After))
		done := 0
		for _, d := range lcs.DiffLines(before, after) {
			p.lines(plain, " ", before[done:d.Start])
			p.lines(red, "-", before[d.Start:d.End])
			p.lines(green, "+", after[d.ReplStart:d.ReplEnd])
			done = d.End
		}
		p.lines(plain, " ", before[done:])
	}
}

func (p *printer) lines(style, sign string, lines []string) {
	for _, line := range lines {
		p.line(style, sign, strings.TrimSuffix(line, "\n"))
	}
}
