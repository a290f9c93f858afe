package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// conjunction is requirements that must all hold, by canonical key.
type conjunction map[string][]requirement

// and returns c with the requirements of a term.
func (c conjunction) and(term corev1.NodeSelectorTerm) conjunction {
	both := make(conjunction, len(c)+len(term.MatchExpressions))
	maps.Copy(both, c)
	for _, r := range term.MatchExpressions {
		both.add(newRequirement(r, false))
	}
	for _, r := range term.MatchFields {
		both.add(newRequirement(r, true))
	}
	return both
}

func (c conjunction) add(r requirement) {
	key := canonicalKey(r.key)
	c[key] = append(slices.Clip(c[key]), r) // Another conjunction may share the list.
}

// satisfiable reports whether some node could meet c.
func (c conjunction) satisfiable() bool {
	for _, onKey := range c {
		if !possible(onKey) {
			return false
		}
	}
	return true
}

// contradictions lists, in order, the keys on which two satisfiable conjunctions cannot both hold.
func (c conjunction) contradictions(other conjunction) []string {
	var keys []string
	for key, theirs := range other {
		if ours := c[key]; len(ours) > 0 && !possible(slices.Concat(ours, theirs)) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// implies reports whether every node that meets c meets r. Spellings count here, as they do for the scheduler.
func (c conjunction) implies(r requirement) bool {
	ours := except(c[canonicalKey(r.key)], func(own requirement) bool { return own.key != r.key })
	for l := range sampleLabels(slices.Concat([]requirement{r}, ours)) {
		if !r.holds(l) && allHold(ours, l) {
			return false
		}
	}
	return true
}

func (c conjunction) impliesAll(other conjunction) bool {
	for _, onKey := range other {
		for _, r := range onKey {
			if !c.implies(r) {
				return false
			}
		}
	}
	return true
}

// coverBudget bounds coveredBy, which can take exponential time. Beyond it, the answer is no.
const coverBudget = 1_000_000

// coveredBy reports whether every node that meets c meets one of the alternatives, which all hold on the decided keys.
func (c conjunction) coveredBy(alternatives []conjunction, decided map[string]bool, budget *int) bool {
	if len(alternatives) == 0 {
		return false
	}
	// The least key that is not decided goes next, so that each run spends the budget in the same way.
	key := ""
	found := false
	for candidate := range alternatives[0] {
		*budget--
		if !decided[candidate] && (!found || candidate < key) {
			key = candidate
			found = true
		}
	}
	if !found {
		return true // The first alternative holds on all its keys.
	}
	decided[key] = true
	defer delete(decided, key)

	ours := c[key]
	onKey := slices.Clone(ours)
	for _, alternative := range alternatives {
		onKey = append(onKey, alternative[key]...)
	}
	for l := range sampleLabels(onKey) {
		*budget -= len(onKey) + len(alternatives)
		if *budget < 0 {
			return false
		}
		if !allHold(ours, l) {
			continue
		}
		holding := except(alternatives, func(a conjunction) bool { return !allHold(a[key], l) })
		if !c.coveredBy(holding, decided, budget) {
			return false
		}
	}
	return true
}
