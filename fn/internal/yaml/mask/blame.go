package mask

import (
	"regexp"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// This file decides whether the template is to blame for a text that does not parse.
// There is no tree then, so it goes by the look of each line.

var blockScalarHeader = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|\s)[|>][-+0-9]*(\s+#.*)?\s*$`)
})

// outsideScalars reports whether an expression stands where YAML would take it for structure.
func outsideScalars(text string, expressions []expression) bool {
	// headerIndent is the indentation of the line that began the current block scalar, or -1.
	headerIndent := -1
	for line := 0; line < len(text) && len(expressions) > 0; line = yamltree.NextLine(text, line) {
		token := yamltree.SkipSpaces(text, line)
		end := yamltree.LineEnd(text, line)
		count := 0
		for count < len(expressions) && expressions[count].start < end {
			count++
		}
		onLine := expressions[:count]
		expressions = expressions[count:]

		inBlockScalar := headerIndent >= 0 && (token >= end || token-line > headerIndent)
		switch {
		case inBlockScalar:
		case hasStructure(text, line, onLine):
			return true
		case blockScalarHeader().MatchString(text[line:end]):
			headerIndent = token - line
		default:
			headerIndent = -1
		}
	}
	return false
}

// hasStructure reports whether one of a line's expressions, outside quotes and comments, controls or starts a token.
func hasStructure(text string, line int, expressions []expression) bool {
	var quote byte
	done := line
	for _, x := range expressions {
		for i := done; i < x.start; i++ {
			switch c := text[i]; {
			case quote == 0 && c == '#' && (i == line || text[i-1] == ' '):
				return false
			case quote == 0 && (c == '"' || c == '\''):
				quote = c
			case c == quote:
				quote = 0
			}
		}
		if quote == 0 && (x.controls() || x.alone || startsToken(text[line:x.start], text[x.start])) {
			return true
		}
		done = x.end
	}
	return false
}

// startsToken reports whether YAML takes an expression's first byte for a bracket, given the line before it.
func startsToken(before string, opener byte) bool {
	if opener != '{' || strings.HasSuffix(before, ":") || strings.HasSuffix(before, "-") {
		return false
	}
	return strings.ContainsAny(lastVisible(before), "\n:-[{,")
}
