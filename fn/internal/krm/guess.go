package krm

import (
	"iter"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// These functions go by the look of a text, for one that does not parse or is not worth parsing.

// ValuesOf yields the offset of each key of a name, at any depth, and the first word of its value.
// That is empty if the value is not on the key's line.
func ValuesOf(text, key string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		for from := 0; ; {
			skipped := strings.Index(text[from:], key)
			if skipped < 0 {
				return
			}
			start := from + skipped
			from = start + len(key)
			value, hasColon := valueAfter(text[from:])
			if hasColon && canStartKey(text[:start]) && !yield(start, value) {
				return
			}
		}
	}
}

// canStartKey reports whether a key can follow a text: first in its line or list item, or after "{" or ",".
func canStartKey(before string) bool {
	before = strings.TrimRight(strings.TrimRight(before, `"'`), " \t")
	if strings.HasSuffix(before, "{") || strings.HasSuffix(before, ",") {
		return true
	}
	before = strings.TrimRight(before, " \t-")
	return before == "" || strings.HasSuffix(before, "\n")
}

// maxWord is longer than any kind or API version.
const maxWord = 320

func valueAfter(key string) (value string, hasColon bool) {
	rest, hasColon := strings.CutPrefix(strings.TrimLeft(strings.TrimLeft(key, `"'`), " \t"), ":")
	rest = strings.TrimLeft(strings.TrimLeft(rest, " \t"), `"'`)
	rest = rest[:min(len(rest), maxWord)]
	if end := strings.IndexAny(rest, " \t\r\n\"',}"); end >= 0 {
		return rest[:end], hasColon
	}
	return rest, hasColon
}

// maxGuesses bounds the keys that GuessKinds looks at.
const maxGuesses = 1000

// GuessKinds lists the least indented values of "kind".
func GuessKinds(text string) []string {
	var kinds []string
	least := len(text)
	// line is the start of the line that holds the offset seen.
	line, seen := 0, 0
	guesses := 0
	for offset, kind := range ValuesOf(text, "kind") {
		if kind == "" {
			continue
		}
		if newline := strings.LastIndexByte(text[seen:offset], '\n'); newline >= 0 {
			line = seen + newline + 1
		}
		seen = offset
		switch indent := yamltree.SkipSpaces(text, line) - line; {
		case indent < least:
			least = indent
			kinds = []string{kind}
		case indent == least:
			kinds = append(kinds, kind)
		}
		guesses++
		if guesses == maxGuesses {
			break
		}
	}
	return kinds
}

// PossibleKinds is the kind that Sniff was sure of, or else those that the text seems to have.
func PossibleKinds(header Header, sure bool, text string) []string {
	if sure {
		return []string{header.Kind}
	}
	return GuessKinds(text)
}

// HasLine reports whether a line of the text starts with the prefix.
func HasLine(text, prefix string) bool {
	return strings.HasPrefix(text, prefix) || strings.Contains(text, "\n"+prefix)
}
