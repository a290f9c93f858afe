package nodes

import corev1 "k8s.io/api/core/v1"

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
	for i := range c.pools.members() {
		nodes.put(i, c.nodes[i].pool.couldMeet(alone))
	}
	return alone[0]
}

// meeting gives the candidates that meet all the conditions.
func (c *Cluster) meeting(conditions []condition, candidates Set) Set {
	set := c.meetingEach(conditions, candidates)
	// A pool that meets each condition by itself can fail them together only if two are about the same label.
	if set.overlaps(c.pools) && shareALabel(conditions) {
		for i := range c.pools.members() {
			set.put(i, set.has(i) && c.nodes[i].pool.couldMeet(conditions))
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
