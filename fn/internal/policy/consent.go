package policy

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Acceptance turns the warnings of one code into information.
type Acceptance struct {
	Code finding.Code
	// Include is empty where the code is accepted everywhere.
	Include []Selector
}

// Covers says whether the acceptance is for a subject.
func (a *Acceptance) Covers(subject *Subject) Verdict {
	verdict := VerdictOf(len(a.Include) == 0)
	for i := range a.Include {
		verdict = verdict.Or(a.Include[i].Match(subject))
	}
	return verdict
}

// consent is the set of harms that the config has allowed for a pod.
type consent byte

const (
	mayLeaveData consent = 1 << iota
	mayNarrowAgent
	mayLeaveDevice
)

// consentByCode has the codes whose acceptance is consent.
var consentByCode = map[finding.Code]consent{finding.NodeLocalData: mayLeaveData, finding.DaemonSetNarrowed: mayNarrowAgent}

// IsConsent reports whether the acceptance also lets through what would be held back.
func (a *Acceptance) IsConsent() bool { return consentByCode[a.Code] != 0 }

// acceptedConsent is the consent that the config gives by accepting warnings.
func (p *Policy) acceptedConsent(subject *Subject) consent {
	var given consent
	for i := range p.Accept {
		if acceptance := &p.Accept[i]; acceptance.IsConsent() && acceptance.Covers(subject) == Yes {
			given |= consentByCode[acceptance.Code]
		}
	}
	return given
}

// consentFor is the consent that an include gives to a subject that it matches, by singling it out.
func (s *Selector) consentFor(subject *Subject) consent {
	kind := subject.Kind
	if subject.Rendered != nil {
		kind = subject.Rendered.Kind // To select every HelmRelease singles out no pod.
	}
	var given consent
	if s.Name.singlesOut(subject.Name) {
		given = mayNarrowAgent | mayLeaveDevice
	}
	if s.Kind.singlesOut(kind) || s.Component.singlesOut(subject.Component) || s.Chart.singlesOut(subject.Chart) {
		given |= mayNarrowAgent
	}
	if slices.ContainsFunc(subject.Requests, func(name string) bool { return schedule.IsDevice(name) && s.Requests.singlesOut(name) }) {
		given |= mayLeaveDevice
	}
	return given
}

// singlesOut reports whether the pattern matches a value, and is not one for any name at all.
func (p *Pattern) singlesOut(value string) bool {
	return p.IsSpecific() && p.Matches(value)
}

// IsSpecific is false for no pattern, and for one that matches any name at all.
func (p *Pattern) IsSpecific() bool {
	const anyOtherName = "no-such-name"
	return !p.Matches(anyOtherName)
}
