package mask

import (
	"strings"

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
		if hasValue && (trims || yamltree.BlankAt(text, x.start-1)) {
			isApart = true
		}
		switch x.role {
		case branches:
			hasValue = followsText
			isApart = false
		case prints:
			// After `key: {{-` the blank is gone, so the helper has to start with a line break.
			needsLineBreak := i == 0 && trims
			x.apart = x.output.form == helper && (isApart || needsLineBreak)
			followsValue := x.apart && hasValue
			x.injects = x.alone || followsValue || x.output.newLine || x.output.hasExactIndent()
			hasValue = true
			isApart = false
		}
	}
}

// endsLine reports whether only spaces and a comment follow an offset on its line.
func endsLine(text string, offset int) bool {
	next := yamltree.SkipSpaces(text, offset)
	return yamltree.BlankAt(text, next) || next > offset && text[next] == '#'
}

// hide masks each expression. One that is part of a value becomes letters, and the others become blank.
// Control expressions inside a line could be either, so the caller tries both.
func hide(text string, expressions []expression, blankControls bool) string {
	masked := []byte(text)
	for _, x := range expressions {
		start, end := x.start, x.end
		filler := byte('x')
		switch {
		case x.alone:
			// Only empty lines are harmless in a block scalar as well as outside one.
			start = len(strings.TrimRight(text[:start], " \t"))
			end = yamltree.SkipSpaces(text, end)
			filler = '\n'
		case x.injects, x.role != prints && (blankControls || endsLine(text, end)):
			filler = ' '
		}
		for i := start; i < end; i++ {
			masked[i] = filler
		}
	}
	return string(masked)
}

// lastVisible is the last byte of a text that is no space, and a line break if there is none.
func lastVisible(text string) string {
	text = strings.TrimRight(text, " \t")
	if text == "" {
		return "\n"
	}
	return text[len(text)-1:]
}
