package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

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
		// Only the products of one term are compared, as a term that the workload repeats is its own business.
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

// withDeadTermsNarrowed is for the layers of a config. intersect passes over a term that the selector rules out,
// but a later layer may take that selector away, and the term must not then allow what this layer has refused.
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

// asTerms moves the selector into the terms, for a pod that has no nodeSelector.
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
