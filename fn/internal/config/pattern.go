package config

import (
	"errors"
	"regexp"
	"regexp/syntax"

	"github.com/setscheduling/set-scheduling/fn/internal/policy"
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

func compilePattern(at cursor, expression *string) *policy.Pattern {
	if expression == nil {
		return nil
	}
	pattern := &policy.Pattern{Text: *expression}
	if pattern.Text != policy.AnyText && pattern.Text != regexp.QuoteMeta(pattern.Text) {
		pattern.Compiled = at.wholeString(pattern.Text)
	}
	return pattern
}
