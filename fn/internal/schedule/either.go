package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// With migrate.either, a term that asks for an old label gets a twin that asks for the new one:
//
//	- matchExpressions: [{key: old, operator: In, values: [a]}]
//	- matchExpressions: [{key: new, operator: In, values: [a]}]
//
// This file writes the twins, and lets a merge treat the two labels as one.

// either returns the placement for nodes that carry the old label, the new one, or both.
func (mg *migrator) either(p Placement) Placement {
	for i := range mg.Labels {
		m := &mg.Labels[i]
		if mg.limits.keeps(RequiredNodes, m) {
			continue
		}
		if m.From == provisionerLabel && !p.onlyShuns(m.From) {
			mg.leaveForKarpenter(&p, m)
			continue
		}
		p.Preferred = m.eitherPreferences(p.Preferred)
		widened := p
		mg.moveToTerms(&widened, m)
		widened.Required = m.eitherTerms(widened.Required)
		if len(widened.Required) <= MaxTerms {
			p = widened
			continue
		}
		const why = "with either label, node affinity would have more than the limit of 1000 terms; migrate fewer labels at a time"
		for field := range NodeConstraints.All() {
			mg.leave(field, m, m.From, why)
		}
	}
	return p
}

// provisionerLabel named a node's pool up to Karpenter 0.32. Later releases ignore a pod that names it in any term.
const provisionerLabel = "karpenter.sh/provisioner-name"

// onlyShuns reports whether all that the node constraints say of a label is that it must not exist.
// Such a pod wants no node of Karpenter's, and has to keep off those with the new label too.
func (p *Placement) onlyShuns(key string) bool {
	asksForMore := func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool {
			return r.Key == key && r.Operator != corev1.NodeSelectorOpDoesNotExist
		})
	}
	return !p.mentions(NodeSelector, key) && !p.mentions(PreferredNodes, key) && !slices.ContainsFunc(p.Required, asksForMore)
}

func (mg *migrator) leaveForKarpenter(p *Placement, m *Migration) {
	why := "from 0.33 on, Karpenter makes no node for a pod that names it, even beside " + m.To + "; " +
		"convert it in a run without either, once the pools are NodePools"
	for _, field := range []Field{NodeSelector, RequiredNodes, PreferredNodes} {
		if p.mentions(field, m.From) {
			mg.leave(field, m, m.From, why)
		}
	}
}

// moveToTerms moves an old label from the nodeSelector, which has no alternatives, into each term of node affinity.
func (mg *migrator) moveToTerms(p *Placement, m *Migration) {
	value, present := p.NodeSelector[m.From]
	if !present {
		return
	}
	if _, covered := m.Convert(value); !covered {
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
	relabelled := m.allowedOnceRelabelled(terms)
	var result []corev1.NodeSelectorTerm
	for _, term := range terms {
		kept, twin := m.eitherTerm(term)
		result = append(result, kept)
		// A merge can reword a twin, and a second run must not add it again.
		if twin == nil || written[TermIdentity(*twin)] || isAllowedBy(relabelled, *twin) {
			continue
		}
		written[TermIdentity(*twin)] = true
		result = append(result, *twin)
	}
	return result
}

// allowedOnceRelabelled returns the terms that do not need the old label, spelled with the new one.
func (m *Migration) allowedOnceRelabelled(terms []corev1.NodeSelectorTerm) []conjunction {
	var alternatives []conjunction
	for _, term := range terms {
		if !isEmptyTerm(term) && !needs(term, m.From) {
			renamed, _ := m.renamed(term)
			alternatives = append(alternatives, conjunction{}.and(renamed))
		}
	}
	return alternatives
}

// isAllowedBy reports whether one of the alternatives allows every node that a term does.
func isAllowedBy(alternatives []conjunction, term corev1.NodeSelectorTerm) bool {
	return slices.ContainsFunc(alternatives, conjunction{}.and(term).impliesAll)
}

// needs reports whether a term holds only on nodes that have a label.
func needs(term corev1.NodeSelectorTerm, key string) bool {
	return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool {
		return r.Key == key && r.Operator != corev1.NodeSelectorOpNotIn && r.Operator != corev1.NodeSelectorOpDoesNotExist
	})
}

// renamed returns a term with the new label for the old, and whether that has changed it.
func (m *Migration) renamed(term corev1.NodeSelectorTerm) (corev1.NodeSelectorTerm, bool) {
	only := migrator{Migrations: Migrations{Labels: []Migration{*m}}}
	changed := only.convertTerm(RequiredNodes, &term)
	return term, changed
}

// eitherPreferences is eitherTerms for preferred terms. A twin has the weight of its term.
func (m *Migration) eitherPreferences(terms []corev1.PreferredSchedulingTerm) []corev1.PreferredSchedulingTerm {
	written := map[string]bool{}
	for _, term := range terms {
		written[TermIdentity(term.Preference)] = true
	}
	var result []corev1.PreferredSchedulingTerm
	for _, term := range terms {
		kept, twin := m.eitherTerm(term.Preference)
		result = append(result, corev1.PreferredSchedulingTerm{Weight: term.Weight, Preference: kept})
		if twin != nil && !written[TermIdentity(*twin)] {
			result = append(result, corev1.PreferredSchedulingTerm{Weight: term.Weight, Preference: *twin})
		}
	}
	return result
}

// eitherTerm returns a term that needs the old label as it is, and its twin. A term that only avoids the label holds
// on every node that lacks it, so it gets no twin, and has to avoid the new label too.
func (m *Migration) eitherTerm(term corev1.NodeSelectorTerm) (kept corev1.NodeSelectorTerm, twin *corev1.NodeSelectorTerm) {
	renamed, changed := m.renamed(term)
	switch {
	case !changed:
		return term, nil
	case needs(term, m.From):
		return term, &renamed
	default:
		return extend(term, renamed), nil
	}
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
