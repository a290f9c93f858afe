package policy

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Choice is what the selectors make of one pod.
type Choice struct {
	// inScope is the top level's verdict, and excluded says that an exclude gave it.
	inScope  Verdict
	excluded bool
	rules    ruleSet
	// ruleUnknown is set if something Unknown decides whether a rule matches.
	ruleUnknown bool
	// needsNamespace is a selector whose answer depends on the namespace that the workload lacks.
	needsNamespace *Selector
}

// ruleSet has one byte for each rule, which is 1 if the rule matches. It is a string so that it can be a map's key.
type ruleSet string

func (d *Decider) choose(subject *Subject) Choice {
	top := d.top.match(subject)
	choice := Choice{inScope: top.verdict, excluded: top.excluded, needsNamespace: top.needsNamespace}
	if choice.inScope == No {
		return choice
	}
	matching := make([]byte, len(d.rules))
	for i := range d.rules {
		rule := d.rules[i].match(subject)
		if rule.verdict == Yes {
			matching[i] = 1
		}
		if rule.verdict == Maybe {
			choice.ruleUnknown = true
		}
		if choice.needsNamespace == nil {
			choice.needsNamespace = rule.needsNamespace
		}
	}
	choice.rules = ruleSet(matching)
	return choice
}

// Excludes reports whether the top level surely leaves a subject out. Rules are not asked, so none counts as used.
func (d *Decider) Excludes(subject *Subject) bool { return d.top.match(subject).verdict == No }

// rulePlan is the top level folded with the rules that match a pod.
type rulePlan struct {
	plan      schedule.Plan
	ruleNames []string
	err       error
}

func (d *Decider) planFor(rules ruleSet) *rulePlan {
	d.plansLock.RLock()
	known := d.plans[rules]
	d.plansLock.RUnlock()
	if known != nil {
		return known
	}

	layers := []schedule.Layer{d.policy.Base}
	var names []string
	for i := range len(rules) {
		if rules[i] == 1 {
			layers = append(layers, d.policy.Rules[i].Layer)
			names = append(names, d.policy.Rules[i].Name)
		}
	}
	plan, err := d.policy.Migrations.Fold(layers...)
	folded := &rulePlan{plan: plan, ruleNames: slices.Clip(names), err: err}

	d.plansLock.Lock()
	defer d.plansLock.Unlock()
	d.plans[rules] = folded
	return folded
}
