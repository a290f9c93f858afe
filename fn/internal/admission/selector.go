package admission

import (
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

// pattern is a selector's pattern, and Of the expression that it is compared with.
type pattern struct {
	*policy.Pattern
	Of string
}

func (p pattern) IsAny() bool { return p.Text == policy.AnyText }

// labelTest is one requirement of a label selector, and Of the expression for the labels.
type labelTest struct {
	corev1.NodeSelectorRequirement
	Of string
}

// selector is a policy.Selector as the template of that name takes it.
type selector struct {
	Patterns        []pattern
	Labels          []labelTest
	Image, Requests *pattern
	// Device is set if Requests must match a device.
	Device *pattern
}

func newSelector(s *policy.Selector) selector {
	var result selector
	for _, p := range []pattern{{s.Namespace, "request.namespace"}, {s.Kind, "@kind"}, {s.Name, "@name"}} {
		if p.Pattern != nil {
			result.Patterns = append(result.Patterns, p)
		}
	}
	addLabels := func(labels policy.LabelSelector, of string) {
		if term := labels.NodeTerm(); term != nil {
			for _, requirement := range term.MatchExpressions {
				result.Labels = append(result.Labels, labelTest{requirement, of})
			}
		}
	}
	addLabels(s.NamespaceLabels, "@namespaceLabels")
	addLabels(s.PodLabels, "@podLabels")
	if s.Image != nil {
		result.Image = &pattern{s.Image, "c.image"}
	}
	if s.Requests != nil {
		result.Requests = &pattern{s.Requests, "resource"}
	}
	return result
}

func newSelectors(written []policy.Selector) []selector {
	var selectors []selector
	for i := range written {
		selectors = append(selectors, newSelector(&written[i]))
	}
	return selectors
}

// scope is the selectors of the top level or of a rule.
type scope struct {
	// Variable says whether a rule matches, and Title is what comments call it.
	Variable, Title  string
	Include, Exclude []selector
	// These match the pods that an include singles out, and so gives its consent for.
	MovesDevice, NarrowsAgent []selector
}

func (s scope) IsNarrow() bool { return len(s.Include)+len(s.Exclude) > 0 }

func newScope(written policy.Scope) scope {
	s := scope{Include: newSelectors(written.Include), Exclude: newSelectors(written.Exclude)}
	for i, include := range written.Include {
		selected := s.Include[i]
		if include.Name.IsSpecific() || include.Kind.IsSpecific() && include.Kind.Matches("Pod") {
			s.NarrowsAgent = append(s.NarrowsAgent, selected)
		}
		if !include.Name.IsSpecific() {
			selected.Requests, selected.Device = nil, selected.Requests
		}
		if include.Name.IsSpecific() || include.Requests.IsSpecific() {
			s.MovesDevice = append(s.MovesDevice, selected)
		}
	}
	return s
}

func newRuleScope(index int, rule *policy.Rule) scope {
	s := newScope(rule.Scope)
	s.Variable = fmt.Sprintf("rule%d", index)
	s.Title = "the rule " + strings.Trim(quote(rule.Name), "'")
	return s
}

// accepted returns selectors for the pods for which a config accepts a warning.
func accepted(acceptances []policy.Acceptance, code finding.Code) []selector {
	var selectors []selector
	for _, acceptance := range acceptances {
		if acceptance.Code != code {
			continue
		}
		if len(acceptance.Include) == 0 {
			return []selector{{}}
		}
		selectors = slices.Concat(selectors, newSelectors(acceptance.Include))
	}
	return selectors
}
