package nodes

import (
	"slices"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
)

func isTransient(key string) bool {
	return slices.Contains(transientTaints(), key) || slices.Contains(transientTaints(), prefixOf(key)+"/")
}

// taint is one that keeps pods off, with the nodes that carry it.
type taint struct {
	corev1.Taint
	holders []int
}

// distinctTaints lists the most widespread first.
func distinctTaints(nodes []Node) []taint {
	var taints []taint
	indexes := map[corev1.Taint]int{}
	for i := range nodes {
		for _, carried := range nodes[i].Taints {
			keepsPodsOff := carried.Effect == corev1.TaintEffectNoSchedule || carried.Effect == corev1.TaintEffectNoExecute
			if !keepsPodsOff || isTransient(carried.Key) {
				continue
			}
			carried.TimeAdded = nil
			index, known := indexes[carried]
			if !known {
				index = len(taints)
				indexes[carried] = index
				taints = append(taints, taint{Taint: carried})
			}
			taints[index].holders = append(taints[index].holders, i)
		}
	}
	slices.SortStableFunc(taints, func(a, b taint) int { return len(b.holders) - len(a.holders) })
	return taints
}

// admitting gives the nodes whose taints let the pod on.
func (c *Cluster) admitting(pod PodRequirements) Set {
	tolerated := c.taintsTolerated(pod)
	return c.admittingNodes.Get(tolerated.Identity(), func() Set {
		set := c.all.clone()
		for i, t := range c.taints() {
			if !tolerated.Has(i) {
				set.putAll(t.holders, false)
			}
		}
		return set
	})
}

// taintsTolerated gives the taints that do not stop the pod, as indexes into c.taints().
func (c *Cluster) taintsTolerated(pod PodRequirements) Set {
	tolerations := slices.Clip(pod.Tolerations)
	if pod.runtimeClass != nil {
		tolerations = append(tolerations, pod.runtimeClass.Tolerations...)
	}
	// A pod with nodeName bypasses the scheduler, and the kubelet checks only NoExecute.
	if pod.NodeName != "" {
		tolerations = append(tolerations, corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule})
	}
	// Only a cluster that compares numbers admits a pod with a Gt or Lt toleration.
	const compareNumbers = true
	taints := c.taints()
	tolerated := newSet(len(taints))
	for i := range taints {
		tolerated.put(i, scheduling.TolerationsTolerateTaint(logr.Discard(), tolerations, &taints[i].Taint, compareNumbers))
	}
	return tolerated
}
