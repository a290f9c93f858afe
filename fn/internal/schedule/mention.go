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
	switch entries := p.Pointer(field).(type) {
	case *map[string]string:
		_, present := (*entries)[key]
		return present
	case *[]corev1.Toleration:
		return hasToleration(*entries, key)
	case *[]corev1.NodeSelectorTerm:
		return slices.ContainsFunc(*entries, inTerm)
	case *[]corev1.PreferredSchedulingTerm:
		return slices.ContainsFunc(*entries, func(t corev1.PreferredSchedulingTerm) bool { return inTerm(t.Preference) })
	case *[]corev1.PodAffinityTerm:
		return slices.ContainsFunc(*entries, inPodTerm)
	case *[]corev1.WeightedPodAffinityTerm:
		return slices.ContainsFunc(*entries, func(t corev1.WeightedPodAffinityTerm) bool { return inPodTerm(t.PodAffinityTerm) })
	case *[]corev1.TopologySpreadConstraint:
		return slices.ContainsFunc(*entries, func(s corev1.TopologySpreadConstraint) bool { return s.TopologyKey == key })
	default:
		return false
	}
}
