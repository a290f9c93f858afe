package yamltree

import "strings"

// kyaml says where a scalar starts and what it means. These functions work out where it ends.

// quotedEnd is the offset after the quote that closes the one at start, or -1.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return -1
}

// textEnd is the offset after the last visible character of value, which is written from start on.
// Folding and indentation change only the white space.
func textEnd(text string, start int, value string) int {
	end := start
	for i := range len(value) {
		if !BlankAt(value, i) {
			end += strings.IndexByte(text[end:], value[i]) + 1
		}
	}
	return end
}

// blockScalarEnd is the end of the last line that adds to the value of the scalar whose header is at start.
func blockScalarEnd(text string, start int, value string) int {
	visible := strings.TrimRight(value, " \t\n")
	tail := value[len(visible):]
	blankLines := strings.Count(strings.TrimSuffix(tail, "\n"), "\n")
	end := start
	if visible != "" {
		end = textEnd(text, NextLine(text, start), visible)
	} else if tail != "" {
		blankLines++
	}
	for range blankLines {
		end = NextLine(text, end)
	}
	return LineEnd(text, end)
}

// propertyEnd is the offset after the anchor, alias or tag at start.
func propertyEnd(text string, start int) int {
	end := start + 1
	if text[start] == '!' {
		for !BlankAt(text, end) {
			end++
		}
		return end
	}
	for end < len(text) && isNameByte(text[end]) {
		end++
	}
	return end
}

func isNameByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' || c == '-'
}
