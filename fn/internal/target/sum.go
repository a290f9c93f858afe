package target

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// addUp adds some fields of a wider level to a pod's own, as an operator does.
func addUp(own, wider *schedule.Placement, fields schedule.Fields, firstTermsOnly bool) {
	if fields.Has(schedule.NodeSelector) && len(wider.NodeSelector) > 0 {
		merged := maps.Clone(wider.NodeSelector)
		maps.Copy(merged, own.NodeSelector)
		own.NodeSelector = merged
	}
	if fields.Has(schedule.Tolerations) {
		own.Tolerations = slices.Concat(wider.Tolerations, own.Tolerations)
	}
	if fields.Has(schedule.PreferredNodes) {
		own.Preferred = slices.Concat(wider.Preferred, own.Preferred)
	}
	if fields.Has(schedule.RequiredNodes) {
		own.Required = bothRequired(wider.Required, own.Required, firstTermsOnly)
	}
}

// bothRequired returns the terms that a node meets if it meets one of each list.
func bothRequired(wider, own []corev1.NodeSelectorTerm, firstTermsOnly bool) []corev1.NodeSelectorTerm {
	if len(wider) == 0 || len(own) == 0 {
		return slices.Concat(wider, own)
	}
	if firstTermsOnly {
		wider = wider[:1]
		own = own[:1]
	}
	var terms []corev1.NodeSelectorTerm
	for _, first := range wider {
		for _, second := range own {
			terms = append(terms, corev1.NodeSelectorTerm{
				MatchExpressions: slices.Concat(first.MatchExpressions, second.MatchExpressions),
				MatchFields:      slices.Concat(first.MatchFields, second.MatchFields),
			})
		}
	}
	return terms
}
