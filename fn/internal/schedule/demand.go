package schedule

import (
	"cmp"
	"errors"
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

// MaxTerms bounds the cross product of node selector terms.
const MaxTerms = 1000

// ErrTooManyTerms is returned when a merge would pass MaxTerms.
var ErrTooManyTerms = errors.New("required node affinity would have more than the limit of 1000 terms; use fewer alternatives, or In with several values")

// intersect returns the demand that allows exactly the nodes that both allow. They must not conflict.
func (d demand) intersect(other demand) (demand, error) {
	if len(other.selector) > 0 {
		selector := maps.Clone(other.selector)
		maps.Copy(selector, d.selector) // The values differ only if d allows no node, which must stay so.
		d.selector = selector
	}
	if len(other.terms) == 0 {
		return d, nil
	}
	var err error
	d.terms, err = d.termsTimes(except(other.terms, isEmptyTerm))
	return d, err
}

// termsTimes joins each of the demand's terms with each wanted one that a node could meet together with it.
// A term stays as it is if it matches no node, or implies a wanted one already.
func (d demand) termsTimes(wanted []corev1.NodeSelectorTerm) ([]corev1.NodeSelectorTerm, error) {
	conjunctions := make([]conjunction, len(wanted))
	for i, term := range wanted {
		conjunctions[i] = conjunction{}.and(term)
	}
	own := d.terms
	hasTerms := len(own) > 0
	if !hasTerms {
		own = []corev1.NodeSelectorTerm{{}}
	}

	// The scheduler does not read spec.os, so that rules terms out but implies none.
	withOS := d.base()
	withoutOS := demand{selector: d.selector}.base()
	var terms []corev1.NodeSelectorTerm
	for _, term := range own {
		allowed := withOS.and(term)
		isDead := hasTerms && isEmptyTerm(term) || !allowed.satisfiable()
		if isDead || slices.ContainsFunc(conjunctions, withoutOS.and(term).impliesAll) {
			if !hasTerms {
				return d.terms, nil
			}
			terms = append(terms, term)
			continue
		}
		// Repeats are dropped only among the products of one term. A term that the workload has twice stays twice.
		written := map[string]bool{}
		for i, c := range conjunctions {
			if !c.satisfiable() || len(allowed.contradictions(c)) > 0 {
				continue
			}
			product := extend(term, wanted[i])
			if identity := TermIdentity(product); !written[identity] {
				written[identity] = true
				terms = append(terms, product)
			}
		}
		if len(terms) > MaxTerms {
			break
		}
	}
	if len(terms) > MaxTerms {
		return nil, ErrTooManyTerms
	}
	return terms, nil
}

// withDeadTermsNarrowed is for merging a config's layers. A term is dead while the selector rules it out, and
// intersect leaves it as it is. But a later layer may take that selector away, so it needs the wanted terms too.
func (d demand) withDeadTermsNarrowed(wanted []corev1.NodeSelectorTerm) demand {
	if len(wanted) == 0 || len(d.terms) < 2 || !d.satisfiable() {
		return d
	}
	base := d.base()
	var terms []corev1.NodeSelectorTerm
	for _, term := range d.terms {
		switch {
		case base.and(term).satisfiable():
			terms = append(terms, term)
		case len(wanted) == 1: // With several, the term goes, as its products would count against MaxTerms.
			terms = append(terms, extend(term, wanted[0]))
		}
	}
	d.terms = terms
	return d
}

// extend adds to a term the requirements of another that it does not imply.
func extend(term, other corev1.NodeSelectorTerm) corev1.NodeSelectorTerm {
	if isEmptyTerm(term) {
		return other
	}
	own := conjunction{}.and(term)
	more := termWithout(other, func(r corev1.NodeSelectorRequirement, isField bool) bool {
		return own.implies(newRequirement(r, isField))
	})
	return corev1.NodeSelectorTerm{
		MatchExpressions: slices.Concat(term.MatchExpressions, more.MatchExpressions),
		MatchFields:      slices.Concat(term.MatchFields, more.MatchFields),
	}
}

// selectorTerm spells a nodeSelector as a term.
func selectorTerm(selector map[string]string) corev1.NodeSelectorTerm {
	var term corev1.NodeSelectorTerm
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		term.MatchExpressions = append(term.MatchExpressions, selectorRequirement(key, selector[key]))
	}
	return term
}

// asTerms moves the selector into the terms, for a pod that has no place for a nodeSelector.
func (d demand) asTerms() demand {
	if len(d.selector) == 0 {
		return d
	}
	selector := selectorTerm(d.selector)
	if len(d.terms) == 0 {
		return demand{terms: []corev1.NodeSelectorTerm{selector}}
	}
	var moved demand
	for _, term := range except(d.terms, isEmptyTerm) {
		moved.terms = append(moved.terms, extend(term, selector))
	}
	return moved
}
