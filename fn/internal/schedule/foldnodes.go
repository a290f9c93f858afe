package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// nodeFold is the node constraints of the steps so far. Most label keys cannot bear on any other,
// and are kept out of the full merge, whose cost grows with all that it holds.
type nodeFold struct {
	merger *merger
	keys   keyUses
	// merged is what the full merge has made.
	merged demand
	// selector has the entries on keys that only selectors name. The last value simply wins.
	selector map[string]string
	// waiting has requirements that conflict with nothing, and are yet to be added to each term.
	waiting []corev1.NodeSelectorRequirement
	// shunned has each key=value that a NotIn has ruled out.
	shunned keySet
}

func foldNodes(m *merger, steps []foldStep) (demand, error) {
	fold := nodeFold{merger: m, keys: keyUsesOf(steps, m.migrations), selector: map[string]string{}, shunned: keySet{}}
	for _, step := range steps {
		if err := fold.remove(step.remove); err != nil {
			return demand{}, err
		}
		if err := fold.add(step.add.demand("")); err != nil {
			return demand{}, err
		}
	}
	if err := fold.flush(); err != nil {
		return demand{}, err
	}
	return fold.merged.intersect(demand{selector: fold.selector})
}

func (f *nodeFold) remove(removal Removal) error {
	if slices.Contains(removal.NodeLabels, everyKey) {
		clear(f.selector)
		clear(f.shunned)
	} else {
		for _, key := range removal.NodeLabels {
			delete(f.selector, key)
		}
		if !slices.ContainsFunc(removal.NodeLabels, f.keys.needsFullMerge) {
			return nil
		}
	}
	if err := f.flush(); err != nil {
		return err
	}
	rest := removal.takeLabels(Placement{NodeSelector: f.merged.selector, Required: f.merged.terms}, &Placement{}, &Placement{})
	f.merged = rest.demand("")
	return nil
}

func (f *nodeFold) add(wanted demand) error {
	defer f.noteShunned(wanted.terms)
	if f.keys.areIndependent(wanted) {
		maps.Copy(f.selector, wanted.selector)
		for _, term := range wanted.terms {
			f.waiting = append(f.waiting, except(term.MatchExpressions, f.isImplied)...)
		}
		return nil
	}
	if err := f.flush(); err != nil {
		return err
	}
	// A conflict on any key decides how the others are settled, so the merge has to see each key that the step names.
	earlier := demand{selector: map[string]string{}}
	for key := range wanted.selector {
		if value, found := f.selector[key]; found {
			earlier.selector[key] = value
		}
	}
	own, err := f.merged.intersect(earlier)
	if err != nil {
		return err
	}
	f.merged, err = f.merger.mergeNodes(own, wanted)
	f.merged.selector = maps.Clone(f.merged.selector)
	for key, value := range wanted.selector {
		if !f.keys.needsFullMerge(key) {
			f.selector[key] = value
			delete(f.merged.selector, key)
		}
	}
	return err
}

func (f *nodeFold) noteShunned(terms []corev1.NodeSelectorTerm) {
	for _, term := range terms {
		for _, r := range term.MatchExpressions {
			for _, value := range r.Values {
				f.shunned[r.Key+"="+value] = r.Operator == corev1.NodeSelectorOpNotIn
			}
		}
	}
}

// isImplied reports whether an independent requirement only rules out values that are ruled out already.
func (f *nodeFold) isImplied(r corev1.NodeSelectorRequirement) bool {
	isNew := func(value string) bool { return !f.shunned[r.Key+"="+value] }
	return r.Operator == corev1.NodeSelectorOpNotIn && !slices.ContainsFunc(r.Values, isNew)
}

func (f *nodeFold) flush() error {
	if len(f.waiting) == 0 {
		return nil
	}
	var err error
	f.merged, err = f.merger.mergeNodes(f.merged, demand{terms: []corev1.NodeSelectorTerm{{MatchExpressions: f.waiting}}})
	f.waiting = nil
	return err
}

// keyUses says what all steps together do with each label key.
type keyUses map[string]keyUse

type keyUse struct {
	// requirements counts those in terms, and notIn those of them with that operator.
	requirements, notIn int
	inSelector          bool
	isRemoved           bool
	// isTied is set for a key that has a second spelling, or stands in one of several terms.
	isTied bool
}

func keyUsesOf(steps []foldStep, migrations Migrations) keyUses {
	uses := keyUses{}
	note := func(key string, change func(*keyUse)) {
		use := uses[key]
		use.isTied = use.isTied || isProtected(key)
		change(&use)
		uses[key] = use
	}
	for _, migration := range migrations.Labels {
		note(migration.From, func(use *keyUse) { use.isTied = true })
		note(migration.To, func(use *keyUse) { use.isTied = true })
	}
	for _, step := range steps {
		for _, key := range step.remove.NodeLabels {
			note(key, func(use *keyUse) { use.isRemoved = true })
		}
		for key := range step.add.NodeSelector {
			note(key, func(use *keyUse) { use.inSelector = true })
		}
		for _, term := range step.add.Required {
			for _, r := range term.MatchExpressions {
				note(r.Key, func(use *keyUse) { use.count(r, len(step.add.Required)) })
			}
		}
	}
	return uses
}

func (u *keyUse) count(r corev1.NodeSelectorRequirement, terms int) {
	u.requirements++
	if r.Operator == corev1.NodeSelectorOpNotIn {
		u.notIn++
	}
	u.isTied = u.isTied || terms > 1
}

// needsFullMerge is false for a key that only selectors name.
func (u keyUses) needsFullMerge(key string) bool { return u[key].isTied || u[key].requirements > 0 }

// areIndependent reports whether a demand can do no more than replace a selector's value, or add requirements.
func (u keyUses) areIndependent(wanted demand) bool {
	for key := range wanted.selector {
		if u.needsFullMerge(key) {
			return false
		}
	}
	mayConflict := func(r corev1.NodeSelectorRequirement) bool {
		use := u[r.Key]
		// A node without the label meets any number of NotIn.
		return use.isTied || use.inSelector || use.isRemoved || use.requirements > 1 && use.notIn < use.requirements
	}
	return len(wanted.terms) <= 1 && !slices.ContainsFunc(wanted.terms, func(term corev1.NodeSelectorTerm) bool {
		return isEmptyTerm(term) || len(term.MatchFields) > 0 || slices.ContainsFunc(term.MatchExpressions, mayConflict)
	})
}
