package schedule

import (
	corev1 "k8s.io/api/core/v1"
)

// Constraints are the seven fields that a config can set, spelled as in a PodSpec.
type Constraints struct {
	// NodeSelector lists labels that a node must have.
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
	// Tolerations are appended to the pod's own.
	Tolerations []corev1.Toleration `json:"tolerations,omitempty"`
	// Affinity is merged with the pod's own. Required node affinity is intersected.
	Affinity *corev1.Affinity `json:"affinity,omitempty"`
	// TopologySpreadConstraints are appended. One without a labelSelector gets the workload's.
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	// PriorityClassName is the pod's priority class.
	PriorityClassName string `json:"priorityClassName,omitempty"`
	// SchedulerName is the scheduler that places the pod.
	SchedulerName string `json:"schedulerName,omitempty"`
	// RuntimeClassName is the pod's runtime class.
	RuntimeClassName string `json:"runtimeClassName,omitempty"`
}

// Removal takes a workload's own entries away. "*" is every key.
type Removal struct {
	// NodeLabels are label keys to take from nodeSelector and node affinity.
	NodeLabels []string `json:"nodeLabels,omitempty"`
	// Tolerations are the keys of tolerations to take.
	Tolerations []string `json:"tolerations,omitempty"`
	// TopologySpreadConstraints are the topology keys of spread constraints to take.
	TopologySpreadConstraints []string `json:"topologySpreadConstraints,omitempty"`
	// Fields are whole fields to take: nodeName, priorityClassName, schedulerName, runtimeClassName, podAffinity or podAntiAffinity.
	Fields []string `json:"fields,omitempty"`

	// spared are the canonical keys of node labels that stay even if NodeLabels covers them.
	spared []string
}

// Layer is what the top level of a config, or one rule, asks for.
type Layer struct {
	Constraints Constraints
	Defaults    Constraints
	Remove      Removal
}

// Policy says which side of a conflict gives way.
type Policy string

// The values of onConflict.
const (
	Override Policy = "override"
	Keep     Policy = "keep"
	Fail     Policy = "fail"
)

// Placement returns the constraints in the shape that the rules work on.
func (c Constraints) Placement() Placement {
	p := Placement{
		NodeSelector: c.NodeSelector, Tolerations: c.Tolerations, Spread: c.TopologySpreadConstraints,
		PriorityClassName: c.PriorityClassName, SchedulerName: c.SchedulerName, RuntimeClassName: c.RuntimeClassName,
	}
	if c.Affinity == nil {
		return p
	}
	if nodes := c.Affinity.NodeAffinity; nodes != nil {
		p.Preferred = nodes.PreferredDuringSchedulingIgnoredDuringExecution
		if terms := nodes.RequiredDuringSchedulingIgnoredDuringExecution; terms != nil {
			p.Required = terms.NodeSelectorTerms
		}
	}
	if pods := c.Affinity.PodAffinity; pods != nil {
		p.PodAffinity = PodTerms{pods.RequiredDuringSchedulingIgnoredDuringExecution, pods.PreferredDuringSchedulingIgnoredDuringExecution}
	}
	if pods := c.Affinity.PodAntiAffinity; pods != nil {
		p.PodAntiAffinity = PodTerms{pods.RequiredDuringSchedulingIgnoredDuringExecution, pods.PreferredDuringSchedulingIgnoredDuringExecution}
	}
	return p
}

// Constraints is the inverse of Constraints.Placement.
func (p *Placement) Constraints() Constraints {
	c := Constraints{
		NodeSelector: p.NodeSelector, Tolerations: p.Tolerations, TopologySpreadConstraints: p.Spread,
		PriorityClassName: p.PriorityClassName, SchedulerName: p.SchedulerName, RuntimeClassName: p.RuntimeClassName,
	}
	filled := p.Filled()
	if filled&Affinity != 0 {
		c.Affinity = &corev1.Affinity{}
	}
	if filled&NodeAffinity != 0 {
		c.Affinity.NodeAffinity = &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution:  p.RequiredSelector(),
			PreferredDuringSchedulingIgnoredDuringExecution: p.Preferred,
		}
	}
	if filled&PodAffinity != 0 {
		c.Affinity.PodAffinity = &corev1.PodAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution:  p.PodAffinity.Required,
			PreferredDuringSchedulingIgnoredDuringExecution: p.PodAffinity.Preferred,
		}
	}
	if filled&PodAntiAffinity != 0 {
		c.Affinity.PodAntiAffinity = &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution:  p.PodAntiAffinity.Required,
			PreferredDuringSchedulingIgnoredDuringExecution: p.PodAntiAffinity.Preferred,
		}
	}
	return c
}

// IsZero reports whether the constraints ask for nothing.
func (c Constraints) IsZero() bool {
	p := c.Placement()
	return p.Filled() == 0
}

// Satisfiable reports whether some node could meet the node constraints.
func (c Constraints) Satisfiable() bool {
	p := c.Placement()
	return p.Satisfiable()
}
