package schedule

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// mentionsLabel reports whether a node label's key stands anywhere in the placement.
func (p *Placement) mentionsLabel(key string) bool {
	for f := range (p.Filled() &^ Tolerations.Set()).All() {
		if p.mentions(f, key) {
			return true
		}
	}
	return false
}

// mentions reports whether a field holds the key of a node label or taint.
func (p *Placement) mentions(field Field, key string) bool {
	inTerm := func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key })
	}
	inPodTerm := func(term corev1.PodAffinityTerm) bool { return term.TopologyKey == key }
	inWeightedPodTerm := func(t corev1.WeightedPodAffinityTerm) bool { return inPodTerm(t.PodAffinityTerm) }
	switch field {
	case NodeSelector:
		_, present := p.NodeSelector[key]
		return present
	case Tolerations:
		return hasToleration(p.Tolerations, key)
	case RequiredNodes:
		return slices.ContainsFunc(p.Required, inTerm)
	case PreferredNodes:
		return slices.ContainsFunc(p.Preferred, func(t corev1.PreferredSchedulingTerm) bool { return inTerm(t.Preference) })
	case RequiredPods:
		return slices.ContainsFunc(p.PodAffinity.Required, inPodTerm)
	case PreferredPods:
		return slices.ContainsFunc(p.PodAffinity.Preferred, inWeightedPodTerm)
	case RequiredAntiPods:
		return slices.ContainsFunc(p.PodAntiAffinity.Required, inPodTerm)
	case PreferredAntiPods:
		return slices.ContainsFunc(p.PodAntiAffinity.Preferred, inWeightedPodTerm)
	case Spread:
		return slices.ContainsFunc(p.Spread, func(s corev1.TopologySpreadConstraint) bool { return s.TopologyKey == key })
	default:
		return false
	}
}
