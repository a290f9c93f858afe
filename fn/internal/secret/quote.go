package secret

import (
	"slices"
	"strings"
	"unicode"
)

// signsOfData are in those of kustomize's errors that print a resource, a value or a line. They count even without a
// Secret among the sources, as a build also reads env files, and bases that were not given.
var signsOfData = []string{"secret", "stringdata", "map[", "`", "literal source", "env source", "utf8", "unknown anchor", "for value"}

// shortestWord keeps words such as "a" and "the" from counting as a Secret's.
const shortestWord = 4

// Vocabulary is the words in the values of some Secrets.
type Vocabulary map[string]bool

// Add takes in the Secrets of a source. It goes by their lines, as a broken one is the likeliest to be quoted.
func (v Vocabulary) Add(source Source) {
	for _, span := range source.spans() {
		for line := range strings.Lines(source.Text[span.Start:span.End]) {
			if _, value, hasKey := strings.Cut(line, ": "); hasKey {
				line = value
			}
			for _, word := range alphanumerics(line) {
				v[word] = len(word) >= shortestWord
			}
		}
	}
}

// MayBeQuotedBy reports whether an error of kustomize's may show something of a Secret.
func (v Vocabulary) MayBeQuotedBy(cause string) bool {
	// The end of a long error does not show what it is the end of.
	isCut := strings.HasPrefix(cause, "...")
	lower := strings.ToLower(cause)
	return isCut ||
		slices.ContainsFunc(signsOfData, func(sign string) bool { return strings.Contains(lower, sign) }) ||
		slices.ContainsFunc(alphanumerics(cause), func(word string) bool { return v[word] })
}

func alphanumerics(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
