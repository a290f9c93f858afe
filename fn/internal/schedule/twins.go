package schedule

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// withNewLabels is the demand as a run without Either leaves it.
func (m Migrations) withNewLabels(d demand) demand {
	mg := migrator{Migrations: m}
	nodes := mg.nodeLabels(Placement{NodeSelector: d.selector, Required: d.terms})
	return nodes.demand(d.os)
}

// asOneLabel is the demand in which to look for contradictions. Under Either the old label and the new one are
// two names for one fact, so no node has the value a for the one and b for the other.
func (m Migrations) asOneLabel(d demand) demand {
	if !m.Either {
		return d
	}
	return m.withNewLabels(d)
}

// conflicts is demand.conflicts, where under Either the old label and the new one count as one.
func (m Migrations) conflicts(a, b demand) []string {
	return m.asOneLabel(a).conflicts(m.asOneLabel(b))
}

// hasKeyByEitherName is hasKey for the keys that conflicts returns.
func (m Migrations) hasKeyByEitherName(keys []string) requirementTest {
	has := hasKey(keys)
	mg := migrator{Migrations: m}
	return func(r corev1.NodeSelectorRequirement, isField bool) bool {
		if has(r, isField) {
			return true
		}
		return m.Either && !isField && mg.convertRequirement(RequiredNodes, &r) && has(r, false)
	}
}

// withOldKeys adds, under Either, the old key of each new one among the keys.
func (m Migrations) withOldKeys(keys []string) []string {
	for _, label := range m.Labels {
		if m.Either && slices.Contains(keys, label.To) {
			keys = append(slices.Clip(keys), label.From)
		}
	}
	return keys
}

// withoutCrossedTerms tidies a merge, which joins each of the pod's terms with each of the config's, twins included.
// It drops the new terms whose old label contradicts their new one, and those that need both and add no node.
func (m Migrations) withoutCrossedTerms(merged, own demand) demand {
	if !m.Either {
		return merged
	}
	isOwn := termKind.contents(own.terms)
	terms := except(merged.terms, func(term corev1.NodeSelectorTerm) bool {
		alone := demand{selector: merged.selector, terms: []corev1.NodeSelectorTerm{term}}
		return !isOwn[TermIdentity(term)] && !m.withNewLabels(alone).satisfiable()
	})
	for i := range m.Labels {
		label := &m.Labels[i]
		relabelled := label.allowedOnceRelabelled(terms)
		terms = except(terms, func(term corev1.NodeSelectorTerm) bool {
			if isOwn[TermIdentity(term)] || !needs(term, label.From) || !needs(term, label.To) {
				return false
			}
			renamed, _ := label.renamed(term)
			return isAllowedBy(relabelled, renamed)
		})
	}
	// No terms at all would allow every node.
	if len(terms) > 0 {
		merged.terms = terms
	}
	return merged
}

// RunsOnlyOn reports whether a pod's node constraints allow some nodes, and all of those meet a term. os is its
// spec.os.name. An old label counts as the new one, so that the answer is the same before and after the migrations.
func (m Migrations) RunsOnlyOn(p *Placement, os string, term corev1.NodeSelectorTerm) bool {
	allowed := m.withNewLabels(p.demand(os))
	wanted := m.withNewLabels(demand{terms: []corev1.NodeSelectorTerm{term}})
	return allowed.satisfiable() && !wanted.narrowerThan(allowed)
}
