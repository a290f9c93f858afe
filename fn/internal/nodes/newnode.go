package nodes

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// noNewNode warns if an edit leaves a pod with nodes that Karpenter has made, and with no pool that could make one more.
func (c *Cluster) noNewNode(pod PodRequirements, fit Verdict) []finding.Finding {
	if !pod.asksForNode || fit.Before.Len() == 0 {
		return nil
	}
	pools := c.poolsThatCannotAdd(fit.After)
	if pools.Len() == 0 || c.poolsThatCannotAdd(fit.Before).Len() > 0 {
		return nil
	}
	return []finding.Finding{finding.New(finding.NoNewNode,
		"the pod would fit %s, but once those nodes are full or gone, Karpenter makes no other for it in %s: %s; %s",
		listSome(c.Names(fit.After), maxNamedNodes), listSome(c.Names(pools), maxNamedNodes), c.reasonsAgainst(pod, pools),
		cmp.Or(c.karpenterAdvice(pod), "change the pool, or ask for a node that it can make"))}
}

// poolsThatCannotAdd gives Karpenter's pools that have made one of a pod's nodes. It is empty if the pod fits any pool.
func (c *Cluster) poolsThatCannotAdd(fit Set) Set {
	if fit.Overlaps(c.pools) {
		return Set{}
	}
	live := fit.without(c.entries)
	pools := c.pools.clone()
	for i := range c.pools.Members() {
		made := c.label(nodePoolLabel).holders[c.nodes[i].Name]
		pools.put(i, c.nodes[i].pool.provisioner != nil && slices.ContainsFunc(made, live.Has))
	}
	return pools
}
