package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// The methods below take out of a plan what would move a pod off its nodes. A pod that stays needs the tolerations
// that it has for them, so none of these plans removes one.

// WithNodesOf returns the plan with another's node constraints, and its removals of labels and tolerations.
func (p Plan) WithNodesOf(other *Plan) Plan {
	p.constraints.Take(&other.constraints, NodeConstraints)
	p.defaults.Take(&other.defaults, NodeConstraints)
	p.remove.NodeLabels = other.remove.NodeLabels
	p.remove.Tolerations = other.remove.Tolerations
	return p
}

// WithRemovalOf returns the plan that removes what another does.
func (p Plan) WithRemovalOf(other *Plan) Plan {
	p.remove = other.remove
	return p
}

// WithoutRemovalOf returns the plan that does not remove a whole field.
func (p Plan) WithoutRemovalOf(field Field) Plan {
	p.remove.Fields = except(p.remove.Fields, func(name string) bool { return name == field.Part() })
	return p
}

// GivingWayTo returns the plan that neither overrides nor removes the labels on which it contradicts a pod.
func (p Plan) GivingWayTo(own *Placement, os string) Plan {
	nodes := own.demand(os)
	for range p.constraints.demand("").size() {
		keys := p.migrations.conflicts(nodes, p.constraints.demand(""))
		if len(keys) == 0 {
			break
		}
		p = p.withoutLabels(keys)
	}
	p.remove.Tolerations = nil
	return p
}

// KeepingPins returns the plan that leaves a pod's pins as they are.
func (p Plan) KeepingPins(pins Pins) Plan {
	p.keepsPins = true
	keys := slices.AppendSeq([]string{corev1.LabelHostname, nodeNameField}, maps.Keys(pins))
	return p.withoutLabels(keys).WithoutRemovalOf(NodeName)
}

// withoutLabels returns the plan that says nothing about some canonical keys.
func (p Plan) withoutLabels(keys []string) Plan {
	rest := p.constraints.demand("").without(p.migrations.hasKeyByEitherName(keys))
	p.constraints.NodeSelector = rest.selector
	p.constraints.Required = rest.terms
	p.remove.spared = slices.Concat(p.remove.spared, p.migrations.withOldKeys(keys))
	return p
}
