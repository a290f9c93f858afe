package fleet

import (
	"maps"
	"math"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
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

// waiting is the pods of one row that have yet to get one of some nodes.
type waiting struct {
	// row is nil in a sum of several rows.
	row      *explain.Explanation
	nodes    nodes.Set
	count    float64
	requests amounts
	// takesTurns is set for pods that end, so that room for one is enough.
	takesTurns bool
	// mayPreempt is set for pods with a priority class, which may send running pods to other nodes.
	mayPreempt bool
}

// sumOf is one pod that is as large as all the given ones together.
func sumOf(all []waiting, on nodes.Set) waiting {
	sum := waiting{nodes: on, count: 1, requests: amounts{}}
	for _, pods := range all {
		sum.requests.add(pods.requests, pods.count)
		sum.mayPreempt = sum.mayPreempt || pods.mayPreempt
	}
	return sum
}

// usage is the cluster's pods at one moment.
type usage struct {
	*view
	// nodes is nil if none says what it can allocate.
	nodes   []nodeUsage
	indexes map[string]int
	waiting []waiting
	// Many workloads have the same nodes. sums has one large pod in the place of all that wait for such a set, and do not end.
	sums []waiting
	// shortages keeps what shortageTogether has said of a set.
	shortages map[string]string
}

// moment says which pods are made anew, and with which placement.
type moment int

const (
	beforeEdit moment = iota
	// afterRestart is as if the workloads that change were only restarted. What fails then is not the edit's fault.
	afterRestart
	afterEdit
)

// at gives a row's nodes and its placement.
func (when moment) at(row *explain.Explanation) (nodes.Set, *schedule.Placement) {
	if when == afterEdit {
		return row.After, &row.Pods.After
	}
	return row.Before, &row.Pods.Before
}

func (v *view) usage(when moment) *usage {
	u := &usage{view: v, indexes: map[string]int{}, shortages: map[string]string{}}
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
		if !row.Pods.IsDaemon {
			u.addWorkload(row, when)
		}
	}
	// A DaemonSet's pod needs room beside all that run.
	for _, row := range v.rows {
		if row.Pods.IsDaemon {
			u.addDaemon(row, when)
		}
	}
	lasting := lists.Filter(u.waiting, func(pods waiting) bool { return !pods.takesTurns })
	for _, alike := range lists.GroupBy(lasting, func(pods waiting) string { return pods.nodes.Identity() }) {
		u.sums = append(u.sums, sumOf(alike, alike[0].nodes))
	}
	return u
}

// addRunning leaves an owner's pods where they are, and counts them. One on a node that is not given stays too.
func (u *usage) addRunning(owner *live.Owner, staysOn func(node int) bool) (count float64) {
	requests := requestsOf(owner.Needs)
	for _, name := range owner.Nodes {
		node, isKnown := u.indexes[name]
		if name == "" || owner.Needs.Ends || isKnown && !staysOn(node) {
			continue
		}
		count++
		switch {
		case !isKnown || owner.Needs.Yields:
		case owner.IsDaemon():
			u.nodes[node].daemons.add(requests, 1)
		default:
			u.nodes[node].running.add(requests, 1)
		}
	}
	return count
}

// addWorkload leaves those of a row's live pods where they are that stay, and lets the other replicas wait.
func (u *usage) addWorkload(row *explain.Explanation, when moment) {
	owners := u.owners[row]
	fit, placement := when.at(row)
	needs := u.needsOf(row)
	pods := waiting{
		row: row, nodes: fit, count: float64(row.Pods.Replicas), requests: requestsOf(needs),
		takesTurns: needs.Ends, mayPreempt: placement.PriorityClassName != "",
	}
	alive, wanted := countLive(owners)
	if row.Pods.IsOpen {
		pods.count = max(pods.count, wanted)
	}
	// If more pods run than the input wants, it is not known which of them stay.
	scalesDown := !row.Pods.IsOpen && alive > pods.count
	if when == beforeEdit || !changes(row) && !scalesDown {
		for _, owner := range owners {
			// A pod stays on a node that it no longer fits. It leaves one that only its input rules out, once that is applied.
			ownFit := sync.OnceValue(func() nodes.Set { return u.FitOf(&owner.Placement, "") })
			pods.count -= u.addRunning(owner, func(node int) bool { return fit.Has(node) || !ownFit().Has(node) })
		}
	}
	if pods.count > 0 && fit.Len() > 0 {
		u.waiting = append(u.waiting, pods)
	}
}

// countLive gives the pods that do not end, and the fewest that their workloads want. A Deployment has more during a rollout.
func countLive(owners []*live.Owner) (alive, wanted float64) {
	for _, owner := range owners {
		if owner.Needs.Ends {
			continue
		}
		count := float64(len(owner.Nodes))
		alive += count
		if owner.Controller.Kind == "ReplicaSet" || owner.ID.Kind == "Deployment" {
			wanted = max(wanted, count)
		} else {
			wanted += count
		}
	}
	return alive, wanted
}

// needsOf takes the requests from the row's live pods if the inputs lack them.
func (v *view) needsOf(row *explain.Explanation) nodes.Needs {
	if row.Pods.Requests == nil && len(v.owners[row]) > 0 {
		return leastNeeds(v.owners[row])
	}
	return row.Pods.Needs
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

// addDaemon puts a pod on each of the row's nodes that has room for it.
func (u *usage) addDaemon(row *explain.Explanation, when moment) {
	fit, _ := when.at(row)
	requests := requestsOf(u.needsOf(row))
	names := requests.names()
	for i := range fit.Members() {
		node := &u.nodes[i]
		isShort := func(name corev1.ResourceName) bool { return requests[name] > node.free(name, true) }
		if !slices.ContainsFunc(names, isShort) {
			node.daemons.add(requests, 1)
		}
	}
}
