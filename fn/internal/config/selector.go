package config

import (
	"errors"
	"regexp"
	"regexp/syntax"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/glob"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

var operatingSystems = []string{string(corev1.Linux), string(corev1.Windows)}

func compileSelectors(at cursor, written []api.Selector) []policy.Selector {
	var selectors []policy.Selector
	for i := range written {
		selectors = append(selectors, compileSelector(at.Item(i), &written[i]))
	}
	return selectors
}

func compileSelector(at cursor, s *api.Selector) policy.Selector {
	selector := policy.Selector{
		Origin:      originOf(at),
		Group:       compilePattern(at.Child("group"), s.Group),
		Version:     compilePattern(at.Child("version"), s.Version),
		Kind:        compilePattern(at.Child("kind"), s.Kind),
		Name:        compilePattern(at.Child("name"), s.Name),
		Namespace:   compilePattern(at.Child("namespace"), s.Namespace),
		Component:   compilePattern(at.Child("component"), s.Component),
		Chart:       compilePattern(at.Child("chart"), s.Chart),
		Image:       compilePattern(at.Child("image"), s.Image),
		Requests:    compilePattern(at.Child("requests"), s.Requests),
		Labels:      compileLabelSelector(at.Child("labelSelector"), s.LabelSelector),
		Annotations: compileLabelSelector(at.Child("annotationSelector"), s.AnnotationSelector),
		PodLabels:   compileLabelSelector(at.Child("podLabelSelector"), s.PodLabelSelector),
		RunsOn:      compileLabelSelector(at.Child("runsOn"), s.RunsOn).NodeTerm(),

		NamespaceLabels: compileLabelSelector(at.Child("namespaceLabelSelector"), s.NamespaceLabelSelector),
		Path:            compilePath(at.Child("path"), s.Path),
		Replicas:        compileReplicas(at.Child("replicas"), s.Replicas),
	}
	if s.OS != nil && at.Child("os").CheckOneOf("operating system", *s.OS, operatingSystems) {
		selector.OS = &policy.Pattern{Text: *s.OS}
	}
	return selector
}

func compilePath(at cursor, written *string) *glob.Glob {
	if written == nil {
		return nil
	}
	parsed, err := glob.Parse(*written)
	switch {
	case err != nil:
		at.Fault("%v", err)
	case parsed.IsOutward || *written == "" || *written == "..":
		at.Fault(`%q is no path inside the repository; start at its top, as in "clusters/prod" or "./apps"`, *written)
	}
	return parsed
}

func compileReplicas(at cursor, written *string) policy.CountSelector {
	if written == nil {
		return nil
	}
	selector, err := policy.ParseCountSelector(*written)
	if err != nil {
		at.Fault("%v", err)
	}
	return selector
}

func compileLabelSelector(at cursor, text string) policy.LabelSelector {
	if text == "" {
		return nil
	}
	selector, err := policy.ParseLabelSelector(text)
	if err != nil {
		at.Fault(`%q is no selector such as "app=web,tier in (db,cache),!canary": %v`, text, err)
	}
	return selector
}

// compileAnchored compiles a regular expression that must match all of a string. It is nil after a fault.
func compileAnchored(at cursor, expression string) *regexp.Regexp {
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
	at.Fault("%q is no regular expression in Go's syntax: %s", expression, reason)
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
		pattern.Compiled = compileAnchored(at, pattern.Text)
	}
	return pattern
}

func compileAcceptances(at cursor, written []api.Acceptance) []policy.Acceptance {
	var acceptances []policy.Acceptance
	for i, entry := range written {
		acceptances = append(acceptances, policy.Acceptance{
			Code:    finding.Code(entry.Code),
			Include: compileSelectors(at.Item(i).Child("include"), entry.Include),
		})
	}
	return acceptances
}

func checkAcceptedCode(at cursor, code string) {
	switch finding.Code(code).Severity() {
	case finding.Error:
		at.Fault("%s is an error, and only a warning can be accepted; correct its cause, or exclude the workload", code)
	case finding.Info:
		at.Fault("%s is only information, and never fails a run; leave it out", code)
	case finding.Warning:
		at.CheckOneOf("code of a warning", code, finding.Warnings())
	}
}
