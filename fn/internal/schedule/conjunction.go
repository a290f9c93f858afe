package schedule

import (
	"iter"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// conjunction is requirements that must all hold, by canonical key.
type conjunction struct {
	// own has all the requirements on the keys that one term names. shared has those of the pod's selector,
	// which count for the other keys. All terms of a pod use one shared map.
	own, shared map[string][]requirement
}

func (c conjunction) on(key string) []requirement {
	if onKey, found := c.own[key]; found {
		return onKey
	}
	return c.shared[key]
}

func (c conjunction) all() iter.Seq2[string, []requirement] {
	return func(yield func(string, []requirement) bool) {
		for key, onKey := range c.own {
			if !yield(key, onKey) {
				return
			}
		}
		for key, onKey := range c.shared {
			if c.own[key] == nil && !yield(key, onKey) {
				return
			}
		}
	}
}

// and adds a term to c, which must be the conjunction of a pod's selector alone.
func (c conjunction) and(term corev1.NodeSelectorTerm) conjunction {
	both := conjunction{own: make(map[string][]requirement, len(term.MatchExpressions)), shared: c.own}
	add := func(r requirement) {
		key := canonicalKey(r.key)
		if both.own[key] == nil {
			both.own[key] = slices.Clone(c.own[key])
		}
		both.own[key] = append(both.own[key], r)
	}
	for _, r := range term.MatchExpressions {
		add(newRequirement(r, false))
	}
	for _, r := range term.MatchFields {
		add(newRequirement(r, true))
	}
	return both
}

// satisfiable reports whether some node could meet c. The caller has checked the shared requirements.
func (c conjunction) satisfiable() bool {
	for _, onKey := range c.own {
		if !possible(onKey) {
			return false
		}
	}
	return true
}

// contradictions yields the keys on which two satisfiable conjunctions cannot both hold.
func (c conjunction) contradictions(other conjunction) iter.Seq[string] {
	return func(yield func(string) bool) {
		for key, theirs := range other.all() {
			ours := c.on(key)
			contradict := len(ours) > 0 && !possible(slices.Concat(ours, theirs))
			if contradict && !yield(key) {
				return
			}
		}
	}
}

func (c conjunction) compatible(other conjunction) bool {
	for range c.contradictions(other) {
		return false
	}
	return true
}

// implies reports whether every node that meets c meets r. Spellings count here, as they do for the scheduler.
func (c conjunction) implies(r requirement) bool {
	ours := except(c.on(canonicalKey(r.key)), func(own requirement) bool { return own.key != r.key })
	for l := range witnesses(slices.Concat([]requirement{r}, ours)) {
		if !r.holds(l) && allHold(ours, l) {
			return false
		}
	}
	return true
}

func (c conjunction) impliesAll(other conjunction) bool {
	for _, onKey := range other.all() {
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
	for candidate := range alternatives[0].all() {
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

	ours := c.on(key)
	onKey := slices.Clone(ours)
	for _, alternative := range alternatives {
		onKey = append(onKey, alternative.on(key)...)
	}
	for l := range witnesses(onKey) {
		*budget -= len(onKey) + len(alternatives)
		if *budget < 0 {
			return false
		}
		if !allHold(ours, l) {
			continue
		}
		holding := except(alternatives, func(a conjunction) bool { return !allHold(a.on(key), l) })
		if !c.coveredBy(holding, decided, budget) {
			return false
		}
	}
	return true
}
