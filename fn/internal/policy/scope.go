package policy

import (
	"slices"
	"sync/atomic"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// watchedScope is a scope that remembers whether it has selected a pod.
type watchedScope struct {
	*Scope
	used atomic.Bool
	// includesUsed has an element for each of Include.
	includesUsed []atomic.Bool
}

func (d *Decider) watch(watched *watchedScope, scope *Scope) {
	watched.Scope = scope
	watched.includesUsed = make([]atomic.Bool, len(scope.Include))
	selectors := slices.Concat(scope.Include, scope.Exclude)
	d.lookups.add(selectors)
	for _, selector := range selectors {
		d.hasSelectors = true
		d.selectsByNodes = d.selectsByNodes || selector.OS != nil || selector.RunsOn != nil
	}
}

// scopeAnswer is what one scope says of one pod.
type scopeAnswer struct {
	verdict Verdict
	// excluded is set if an exclude gave the verdict.
	excluded       bool
	needsNamespace *Selector
	// failedLookup is why the verdict is Maybe, if it is for lack of something around the pod.
	failedLookup *Reason
	// consent is what its includes give by singling the pod out.
	consent consent
}

func (s *watchedScope) match(subject *Subject) scopeAnswer {
	answer := scopeAnswer{verdict: VerdictOf(len(s.Include) == 0)}
	for i := range s.Include {
		included := answer.ask(&s.Include[i], subject)
		answer.verdict = answer.verdict.Or(included)
		if included == Yes {
			answer.consent |= s.Include[i].consentFor(subject)
		}
		if included != No {
			markUsed(&s.includesUsed[i])
		}
	}
	for i := 0; i < len(s.Exclude) && answer.verdict != No; i++ {
		switch answer.ask(&s.Exclude[i], subject) {
		case Yes:
			answer.verdict = No
			answer.excluded = true
		case Maybe:
			answer.verdict = Maybe
		case No:
		}
	}
	if answer.verdict != Maybe {
		answer.failedLookup = nil
	}
	if answer.verdict != No {
		markUsed(&s.used)
	}
	return answer
}

// ask matches one selector, and remembers the first that would need the namespace that the subject lacks.
func (a *scopeAnswer) ask(selector *Selector, subject *Subject) Verdict {
	lacksNamespace := subject.Namespace == "" && selector.NamesNamespace()
	if a.needsNamespace == nil && lacksNamespace && selector.MatchButNamespace(subject) == Yes {
		a.needsNamespace = selector
	}
	verdict := selector.Match(subject)
	if verdict == Maybe && a.failedLookup == nil {
		a.failedLookup = selector.failedLookup(subject)
	}
	return verdict
}

// markUsed reads first, as a write from every core would make them wait for each other.
func markUsed(used *atomic.Bool) {
	if !used.Load() {
		used.Store(true)
	}
}

// Unused reports what has selected nothing in the run, as that is most often a typing error.
func (d *Decider) Unused(workloads int) []finding.Finding {
	if workloads == 0 && d.hasConstraints {
		noWorkload := finding.New(finding.NoMatch, "the input has no workload, so nothing was set; check the paths, and that the kinds are known")
		return []finding.Finding{noWorkload.In(d.policy.File)}
	}
	findings := d.top.unusedIncludes()
	for i := range d.rules {
		if d.rules[i].used.Load() {
			findings = append(findings, d.rules[i].unusedIncludes()...)
			continue
		}
		rule := &d.policy.Rules[i]
		findings = append(findings, selectedNothing(rule.Origin, "the rule "+rule.Name))
	}
	return findings
}

func (s *watchedScope) unusedIncludes() []finding.Finding {
	var findings []finding.Finding
	for i := range s.Include {
		if !s.includesUsed[i].Load() {
			findings = append(findings, selectedNothing(s.Include[i].Origin, s.Include[i].Field))
		}
	}
	return findings
}

func selectedNothing(origin Origin, what string) finding.Finding {
	f := finding.New(finding.NoMatch, "%s selected no pod; check it, and mind that a pattern must match the whole value", what)
	f.File = origin.File
	f.Line = origin.Line
	f.Field = origin.Field
	return f
}
