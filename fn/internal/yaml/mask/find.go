// Package mask reads Jinja, Helm and ${VAR} templates as the YAML that they nearly are, by hiding each
// expression behind text of the same length, and says which parts of the result an expression decides.
package mask

import (
	"math"
	"strings"
	"unicode"
)

// role is what an expression does to the text around it.
type role uint8

const (
	// prints is replaced by text.
	prints role = iota
	// silent prints nothing, as a comment or an assignment.
	silent
	opens
	branches
	closes
)

type expression struct {
	start, end int
	role       role
	// output is nil if it prints nothing.
	output *output
	// alone is set if only expressions stand on its lines.
	alone bool
	// apart is set for a helper at the end of a line of text that is meant to print further lines.
	apart bool
	// injects is set if it prints whole lines and no part of a value, so that it is masked with blanks.
	injects bool
	// branch identifies the innermost conditional branch or loop that the text after it is in. It is one more
	// than the index of the expression that starts the branch, or 0 outside any.
	branch int
	// branchEnd is the offset at which the branch that it starts ends.
	branchEnd int
}

func (x *expression) controls() bool { return x.role >= opens }

// maxVariable bounds the search for the end of a ${VAR:-default}.
const maxVariable = 256

func find(text string) []expression {
	var found []expression
	// A closer that is missing once is missing for the rest of the text.
	missing := map[string]bool{}
	through := func(start int, closer string) int {
		if !missing[closer] {
			if length := strings.Index(text[start:], closer); length >= 0 {
				return start + length + len(closer)
			}
			missing[closer] = true
		}
		return -1
	}
	starts := openers{text: text, brace: -1, dollar: -1}
	for next := 0; ; {
		x := expression{start: starts.next(next), end: -1}
		if x.start+1 >= len(text) {
			return found
		}
		inside := x.start + 2
		switch second := text[x.start+1]; {
		case text[x.start] == '$':
			x.end = variableEnd(text, x.start)
		case second == '{' && strings.HasPrefix(strings.TrimLeft(text[inside:], "- "), "/*"):
			if x.role, x.end = silent, through(inside, "*/"); x.end >= 0 {
				x.end = through(x.end, "}}")
			}
		case second == '{':
			if x.end = actionEnd(text, inside); x.end >= 0 {
				x.role = roleOfAction(text[inside : x.end-2])
			}
		case second == '%':
			if x.end = through(inside, "%}"); x.end >= 0 {
				x.role = roleOfStatement(text[inside : x.end-2])
			}
		case second == '#':
			x.role, x.end = silent, through(inside, "#}")
		}
		if next = x.end; x.end < 0 {
			next = x.start + 1
			if strings.HasPrefix(text[x.start:], "${#") { // The shell's length of a variable is no Jinja comment.
				next++
			}
		} else {
			found = append(found, x)
		}
	}
}

// openers finds the bytes that can start an expression. To search for each by itself is many times faster
// than for either.
type openers struct {
	text string
	// brace and dollar are the offsets of the last that were found, or the length of the text.
	brace, dollar int
}

// next is the offset of the first at or after an offset, or the length of the text.
func (o *openers) next(offset int) int {
	if o.brace < offset {
		o.brace = indexFrom(o.text, offset, '{')
	}
	if o.dollar < offset {
		o.dollar = indexFrom(o.text, offset, '$')
	}
	return min(o.brace, o.dollar)
}

func indexFrom(text string, offset int, c byte) int {
	if skipped := strings.IndexByte(text[offset:], c); skipped >= 0 {
		return offset + skipped
	}
	return len(text)
}

// variableEnd is the offset after a ${VAR:-default}, $(VAR) or $VAR, or -1. The last two must be in capitals.
func variableEnd(text string, start int) int {
	rest := text[start+1 : min(start+maxVariable, len(text))]
	if strings.HasPrefix(rest, "{") && !strings.HasPrefix(rest, "{{") && !strings.HasPrefix(rest, "{}") {
		for i, depth := 0, 0; i < len(rest) && rest[i] != '\n'; i++ {
			if depth += strings.Count(rest[i:i+1], "{") - strings.Count(rest[i:i+1], "}"); depth == 0 {
				return start + i + 2
			}
		}
		return -1
	}
	name, parenthesized := strings.CutPrefix(rest, "(")
	after := strings.TrimLeft(name, "ABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
	if parenthesized && strings.HasPrefix(after, ")") && after != name {
		return start + 1 + len(rest) - len(after) + 1
	}
	if parenthesized || after == name || name[0] <= '9' {
		return -1
	}
	return start + 1 + len(rest) - len(after)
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

func words(inside string) []string {
	return append(strings.FieldsFunc(strings.Trim(inside, "-+"), unicode.IsSpace), "", "")
}

// roleOfAction classifies {{ ... }}, which has keywords in Go's templates only.
func roleOfAction(inside string) role {
	all := words(inside)
	switch first := all[0]; {
	case first == "if", first == "range", first == "with", first == "define", first == "block", strings.HasPrefix(first, "if("):
		return opens
	case first == "else":
		return branches
	case first == "end":
		return closes
	case first == "fail", strings.HasPrefix(first, "$") && (strings.Contains(first+all[1], ":=") || all[1] == "="):
		return silent
	default:
		return prints
	}
}

// roleOfStatement classifies Jinja's {% ... %}.
func roleOfStatement(inside string) role {
	keyword, _, _ := strings.Cut(words(inside)[0], "(")
	switch keyword {
	case "if", "for", "block", "macro", "call", "filter", "with", "autoescape", "trans":
		return opens
	case "set":
		if !strings.Contains(inside, "=") {
			return opens
		}
	case "elif", "else":
		return branches
	case "include":
		return prints
	case "endraw":
	default:
		if strings.HasPrefix(keyword, "end") {
			return closes
		}
	}
	return silent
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
