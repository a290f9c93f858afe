package yamltree

import "strings"

// LineStart is the offset of the first byte of the line that holds offset.
func LineStart(text string, offset int) int {
	return strings.LastIndexByte(text[:offset], '\n') + 1
}

// LineEnd is the offset of the "\n" or "\r\n" that ends the line, or of the end of the text.
func LineEnd(text string, offset int) int {
	length := strings.IndexByte(text[offset:], '\n')
	switch {
	case length < 0:
		return len(text)
	case length > 0 && text[offset+length-1] == '\r':
		return offset + length - 1
	default:
		return offset + length
	}
}

// NextLine is the offset of the following line, or of the end of the text.
func NextLine(text string, offset int) int {
	if length := strings.IndexByte(text[offset:], '\n'); length >= 0 {
		return offset + length + 1
	}
	return len(text)
}

// Column is the number of bytes before offset on its line.
func Column(text string, offset int) int { return offset - LineStart(text, offset) }

// SkipSpaces returns the first offset at or after offset that holds no space or tab.
func SkipSpaces(text string, offset int) int {
	for offset < len(text) && (text[offset] == ' ' || text[offset] == '\t') {
		offset++
	}
	return offset
}

// SkipBlank returns the offset of the next token at or after offset, past spaces, line ends and comments.
func SkipBlank(text string, offset int) int {
	for offset < len(text) {
		switch text[offset] {
		case ' ', '\t', '\r', '\n':
			offset++
		case '#':
			offset = LineEnd(text, offset)
		default:
			return offset
		}
	}
	return offset
}

// BlankAt reports whether offset holds a space, a tab or a line end, or is past the text.
func BlankAt(text string, offset int) bool {
	return offset >= len(text) || text[offset] == ' ' || text[offset] == '\n' || text[offset] == '\r' || text[offset] == '\t'
}

// IsDash reports whether an item of a block sequence starts at an offset.
func IsDash(text string, offset int) bool {
	return offset < len(text) && text[offset] == '-' && BlankAt(text, offset+1)
}

// IsMarker reports whether a line starts with "---" or "...", which ends a document wherever it stands.
func IsMarker(line string) bool {
	return (strings.HasPrefix(line, "---") || strings.HasPrefix(line, "...")) && BlankAt(line, 3)
}

// IsLooseSeparator reports whether a line is a "---" that kubectl takes, although YAML does not: one with a comment
// right after it, or with blanks other than spaces and tabs.
func IsLooseSeparator(line string) bool {
	if !strings.HasPrefix(line, "---") {
		return false
	}
	after := line[len("---"):LineEnd(line, 0)]
	blanks, _, _ := strings.Cut(after, "#")
	isStrict := IsMarker(line) && strings.Trim(blanks, " \t") == ""
	return !isStrict && strings.TrimSpace(blanks) == ""
}

// Lines turns offsets into line numbers. It is quickest for offsets that lie near each other.
type Lines struct {
	Text         string
	offset, seen int
}

// At is the number, from 1, of the line that holds offset.
func (l *Lines) At(offset int) int {
	offset = min(offset, len(l.Text))
	if offset >= l.offset {
		l.seen += strings.Count(l.Text[l.offset:offset], "\n")
	} else {
		l.seen -= strings.Count(l.Text[offset:l.offset], "\n")
	}
	l.offset = offset
	return l.seen + 1
}
