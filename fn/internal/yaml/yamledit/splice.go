package yamledit

import (
	"cmp"
	"strings"
)

// Splice replaces the bytes from Start up to End with Text.
type Splice struct {
	Start, End int
	Text       string
}

// Compare orders splices by their place. An insertion goes before a replacement that starts where it does.
func Compare(a, b Splice) int { return cmp.Or(a.Start-b.Start, a.End-b.End) }

// Shift moves splices by an offset, in place, for a text that stands that far into another.
func Shift(splices []Splice, offset int) []Splice {
	for i := range splices {
		splices[i].Start += offset
		splices[i].End += offset
	}
	return splices
}

// Apply returns text with the splices made. They must be sorted and must not overlap.
func Apply(text string, splices []Splice) string {
	size := len(text)
	for _, splice := range splices {
		size += len(splice.Text)
	}
	var result strings.Builder
	result.Grow(size)
	done := 0
	for _, splice := range splices {
		result.WriteString(text[done:max(done, splice.Start)])
		result.WriteString(splice.Text)
		done = max(done, splice.End)
	}
	result.WriteString(text[done:])
	return result.String()
}
