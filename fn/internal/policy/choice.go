package policy

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Choice is what the selectors make of one pod.
type Choice struct {
	// inScope is the top level's verdict, and excluded says that an exclude gave it.
	inScope  Verdict
	excluded bool
	layers   layerSet
	// ruleUnknown is set if something Unknown decides whether a rule matches.
	ruleUnknown bool
	// needsNamespace is a selector whose answer depends on the namespace that the workload lacks.
	needsNamespace *Selector
	// failedLookup is why a selector cannot be judged, if that is for lack of something around the pod.
	failedLookup *Reason
}

// layerSet has one byte for the top level, and one for each rule. It is a string so that it can be a map's key.
// The byte is 0 for a layer that does not apply, and else has the bit applies beside the layer's consent.
type layerSet string

const applies = 1 << 7

// with returns the layers that have some consent.
func (s layerSet) with(needed consent) layerSet {
	layers := []byte(s)
	for i, layer := range layers {
		if consent(layer)&needed == 0 {
			layers[i] = 0
		}
	}
	return layerSet(layers)
}

func (s layerSet) allHave(needed consent) bool { return s.with(needed) == s }

func (d *Decider) choose(subject *Subject) Choice {
	top := d.top.match(subject)
	choice := Choice{inScope: top.verdict, excluded: top.excluded, needsNamespace: top.needsNamespace, failedLookup: top.failedLookup}
	// What the top level consents to holds for the rules too, as they apply only within its scope.
	everyLayer := applies | byte(top.consent|d.policy.acceptedConsent(subject))
	layers := make([]byte, 1+len(d.rules))
	layers[0] = everyLayer
	for i := 0; i < len(d.rules) && choice.inScope != No; i++ {
		rule := d.rules[i].match(subject)
		if rule.verdict == Yes {
			layers[1+i] = everyLayer | byte(rule.consent)
		}
		if rule.verdict == Maybe {
			choice.ruleUnknown = true
			choice.failedLookup = cmp.Or(choice.failedLookup, rule.failedLookup)
		}
		choice.needsNamespace = cmp.Or(choice.needsNamespace, rule.needsNamespace)
	}
	choice.layers = layerSet(layers)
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

func (d *Decider) planFor(set layerSet) *rulePlan {
	return d.plans.Get(set, func() *rulePlan { return d.fold(set) })
}

func (d *Decider) fold(set layerSet) *rulePlan {
	var layers []schedule.Layer
	if set[0] != 0 {
		layers = append(layers, d.policy.Base)
	}
	var names []string
	for i := range d.policy.Rules {
		if set[1+i] != 0 {
			layers = append(layers, d.policy.Rules[i].Layer)
			names = append(names, d.policy.Rules[i].Name)
		}
	}
	plan, err := d.policy.Migrations.Fold(layers...)
	return &rulePlan{plan: plan, ruleNames: slices.Clip(names), err: err}
}

// Choices has the choice for each pod of one resource, by a name that tells the pods apart.
type Choices map[string]Choice

// Shared is what several builds of one resource agree on. A pod gets the rules that match it in all of them,
// and is left out if any leaves it out.
func Shared(builds []Choices) Choices {
	shared := Choices{}
	for _, choices := range builds {
		for name, choice := range choices {
			if earlier, seen := shared[name]; seen {
				choice = earlier.sharedWith(choice)
			}
			shared[name] = choice
		}
	}
	return shared
}

func (c Choice) sharedWith(other Choice) Choice {
	if c.inScope != Yes {
		return c
	}
	if other.inScope != Yes {
		return other
	}
	both := []byte(c.layers)
	for i := range both {
		both[i] &= other.layers[i]
	}
	return Choice{
		inScope: Yes, layers: layerSet(both),
		ruleUnknown: c.ruleUnknown || other.ruleUnknown, failedLookup: cmp.Or(c.failedLookup, other.failedLookup),
	}
}

// LeftOut returns the choices with each pod out of scope.
func (c Choices) LeftOut() Choices {
	left := Choices{}
	for name, choice := range c {
		left[name] = Choice{inScope: No, layers: choice.layers}
	}
	return left
}

// AgreeWith reports whether each pod that both have gets the same rules.
func (c Choices) AgreeWith(others Choices) bool {
	for name, choice := range c {
		other, found := others[name]
		if found && !choice.selectsAs(other) && (choice.inScope != No || other.inScope != No) {
			return false
		}
	}
	return true
}

// NeedNamespace reports whether a selector's answer for some pod depends on a namespace that it lacks, or cannot see.
func (c Choices) NeedNamespace() bool {
	for _, choice := range c {
		if choice.needsNamespace != nil || choice.failedLookup != nil && choice.failedLookup.Code == finding.NoNamespace {
			return true
		}
	}
	return false
}

// OfPatch returns the choice for a pod that only a patch shows. It is in scope unless it surely is not,
// and gets the rules that surely match. The second result is false if another rule may match too.
func (c Choice) OfPatch() (Choice, bool) {
	if c.inScope == Maybe {
		c.inScope = Yes
	}
	isComplete := !c.ruleUnknown
	c.ruleUnknown = false
	return c, isComplete
}
