package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/setscheduling/set-scheduling/fn/internal/secret"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// lineChanges compares only the lines that a splice touches, so its time is linear in the text.
// As for git, a line ends at "\n" alone.
func lineChanges(text string, splices []yamledit.Splice) []udiff.Edit {
	var changes []udiff.Edit
	for len(splices) > 0 {
		lines, count := spliceLines(text, splices)
		changes = appendChanges(changes, lines.Start, text[lines.Start:lines.End], lines.New)
		splices = splices[count:]
	}
	return joinNeighbours(changes)
}

// spliceLines applies the first splice, and those that share a line with it or with each other.
// It returns them as one edit of whole lines, and how many they are.
func spliceLines(text string, splices []yamledit.Splice) (lines udiff.Edit, count int) {
	start := yamltree.LineStart(text, splices[0].Start)
	end := start
	copied := start
	var edited strings.Builder
	for _, splice := range splices {
		// A splice at the very end of the text belongs to the last line.
		if count > 0 && splice.Start >= end && end < len(text) {
			break
		}
		edited.WriteString(text[copied:splice.Start])
		edited.WriteString(splice.Text)
		copied = splice.End
		if copied >= end {
			end = linesAfter(text, copied, 1)
		}
		count++
	}
	edited.WriteString(text[copied:end])
	return udiff.Edit{Start: start, End: end, New: edited.String()}, count
}

// appendChanges adds the lines that differ between before, which stands at offset, and after.
func appendChanges(changes []udiff.Edit, offset int, before, after string) []udiff.Edit {
	old := slices.Collect(strings.Lines(before))
	edited := slices.Collect(strings.Lines(after))
	// starts has the offset of each old line, and then that of their end.
	starts := make([]int, len(old)+1)
	starts[0] = offset
	for i, line := range old {
		starts[i+1] = starts[i] + len(line)
	}
	for _, d := range lcs.DiffLines(old, edited) {
		changes = append(changes, udiff.Edit{Start: starts[d.Start], End: starts[d.End], New: strings.Join(edited[d.ReplStart:d.ReplEnd], "")})
	}
	return changes
}

// joinNeighbours makes one change of those that touch. They read better as one block of old lines and one of new.
func joinNeighbours(changes []udiff.Edit) []udiff.Edit {
	joined := changes[:0]
	var texts []string
	first := 0
	for i, change := range changes {
		texts = append(texts, change.New)
		if i+1 < len(changes) && changes[i+1].Start == change.End {
			continue
		}
		joined = append(joined, udiff.Edit{Start: changes[first].Start, End: change.End, New: strings.Join(texts, "")})
		texts = texts[:0]
		first = i + 1
	}
	return joined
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

// hunk is changes that are printed together, and the range of the text that is printed with them.
type hunk struct {
	edits      []udiff.Edit
	start, end int
}

// hunksOf groups the changes. It reports false if they cannot be printed as text that applies and shows no Secret.
func hunksOf(text string, changes []udiff.Edit, s secretFilter) (hunks []hunk, ok bool) {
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

// secretFilter says which lines a patch may show.
type secretFilter struct {
	// secrets is nil if the text has none. Its offsets do not count the byte order mark, which has markSize bytes.
	secrets  *secret.Edit
	markSize int
}

func (s secretFilter) mayShow(start, end int) bool {
	return s.secrets == nil || s.secrets.MayShow(start-s.markSize, end-s.markSize)
}

func (s secretFilter) hides(edit udiff.Edit) bool {
	if s.secrets == nil || !s.secrets.Touches(edit.Start-s.markSize, edit.End-s.markSize) {
		return false
	}
	return !s.mayShow(edit.Start, edit.End) || len(s.secrets.SecretWords(edit.New)) > 0
}

// findContext takes as many lines around the changes as may be shown, and reports whether that is enough.
// It takes as many above as below, since patch looks for any other hunk at an end of the file.
func (h *hunk) findContext(text string, s secretFilter) bool {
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
