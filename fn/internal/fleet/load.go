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
	if after.nodes == nil {
		return nil
	}
	names, poolOf := v.Groups()
	members := make([][]int, len(names))
	for node, pool := range poolOf {
		members[pool] = append(members[pool], node)
	}
	was, is := before.requested(poolOf, len(names)), after.requested(poolOf, len(names))

	var loads []PoolLoad
	for pool, name := range names {
		shareOf := func(resource corev1.ResourceName) Share {
			allocatable := 0.0
			for _, node := range members[pool] {
				if after.nodes[node].allocatable[resource] <= 0 {
					return Share{}
				}
				allocatable += after.nodes[node].allocatable[resource]
			}
			return Share{Before: was[pool][resource] / allocatable, After: is[pool][resource] / allocatable, IsKnown: true}
		}
		load := PoolLoad{
			Environment: v.environment, Pool: name, Nodes: len(members[pool]),
			CPU: shareOf(corev1.ResourceCPU), Memory: shareOf(corev1.ResourceMemory), Pods: shareOf(corev1.ResourcePods),
		}
		if load.CPU.IsKnown || load.Memory.IsKnown || load.Pods.IsKnown {
			loads = append(loads, load)
		}
	}
	return loads
}

// requested is what each pool's pods request, if those that wait are shared out evenly among the nodes that they fit.
func (u *usage) requested(poolOf []int, pools int) []amounts {
	all := make([]amounts, pools)
	for pool := range all {
		all[pool] = amounts{}
	}
	for i, node := range u.nodes {
		all[poolOf[i]].add(node.daemons, 1)
		all[poolOf[i]].add(node.running, 1)
	}
	fitting := make([]float64, pools)
	for _, sum := range u.sums {
		clear(fitting)
		for node := range sum.nodes.Members() {
			fitting[poolOf[node]]++
		}
		total := float64(sum.nodes.Len())
		for pool, count := range fitting {
			if count > 0 {
				all[pool].add(sum.requests, count/total)
			}
		}
	}
	return all
}
