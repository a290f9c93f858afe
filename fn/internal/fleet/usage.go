package fleet

import (
	"maps"
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// amounts are in the scheduler's units: thousandths of a CPU, and whole ones of all else.
type amounts map[corev1.ResourceName]float64

func amountsOf(list corev1.ResourceList) amounts {
	all := amounts{}
	for name, quantity := range list {
		if name == corev1.ResourceCPU {
			all[name] = float64(quantity.MilliValue())
		} else {
			all[name] = float64(quantity.Value())
		}
	}
	return all
}

// requestsOf is what one pod takes, with its slot on the node.
func requestsOf(needs nodes.Needs) amounts {
	requests := amountsOf(needs.Requests)
	requests[corev1.ResourcePods] = 1
	maps.DeleteFunc(requests, func(_ corev1.ResourceName, amount float64) bool { return amount <= 0 })
	return requests
}

func (a amounts) add(other amounts, times float64) {
	for name, amount := range other {
		a[name] += amount * times
	}
}

func (a amounts) names() []corev1.ResourceName { return slices.Sorted(maps.Keys(a)) }

// onEveryNode are the resources that a node has even if it does not list them.
var onEveryNode = []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory, corev1.ResourcePods, corev1.ResourceEphemeralStorage}

// nodeUsage is what a node can allocate, and what its pods take.
type nodeUsage struct {
	allocatable amounts
	// daemons is taken by DaemonSets, and running by the other live pods that stay.
	daemons, running amounts
}

// free is infinite if it is not known.
func (n *nodeUsage) free(name corev1.ResourceName, countsRunning bool) float64 {
	free, isListed := n.allocatable[name]
	if !isListed && (len(n.allocatable) == 0 || slices.Contains(onEveryNode, name)) {
		return math.Inf(1)
	}
	free -= n.daemons[name]
	if countsRunning {
		free -= n.running[name]
	}
	return max(free, 0)
}

// waiting is like pods that have yet to get one of some nodes.
type waiting struct {
	row      *explain.Explanation
	nodes    nodes.Set
	count    float64
	requests amounts
	// takesTurns is set for pods that end, so that room for one is enough.
	takesTurns bool
	// mayPreempt is set for pods with a priority class, which may send running pods to other nodes.
	mayPreempt bool
}

// add makes the pod as large as itself and some others together.
func (w *waiting) add(others waiting) {
	w.requests.add(others.requests, others.count)
	w.mayPreempt = w.mayPreempt || others.mayPreempt
}

// usage is the cluster's pods at one moment.
type usage struct {
	// nodes is nil if none says what it can allocate.
	nodes   []nodeUsage
	indexes map[string]int
	waiting []waiting
	// Many workloads have the same nodes. sums has one large pod in the place of all that wait for such a set, and do not end.
	sums []*waiting
	// shortages keeps what shortageTogether has said of a set.
	shortages map[string]string
}

type moment bool

const (
	beforeEdit moment = false
	afterEdit  moment = true
)

func (v *view) usage(when moment) *usage {
	u := &usage{indexes: map[string]int{}, shortages: map[string]string{}}
	if !slices.ContainsFunc(v.Nodes(), func(node nodes.Node) bool { return node.Allocatable != nil }) {
		return u
	}
	for i, node := range v.Nodes() {
		u.indexes[node.Name] = i
		u.nodes = append(u.nodes, nodeUsage{allocatable: amountsOf(node.Allocatable), daemons: amounts{}, running: amounts{}})
	}
	for _, owner := range v.others {
		// An input that is not in this view may move it.
		if when == beforeEdit || !slices.ContainsFunc(owner.Rows, changes) {
			u.addRunning(owner, func(int) bool { return true })
		}
	}
	for _, row := range v.rows {
		u.addRow(row, v.owners[row], when)
	}
	u.sumUp()
	return u
}

func (u *usage) sumUp() {
	byNodes := map[string]*waiting{}
	for _, pods := range u.waiting {
		if pods.takesTurns {
			continue
		}
		identity := pods.nodes.Identity()
		if byNodes[identity] == nil {
			byNodes[identity] = &waiting{nodes: pods.nodes, count: 1, requests: amounts{}}
			u.sums = append(u.sums, byNodes[identity])
		}
		byNodes[identity].add(pods)
	}
}

// addRunning leaves an owner's pods where they are, and counts them.
func (u *usage) addRunning(owner *live.Owner, staysOn func(node int) bool) (count float64) {
	requests := requestsOf(owner.Needs)
	for _, name := range owner.Nodes {
		node, isKnown := u.indexes[name]
		if !isKnown || !staysOn(node) || owner.Needs.Ends {
			continue
		}
		if owner.IsDaemon() {
			u.nodes[node].daemons.add(requests, 1)
		} else {
			u.nodes[node].running.add(requests, 1)
		}
		count++
	}
	return count
}

// addRow takes from the row's live pods the figures that the inputs lack.
func (u *usage) addRow(row *explain.Explanation, owners []*live.Owner, when moment) {
	fit, placement := row.Before, &row.Pods.Before
	if when == afterEdit {
		fit, placement = row.After, &row.Pods.After
	}
	needs := row.Pods.Needs
	if needs.Requests == nil && len(owners) > 0 {
		needs = leastNeeds(owners)
	}
	if row.Pods.IsDaemon {
		u.addDaemon(fit, requestsOf(needs))
		return
	}

	pods := waiting{
		row: row, nodes: fit, count: float64(row.Pods.Replicas), requests: requestsOf(needs),
		takesTurns: needs.Ends, mayPreempt: placement.PriorityClassName != "",
	}
	var alive, staying float64
	for _, owner := range owners {
		alive += float64(len(owner.Nodes))
		if when == beforeEdit || !changes(row) {
			staying += u.addRunning(owner, fit.Has)
		}
	}
	if row.Pods.IsOpen {
		pods.count = max(pods.count, alive)
	}
	pods.count -= staying
	if pods.count > 0 && fit.Len() > 0 {
		u.waiting = append(u.waiting, pods)
	}
}

// leastNeeds has the least of each request that the owners' pods make.
func leastNeeds(owners []*live.Owner) nodes.Needs {
	least := owners[0].Needs
	least.Requests = maps.Clone(least.Requests)
	for _, owner := range owners[1:] {
		for name, quantity := range least.Requests {
			if other := owner.Needs.Requests[name]; other.Cmp(quantity) < 0 {
				least.Requests[name] = other
			}
		}
	}
	return least
}

// addDaemon puts a pod on each of the nodes that is large enough for it.
func (u *usage) addDaemon(fit nodes.Set, requests amounts) {
	names := requests.names()
	for i := range fit.Members() {
		node := &u.nodes[i]
		isShort := func(name corev1.ResourceName) bool { return requests[name] > node.free(name, false) }
		if !slices.ContainsFunc(names, isShort) {
			node.daemons.add(requests, 1)
		}
	}
}
