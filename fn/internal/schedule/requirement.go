package schedule

import (
	"cmp"
	"iter"
	"maps"
	"math"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
)

// requirement is one condition on a node. This file works out whether several can hold together, or imply another.
type requirement struct {
	// key is a label, or fieldPrefix and a field.
	key      string
	operator corev1.NodeSelectorOperator
	// values are sorted, as a list may name thousands of nodes.
	values []string
	bound  int64
	// malformed is set for what the scheduler cannot parse, and so matches with no node.
	malformed bool
}

// fieldPrefix cannot start a label key.
const fieldPrefix = "."

func equals(key, value string) requirement {
	return requirement{key: key, operator: corev1.NodeSelectorOpIn, values: []string{value}}
}

func newRequirement(source corev1.NodeSelectorRequirement, isField bool) requirement {
	r := requirement{key: source.Key, operator: source.Operator, values: source.Values}
	switch r.operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		r.malformed = len(r.values) == 0
	case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		r.malformed = len(r.values) > 0
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		r.malformed = len(r.values) != 1
		if !r.malformed {
			bound, err := strconv.ParseInt(r.values[0], 10, 64)
			r.bound = bound
			r.malformed = err != nil
		}
	default:
		r.malformed = true
	}
	if isField {
		r.key = fieldPrefix + r.key
	}
	if !slices.IsSorted(r.values) {
		r.values = asSet(r.values)
	}
	return r
}

// label is what a node has for one key.
type label struct {
	value   string
	present bool
}

func (r *requirement) lists(value string) bool {
	_, found := slices.BinarySearch(r.values, value)
	return found
}

func (r *requirement) compares() bool {
	return r.operator == corev1.NodeSelectorOpGt || r.operator == corev1.NodeSelectorOpLt
}

func (r *requirement) holds(l label) bool {
	switch {
	case r.malformed:
		return false
	case r.compares():
		number, err := strconv.ParseInt(l.value, 10, 64)
		if !l.present || err != nil {
			return false
		}
		if r.operator == corev1.NodeSelectorOpGt {
			return number > r.bound
		}
		return number < r.bound
	case r.operator == corev1.NodeSelectorOpIn:
		return l.present && r.lists(l.value)
	case r.operator == corev1.NodeSelectorOpNotIn:
		return !l.present || !r.lists(l.value)
	default:
		return l.present == (r.operator == corev1.NodeSelectorOpExists)
	}
}

// unlisted stands for every value that no requirement names. It is no valid label value.
const unlisted = "?"

// sampleLabels yields one label from each class that the requirements, all on one key, can tell apart.
// So a statement about them holds for every node if it holds for these.
func sampleLabels(onKey []requirement) iter.Seq[label] {
	listed := func(number int64) bool {
		text := strconv.FormatInt(number, 10)
		return slices.ContainsFunc(onKey, func(r requirement) bool { return !r.compares() && r.lists(text) })
	}
	return func(yield func(label) bool) {
		if !yield(label{}) || !yield(label{unlisted, true}) {
			return
		}
		for _, r := range onKey {
			for _, value := range r.values {
				if !yield(label{value, true}) {
					return
				}
			}
			if !r.compares() {
				continue
			}
			for _, step := range []int64{1, -1} {
				number := r.bound + step
				for number >= 0 && number < math.MaxInt64 && listed(number) {
					number += step
				}
				// A label value cannot start with a minus.
				if number >= 0 && !yield(label{strconv.FormatInt(number, 10), true}) {
					return
				}
			}
		}
	}
}

func allHold(onKey []requirement, l label) bool {
	for i := range onKey {
		if !onKey[i].holds(l) {
			return false
		}
	}
	return true
}

// possible reports whether one label, or its absence, can meet all the requirements on its key.
func possible(onKey []requirement) bool {
	if i := slices.IndexFunc(onKey, func(r requirement) bool { return r.operator == corev1.NodeSelectorOpIn }); i >= 0 {
		return slices.ContainsFunc(onKey[i].values, func(value string) bool { return allHold(onKey, label{value, true}) })
	}
	for l := range sampleLabels(onKey) {
		if allHold(onKey, l) {
			return true
		}
	}
	return false
}

// BetaLabels gives the present key for each node label that Kubernetes has deprecated. Nodes get both, with the same value.
var BetaLabels = map[string]string{
	"beta." + corev1.LabelOSStable:      corev1.LabelOSStable,
	"beta." + corev1.LabelArchStable:    corev1.LabelArchStable,
	corev1.LabelInstanceType:            corev1.LabelInstanceTypeStable,
	corev1.LabelFailureDomainBetaZone:   corev1.LabelTopologyZone,
	corev1.LabelFailureDomainBetaRegion: corev1.LabelTopologyRegion,
}

// canonicalKey gives a label that has two spellings one name.
func canonicalKey(key string) string { return cmp.Or(BetaLabels[key], key) }

// IsOSLabel reports whether a key is a spelling of kubernetes.io/os.
func IsOSLabel(key string) bool { return canonicalKey(key) == corev1.LabelOSStable }

// isProtected reports whether an image's ability to run depends on the label.
func isProtected(key string) bool {
	key = canonicalKey(key)
	return key == corev1.LabelOSStable || key == corev1.LabelArchStable
}

// Possible reports whether one label can meet all the requirements, with some value or by its absence.
// Their keys are not compared, so they may be different spellings of that label.
func Possible(onOneLabel []corev1.NodeSelectorRequirement) bool {
	requirements := make([]requirement, len(onOneLabel))
	for i, source := range onOneLabel {
		requirements[i] = newRequirement(source, false)
	}
	return possible(requirements)
}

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
