package mask

import (
	"regexp"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// place works out how each expression stands in its line.
func place(text string, expressions []expression) {
	for len(expressions) > 0 {
		length := 1
		for length < len(expressions) && yamltree.SkipSpaces(text, expressions[length-1].end) == expressions[length].start {
			length++
		}
		placeRun(text, expressions[:length])
		expressions = expressions[length:]
	}
}

// placeRun places expressions that have only spaces between them.
func placeRun(text string, run []expression) {
	if !endsLine(text, run[len(run)-1].end) {
		return
	}
	before := lastVisible(text[:run[0].start])
	startsLine := before == "\n"
	followsText := !startsLine && before != ":" && before != "-"

	// A helper is part of the value in `name: a-{{ template "b" . }}`, and apart from it in `name: a {{ template "b" . }}`.
	hasValue := followsText
	isApart := strings.ContainsAny(before, `"']}`)
	for i := range run {
		x := &run[i]
		x.alone = startsLine
		trims := trimsBefore(text[x.start:x.end])
		isApart = isApart || hasValue && (trims || yamltree.BlankAt(text, x.start-1))
		switch x.role {
		case branches:
			hasValue = followsText
			isApart = false
		case prints:
			// After `key: {{-` the blank is gone, so the helper has to start with a line break.
			x.apart = x.output.form == helper && (isApart || i == 0 && trims)
			x.injects = x.alone || x.apart && hasValue || x.output.newLine || x.output.indented && !x.output.orMore
			hasValue = true
			isApart = false
		}
	}
}

func endsLine(text string, offset int) bool {
	next := yamltree.SkipSpaces(text, offset)
	return yamltree.BlankAt(text, next) || next > offset && text[next] == '#'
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

// lastVisible is the last byte of a text that is no space, and a line break if there is none.
func lastVisible(text string) string {
	text = strings.TrimRight(text, " \t")
	if text == "" {
		return "\n"
	}
	return text[len(text)-1:]
}
