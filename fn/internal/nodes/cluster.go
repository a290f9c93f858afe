// Package nodes says which of a cluster's nodes a pod fits, and why it fits no others.
//
// Every verdict comes from the scheduler's own matchers. They are asked once for each class of
// nodes that a requirement cannot tell apart, and the answers are kept as sets of nodes.
package nodes

import (
	"sync"

	corev1 "k8s.io/api/core/v1"
)

// Node is one node, or stands for a pool of like ones.
type Node struct {
	Name   string
	Labels map[string]string
	Taints []corev1.Taint
}

// Pod is the part of a pod spec that decides which nodes it fits.
type Pod struct {
	NodeName     string
	NodeSelector map[string]string
	// Required is the required node affinity.
	Required    *corev1.NodeSelector
	Tolerations []corev1.Toleration
}

// Cluster is a fixed list of nodes. It is safe for concurrent use.
type Cluster struct {
	nodes  []Node
	all    Set
	names  func() *column
	taints func() []taint
	pools  func() *pools

	labels       memo[string, *column]
	selected     memo[label, Set]
	required     memo[string, Set]
	tolerated    memo[corev1.Toleration, Set]
	admitted     memo[string, Set]
	relabellings memo[string, *relabelling]
}

type label struct{ key, value string }

func (l label) String() string { return l.key + "=" + l.value }

// NewCluster returns a cluster of the nodes, which must not change afterwards.
func NewCluster(nodes []Node) *Cluster {
	c := &Cluster{nodes: nodes, all: newSet(len(nodes))}
	for i := range nodes {
		c.all.put(i, true)
	}
	c.names = sync.OnceValue(func() *column {
		return newColumn(nodes, func(node *Node) (string, bool) { return node.Name, node.Name != "" })
	})
	c.taints = sync.OnceValue(func() []taint { return distinctTaints(nodes) })
	c.pools = sync.OnceValue(func() *pools { return newPools(nodes) })
	return c
}

// Names lists the nodes of a set in the cluster's order. It is never nil.
func (c *Cluster) Names(set Set) []string {
	names := make([]string, 0, set.Len())
	for i := range set.members() {
		names = append(names, c.nodes[i].Name)
	}
	return names
}

func (c *Cluster) label(key string) *column {
	return c.labels.get(key, func() *column {
		return newColumn(c.nodes, func(node *Node) (string, bool) {
			value, found := node.Labels[key]
			return value, found
		})
	})
}
