package schedule

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// FillsAntiAffinity reports whether the layer has a required anti-affinity term that gets the workload's own selector.
func (l Layer) FillsAntiAffinity() bool {
	terms := slices.Concat(l.Constraints.Placement().PodAntiAffinity.Required, l.Defaults.Placement().PodAntiAffinity.Required)
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool { return term.LabelSelector == nil })
}

// FilledAntiAffinity lists the required anti-affinity terms that a pod has gained from the plan with its own selector filled in.
func (p *Plan) FilledAntiAffinity(before, after *Placement) []corev1.PodAffinityTerm {
	planned := podTermKind.contents(p.constraints.PodAntiAffinity.Required, p.defaults.PodAntiAffinity.Required)
	own := podTermKind.contents(before.PodAntiAffinity.Required)
	var filled []corev1.PodAffinityTerm
	for _, term := range after.PodAntiAffinity.Required {
		bare := term
		bare.LabelSelector = nil
		identity := PodTermIdentity(term)
		if planned[PodTermIdentity(bare)] && !planned[identity] && !own[identity] {
			filled = append(filled, term)
		}
	}
	return filled
}
