package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// NeedsOwnPods is the set of fields in which the plan has an entry without a labelSelector.
func (p *Plan) NeedsOwnPods() Fields {
	_, inConstraints := p.constraints.withOwnSelector(nil)
	_, inDefaults := p.defaults.withOwnSelector(nil)
	return inConstraints | inDefaults
}

// withOwnSelector gives the workload's own selector to each entry that has none. It leaves out the entries
// for which nothing remains of that selector, and returns their fields.
func (p Placement) withOwnSelector(own *metav1.LabelSelector) (Placement, Fields) {
	var lacking Fields
	// The API server adds the keys of matchLabelKeys to a selector, and refuses one that it has already.
	fill := func(field Field, selector **metav1.LabelSelector, labelKeys ...[]string) bool {
		if *selector == nil {
			*selector = withoutKeys(own, slices.Concat(labelKeys...))
		}
		if *selector == nil {
			lacking |= field.Set()
		}
		return *selector != nil
	}
	fillTerms := func(required, preferred Field, terms PodTerms) PodTerms {
		return PodTerms{
			Required: filled(podTermKind, terms.Required, func(t *corev1.PodAffinityTerm) bool {
				return fill(required, &t.LabelSelector, t.MatchLabelKeys, t.MismatchLabelKeys)
			}),
			Preferred: filled(weightedPodTermKind, terms.Preferred, func(w *corev1.WeightedPodAffinityTerm) bool {
				t := &w.PodAffinityTerm
				return fill(preferred, &t.LabelSelector, t.MatchLabelKeys, t.MismatchLabelKeys)
			}),
		}
	}
	p.PodAffinity = fillTerms(RequiredPods, PreferredPods, p.PodAffinity)
	p.PodAntiAffinity = fillTerms(RequiredAntiPods, PreferredAntiPods, p.PodAntiAffinity)
	p.Spread = filled(spreadKind, p.Spread, func(s *corev1.TopologySpreadConstraint) bool {
		return fill(Spread, &s.LabelSelector, s.MatchLabelKeys)
	})
	return p, lacking
}

// filled returns copies of the entries that fill accepts. Of two that have become alike, the later wins.
func filled[T any](kind entryKind[T], entries []T, fill func(*T) bool) []T {
	var kept []T
	for _, entry := range entries {
		if fill(&entry) {
			kept = append(kept, entry)
		}
	}
	return mergeList(&merger{policy: Override}, 0, kind, nil, kept)
}

// withoutKeys returns nil rather than an empty selector, which would select every pod.
func withoutKeys(selector *metav1.LabelSelector, keys []string) *metav1.LabelSelector {
	if selector == nil {
		return nil
	}
	isOnKeys := func(r metav1.LabelSelectorRequirement) bool { return slices.Contains(keys, r.Key) }
	rest := &metav1.LabelSelector{
		MatchLabels:      maps.Clone(selector.MatchLabels),
		MatchExpressions: except(selector.MatchExpressions, isOnKeys),
	}
	for _, key := range keys {
		delete(rest.MatchLabels, key)
	}
	if len(rest.MatchLabels) == 0 && len(rest.MatchExpressions) == 0 {
		return nil
	}
	return rest
}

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
