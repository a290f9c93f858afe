package mask

import "strings"

// pipeline is the inside of an expression, cut at each "|". Go's templates and Jinja are alike that far.
type pipeline []command

// command is a value, or a function and its arguments.
type command []term

// term is a word, a string with its quotes, or a pipeline in parentheses.
type term struct {
	text  string
	group pipeline
	// called is set for a word with a "(" right after it, which is how Jinja calls a macro.
	called bool
}

// maxGroups bounds the parentheses of an expression that is read, and with that the recursion.
const maxGroups = 200

const (
	separators = " \t\r\n,="
	delimiters = separators + "|()\"'`"
)

// parsePipeline reads from offset to the end of the text or of the group, and returns the offset after that.
func parsePipeline(text string, offset int) (pipeline, int) {
	var commands pipeline
	var current command
	for offset < len(text) && text[offset] != ')' {
		start := offset
		switch c := text[offset]; {
		case strings.IndexByte(separators, c) >= 0:
			offset++
		case c == '|':
			commands = append(commands, current)
			current = nil
			offset++
		case c == '(':
			var group pipeline
			group, offset = parsePipeline(text, offset+1)
			current = append(current, term{group: group})
		case isQuote(c):
			offset = stringEnd(text, start) + 1
			current = append(current, term{text: text[start:offset]})
		default:
			offset = wordEnd(text, start)
			current = append(current, term{text: text[start:offset], called: strings.HasPrefix(text[offset:], "(")})
		}
	}
	return append(commands, current), offset + 1
}

func wordEnd(text string, start int) int {
	if length := strings.IndexAny(text[start:], delimiters); length >= 0 {
		return start + length
	}
	return len(text)
}

func isQuote(c byte) bool { return c == '"' || c == '\'' || c == '`' }

// word is the text of the first command's term at an index, or "".
func (p pipeline) word(index int) string {
	if index >= len(p[0]) {
		return ""
	}
	return p[0][index].text
}

// after is the pipeline without its first terms, such as a keyword or the left side of an assignment.
func (p pipeline) after(terms int) pipeline {
	rest := p[0][min(terms, len(p[0])):]
	return append(pipeline{rest}, p[1:]...)
}
