package diff

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/aymanbagabas/go-udiff/lcs"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// lineChanges compares only the lines that a splice touches, so its time is linear in the text.
// As for git, a line ends at "\n" alone.
func lineChanges(text string, splices []yamledit.Splice) (changes []udiff.Edit) {
	for len(splices) > 0 {
		start := strings.LastIndexByte(text[:splices[0].Start], '\n') + 1
		var edited strings.Builder
		copied, end := start, start
		for first := true; len(splices) > 0 && (first || splices[0].Start < end || end == len(text)); first = false {
			splice := splices[0]
			splices = splices[1:]
			edited.WriteString(text[copied:splice.Start])
			edited.WriteString(splice.Text)
			if copied = splice.End; copied >= end {
				end = linesAfter(text, copied, 1)
			}
		}
		edited.WriteString(text[copied:end])
		changes = appendChanges(changes, start, text[start:end], edited.String())
	}
	return changes
}

// appendChanges adds the lines that differ between before, which stands at offset, and after.
func appendChanges(changes []udiff.Edit, offset int, before, after string) []udiff.Edit {
	old, edited := slices.Collect(strings.Lines(before)), slices.Collect(strings.Lines(after))
	line := 0
	advance := func(to int) int {
		for ; line < to; line++ {
			offset += len(old[line])
		}
		return offset
	}
	for _, d := range lcs.DiffLines(old, edited) {
		next := udiff.Edit{Start: advance(d.Start), End: advance(d.End), New: strings.Join(edited[d.ReplStart:d.ReplEnd], "")}
		if last := len(changes) - 1; last >= 0 && changes[last].End == next.Start {
			// Neighbours read better as one block of old lines and one of new.
			changes[last].End = next.End
			changes[last].New += next.New
		} else {
			changes = append(changes, next)
		}
	}
	return changes
}

// linesAfter is the offset behind the next count line ends, or the end of the text.
func linesAfter(text string, offset, count int) int {
	for range count {
		i := strings.IndexByte(text[offset:], '\n')
		if i < 0 {
			return len(text)
		}
		offset += i + 1
	}
	return offset
}

// linesBefore is the start of the line that is count lines above the one that starts at offset.
func linesBefore(text string, offset, count int) int {
	for ; count > 0 && offset > 0; count-- {
		offset = strings.LastIndexByte(text[:offset-1], '\n') + 1
	}
	return offset
}
