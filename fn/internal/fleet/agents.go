package fleet

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// agent is a DaemonSet. One that only runs in the cluster has a row made up for it.
type agent struct {
	*explain.Explanation
	// willRunOn are the nodes that it fits after the edit, and those where a live pod stays, as one does under a new NoSchedule taint.
	willRunOn nodes.Set
	// meantFor are the nodes that its node constraints allow, whatever their taints.
	meantFor nodes.Set
	// hidesAffinity is set if it has no live pod on some node that they fit. So it has node affinity, which its pods do not show.
	hidesAffinity bool
}

// agentsLeftBehind warns of each DaemonSet that runs beside some pods before the edit, and on none of their nodes after it.
// One whose own node constraints rule those nodes out is not meant to be there, unless it is the driver of the pods' volumes.
func (v *view) agentsLeftBehind() []finding.Finding {
	agents := v.agents()
	var findings []finding.Finding
	for _, a := range agents {
		var left, withoutDriver []*explain.Explanation
		for _, row := range v.rows {
			switch {
			case !a.isLeftBy(row):
			case a.driverLostBy(row, agents) != "":
				withoutDriver = append(withoutDriver, row)
			case !a.hidesAffinity && len(v.taintsInTheWay(a, row)) > 0:
				left = append(left, row)
			}
		}
		switch {
		case len(withoutDriver) > 0:
			harm := ", so their volumes of " + a.driverLostBy(withoutDriver[0], agents) + " cannot be mounted"
			findings = append(findings, v.leftBehind(a, withoutDriver, harm))
		case len(left) > 0:
			findings = append(findings, v.leftBehind(a, left, ""))
		}
	}
	return findings
}

func (v *view) agents() []agent {
	var agents []agent
	for _, row := range v.rows {
		if !row.Pods.IsDaemon {
			continue
		}
		a := v.agentOf(row)
		if !changes(row) {
			a.willRunOn = a.willRunOn.With(v.nodesOf(v.owners[row]))
		}
		agents = append(agents, a)
	}
	onlyLive := lists.Filter(v.others, func(owner *live.Owner) bool {
		return owner.IsDaemon() && !slices.ContainsFunc(owner.Rows, changes)
	})
	for _, revisions := range lists.GroupBy(onlyLive, daemonSetOf) {
		agents = append(agents, v.liveAgent(revisions))
	}
	return agents
}

func daemonSetOf(owner *live.Owner) finding.Resource {
	id := owner.Controller
	id.Namespace = owner.Namespace()
	return id
}

// liveAgent takes the owners of one DaemonSet, which has several during a rollout. Any of them may be the newest.
func (v *view) liveAgent(revisions []*live.Owner) agent {
	first := revisions[0]
	row := &explain.Explanation{
		Resource: daemonSetOf(first), Namespace: first.Namespace(), File: first.File, Before: v.nodesOf(revisions),
		Pods: &explain.Pods{Needs: first.Needs, After: first.Placement},
	}
	for _, owner := range revisions {
		row.After = row.After.With(v.FitOf(&owner.Placement, row.Namespace))
	}
	a := v.agentOf(row)
	a.willRunOn = row.After.With(row.Before)
	a.hidesAffinity = !v.Running(row.After).Within(row.Before)
	return a
}

func (v *view) agentOf(row *explain.Explanation) agent {
	everywhere := row.Pods.After
	everywhere.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	return agent{Explanation: row, willRunOn: row.After, meantFor: v.FitOf(&everywhere, namespaceOf(row))}
}

// isLeftBy reports whether a row's pods could share a node with the agent before the edit, and cannot after it.
func (a agent) isLeftBy(row *explain.Explanation) bool {
	hasPods := row.Pods.Replicas > 0 || row.Pods.IsOpen
	return !row.Pods.IsDaemon && hasPods && row.Before.Overlaps(a.Before) && !row.After.Overlaps(a.willRunOn) && row.After.Len() > 0
}

// taintsInTheWay is empty unless the agent is meant for one of the row's nodes.
func (v *view) taintsInTheWay(a agent, row *explain.Explanation) []string {
	if !row.After.Overlaps(a.meantFor) {
		return nil
	}
	var taints []string
	for _, taint := range v.TaintsAgainst(&a.Pods.After, row.After) {
		taints = append(taints, taint.ToString())
	}
	return taints
}

// driverLostBy names a driver of the row's volumes that the agent runs, and no other does on the row's nodes.
func (a agent) driverLostBy(row *explain.Explanation, agents []agent) string {
	for _, driver := range row.Pods.Drivers {
		servesRow := func(other agent) bool {
			return slices.Contains(other.Pods.Registers, driver) && other.willRunOn.Overlaps(row.After)
		}
		if slices.Contains(a.Pods.Registers, driver) && !slices.ContainsFunc(agents, servesRow) {
			return driver
		}
	}
	return ""
}

func (v *view) leftBehind(a agent, rows []*explain.Explanation, harm string) finding.Finding {
	names := lists.Map(rows, (*explain.Explanation).Name)
	advice := "widen its node constraints to those nodes, or exclude those pods"
	if taints := v.taintsInTheWay(a, rows[0]); len(taints) > 0 {
		advice = "give it the toleration for " + aFew(taints) + " alone, without node constraints"
	}
	return warnAt(a.Explanation, finding.AgentLeftBehind, "it cannot follow %s to their nodes (%s)%s; %s", aFew(names), v.Describe(rows[0].After), harm, advice)
}
