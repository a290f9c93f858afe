package fleet

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// noRoom warns once for each set of nodes on which the edit leaves pods without room.
func (v *view) noRoom(before, after *usage) []finding.Finding {
	shortBefore := before.rowsWithoutRoom()
	shortAfterRestart := sync.OnceValue(func() map[*explain.Explanation]bool { return v.usage(afterRestart).rowsWithoutRoom() })
	isShortAnyway := func(row *explain.Explanation) bool {
		return shortBefore[row] || row.Before.Within(row.After) && shortAfterRestart()[row]
	}
	// The smallest set that is short is the cause, and the largest of its workloads that change gets the warning.
	candidates := slices.Clone(after.waiting)
	slices.SortStableFunc(candidates, func(a, b waiting) int {
		return cmp.Or(a.nodes.Len()-b.nodes.Len(), cmp.Compare(b.weight(), a.weight()))
	})

	var findings []finding.Finding
	var reported []nodes.Set
	for _, pods := range candidates {
		isReported := slices.ContainsFunc(reported, func(set nodes.Set) bool { return set.Within(pods.nodes) })
		if isReported || v.mayGrow(pods.nodes) || after.shortage(pods) == "" || isShortAnyway(pods.row) {
			continue
		}
		if after.shortageTogether(pods) != "" {
			reported = append(reported, pods.nodes)
		}
		findings = append(findings, warnAt(pods.row, finding.NoRoom,
			"there is no room on its nodes (%s): %s; add nodes first, move fewer pods, or accept this if an autoscaler adds them",
			v.Describe(pods.nodes), after.shortage(pods)))
	}
	return findings
}

func (u *usage) rowsWithoutRoom() map[*explain.Explanation]bool {
	rows := map[*explain.Explanation]bool{}
	for _, pods := range u.waiting {
		rows[pods.row] = u.shortage(pods) != ""
	}
	return rows
}

// shortage says why some of the pods, or of those that they compete with, get no node. It is "" if all may get one.
func (u *usage) shortage(pods waiting) string {
	return cmp.Or(u.shortageTogether(pods), u.shortageAlone(pods))
}

// weight ranks the rows that could get one warning.
func (w waiting) weight() float64 {
	if !changes(w.row) {
		return 0
	}
	return w.count * (1 + w.requests[corev1.ResourceCPU])
}

// shortageTogether says why the pods that can only run on the nodes of these cannot all get one, or is "" if they may.
func (u *usage) shortageTogether(pods waiting) string {
	if pods.takesTurns {
		return ""
	}
	shortage, isKnown := u.shortages[pods.nodes.Identity()]
	if isKnown {
		return shortage
	}
	confined := lists.Filter(u.sums, func(sum waiting) bool { return sum.nodes.Within(pods.nodes) })
	shortage = u.shortageInSum(sumOf(confined, pods.nodes))
	u.shortages[pods.nodes.Identity()] = shortage
	return shortage
}

// shortageInSum compares the requests of all pods that can only run on some nodes with what those have free.
func (u *usage) shortageInSum(all waiting) string {
	for _, name := range all.requests.names() {
		free := 0.0
		for node := range all.nodes.Members() {
			if free += u.nodes[node].free(name, !all.mayPreempt); free >= all.requests[name] {
				break
			}
		}
		if free < all.requests[name] {
			return fmt.Sprintf("the pods that can only run there request %s in all, and %s is free",
				describe(name, all.requests[name], math.Ceil), describe(name, free, math.Floor))
		}
	}
	return ""
}

// shortageAlone counts how many of the pods the nodes would take if no other pod waited. Each must fit on one node.
func (u *usage) shortageAlone(pods waiting) string {
	needed := pods.count
	if pods.takesTurns {
		needed = 1
	}
	var taken float64
	var scarce corev1.ResourceName
	names := pods.requests.names()
	for node := range pods.nodes.Members() {
		most := math.Inf(1)
		for _, name := range names {
			if fitting := math.Floor(u.nodes[node].free(name, !pods.mayPreempt) / pods.requests[name]); fitting < most {
				most, scarce = fitting, name
			}
		}
		if taken += most; taken >= needed {
			return ""
		}
	}
	request := describe(scarce, pods.requests[scarce], math.Ceil)
	if taken == 0 {
		return fmt.Sprintf("the pod requests %s, and none of them has room for it", request)
	}
	return fmt.Sprintf("each of its %.0f pods requests %s, and there is room for %.0f", needed, request, taken)
}

// describe spells an amount, as in "cpu 1500m". It rounds bytes to whole mebibytes.
func describe(name corev1.ResourceName, amount float64, round func(float64) float64) string {
	const mebibyte = 1 << 20
	quantity := resource.NewQuantity(int64(amount), resource.DecimalSI)
	switch {
	case name == corev1.ResourceCPU:
		quantity = resource.NewMilliQuantity(int64(amount), resource.DecimalSI)
	case amount >= mebibyte:
		quantity = resource.NewQuantity(int64(round(amount/mebibyte))*mebibyte, resource.BinarySI)
	}
	return fmt.Sprintf("%s %s", name, quantity)
}
