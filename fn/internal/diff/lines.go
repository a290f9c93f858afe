package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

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
