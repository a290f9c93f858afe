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

// passingTaints report a state that a node leaves again, or that ends with a like node in its place.
// They say nothing of where a pod belongs.
var passingTaints = []string{
	// Kubernetes sets these for a node's conditions, and while it is cordoned or shut down.
	corev1.TaintNodeNotReady,
	corev1.TaintNodeUnreachable,
	corev1.TaintNodeUnschedulable,
	corev1.TaintNodeMemoryPressure,
	corev1.TaintNodeDiskPressure,
	corev1.TaintNodePIDPressure,
	corev1.TaintNodeNetworkUnavailable,
	corev1.TaintNodeOutOfService,
	// These are the cloud providers'.
	"node.cloudprovider.kubernetes.io/uninitialized",
	"node.cloudprovider.kubernetes.io/shutdown",
	"cloud.google.com/impending-node-termination",
	"NodeWithImpairedVolumes",
	// These are the cluster autoscaler's.
	"ToBeDeletedByClusterAutoscaler",
	"DeletionCandidateOfClusterAutoscaler",
	// These are Karpenter's. Its v1beta1 says "disruption".
	"karpenter.sh/unregistered",
	"karpenter.sh/disrupted",
	"karpenter.sh/disruption",
}

// passingPrefixes start the keys that the cluster autoscaler or Karpenter expects to go away.
var passingPrefixes = []string{
	"startup-taint.cluster-autoscaler.kubernetes.io/",
	"status-taint.cluster-autoscaler.kubernetes.io/",
	"ignore-taint.cluster-autoscaler.kubernetes.io/",
	"readiness.k8s.io/",
}

func isPassing(key string) bool {
	hasPrefix := func(prefix string) bool { return strings.HasPrefix(key, prefix) }
	return slices.Contains(passingTaints, key) || slices.ContainsFunc(passingPrefixes, hasPrefix)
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
			bars := carried.Effect == corev1.TaintEffectNoSchedule || carried.Effect == corev1.TaintEffectNoExecute
			if !bars || isPassing(carried.Key) {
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

// admitting gives the nodes whose taints let the pod on.
func (c *Cluster) admitting(pod Pod) Set {
	passed := c.passedBy(pod)
	return c.admitted.get(passed.identity(), func() Set {
		set := c.all.clone()
		for barrier := range c.taintsBut(passed) {
			set.putAll(barrier.holders, false)
		}
		return set
	})
}

func (c *Cluster) taintsBut(passed Set) iter.Seq[*taint] {
	return func(yield func(*taint) bool) {
		taints := c.taints()
		for i := range taints {
			if !passed.has(i) && !yield(&taints[i]) {
				return
			}
		}
	}
}

// passedBy gives the taints that do not stop the pod, as indexes into the cluster's.
func (c *Cluster) passedBy(pod Pod) Set {
	passed := newSet(len(c.taints()))
	for _, toleration := range pod.Tolerations {
		passed.unite(c.toleratedBy(toleration))
	}
	if pod.runtimeClass != nil {
		for _, toleration := range pod.runtimeClass.Tolerations {
			passed.unite(c.toleratedBy(toleration))
		}
	}
	// A pod with nodeName bypasses the scheduler, and the kubelet checks only NoExecute.
	if pod.NodeName != "" {
		passed.unite(c.toleratedBy(corev1.Toleration{Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule}))
	}
	return passed
}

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
