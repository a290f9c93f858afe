package code

import "strings"

func terraformString(text string) (content string, length int) {
	switch {
	case strings.HasPrefix(text, `"`):
		return quoted(text, true)
	case strings.HasPrefix(text, "<<"):
		return heredoc(text)
	default:
		return "", 0
	}
}

func jsonnetString(text string) (content string, length int) {
	switch {
	case strings.HasPrefix(text, `"`), strings.HasPrefix(text, "'"):
		return quoted(text, false)
	case strings.HasPrefix(text, `@"`), strings.HasPrefix(text, "@'"):
		return enclosed(text, text[:2], text[1:2])
	case strings.HasPrefix(text, "|||"):
		return enclosed(text, "|||", "|||")
	default:
		return "", 0
	}
}

// quoted reads a string with backslash escapes. One of Terraform may have more strings in a ${ } or %{ }.
func quoted(text string, interpolates bool) (content string, length int) {
	openBraces := 0
	for i := 1; i < len(text); i++ {
		switch c := text[i]; {
		case c == '\\':
			i++
		case c == '{' && (openBraces > 0 || interpolates && endsInInterpolationMark(text[:i])):
			openBraces++
		case c == '}' && openBraces > 0:
			openBraces--
		case c == text[0] && openBraces == 0:
			return text[1:i], i + 1
		}
	}
	return text[1:], len(text)
}

// endsInInterpolationMark is false for a doubled mark, which is plain text.
func endsInInterpolationMark(text string) bool {
	endsIn := func(mark string) bool { return strings.HasSuffix(text, mark) && !strings.HasSuffix(text, mark+mark) }
	return endsIn("$") || endsIn("%")
}

// heredoc reads from a line that ends in <<NAME or <<-NAME to the line that has only NAME.
func heredoc(text string) (content string, length int) {
	opening, body, _ := strings.Cut(text, "\n")
	name := strings.TrimSpace(strings.TrimLeft(opening, "<-"))
	size := 0
	for line := range strings.Lines(body) {
		if strings.TrimSpace(line) == name {
			return body[:size], len(opening) + 1 + size + len(strings.TrimSuffix(line, "\n"))
		}
		size += len(line)
	}
	return body, len(text)
}
