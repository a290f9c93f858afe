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
	return c.admittingNodes.get(tolerated.identity(), func() Set {
		set := c.all.clone()
		for i, t := range c.taints() {
			if !tolerated.has(i) {
				set.putAll(t.holders, false)
			}
		}
		return set
	})
}

// taintsTolerated gives the taints that do not stop the pod, as indexes into c.taints().
func (c *Cluster) taintsTolerated(pod PodRequirements) Set {
	tolerated := newSet(len(c.taints()))
	for _, toleration := range pod.Tolerations {
		tolerated.unite(c.toleratedBy(toleration))
	}
	if pod.runtimeClass != nil {
		for _, toleration := range pod.runtimeClass.Tolerations {
			tolerated.unite(c.toleratedBy(toleration))
		}
	}
	// A pod with nodeName bypasses the scheduler, and the kubelet checks only NoExecute.
	if pod.NodeName != "" {
		tolerated.unite(c.toleratedBy(corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule}))
	}
	return tolerated
}

func (c *Cluster) toleratedBy(toleration corev1.Toleration) Set {
	toleration.TolerationSeconds = nil
	return c.toleratedTaints.get(toleration, func() Set {
		// Only a cluster that compares numbers admits a pod with a Gt or Lt toleration.
		const compareNumbers = true
		taints := c.taints()
		alone := []corev1.Toleration{toleration}
		set := newSet(len(taints))
		for i := range taints {
			set.put(i, scheduling.TolerationsTolerateTaint(logr.Discard(), alone, &taints[i].Taint, compareNumbers))
		}
		return set
	})
}
