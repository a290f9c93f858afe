package fleet

import (
	corev1 "k8s.io/api/core/v1"
)

// PoolLoad is how full a pool is before and after the edit.
type PoolLoad struct {
	Environment, Pool string
	Nodes             int
	CPU, Memory, Pods Share
}

// Share is how much of what the nodes can allocate is requested. 1 is all of it.
type Share struct {
	Before, After float64
	// IsKnown is false if a node does not say how much it has.
	IsKnown bool
}

// loads leaves out the pools whose size is not known.
func (v *view) loads(before, after *usage) []PoolLoad {
	var pools []string
	members := map[string][]int{}
	for i, node := range after.nodes {
		if len(node.allocatable) == 0 {
			continue
		}
		pool := v.GroupOf(i)
		if members[pool] == nil {
			pools = append(pools, pool)
		}
		members[pool] = append(members[pool], i)
	}

	was, is := before.requested(), after.requested()
	var loads []PoolLoad
	for _, pool := range pools {
		shareOf := func(name corev1.ResourceName) Share {
			var allocatable, requestedBefore, requestedAfter float64
			for _, i := range members[pool] {
				if after.nodes[i].allocatable[name] <= 0 {
					return Share{}
				}
				allocatable += after.nodes[i].allocatable[name]
				requestedBefore += was[i][name]
				requestedAfter += is[i][name]
			}
			return Share{Before: requestedBefore / allocatable, After: requestedAfter / allocatable, IsKnown: true}
		}
		loads = append(loads, PoolLoad{
			Environment: v.environment, Pool: pool, Nodes: len(members[pool]),
			CPU: shareOf(corev1.ResourceCPU), Memory: shareOf(corev1.ResourceMemory), Pods: shareOf(corev1.ResourcePods),
		})
	}
	return loads
}

// requested is what each node's pods request, if those that wait are shared out evenly among the nodes that they fit.
func (u *usage) requested() []amounts {
	all := make([]amounts, len(u.nodes))
	for i, node := range u.nodes {
		all[i] = amounts{}
		all[i].add(node.daemons, 1)
		all[i].add(node.running, 1)
	}
	for _, sum := range u.sums {
		share := 1 / float64(sum.nodes.Len())
		for i := range sum.nodes.Members() {
			all[i].add(sum.requests, share)
		}
	}
	return all
}
