// Package schedule holds the rules: migrate, remove, merge, defaults. They are pure functions on
// typed values, and never modify what they are given.
package schedule

import (
	corev1 "k8s.io/api/core/v1"
)

// Placement is every field of a pod spec that a run may change.
type Placement struct {
	NodeSelector map[string]string
	// Required is the terms of required node affinity. None allows every node.
	Required  []corev1.NodeSelectorTerm
	Preferred []corev1.PreferredSchedulingTerm

	PodAffinity, PodAntiAffinity PodTerms

	Tolerations []corev1.Toleration
	Spread      []corev1.TopologySpreadConstraint

	PriorityClassName, SchedulerName, RuntimeClassName string
	NodeName, PreemptionPolicy                         string
	Priority                                           *int32
	// Overhead is set if the pod has one. It is only ever removed, so its quantities are not read.
	Overhead *struct{}
}

// PodTerms is pod affinity or pod anti-affinity.
type PodTerms struct {
	Required  []corev1.PodAffinityTerm
	Preferred []corev1.WeightedPodAffinityTerm
}

// The methods below have a line for each field of a type of its own. To go by Pointer would be shorter, but moves
// every Placement to the heap. TestEveryFieldIsKnownEverywhere fails if a line is missing.

// Pointer returns the address of a field, for a decoder or encoder.
func (p *Placement) Pointer(f Field) any {
	if names.Has(f) {
		return p.name(f)
	}
	return [fieldCount]any{
		NodeSelector: &p.NodeSelector, Tolerations: &p.Tolerations, RequiredNodes: &p.Required, PreferredNodes: &p.Preferred,
		RequiredPods: &p.PodAffinity.Required, PreferredPods: &p.PodAffinity.Preferred,
		RequiredAntiPods: &p.PodAntiAffinity.Required, PreferredAntiPods: &p.PodAntiAffinity.Preferred,
		Spread: &p.Spread, Priority: &p.Priority, Overhead: &p.Overhead,
	}[f]
}

// name is the address of a field that holds a string.
func (p *Placement) name(f Field) *string {
	switch f {
	case PriorityClassName:
		return &p.PriorityClassName
	case SchedulerName:
		return &p.SchedulerName
	case RuntimeClassName:
		return &p.RuntimeClassName
	case NodeName:
		return &p.NodeName
	default:
		return &p.PreemptionPolicy
	}
}

// Take sets some fields to their values in another placement.
func (p *Placement) Take(other *Placement, fields Fields) {
	takeIf(fields.Has(NodeSelector), &p.NodeSelector, other.NodeSelector)
	takeIf(fields.Has(Tolerations), &p.Tolerations, other.Tolerations)
	takeIf(fields.Has(RequiredNodes), &p.Required, other.Required)
	takeIf(fields.Has(PreferredNodes), &p.Preferred, other.Preferred)
	takeIf(fields.Has(RequiredPods), &p.PodAffinity.Required, other.PodAffinity.Required)
	takeIf(fields.Has(PreferredPods), &p.PodAffinity.Preferred, other.PodAffinity.Preferred)
	takeIf(fields.Has(RequiredAntiPods), &p.PodAntiAffinity.Required, other.PodAntiAffinity.Required)
	takeIf(fields.Has(PreferredAntiPods), &p.PodAntiAffinity.Preferred, other.PodAntiAffinity.Preferred)
	takeIf(fields.Has(Spread), &p.Spread, other.Spread)
	takeIf(fields.Has(Priority), &p.Priority, other.Priority)
	takeIf(fields.Has(Overhead), &p.Overhead, other.Overhead)
	for f := range (fields & names).All() {
		*p.name(f) = *other.name(f)
	}
}

func takeIf[T any](wanted bool, field *T, value T) {
	if wanted {
		*field = value
	}
}

// Filled is the set of fields that are not empty.
func (p *Placement) Filled() Fields {
	filled := NodeSelector.If(len(p.NodeSelector) > 0) | Tolerations.If(len(p.Tolerations) > 0) |
		RequiredNodes.If(len(p.Required) > 0) | PreferredNodes.If(len(p.Preferred) > 0) |
		RequiredPods.If(len(p.PodAffinity.Required) > 0) | PreferredPods.If(len(p.PodAffinity.Preferred) > 0) |
		RequiredAntiPods.If(len(p.PodAntiAffinity.Required) > 0) | PreferredAntiPods.If(len(p.PodAntiAffinity.Preferred) > 0) |
		Spread.If(len(p.Spread) > 0) | Priority.If(p.Priority != nil) | Overhead.If(p.Overhead != nil)
	for f := range names.All() {
		filled |= f.If(*p.name(f) != "")
	}
	return filled
}

// RequiredSelector is required node affinity as the scheduler takes it, or nil.
func (p *Placement) RequiredSelector() *corev1.NodeSelector {
	if len(p.Required) == 0 {
		return nil
	}
	return &corev1.NodeSelector{NodeSelectorTerms: p.Required}
}

// Satisfiable reports whether some node could meet the node constraints.
func (p *Placement) Satisfiable() bool { return p.demand("").satisfiable() }
