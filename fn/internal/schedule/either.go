package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// either returns the placement for nodes that carry the old label, the new one, or both.
func (mg *migrator) either(p Placement) Placement {
	for i := range mg.Labels {
		m := &mg.Labels[i]
		if mg.label(RequiredNodes, m.From) == nil {
			continue
		}
		widened := p
		mg.moveToTerms(&widened, m)
		widened.Required = m.eitherTerms(widened.Required)
		if len(widened.Required) > MaxTerms {
			mg.leave(RequiredNodes, m, m.From, "with either label, node affinity would have more than the limit of 1000 terms; migrate fewer labels at a time")
			continue
		}
		widened.Preferred = m.eitherPreferences(p.Preferred)
		p = widened
	}
	return p
}

// moveToTerms moves an old label from the nodeSelector, which has no alternatives, into each term of node affinity.
func (mg *migrator) moveToTerms(p *Placement, m *Migration) {
	value, present := p.NodeSelector[m.From]
	if _, covered := m.Convert(value); !present || !covered {
		return
	}
	if mg.limits.KeepSelector {
		mg.leave(NodeSelector, m, m.From+"="+value, "only node affinity can take either label, and the selector cannot move there safely; "+
			"a run without either converts it to "+m.To)
		return
	}
	moved := demand{selector: map[string]string{m.From: value}, terms: p.Required}.asTerms()
	if len(moved.terms) == 0 {
		return // The pod's terms are all empty, so it matches no node with any label.
	}
	p.Required = moved.terms
	p.NodeSelector = maps.Clone(p.NodeSelector)
	delete(p.NodeSelector, m.From)
}

// eitherTerms gives each term that asks for the old label a twin that asks for the new one.
func (m *Migration) eitherTerms(terms []corev1.NodeSelectorTerm) []corev1.NodeSelectorTerm {
	written := termKind.contents(terms)
	var result []corev1.NodeSelectorTerm
	for _, term := range terms {
		kept, twin := m.eitherTerm(term)
		result = append(result, kept)
		if twin == nil || written[termIdentity(*twin)] || addsNoNode(*twin, terms) {
			continue
		}
		written[termIdentity(*twin)] = true
		result = append(result, *twin)
	}
	return result
}

// addsNoNode reports whether one of the terms allows every node that the twin does.
// A merge leaves such terms, and a second run must not add to them.
func addsNoNode(twin corev1.NodeSelectorTerm, terms []corev1.NodeSelectorTerm) bool {
	nodes := conjunction{}.and(twin)
	return slices.ContainsFunc(terms, func(term corev1.NodeSelectorTerm) bool {
		return !isEmptyTerm(term) && nodes.impliesAll(conjunction{}.and(term))
	})
}

func (m *Migration) eitherPreferences(terms []corev1.PreferredSchedulingTerm) []corev1.PreferredSchedulingTerm {
	written := map[string]bool{}
	for _, term := range terms {
		written[termIdentity(term.Preference)] = true
	}
	var result []corev1.PreferredSchedulingTerm
	for _, term := range terms {
		kept, twin := m.eitherTerm(term.Preference)
		result = append(result, corev1.PreferredSchedulingTerm{Weight: term.Weight, Preference: kept})
		if twin != nil && !written[termIdentity(*twin)] {
			result = append(result, corev1.PreferredSchedulingTerm{Weight: term.Weight, Preference: *twin})
		}
	}
	return result
}

// eitherTerm returns a term that needs the old label as it is, and its twin. A term that only avoids the label holds
// on every node that lacks it, so it gets no twin, and has to avoid the new label too.
func (m *Migration) eitherTerm(term corev1.NodeSelectorTerm) (kept corev1.NodeSelectorTerm, twin *corev1.NodeSelectorTerm) {
	renamed := term
	only := migrator{Migrations: Migrations{Labels: []Migration{*m}}}
	if !only.term(RequiredNodes, &renamed) {
		return term, nil
	}
	needsLabel := slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool {
		return r.Key == m.From && r.Operator != corev1.NodeSelectorOpNotIn && r.Operator != corev1.NodeSelectorOpDoesNotExist
	})
	if needsLabel {
		return term, &renamed
	}
	return extend(term, renamed), nil
}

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

// conflicts is that of demands, with the old label and the new one as one.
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
		return m.Either && !isField && mg.requirement(RequiredNodes, &r) && has(r, false)
	}
}

// withOldKeys adds to some keys those that Either lets stand for them.
func (m Migrations) withOldKeys(keys []string) []string {
	for _, label := range m.Labels {
		if m.Either && slices.Contains(keys, label.To) {
			keys = append(slices.Clip(keys), label.From)
		}
	}
	return keys
}

// withoutCrossedTerms drops the terms of a merge whose old label contradicts their new one. The pod's own stay.
func (m Migrations) withoutCrossedTerms(merged, own demand) demand {
	if !m.Either {
		return merged
	}
	owns := termKind.contents(own.terms)
	possible := except(merged.terms, func(term corev1.NodeSelectorTerm) bool {
		alone := demand{selector: merged.selector, terms: []corev1.NodeSelectorTerm{term}}
		return !owns[termIdentity(term)] && !m.withNewLabels(alone).satisfiable()
	})
	// No terms at all would allow every node.
	if len(possible) > 0 {
		merged.terms = possible
	}
	return merged
}
