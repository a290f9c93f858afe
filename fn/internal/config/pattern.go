package config

import (
	"errors"
	"regexp"
	"regexp/syntax"
)

// wholeString compiles a regular expression that must match all of a string. It is nil after a fault.
func (c cursor) wholeString(expression string) *regexp.Regexp {
	// It is parsed alone first, as the added parentheses would balance those of "a)|(b".
	_, err := syntax.Parse(expression, syntax.Perl)
	if err == nil {
		var compiled *regexp.Regexp
		if compiled, err = regexp.Compile("^(?:" + expression + ")$"); err == nil {
			return compiled
		}
	}

	reason := err.Error()
	if invalid, ok := errors.AsType[*syntax.Error](err); ok {
		reason = string(invalid.Code)
		if invalid.Code == syntax.ErrMissingRepeatArgument {
			reason += `; write ".*" for any text`
		}
	}
	c.fault("%q is no regular expression in Go's syntax: %s", expression, reason)
	return nil
}

// pattern is a selector's field for a string. A nil one was not given, and matches everything.
type pattern struct {
	text string
	// compiled is nil where the text is a plain string or anyText, which saves compiling it.
	compiled *regexp.Regexp
}

const anyText = ".*"

func compilePattern(at cursor, expression *string) *pattern {
	if expression == nil {
		return nil
	}
	p := &pattern{text: *expression}
	if p.text != anyText && p.text != regexp.QuoteMeta(p.text) {
		p.compiled = at.wholeString(p.text)
	}
	return p
}

func (p *pattern) match(value string) Verdict {
	switch {
	case p == nil || p.text == anyText:
		return Yes
	case value == Unknown:
		return Maybe
	case p.compiled != nil:
		return verdictOf(p.compiled.MatchString(value))
	default:
		return verdictOf(value == p.text)
	}
}

func (p *pattern) matchAny(values []string) Verdict {
	verdict := verdictOf(p == nil)
	for _, value := range values {
		verdict = verdict.Or(p.match(value))
	}
	return verdict
}
