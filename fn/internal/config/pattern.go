package config

import (
	"errors"
	"regexp"
	"regexp/syntax"

	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

// compileAnchored compiles a regular expression that must match all of a string. It is nil after a fault.
func (c cursor) compileAnchored(expression string) *regexp.Regexp {
	compiled, err := anchored(expression)
	if err == nil {
		return compiled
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

func anchored(expression string) (*regexp.Regexp, error) {
	// It is parsed alone first, as the added parentheses would balance those of "a)|(b".
	if _, err := syntax.Parse(expression, syntax.Perl); err != nil {
		return nil, err
	}
	return regexp.Compile("^(?:" + expression + ")$")
}

// compilePattern spares the usual patterns, a plain name and ".*", the cost of a regular expression.
func compilePattern(at cursor, expression *string) *policy.Pattern {
	if expression == nil {
		return nil
	}
	pattern := &policy.Pattern{Text: *expression}
	if pattern.Text != policy.AnyText && pattern.Text != regexp.QuoteMeta(pattern.Text) {
		pattern.Compiled = at.compileAnchored(pattern.Text)
	}
	return pattern
}
