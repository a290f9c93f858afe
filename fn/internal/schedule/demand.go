package schedule

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// demand is a pod's nodeSelector, required node affinity and OS: all that decides its nodes, apart from taints.
type demand struct {
	selector map[string]string
	terms    []corev1.NodeSelectorTerm
	// os is spec.os.name.
	os string
}

func (p *Placement) demand(os string) demand { return demand{p.NodeSelector, p.Required, os} }

func (d demand) isZero() bool { return len(d.selector) == 0 && len(d.terms) == 0 }

// size counts the requirements.
func (d demand) size() int {
	size := len(d.selector)
	for _, term := range d.terms {
		size += len(term.MatchExpressions) + len(term.MatchFields)
	}
	return size
}

func isEmptyTerm(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchExpressions) == 0 && len(term.MatchFields) == 0
}

// base is the conjunction of the selector and the OS.
func (d demand) base() conjunction {
	base := make(conjunction, len(d.selector))
	for key, value := range d.selector {
		base.add(equals(key, value))
	}
	if d.os != "" {
		base.add(equals(corev1.LabelOSStable, d.os))
	}
	return base
}

// alternatives are the ways in which a node could meet the demand. An empty term matches no node.
func (d demand) alternatives() []conjunction {
	base := d.base()
	switch {
	case !base.satisfiable():
		return nil
	case len(d.terms) == 0:
		return []conjunction{base}
	}
	var live []conjunction
	for _, term := range d.terms {
		if c := base.and(term); !isEmptyTerm(term) && c.satisfiable() {
			live = append(live, c)
		}
	}
	return live
}

func (d demand) satisfiable() bool { return d.isZero() || len(d.alternatives()) > 0 }

// conflicts returns the fewest keys on which one of the two must give way, or none if some node could meet both.
func (d demand) conflicts(other demand) []string { return d.cheapestConflict(other, fewerKeys) }

// cheapestConflict finds the keys on which each pair of alternatives contradict each other, and returns the least set.
func (d demand) cheapestConflict(other demand, compare func(a, b []string) int) []string {
	if d.isZero() && d.os == "" {
		return nil
	}
	var least []string
	theirs := other.alternatives()
	for _, a := range d.alternatives() {
		for _, b := range theirs {
			keys := a.contradictions(b)
			if len(keys) == 0 {
				return nil
			}
			if least == nil || compare(keys, least) < 0 {
				least = keys
			}
		}
	}
	return least
}

// fewerKeys orders sorted sets of keys. Names break a tie, so that a second run makes the same choice.
func fewerKeys(a, b []string) int { return cmp.Or(len(a)-len(b), slices.Compare(a, b)) }

// narrowerThan reports whether d lacks a node that other allows.
func (d demand) narrowerThan(other demand) bool {
	ours := d.alternatives()
	budget := coverBudget
	return slices.ContainsFunc(other.alternatives(), func(allowed conjunction) bool {
		return !allowed.coveredBy(ours, map[string]bool{}, &budget)
	})
}

// names reports whether the selector or a term says anything about a label.
func (d demand) names(key string) bool {
	return len(d.on([]string{canonicalKey(key)})) > 0
}

// on lists, without repeats, what the demand says about some canonical keys.
func (d demand) on(keys []string) []string {
	var said []string
	isOnKeys := hasKey(keys)
	collect := func(isField bool, requirements ...corev1.NodeSelectorRequirement) {
		for _, r := range requirements {
			if isOnKeys(r, isField) {
				said = append(said, describeRequirement(r))
			}
		}
	}
	for key, value := range d.selector {
		collect(false, selectorRequirement(key, value))
	}
	for _, term := range d.terms {
		collect(false, term.MatchExpressions...)
		collect(true, term.MatchFields...)
	}
	if d.os != "" && slices.Contains(keys, corev1.LabelOSStable) {
		said = append(said, "os.name="+d.os)
	}
	slices.Sort(said)
	return slices.Compact(said)
}

// requirementTest picks requirements. It sees an entry of nodeSelector as In with one value.
type requirementTest func(r corev1.NodeSelectorRequirement, isField bool) bool

func hasKey(canonicalKeys []string) requirementTest {
	return func(r corev1.NodeSelectorRequirement, isField bool) bool {
		if isField {
			return slices.Contains(canonicalKeys, fieldPrefix+r.Key)
		}
		return slices.Contains(canonicalKeys, canonicalKey(r.Key))
	}
}

func selectorRequirement(key, value string) corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}
}

// without drops requirements. A term that loses its last one matches every node, so then all terms go.
func (d demand) without(drop requirementTest) demand {
	d.selector = maps.Clone(d.selector)
	maps.DeleteFunc(d.selector, func(key, value string) bool { return drop(selectorRequirement(key, value), false) })
	var terms []corev1.NodeSelectorTerm
	for _, term := range d.terms {
		rest := termWithout(term, drop)
		if isEmptyTerm(rest) && !isEmptyTerm(term) {
			terms = nil
			break
		}
		terms = append(terms, rest)
	}
	d.terms = terms
	return d
}

func termWithout(term corev1.NodeSelectorTerm, drop requirementTest) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{
		MatchExpressions: except(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return drop(r, false) }),
		MatchFields:      except(term.MatchFields, func(r corev1.NodeSelectorRequirement) bool { return drop(r, true) }),
	}
}

// except is slices.DeleteFunc that leaves its argument alone.
func except[T any](items []T, drop func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), drop)
}

// OS is the operating system that a pod runs on: spec.os.name, else the only one that its node constraints allow, else linux.
func (p *Placement) OS(name string) string {
	if name != "" {
		return name
	}
	only := ""
	for _, c := range p.demand("").alternatives() {
		onKey := c[corev1.LabelOSStable]
		for l := range sampleLabels(onKey) {
			if !allHold(onKey, l) {
				continue
			}
			isNamed := l.present && l.value != unlisted
			if !isNamed || only != "" && only != l.value {
				return string(corev1.Linux)
			}
			only = l.value
		}
	}
	return cmp.Or(only, string(corev1.Linux))
}
