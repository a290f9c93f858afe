package nodes

import (
	"iter"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
)

// Effects are those that a taint can have.
var Effects = []string{
	string(corev1.TaintEffectNoSchedule), string(corev1.TaintEffectPreferNoSchedule), string(corev1.TaintEffectNoExecute),
}

// statePrefix starts the taints that report a node's passing state, such as not-ready or unschedulable.
const statePrefix = "node.kubernetes.io/"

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
			bars := carried.Effect == corev1.TaintEffectNoSchedule || carried.Effect == corev1.TaintEffectNoExecute
			if !bars || strings.HasPrefix(carried.Key, statePrefix) {
				continue
			}
			carried.TimeAdded = nil
			index, known := indexes[carried]
			if !known {
				index, indexes[carried] = len(taints), len(taints)
				taints = append(taints, taint{Taint: carried})
			}
			taints[index].holders = append(taints[index].holders, i)
		}
	}
	slices.SortStableFunc(taints, func(a, b taint) int { return len(b.holders) - len(a.holders) })
	return taints
}

// untolerated yields the cluster's taints that keep the pod off their nodes.
func (c *Cluster) untolerated(pod Pod) iter.Seq[*taint] {
	return func(yield func(*taint) bool) {
		taints := c.taints()
		tolerated := newSet(len(taints))
		for _, toleration := range pod.Tolerations {
			tolerated.unite(c.toleratedBy(toleration))
		}
		for i := range taints {
			// A pod with nodeName bypasses the scheduler, and the kubelet checks only NoExecute.
			bypassed := pod.NodeName != "" && taints[i].Effect != corev1.TaintEffectNoExecute
			if !bypassed && !tolerated.has(i) && !yield(&taints[i]) {
				return
			}
		}
	}
}

// toleratedBy gives indexes into the cluster's taints.
func (c *Cluster) toleratedBy(toleration corev1.Toleration) Set {
	toleration.TolerationSeconds = nil
	return c.tolerated.get(toleration, func() Set {
		// Only a cluster that compares numbers admits a pod with a Gt or Lt toleration.
		const compareNumbers = true
		taints, alone := c.taints(), []corev1.Toleration{toleration}
		set := newSet(len(taints))
		for i := range taints {
			set.put(i, scheduling.TolerationsTolerateTaint(logr.Discard(), alone, &taints[i].Taint, compareNumbers))
		}
		return set
	})
}
