// Package nodes says which of a cluster's nodes and pools a pod fits, and why it fits no others.
//
// A verdict on node affinity or a taint comes from the scheduler's own matchers. They are asked once for each
// class of nodes that a requirement cannot tell apart, and the answers are kept as sets of nodes.
// A pool has no labels yet, so it is searched for a node that it could make.
package nodes

import (
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
)

// Node is a node, an entry of the config, or a pool that an autoscaler makes nodes for.
type Node struct {
	Name   string
	Labels map[string]string
	Taints []corev1.Taint
	// Allocatable is what its pods can request in all. It is nil if that is not known.
	Allocatable corev1.ResourceList

	// isEntry is set for an entry of the config, which may leave the standard labels out.
	isEntry bool
	// pool takes the place of Labels for a pool.
	pool *pool
}

func (n Node) isPool() bool { return n.pool != nil }

// Cluster is a fixed list of nodes, with the objects that tie a pod to some of them. It is safe for concurrent use.
type Cluster struct {
	nodes               []Node
	all, entries, pools Set
	// contradictory are the pools that make no node.
	contradictory Set

	// objects are the volumes, claims and runtime classes as they were read.
	objects        []Object
	storage        storage
	runtimeClasses map[string]*runtimeClass
	namespaces     map[string]*Namespace

	// These are computed when they are first needed.
	names  func() *labelIndex
	taints func() []taint
	groups func() *groups

	// These keep the answers, as most pods ask what another has asked before.
	labelIndexes    parallel.Once[string, *labelIndex]
	labelConditions parallel.Once[string, condition]
	domainLists     parallel.Once[string, []string]
	admittingNodes  parallel.Once[string, Set]
	relabellings    parallel.Once[migrationChoice, *relabelling]
}

type label struct{ key, value string }

func (l label) String() string { return l.key + "=" + l.value }

// NewCluster returns a cluster of the nodes, which must not change afterwards.
func NewCluster(nodes []Node) *Cluster {
	size := len(nodes)
	c := &Cluster{nodes: nodes, all: newSet(size), entries: newSet(size), pools: newSet(size), contradictory: newSet(size)}
	for i, node := range nodes {
		c.all.put(i, true)
		c.entries.put(i, node.isEntry)
		c.pools.put(i, node.isPool())
		c.contradictory.put(i, node.isPool() && node.pool.contradictory)
	}
	c.names = sync.OnceValue(func() *labelIndex {
		return newLabelIndex(nodes, func(node *Node) (string, bool) { return node.Name, node.Name != "" })
	})
	c.taints = sync.OnceValue(func() []taint { return distinctTaints(nodes) })
	c.groups = sync.OnceValue(func() *groups { return newGroups(nodes) })
	return c
}

// Names lists the nodes of a set in the cluster's order. It is never nil.
func (c *Cluster) Names(set Set) []string {
	names := make([]string, 0, set.Len())
	for i := range set.Members() {
		names = append(names, c.nodes[i].Name)
	}
	return names
}

func (c *Cluster) label(key string) *labelIndex {
	return c.labelIndexes.Get(key, func() *labelIndex {
		return newLabelIndex(c.nodes, func(node *Node) (string, bool) {
			value, found := node.Labels[key]
			return value, found
		})
	})
}
