// Package schedule holds the rules: migrate, remove, merge, defaults. They are pure functions on
// typed values, and never modify what they are given.
package schedule

import (
	"iter"
	"math/bits"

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

// Field is one field of a Placement.
type Field uint8

// The fields, in the order in which new ones are written.
const (
	NodeSelector Field = iota
	Tolerations
	RequiredNodes
	PreferredNodes
	RequiredPods
	PreferredPods
	RequiredAntiPods
	PreferredAntiPods
	Spread
	PriorityClassName
	SchedulerName
	RuntimeClassName
	NodeName
	Priority
	PreemptionPolicy
	Overhead
	fieldCount
)

// WholePod stands in for a Field in a note that is about no single one.
const WholePod = fieldCount

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

var fieldNames = [fieldCount]struct {
	part, short string
	below       []string
}{
	NodeSelector:      {part: "nodeSelector"},
	Tolerations:       {part: "tolerations"},
	RequiredNodes:     {"nodeAffinity", "required", []string{required, "nodeSelectorTerms"}},
	PreferredNodes:    {"nodeAffinity", "preferred", []string{preferred}},
	RequiredPods:      {"podAffinity", "required", []string{required}},
	PreferredPods:     {"podAffinity", "preferred", []string{preferred}},
	RequiredAntiPods:  {"podAntiAffinity", "required", []string{required}},
	PreferredAntiPods: {"podAntiAffinity", "preferred", []string{preferred}},
	Spread:            {part: "topologySpreadConstraints"},
	PriorityClassName: {part: "priorityClassName"},
	SchedulerName:     {part: "schedulerName"},
	RuntimeClassName:  {part: "runtimeClassName"},
	NodeName:          {part: "nodeName"},
	Priority:          {part: "priority"},
	PreemptionPolicy:  {part: "preemptionPolicy"},
	Overhead:          {part: "overhead"},
}

// Part is the field of a PodSpec, or of its affinity, that holds f.
func (f Field) Part() string { return fieldNames[f].part }

// Below is the path from f's Part to f.
func (f Field) Below() []string { return fieldNames[f].below }

// String is a short name, such as "tolerations" or "nodeAffinity.required".
func (f Field) String() string {
	if names := fieldNames[f]; names.short != "" {
		return names.part + "." + names.short
	}
	return f.Part()
}

// MarshalText spells the field by its short name in JSON.
func (f Field) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// Fields is a set of fields.
type Fields uint32

// Sets of fields that belong together.
const (
	AllFields       Fields = 1<<fieldCount - 1
	NodeConstraints Fields = 1<<NodeSelector | 1<<RequiredNodes
	NodeAffinity    Fields = 1<<RequiredNodes | 1<<PreferredNodes
	PodAffinity     Fields = 1<<RequiredPods | 1<<PreferredPods
	PodAntiAffinity Fields = 1<<RequiredAntiPods | 1<<PreferredAntiPods
	Affinity               = NodeAffinity | PodAffinity | PodAntiAffinity
)

// Set is the set of f alone.
func (f Field) Set() Fields { return 1 << f }

// Has reports whether f is in the set.
func (s Fields) Has(f Field) bool { return s&f.Set() != 0 }

// Len is the number of fields in the set.
func (s Fields) Len() int { return bits.OnesCount32(uint32(s)) }

// All yields the set's fields in order.
func (s Fields) All() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for f := range fieldCount {
			if s.Has(f) && !yield(f) {
				return
			}
		}
	}
}

// Pointer returns the address of a field, for a decoder or encoder.
func (p *Placement) Pointer(f Field) any {
	return [fieldCount]any{
		&p.NodeSelector, &p.Tolerations, &p.Required, &p.Preferred,
		&p.PodAffinity.Required, &p.PodAffinity.Preferred, &p.PodAntiAffinity.Required, &p.PodAntiAffinity.Preferred,
		&p.Spread, &p.PriorityClassName, &p.SchedulerName, &p.RuntimeClassName, &p.NodeName, &p.Priority, &p.PreemptionPolicy,
		&p.Overhead,
	}[f]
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
	takeIf(fields.Has(PriorityClassName), &p.PriorityClassName, other.PriorityClassName)
	takeIf(fields.Has(SchedulerName), &p.SchedulerName, other.SchedulerName)
	takeIf(fields.Has(RuntimeClassName), &p.RuntimeClassName, other.RuntimeClassName)
	takeIf(fields.Has(NodeName), &p.NodeName, other.NodeName)
	takeIf(fields.Has(Priority), &p.Priority, other.Priority)
	takeIf(fields.Has(PreemptionPolicy), &p.PreemptionPolicy, other.PreemptionPolicy)
	takeIf(fields.Has(Overhead), &p.Overhead, other.Overhead)
}

// takeIf spares Take the use of Pointer, which would move every Placement that it sees to the heap.
func takeIf[T any](wanted bool, field *T, value T) {
	if wanted {
		*field = value
	}
}

// Filled is the set of fields that are not empty.
func (p *Placement) Filled() Fields {
	var filled Fields
	for f, size := range [fieldCount]int{
		len(p.NodeSelector), len(p.Tolerations), len(p.Required), len(p.Preferred),
		len(p.PodAffinity.Required), len(p.PodAffinity.Preferred), len(p.PodAntiAffinity.Required), len(p.PodAntiAffinity.Preferred),
		len(p.Spread), len(p.PriorityClassName), len(p.SchedulerName), len(p.RuntimeClassName), len(p.NodeName), 0, len(p.PreemptionPolicy),
	} {
		if size > 0 {
			filled |= Field(f).Set()
		}
	}
	if p.Priority != nil {
		filled |= Priority.Set()
	}
	if p.Overhead != nil {
		filled |= Overhead.Set()
	}
	return filled
}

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

// RequiredSelector is required node affinity as the scheduler takes it, or nil.
func (p *Placement) RequiredSelector() *corev1.NodeSelector {
	if len(p.Required) == 0 {
		return nil
	}
	return &corev1.NodeSelector{NodeSelectorTerms: p.Required}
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

// Satisfiable reports whether some node could meet the node constraints.
func (p *Placement) Satisfiable() bool { return p.demand("").satisfiable() }
