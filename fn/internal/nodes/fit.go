package nodes

import (
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// PodRequirements is the part of a pod that decides which nodes it fits.
type PodRequirements struct {
	NodeName     string
	NodeSelector map[string]string
	// Required is the required node affinity.
	Required    *corev1.NodeSelector
	Tolerations []corev1.Toleration

	// asksForNode is set if a pool counts only where it would make a node for this very pod.
	// The pod of a DaemonSet gets onto the nodes that are made for others.
	asksForNode bool
	preferred   []corev1.PreferredSchedulingTerm
	// hardSpreads are the spread constraints that can leave the pod pending.
	hardSpreads []corev1.TopologySpreadConstraint
	// podAffinity is the required terms.
	podAffinity  []corev1.PodAffinityTerm
	runtimeClass *runtimeClass
	namespace    *Namespace
	volumes      []*volume
}

// Fit gives the nodes that meet all the pod's conditions, and whose taints it tolerates.
func (c *Cluster) Fit(pod PodRequirements) Set {
	conditions := c.conditions(pod)
	set := c.meeting(conditions, c.admitting(pod))
	for i := range c.refusals(pod, conditions, set) {
		set.put(i, false)
	}
	return set
}

// selector is a pod's nodeSelector, or one that admission adds to it.
type selector struct {
	labels map[string]string
	// origin is "" for the pod's own, or else such as " of RuntimeClass gvisor".
	origin string
}

func (p PodRequirements) selectors() []selector {
	selectors := []selector{{labels: p.NodeSelector}}
	if class := p.runtimeClass; class != nil {
		selectors = append(selectors, selector{class.NodeSelector, " of RuntimeClass " + class.name})
	}
	if namespace := p.namespace; namespace != nil {
		selectors = append(selectors, selector{namespace.selector, " of Namespace " + namespace.name})
	}
	return selectors
}

// conditions lists what the pod asks of a node, in the order in which whyNot reports it.
func (c *Cluster) conditions(pod PodRequirements) []condition {
	conditions := make([]condition, 0, len(pod.NodeSelector)+1)
	if pod.NodeName != "" {
		// The condition has no terms, so no pool meets it: nobody knows the name of a node that is yet to be made.
		reason := func() string { return "didn't match nodeName " + pod.NodeName }
		conditions = append(conditions, c.newCondition(c.names().holding(pod.NodeName), nil, reason))
	}
	conditions = c.appendAffinity(conditions, pod)
	conditions = append(conditions, c.topologyConditions(pod)...)
	for _, volume := range pod.volumes {
		conditions = append(conditions, c.volumeConditions(pod, volume)...)
	}
	return conditions
}

// appendAffinity adds the conditions of the selectors and of required node affinity.
func (c *Cluster) appendAffinity(conditions []condition, pod PodRequirements) []condition {
	for _, s := range pod.selectors() {
		// The labels are taken in order, so that a message is the same in each run.
		keys := slices.AppendSeq(make([]string, 0, len(s.labels)), maps.Keys(s.labels))
		slices.Sort(keys)
		for _, key := range keys {
			conditions = append(conditions, c.selecting(label{key, s.labels[key]}, s.origin))
		}
	}
	if pod.Required == nil {
		return conditions
	}

	terms := pod.Required.NodeSelectorTerms
	if len(terms) != 1 || isEmpty(terms[0]) {
		reason := func() string { return failedAffinity + describeTerms(terms) }
		return append(conditions, c.newCondition(c.matchingAny(terms, c.matching), terms, reason))
	}
	// A lone term is taken apart, so that a message can name the requirement that fails.
	for _, r := range requirementsOf(terms[0]) {
		conditions = append(conditions, c.requiring(r))
	}
	return conditions
}

const failedAffinity = "didn't match node affinity "

func (c *Cluster) requiring(r requirement) condition {
	identity := fmt.Sprintf("%t %q %q %q", r.onField, r.Key, r.Operator, r.Values)
	return c.labelConditions.Get(identity, func() condition {
		reason := func() string { return failedAffinity + r.String() }
		return c.newCondition(c.askMatcher(r), []corev1.NodeSelectorTerm{r.term()}, reason)
	})
}

func (c *Cluster) matching(r requirement) Set { return c.requiring(r).nodes }

func (c *Cluster) selecting(wanted label, origin string) condition {
	reason := "didn't match nodeSelector " + wanted.String() + origin
	return c.labelConditions.Get(reason, func() condition {
		terms := []corev1.NodeSelectorTerm{term(expression(wanted.key, corev1.NodeSelectorOpIn, wanted.value))}
		return c.newCondition(c.label(wanted.key).holding(wanted.value), terms, func() string { return reason })
	})
}

func isEmpty(term corev1.NodeSelectorTerm) bool {
	return len(term.MatchExpressions) == 0 && len(term.MatchFields) == 0
}

// condition is one thing that a pod asks of a node's labels or name.
type condition struct {
	// nodes has the nodes that meet it, and the pools that could if it were the only one. It must not be changed.
	nodes Set
	// terms are the ways to meet it.
	terms []corev1.NodeSelectorTerm
	// reason says what is wrong with the nodes that fail it, such as "didn't match nodeName a".
	reason func() string
}

// newCondition takes the set of the nodes that meet the terms, and adds to it the pools that could. It keeps the set.
func (c *Cluster) newCondition(nodes Set, terms []corev1.NodeSelectorTerm, reason func() string) condition {
	alone := []condition{{nodes, terms, reason}}
	for i := range c.pools.Members() {
		nodes.put(i, c.nodes[i].pool.couldMeet(alone))
	}
	return alone[0]
}

// meeting gives the candidates that meet all the conditions.
func (c *Cluster) meeting(conditions []condition, candidates Set) Set {
	set := c.meetingEach(conditions, candidates)
	// A pool that meets each condition by itself can fail them together only if two are about the same label.
	if set.Overlaps(c.pools) && shareALabel(conditions) {
		for i := range c.pools.Members() {
			set.put(i, set.Has(i) && c.nodes[i].pool.couldMeet(conditions))
		}
	}
	return set
}

// meetingEach gives the candidates that meet each condition by itself. A pool among them may not meet all with one node.
func (c *Cluster) meetingEach(conditions []condition, candidates Set) Set {
	set := candidates.without(c.contradictory)
	for _, condition := range conditions {
		set.intersect(condition.nodes)
	}
	return set
}

func shareALabel(conditions []condition) bool {
	conditionOn := map[string]int{}
	for i, condition := range conditions {
		for _, term := range condition.terms {
			for _, r := range term.MatchExpressions {
				key := canonicalKey(r.Key, allDiskZones)
				if earlier, asked := conditionOn[key]; asked && earlier != i {
					return true
				}
				conditionOn[key] = i
			}
		}
	}
	return false
}
