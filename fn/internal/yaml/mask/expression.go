package mask

import (
	"math"
	"strings"
	"unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// role is what an expression does to the text around it.
type role uint8

const (
	// prints is replaced by text.
	prints role = iota
	// silent prints nothing, as a comment or an assignment.
	silent
	// opens, branches and closes control a block, as "if", "else" and "end" do.
	opens
	branches
	closes
)

// expression is one {{ action }}, {% statement %}, comment or variable.
type expression struct {
	start, end int
	role       role
	// output is nil if it prints nothing.
	output *output
	// alone is set if only expressions stand on its lines.
	alone bool
	// apart is set for a helper at the end of a line of text that is meant to print further lines.
	apart bool
	// printsLines is set if it prints whole lines and no part of a value, so that it is masked with blanks.
	printsLines bool
	// branch identifies the innermost conditional branch or loop that the text after it is in. It is one more
	// than the index of the expression that starts the branch, or 0 outside any.
	branch int
	// branchEnd is the offset at which the branch that it starts ends.
	branchEnd int
}

func (x *expression) controls() bool { return x.role >= opens }

// firstWords returns the two words that an expression starts with. One that is missing is "".
func firstWords(inside string) (first, second string) {
	words := append(strings.FieldsFunc(strings.Trim(inside, "-+"), unicode.IsSpace), "", "")
	return words[0], words[1]
}

// roleOfAction classifies {{ ... }}, which has keywords in Go's templates only.
func roleOfAction(inside string) role {
	first, second := firstWords(inside)
	switch first {
	case "if", "range", "with", "define", "block":
		return opens
	case "else":
		return branches
	case "end":
		return closes
	case "fail":
		return silent
	}
	if strings.HasPrefix(first, "if(") {
		return opens
	}
	if strings.HasPrefix(first, "$") && (strings.Contains(first+second, ":=") || second == "=") {
		return silent
	}
	return prints
}

// roleOfStatement classifies Jinja's {% ... %}.
func roleOfStatement(inside string) role {
	first, _ := firstWords(inside)
	keyword, _, _ := strings.Cut(first, "(")
	switch keyword {
	case "if", "for", "block", "macro", "call", "filter", "with", "autoescape", "trans":
		return opens
	case "elif", "else":
		return branches
	case "include":
		return prints
	case "raw", "endraw":
		return silent
	}
	if keyword == "set" && !strings.Contains(inside, "=") { // The value is the text up to "endset".
		return opens
	}
	if strings.HasPrefix(keyword, "end") {
		return closes
	}
	return silent
}

// trimsBefore reports whether an expression starts with "{{-" or the like, which drops the white space before it.
func trimsBefore(source string) bool { return source[0] == '{' && source[2] == '-' }

// trimsAfter reports whether a text ends with "-}}" or the like, which drops the white space after it.
func trimsAfter(text string) bool {
	return strings.HasSuffix(text, "-}}") || strings.HasSuffix(text, "-%}") || strings.HasSuffix(text, "-#}")
}

// numberBranches gives each stretch of text between control expressions the number of its branch.
// A block may have begun in an earlier document, so an end without a start is no fault.
func numberBranches(expressions []expression) {
	var outer []int
	current := 0
	for i := range expressions {
		x := &expressions[i]
		x.branchEnd = math.MaxInt
		if current > 0 && (x.role == branches || x.role == closes) {
			expressions[current-1].branchEnd = x.start
		}
		switch {
		case x.role == opens:
			outer = append(outer, current)
			current = i + 1
		case x.role == closes && len(outer) > 0:
			current = outer[len(outer)-1]
			outer = outer[:len(outer)-1]
		case x.controls():
			current = i + 1
		}
		x.branch = current
	}
}

// locateInLines works out how each expression stands in its line.
func locateInLines(text string, expressions []expression) {
	for len(expressions) > 0 {
		length := 1
		for length < len(expressions) && yamltree.SkipSpaces(text, expressions[length-1].end) == expressions[length].start {
			length++
		}
		locateAdjacent(text, expressions[:length])
		expressions = expressions[length:]
	}
}

// locateAdjacent does that for expressions that have only spaces between them.
func locateAdjacent(text string, run []expression) {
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
			x.printsLines = x.alone || followsValue || x.output.newLine || x.output.hasExactIndent()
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
		case x.printsLines, x.role != prints && (blankControls || endsLine(text, end)):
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
