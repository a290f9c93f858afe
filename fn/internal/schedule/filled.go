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
	planned := slices.Concat(p.constraints.PodAntiAffinity.Required, p.defaults.PodAntiAffinity.Required)
	var filled []corev1.PodAffinityTerm
	for _, term := range after.PodAntiAffinity.Required {
		bare := term
		bare.LabelSelector = nil
		if hasTerm(planned, bare) && !hasTerm(planned, term) && !hasTerm(before.PodAntiAffinity.Required, term) {
			filled = append(filled, term)
		}
	}
	return filled
}

func hasTerm(terms []corev1.PodAffinityTerm, wanted corev1.PodAffinityTerm) bool {
	identity := podTermIdentity(wanted)
	return slices.ContainsFunc(terms, func(term corev1.PodAffinityTerm) bool { return podTermIdentity(term) == identity })
}
