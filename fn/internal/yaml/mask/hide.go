package mask

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// place works out how each expression stands in its line.
func place(text string, expressions []expression) {
	for first := 0; first < len(expressions); {
		// A run is expressions with only spaces between them.
		last := first
		for last+1 < len(expressions) && yamltree.SkipSpaces(text, expressions[last].end) == expressions[last+1].start {
			last++
		}
		before := strings.TrimRight(text[:expressions[first].start], " \t")
		startsLine, column := before == "" || before[len(before)-1] == '\n', expressions[first].start-len(before)
		atEnd := endsLine(text, expressions[last].end)
		for i := first; i <= last; i++ {
			x := &expressions[i]
			x.alone = startsLine && atEnd
			if x.role == prints && atEnd {
				x.indent, x.injects = indentOf(text[x.start:x.end], column)
				x.injects = x.injects || x.alone
			}
		}
		first = last + 1
	}
}

func endsLine(text string, offset int) bool {
	next := yamltree.SkipSpaces(text, offset)
	return yamltree.BlankAt(text, next) || next > offset && text[next] == '#'
}

var helmIndent = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\b(n?)indent +(\d{1,4})?`) })

// indentOf is where the lines that an expression prints begin, and whether it starts a new line by itself.
func indentOf(source string, column int) (indent int, newLine bool) {
	if matches := helmIndent().FindAllStringSubmatch(source, -1); len(matches) > 0 {
		last := matches[len(matches)-1]
		if columns, err := strconv.Atoi(last[2]); err == nil {
			return columns, last[1] == "n"
		}
		return unknownIndent, last[1] == "n"
	}
	if column == 0 || strings.HasPrefix(source, "{{-") || strings.HasPrefix(source, "{%") {
		return unknownIndent, false
	}
	return column, false
}

// hide masks each expression. One that is part of a value becomes letters, and the others become blank.
// Control expressions inside a line could be either, so the caller tries both.
func hide(text string, expressions []expression, blankControls bool) string {
	masked := []byte(text)
	for _, x := range expressions {
		start, end, filler := x.start, x.end, byte('x')
		switch {
		case x.alone:
			// Only empty lines are harmless in a block scalar as well as outside one.
			start, end, filler = len(strings.TrimRight(text[:start], " \t")), yamltree.SkipSpaces(text, end), '\n'
		case x.injects, x.role != prints && (blankControls || endsLine(text, end)):
			filler = ' '
		}
		for i := start; i < end; i++ {
			masked[i] = filler
		}
	}
	return string(masked)
}

var blockScalarHeader = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(^|\s)[|>][-+0-9]*(\s+#.*)?\s*$`) })

// outsideScalars reports whether an expression stands where YAML would take it for structure.
// It is for text that does not parse, so it goes by the look of each line.
func outsideScalars(text string, expressions []expression) bool {
	scalarIndent := -1
	for line := 0; line < len(text) && len(expressions) > 0; line = yamltree.NextLine(text, line) {
		token, end := yamltree.SkipSpaces(text, line), yamltree.LineEnd(text, line)
		inScalar := scalarIndent >= 0 && (token >= end || token-line > scalarIndent)
		var quote byte
		for i := token; len(expressions) > 0 && expressions[0].start < end; i++ {
			switch x := expressions[0]; {
			case i >= x.start:
				startsToken := x.alone || text[x.start] == '{' && strings.ContainsAny(lastVisible(text[line:x.start]), "\n:-[{,") && (i == line || text[i-1] != ':' && text[i-1] != '-')
				if !inScalar && quote == 0 && (startsToken || x.controls()) {
					return true
				}
				i, expressions = x.end-1, expressions[1:]
			case quote == 0 && text[i] == '#' && (i == line || text[i-1] == ' '):
				quote = '\n'
			case quote == 0 && (text[i] == '"' || text[i] == '\''):
				quote = text[i]
			case text[i] == quote:
				quote = 0
			}
		}
		if !inScalar {
			if scalarIndent = -1; blockScalarHeader().MatchString(text[line:end]) {
				scalarIndent = token - line
			}
		}
	}
	return false
}

func lastVisible(text string) string {
	if text = strings.TrimRight(text, " \t"); text == "" {
		return "\n"
	}
	return text[len(text)-1:]
}
