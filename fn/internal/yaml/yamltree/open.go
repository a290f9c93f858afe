package yamltree

import "strings"

// EndsOpen reports whether a text ends inside quotes or brackets, so that the next line goes on with the same value
// however little it is indented. It builds no tree, and is many times faster than Parse.
func EndsOpen(text string) bool {
	// owner is the column of the key or dash whose value comes next. A plain or block scalar has all lines right of it.
	owner := -1
	// line is the start of the line at pos.
	line := 0
	// node is the start of what may turn out to be a key, or -1.
	node := -1
	for pos := 0; pos < len(text); {
		c := text[pos]
		switch {
		case c == ' ' || c == '\t' || c == '\r':
			pos++
			continue
		case c == '\n' || c == '#':
			line = NextLine(text, pos)
			pos = line
			node = -1
			continue
		case node < 0:
			node = pos
		}

		switch {
		case (c == '-' || c == '?' || c == ':') && BlankAt(text, pos+1):
			owner = node - line
			pos++
			node = -1
		case c == '&' || c == '!' || c == '*':
			pos = propertyEnd(text, pos)
		case c == '"' || c == '\'':
			pos = quotedEnd(text, pos)
		case c == '[' || c == '{':
			pos = flowEnd(text, pos)
		default:
			var isKey bool
			pos, isKey = plainEnd(text, pos)
			if !isKey {
				line = nextLineUpTo(text, pos, owner)
				pos = line
				node = -1
			}
		}
		if pos < 0 {
			return true
		}
	}
	return false
}

// plainEnd is the offset of the colon after a key. For a value, or a block scalar's header, it is one on the same line.
func plainEnd(text string, start int) (end int, isKey bool) {
	for end = start + 1; end < len(text) && text[end] != '\n'; end++ {
		if text[end] == ':' && BlankAt(text, end+1) {
			return end, true
		}
		if text[end] == '#' && BlankAt(text, end-1) {
			break
		}
	}
	return end, false
}

// nextLineUpTo is the start of the next line that has text at or left of a column.
func nextLineUpTo(text string, offset, column int) int {
	line := NextLine(text, offset)
	for line < len(text) {
		token := SkipSpaces(text, line)
		if token-line <= column && !BlankAt(text, token) {
			break
		}
		line = NextLine(text, token)
	}
	return line
}

// flowEnd is the offset after the bracket that closes the one at start, or -1.
func flowEnd(text string, start int) int {
	depth := 0
	// A quote inside a plain scalar is only text.
	inPlain := false
	for pos := start; pos < len(text); pos++ {
		switch c := text[pos]; {
		case BlankAt(text, pos):
		case c == '#' && (!inPlain || BlankAt(text, pos-1)):
			pos = LineEnd(text, pos)
			inPlain = false
		case (c == '"' || c == '\'') && !inPlain:
			pos = quotedEnd(text, pos) - 1
			if pos < 0 {
				return -1
			}
		case (c == '&' || c == '!' || c == '*') && !inPlain:
			pos = propertyEnd(text, pos) - 1
		case c == '[' || c == '{':
			depth++
			inPlain = false
		case c == ']' || c == '}':
			depth--
			inPlain = false
		default:
			isIndicator := strings.IndexByte(",?", c) >= 0 || c == ':' && (!inPlain || BlankAt(text, pos+1))
			inPlain = !isIndicator
		}
		if depth == 0 {
			return pos + 1
		}
	}
	return -1
}
