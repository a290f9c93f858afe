// Package mask reads Jinja, Helm and ${VAR} templates as the YAML that they nearly are, by hiding each
// expression behind text of the same length, and says which parts of the result an expression decides.
package mask

import "strings"

// find lists the expressions of a text in order, each with its role.
func find(text string) []expression {
	var found []expression
	f := finder{text: text, brace: -1, dollar: -1, missing: map[string]bool{}}
	for start := f.nextOpener(0); start+1 < len(text); {
		end, role := f.expressionAt(start)
		switch {
		case end >= 0:
			found = append(found, expression{start: start, end: end, role: role})
			start = f.nextOpener(end)
		case strings.HasPrefix(text[start:], "${#"): // The shell's length of a variable is no Jinja comment.
			start = f.nextOpener(start + len("${"))
		default:
			start = f.nextOpener(start + 1)
		}
	}
	return found
}

// finder remembers its searches, so that it goes through a text only once.
type finder struct {
	text string
	// brace and dollar are the offsets of the last that were found, or the length of the text.
	brace, dollar int
	// missing has the closers that the rest of the text lacks.
	missing map[string]bool
}

// nextOpener is the offset of the first "{" or "$" at or after an offset, or the length of the text.
// To search for each by itself is many times faster than for either.
func (f *finder) nextOpener(offset int) int {
	if f.brace < offset {
		f.brace = indexFrom(f.text, offset, '{')
	}
	if f.dollar < offset {
		f.dollar = indexFrom(f.text, offset, '$')
	}
	return min(f.brace, f.dollar)
}

func indexFrom(text string, offset int, c byte) int {
	if skipped := strings.IndexByte(text[offset:], c); skipped >= 0 {
		return offset + skipped
	}
	return len(text)
}

// expressionAt reads the expression that a "{" or "$" starts. The end is -1 if it starts none.
func (f *finder) expressionAt(start int) (end int, does role) {
	text := f.text
	if text[start] == '$' {
		return variableEnd(text, start), prints
	}
	inside := start + len("{{")
	switch text[start+1] {
	case '{':
		if strings.HasPrefix(strings.TrimLeft(text[inside:], "- "), "/*") {
			return f.commentEnd(inside), silent
		}
		if end := actionEnd(text, inside); end >= 0 {
			return end, roleOfAction(text[inside : end-len("}}")])
		}
	case '%':
		if end := f.after("%}", inside); end >= 0 {
			return end, roleOfStatement(text[inside : end-len("%}")])
		}
	case '#':
		return f.after("#}", inside), silent
	}
	return -1, prints
}

// commentEnd is the offset after a {{/* comment */}}, which may hold "}}", or -1.
func (f *finder) commentEnd(inside int) int {
	end := f.after("*/", inside)
	if end < 0 {
		return -1
	}
	return f.after("}}", end)
}

// after is the offset after the first closer from an offset on, or -1.
func (f *finder) after(closer string, offset int) int {
	if f.missing[closer] {
		return -1
	}
	skipped := strings.Index(f.text[offset:], closer)
	if skipped < 0 {
		f.missing[closer] = true
		return -1
	}
	return offset + skipped + len(closer)
}

// maxVariable bounds the search for the end of a ${VAR:-default}.
const maxVariable = 256

// variableEnd is the offset after a ${VAR:-default}, $(VAR) or $VAR, or -1. The last two must be in capitals.
func variableEnd(text string, start int) int {
	text = text[:min(start+maxVariable, len(text))]
	rest := text[start+1:]
	if strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "{{") && !strings.HasPrefix(rest, "{}") {
		return bracesEnd(text, start+1)
	}
	name, parenthesized := strings.CutPrefix(rest, "(")
	after := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
	nameEnd := len(text) - len(after)
	switch {
	case after == name:
		return -1
	case parenthesized && strings.HasPrefix(after, ")"):
		return nameEnd + 1
	case parenthesized, name[0] <= '9': // $1 is an argument of a script.
		return -1
	default:
		return nameEnd
	}
}

// bracesEnd is the offset after the brace on the same line that closes the one at start, or -1.
func bracesEnd(text string, start int) int {
	depth := 0
	for i := start; i < len(text) && text[i] != '\n'; i++ {
		switch text[i] {
		case '{':
			depth++
		case '}':
			depth--
		}
		if depth == 0 {
			return i + 1
		}
	}
	return -1
}

// actionEnd is the offset after the "}}" that ends an expression, past its strings and dictionaries, or -1.
func actionEnd(text string, inside int) int {
	depth := 0
	for i := inside; i < len(text); i++ {
		switch c := text[i]; {
		case isQuote(c):
			i = stringEnd(text, i)
		case strings.HasPrefix(text[i:], "{{"):
			return -1
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case strings.HasPrefix(text[i:], "}}"):
			return i + 2
		}
	}
	return -1
}

// stringEnd is the offset of the quote that closes the one at start, or start if there is none.
func stringEnd(text string, start int) int {
	quote := text[start]
	if start > 0 && text[start-1] == '\\' { // The expression itself is in a quoted scalar.
		return start
	}
	for i := start + 1; i < len(text) && (text[i] != '\n' || quote == '`'); i++ {
		if text[i] == quote {
			return i
		}
		if text[i] == '\\' && quote != '`' {
			i++
		}
	}
	return start
}
