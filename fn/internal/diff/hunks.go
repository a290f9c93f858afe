package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/setscheduling/set-scheduling/fn/internal/secret"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// change puts other lines in the place of the whole lines from start to end. As for git, a line ends at "\n" alone.
type change struct {
	start, end int
	lines      []string
}

func (c change) text() string { return strings.Join(c.lines, "") }

// lineChanges compares only the lines that a splice touches, so its time is linear in the text.
func lineChanges(text string, splices []yamledit.Splice) []change {
	var changes []change
	for len(splices) > 0 {
		// Splices that share a line are made together. One at the very end of the text belongs to the last line.
		start := yamltree.LineStart(text, splices[0].Start)
		end, count := start, 0
		for ; count < len(splices) && (count == 0 || splices[count].Start < end || end == len(text)); count++ {
			if splices[count].End >= end {
				end = yamltree.NextLine(text, splices[count].End)
			}
		}
		edited := yamledit.Apply(text[start:end], yamledit.Shift(slices.Clone(splices[:count]), -start))
		changes = appendChanges(changes, start, text[start:end], edited)
		splices = splices[count:]
	}
	return changes
}

// appendChanges adds the lines that differ between before, which stands at offset, and after.
func appendChanges(changes []change, offset int, before, after string) []change {
	old := slices.Collect(strings.Lines(before))
	edited := slices.Collect(strings.Lines(after))
	// starts has the offset of each old line, and then that of their end.
	starts := []int{offset}
	for i, line := range old {
		starts = append(starts, starts[i]+len(line))
	}
	for _, d := range lcs.DiffLines(old, edited) {
		// Changes that touch read better as one block of old lines and one of new.
		if len(changes) == 0 || changes[len(changes)-1].end != starts[d.Start] {
			changes = append(changes, change{start: starts[d.Start]})
		}
		last := &changes[len(changes)-1]
		last.end = starts[d.End]
		last.lines = append(last.lines, edited[d.ReplStart:d.ReplEnd]...)
	}
	return changes
}

// linesAfter is the offset behind the next count line ends, or the end of the text.
func linesAfter(text string, offset, count int) int {
	for range count {
		offset = yamltree.NextLine(text, offset)
	}
	return offset
}

// linesBefore is the start of the line that is count lines above the one that starts at offset.
func linesBefore(text string, offset, count int) int {
	for ; count > 0 && offset > 0; count-- {
		offset = yamltree.LineStart(text, offset-1)
	}
	return offset
}

// contextLines is how many unchanged lines are printed around a change, unless a Secret is that near.
const contextLines = 3

// hunk is changes that are printed together, and the range of the text that is printed with them.
type hunk struct {
	changes    []change
	start, end int
}

// hunksOf groups the changes. It reports false if they cannot be printed as text that applies and shows no Secret.
func hunksOf(text string, changes []change, s secretFilter) (hunks []hunk, ok bool) {
	for len(changes) > 0 {
		count := 1
		for ; count < len(changes); count++ {
			end, next := changes[count-1].end, changes[count].start
			if next > linesAfter(text, end, 2*contextLines) || !s.mayShow(end, next) {
				break
			}
		}
		h := hunk{changes: changes[:count]}
		changes = changes[count:]
		if slices.ContainsFunc(h.changes, s.hides) || !h.findContext(text, s) {
			return nil, false
		}
		hunks = append(hunks, h)
	}
	return hunks, true
}

// secretFilter says which lines a patch may show.
type secretFilter struct {
	// secrets is nil if the text has none. Its offsets do not count the byte order mark, which has markSize bytes.
	secrets  *secret.Edit
	markSize int
}

func (s secretFilter) mayShow(start, end int) bool {
	return s.secrets == nil || s.secrets.MayShow(start-s.markSize, end-s.markSize)
}

func (s secretFilter) hides(c change) bool {
	if s.secrets == nil || !s.secrets.Touches(c.start-s.markSize, c.end-s.markSize) {
		return false
	}
	return !s.mayShow(c.start, c.end) || len(s.secrets.SecretWords(c.text())) > 0
}

// findContext takes as many lines around the changes as may be shown, and reports whether that is enough.
// It takes as many above as below, since patch looks for any other hunk at an end of the file.
func (h *hunk) findContext(text string, s secretFilter) bool {
	first, last := h.changes[0], h.changes[len(h.changes)-1]
	for count := contextLines; count > 0; count-- {
		h.start, h.end = linesBefore(text, first.start, count), linesAfter(text, last.end, count)
		if s.mayShow(h.start, first.start) && s.mayShow(last.end, h.end) {
			return true
		}
	}
	// Replaced lines mark the place themselves. But git applies a hunk with no line below it at the end of the file.
	h.start, h.end = first.start, linesAfter(text, last.end, 1)
	return first.start < first.end && len(first.lines) > 0 && s.mayShow(last.end, h.end)
}
