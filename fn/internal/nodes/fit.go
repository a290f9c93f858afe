package nodes

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Pod is the part of a pod that decides which nodes it fits.
type Pod struct {
	NodeName     string
	NodeSelector map[string]string
	// Required is the required node affinity.
	Required    *corev1.NodeSelector
	Tolerations []corev1.Toleration

	// hardSpreads are the spread constraints that can leave the pod pending.
	hardSpreads []corev1.TopologySpreadConstraint
	// podAffinity is the required terms.
	podAffinity  []corev1.PodAffinityTerm
	runtimeClass *runtimeClass
	volumes      []*volume
}

// Fit gives the nodes that meet all the pod's conditions, and whose taints it tolerates.
func (c *Cluster) Fit(pod Pod) Set { return c.meeting(c.conditions(pod), c.admitting(pod)) }

// condition is one thing that a pod asks of a node's labels or name.
type condition struct {
	// nodes meet the condition. The set says nothing of pools, and must not be changed.
	nodes Set
	// terms are the ways to meet it, which are tried on each pool.
	terms []corev1.NodeSelectorTerm
	// reason completes "3 nodes" for those that fail it.
	reason func() string
}

// meeting gives the candidates that meet all the conditions.
func (c *Cluster) meeting(conditions []condition, candidates Set) Set {
	set := candidates.clone()
	for _, condition := range conditions {
		set.intersect(condition.nodes)
	}
	for i := range c.pools.members() {
		set.put(i, candidates.has(i) && c.nodes[i].pool.couldMeet(conditions))
	}
	return set
}

// conditions lists them in the order in which WhyNot tells them.
func (c *Cluster) conditions(pod Pod) []condition {
	var conditions []condition
	if pod.NodeName != "" {
		// It has no terms, as nobody knows the name of a node that is yet to be made.
		reason := func() string { return "didn't match nodeName " + pod.NodeName }
		conditions = append(conditions, condition{nodes: c.named(pod.NodeName), reason: reason})
	}
	conditions = append(conditions, c.affinityConditions(pod)...)
	conditions = append(conditions, c.topologyConditions(pod)...)
	for _, volume := range pod.volumes {
		conditions = append(conditions, c.volumeConditions(pod, volume)...)
	}
	return conditions
}

// affinityConditions are those of nodeSelector, to which admission adds the RuntimeClass's, and of required node affinity.
func (c *Cluster) affinityConditions(pod Pod) []condition {
	conditions := c.selectorConditions(pod.NodeSelector, "")
	if class := pod.runtimeClass; class != nil {
		conditions = append(conditions, c.selectorConditions(class.NodeSelector, " of RuntimeClass "+class.name)...)
	}
	if pod.Required == nil {
		return conditions
	}

	const failed = "didn't match node affinity "
	terms := pod.Required.NodeSelectorTerms
	if len(terms) != 1 || isEmpty(terms[0]) {
		reason := func() string { return failed + spellTerms(terms) }
		return append(conditions, condition{c.matchingAny(terms, c.matching), terms, reason})
	}
	// A lone term is taken apart, so that a message can name the requirement that fails.
	for _, r := range requirementsOf(terms[0]) {
		reason := func() string { return failed + r.String() }
		conditions = append(conditions, condition{c.matching(r), []corev1.NodeSelectorTerm{r.term()}, reason})
	}
	return conditions
}

func (c *Cluster) selectorConditions(selector map[string]string, owner string) []condition {
	var conditions []condition
	for _, key := range slices.Sorted(maps.Keys(selector)) {
		wanted := label{key, selector[key]}
		conditions = append(conditions, condition{
			nodes:  c.selectedBy(wanted),
			terms:  []corev1.NodeSelectorTerm{term(expression(key, corev1.NodeSelectorOpIn, wanted.value))},
			reason: func() string { return "didn't match nodeSelector " + wanted.String() + owner },
		})
	}
	return conditions
}

func isEmpty(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchExpressions) == 0 && len(term.MatchFields) == 0
}
