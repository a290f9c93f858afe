package policy

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// redecide decides again while the rules change what os and runsOn make of the pod, as further runs would.
func (d *Decider) redecide(pod *Pod, subject *Subject, decision Decision) (Decision, error) {
	tried := []Choice{decision.Choice}
	for !decision.InConflict() {
		earlierOS := subject.OS
		d.locate(subject, pod, &decision.Placement, decision.frozen)
		choice := d.choose(subject)
		if choice.selectsAs(decision.Choice) {
			break
		}
		// Rules that agree come to rest once each has had its turn.
		if slices.ContainsFunc(tried, choice.selectsAs) || len(tried) > len(d.rules)+1 {
			decision.Notes = append(decision.Notes, backAndForth(earlierOS, subject.OS))
			break
		}
		tried = append(tried, choice)

		next, err := d.decideFrom(decision.Placement, pod, choice)
		if err != nil {
			return decision, err
		}
		decision.Notes = append(decision.Notes, next.Notes...)
		if next.Skipped != "" {
			break
		}
		decision.Choice = choice
		decision.Rules = next.Rules
		decision.Plan = next.Plan
		decision.Placement = next.Placement
		decision.frozen |= next.frozen
	}
	return decision, nil
}

func (c Choice) selectsAs(other Choice) bool {
	return c.inScope == other.inScope && c.layers == other.layers && c.ruleUnknown == other.ruleUnknown
}

func backAndForth(earlierOS, os string) schedule.Note {
	if earlierOS != os {
		return podNote(finding.Conflict, "the rules move the pod from %s back to %s; make those that select by os agree", earlierOS, os)
	}
	return podNote(finding.Conflict, "the rules move the pod back and forth between nodes; make those that select by runsOn agree")
}

// SubjectOf is all that selectors see of a pod before it is decided.
func (d *Decider) SubjectOf(pod *Pod) *Subject {
	subject := pod.Facts.Subject()
	d.locate(subject, pod, &pod.Current, pod.Abilities.Hidden.Fields)
	return subject
}

// locate gives the subject what the selectors os and runsOn see of a placement.
func (d *Decider) locate(subject *Subject, pod *Pod, placement *schedule.Placement, frozen schedule.Fields) {
	subject.OS = operatingSystem(pod, subject, placement, frozen)

	visible := *placement
	hidden, levels := &pod.Abilities.Hidden, pod.Abilities.Levels
	if levels != nil {
		visible.Take(&levels.Given, schedule.NodeConstraints&^visible.Filled())
	}
	visible.Take(&schedule.Placement{}, frozen)
	if len(hidden.Labels) > 0 {
		visible.NodeSelector = maps.Clone(visible.NodeSelector)
		maps.DeleteFunc(visible.NodeSelector, func(key, _ string) bool { return slices.Contains(hidden.Labels, key) })
	}
	subject.nodes = &podNodes{
		visible:      visible,
		os:           pod.Facts.OSName(),
		migrations:   d.policy.Migrations,
		hiddenLabels: hidden.Labels,
		hidesMore:    frozen&schedule.NodeConstraints != 0,
	}
}

// operatingSystem is what the selector os sees of a placement.
func operatingSystem(pod *Pod, subject *Subject, placement *schedule.Placement, frozen schedule.Fields) string {
	hidden := &pod.Abilities.Hidden
	name := pod.Facts.OSName()
	labelIsHidden := frozen&schedule.NodeConstraints != 0 || slices.ContainsFunc(hidden.Labels, schedule.IsOSLabel)
	if subject.OS == Unknown || labelIsHidden && name == "" {
		return Unknown
	}
	return placement.OS(name)
}

// podNodes is what the selector runsOn sees of a pod.
type podNodes struct {
	visible    schedule.Placement
	os         string
	migrations schedule.Migrations
	// hiddenLabels are the nodeSelector keys whose values a template decides. hidesMore is set if it decides a whole field.
	hiddenLabels []string
	hidesMore    bool
}

// within says whether the pod can run only on nodes that meet a term. What is hidden can only narrow its choice.
func (n *podNodes) within(term *corev1.NodeSelectorTerm) Verdict {
	switch {
	case term == nil:
		return Yes
	case n == nil:
		return Maybe
	case n.migrations.RunsOnlyOn(&n.visible, n.os, *term):
		return Yes
	case n.hidesMore || slices.ContainsFunc(term.MatchExpressions, n.hidesLabelOf):
		return Maybe
	default:
		return No
	}
}

func (n *podNodes) hidesLabelOf(r corev1.NodeSelectorRequirement) bool {
	return slices.Contains(n.hiddenLabels, r.Key)
}
