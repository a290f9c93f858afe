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
	// stated has what each term says, with the waiting requirements.
	stated keySet
}

func foldNodes(m *merger, steps []foldStep) (demand, error) {
	fold := nodeFold{merger: m, keys: keyUsesOf(steps, m.migrations), selector: map[string]string{}, stated: keySet{}}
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
		maps.DeleteFunc(f.selector, func(key, _ string) bool { return removal.takesLabel(key) })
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
	f.setMerged(rest.demand(""))
	return nil
}

func (f *nodeFold) add(wanted demand) error {
	if f.keys.areIndependent(wanted) {
		maps.Copy(f.selector, wanted.selector)
		for _, term := range wanted.terms {
			f.waiting = append(f.waiting, except(term.MatchExpressions, f.isImplied)...)
			f.stated.add(statementsIn(term)...)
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
	merged, err := f.merger.mergeNodes(own, wanted)
	merged.selector = maps.Clone(merged.selector)
	f.setMerged(merged)
	for key, value := range wanted.selector {
		if !f.keys.needsFullMerge(key) {
			f.selector[key] = value
			delete(f.merged.selector, key)
		}
	}
	return err
}

// statementsOf cuts a requirement into parts that hold each by itself. Only NotIn has several, one for each value.
func statementsOf(r corev1.NodeSelectorRequirement) []string {
	if r.Operator != corev1.NodeSelectorOpNotIn {
		return []string{requirementIdentity(r)}
	}
	statements := make([]string, len(r.Values))
	for i, value := range r.Values {
		statements[i] = r.Key + "!=" + value
	}
	return statements
}

func statementsIn(term corev1.NodeSelectorTerm) []string {
	var statements []string
	for _, r := range term.MatchExpressions {
		statements = append(statements, statementsOf(r)...)
	}
	return asSet(statements)
}

// setMerged is for a time when nothing is waiting.
func (f *nodeFold) setMerged(merged demand) {
	f.merged = merged
	clear(f.stated)
	termsWith := map[string]int{}
	for _, term := range merged.terms {
		for _, statement := range statementsIn(term) {
			termsWith[statement]++
			f.stated[statement] = termsWith[statement] == len(merged.terms)
		}
	}
}

// isImplied reports whether an independent requirement says nothing new.
func (f *nodeFold) isImplied(r corev1.NodeSelectorRequirement) bool {
	return !slices.ContainsFunc(statementsOf(r), func(statement string) bool { return !f.stated[statement] })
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
