package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// everyKey is the wildcard of a Removal.
const everyKey = "*"

func (r *Removal) extend(other Removal) {
	r.NodeLabels = append(r.NodeLabels, other.NodeLabels...)
	r.Tolerations = append(r.Tolerations, other.Tolerations...)
	r.TopologySpreadConstraints = append(r.TopologySpreadConstraints, other.TopologySpreadConstraints...)
	r.Fields = append(r.Fields, other.Fields...)
}

func covers(keys []string, key string) bool {
	return slices.Contains(keys, key) || slices.Contains(keys, everyKey)
}

func (r Removal) takesLabel(key string) bool {
	isTaken := slices.Contains(r.NodeLabels, key) || slices.Contains(r.NodeLabels, everyKey) && !isProtected(key)
	return isTaken && !slices.Contains(r.spared, canonicalKey(key))
}

// names reports whether the removal spells out a node label's key for a field.
func (r Removal) names(field Field, key string) bool {
	switch field {
	case NodeSelector, RequiredNodes, PreferredNodes:
		return slices.Contains(r.NodeLabels, key)
	case Spread:
		return slices.Contains(r.TopologySpreadConstraints, key)
	default:
		return false
	}
}

// reach is the set of fields that the removal could change.
func (r Removal) reach() Fields {
	fields := FieldsNamed(r.Fields...) | Tolerations.If(len(r.Tolerations) > 0) | Spread.If(len(r.TopologySpreadConstraints) > 0)
	if len(r.NodeLabels) > 0 {
		fields |= NodeSelector.Set() | NodeAffinity
	}
	return fields
}

// apply takes entries from p. a and b are the constraints and the defaults: an entry that they would add again
// stays in its place.
func (r Removal) apply(p Placement, a, b *Placement) Placement {
	reach := r.reach()
	if reach == 0 {
		return p
	}
	if reach.Has(NodeSelector) {
		p = r.takeLabels(p, a, b)
	}
	p.Tolerations = take(tolerationKind, p.Tolerations, a.Tolerations, b.Tolerations, func(t corev1.Toleration) bool {
		return covers(r.Tolerations, t.Key)
	})
	p.Spread = take(spreadKind, p.Spread, a.Spread, b.Spread, func(s corev1.TopologySpreadConstraint) bool {
		return covers(r.TopologySpreadConstraints, s.TopologyKey)
	})
	if reach.Has(RequiredPods) {
		p.PodAffinity = p.PodAffinity.onlyThoseOf(a.PodAffinity, b.PodAffinity)
	}
	if reach.Has(RequiredAntiPods) {
		p.PodAntiAffinity = p.PodAntiAffinity.onlyThoseOf(a.PodAntiAffinity, b.PodAntiAffinity)
	}
	for f := range (reach & names).All() {
		if name := p.name(f); *name != *a.name(f) && *name != *b.name(f) {
			*name = ""
		}
	}
	return p
}

func take[T any](kind entryKind[T], own, sparedA, sparedB []T, taken func(T) bool) []T {
	spared := kind.contents(sparedA, sparedB)
	return except(own, func(entry T) bool { return taken(entry) && !spared[kind.content(entry)] })
}

func always[T any](T) bool { return true }

func (t PodTerms) onlyThoseOf(a, b PodTerms) PodTerms {
	return PodTerms{
		Required:  take(podTermKind, t.Required, a.Required, b.Required, always),
		Preferred: take(weightedPodTermKind, t.Preferred, a.Preferred, b.Preferred, always),
	}
}

func (r Removal) takeLabels(p Placement, a, b *Placement) Placement {
	taken := func(req corev1.NodeSelectorRequirement, isField bool) bool { return !isField && r.takesLabel(req.Key) }

	inSelector := requirementKind.contents(selectorTerm(a.NodeSelector).MatchExpressions, selectorTerm(b.NodeSelector).MatchExpressions)
	inTerms := map[string]bool{}
	for _, term := range slices.Concat(a.Required, b.Required) {
		maps.Copy(inTerms, requirementKind.contents(term.MatchExpressions))
	}
	unless := func(spared map[string]bool) requirementTest {
		return func(req corev1.NodeSelectorRequirement, isField bool) bool {
			return taken(req, isField) && !spared[requirementIdentity(req)]
		}
	}
	p.NodeSelector = demand{selector: p.NodeSelector}.without(unless(inSelector)).selector
	p.Required = demand{terms: p.Required}.without(unless(inTerms)).terms

	spared := preferredKind.contents(a.Preferred, b.Preferred)
	var terms []corev1.PreferredSchedulingTerm
	for _, term := range p.Preferred {
		if !spared[preferredKind.content(term)] && !isEmptyTerm(term.Preference) {
			term.Preference = termWithout(term.Preference, taken)
			if isEmptyTerm(term.Preference) {
				continue
			}
		}
		terms = append(terms, term)
	}
	p.Preferred = terms
	return p
}
