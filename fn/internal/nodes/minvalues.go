package nodes

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// minimum is the number of values of a label among which the cloud must be left to choose.
type minimum struct {
	key   string
	count int
}

// shortfall names one of the pool's minValues that the pod does not leave, or is "" if some way to meet the conditions leaves all.
func (p *pool) shortfall(pod PodRequirements, conditions []condition) string {
	var last string
	leavesEnough := func(asked []corev1.NodeSelectorRequirement) bool {
		for _, least := range p.provisioner.minimums {
			if left, isLimited := p.valuesLeft(least.key, pod, asked); isLimited && left < least.count {
				last = fmt.Sprintf("had minValues %d for %s, of which the pod leaves %d", least.count, least.key, left)
				return false
			}
		}
		return true
	}
	if len(p.provisioner.minimums) == 0 || p.search(conditions, leavesEnough) {
		return ""
	}
	return last
}

// valuesLeft gives the most values of a label that remain for a node with these requirements.
// A label has no more values than one that it follows from: one instance type is of one family.
func (p *pool) valuesLeft(key string, pod PodRequirements, asked []corev1.NodeSelectorRequirement) (left int, isLimited bool) {
	var limits []int
	for ; key != ""; key = p.provisioner.provider.Follows[key] {
		onKey := p.on(key, asked)
		isSpreadOver := func(spread corev1.TopologySpreadConstraint) bool { return p.canonical(spread.TopologyKey) == key }
		switch values := p.listedValues(key, onKey...); {
		case !p.allows(key, append(onKey, expression(key, corev1.NodeSelectorOpExists))...):
			limits = append(limits, 0)
		case slices.ContainsFunc(pod.hardSpreads, isSpreadOver):
			// Karpenter picks the domain before it asks for a node.
			limits = append(limits, 1)
		case len(values) > 0:
			limits = append(limits, len(values))
		}
	}
	if len(limits) == 0 {
		return 0, false
	}
	return slices.Min(limits), true
}
