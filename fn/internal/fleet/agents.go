package fleet

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// agent is a DaemonSet. One that only runs in the cluster has a row made up for it.
type agent struct {
	*explain.Explanation
	// meantFor are the nodes that its node constraints allow, whatever their taints.
	meantFor nodes.Set
	// hidesAffinity is set if its live pods lack on nodes that they would fit. They do not show its node affinity.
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
			case row.After.Overlaps(a.meantFor) && !a.hidesAffinity:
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
		if row.Pods.IsDaemon {
			agents = append(agents, v.agentOf(row))
		}
	}
	// A DaemonSet in a rollout has an owner for each revision.
	var owners []*live.Owner
	runsOn := map[finding.Resource][]string{}
	for _, owner := range v.others {
		if !owner.IsDaemon() || len(owner.Nodes) == 0 || slices.ContainsFunc(owner.Rows, changes) {
			continue
		}
		if runsOn[owner.Controller] == nil {
			owners = append(owners, owner)
		}
		runsOn[owner.Controller] = append(runsOn[owner.Controller], owner.Nodes...)
	}
	for _, owner := range owners {
		a := v.agentOf(&explain.Explanation{
			Resource: owner.Controller, File: owner.File, Before: v.Named(runsOn[owner.Controller]), After: v.FitOf(&owner.Placement),
			Pods: &explain.Pods{Needs: owner.Needs, After: owner.Placement},
		})
		a.hidesAffinity = !v.Running(a.After).Within(a.Before)
		agents = append(agents, a)
	}
	return agents
}

func (v *view) agentOf(row *explain.Explanation) agent {
	everywhere := row.Pods.After
	everywhere.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	return agent{Explanation: row, meantFor: v.FitOf(&everywhere)}
}

func (a agent) isLeftBy(row *explain.Explanation) bool {
	hasPods := row.Pods.Replicas > 0 || row.Pods.IsOpen
	return !row.Pods.IsDaemon && hasPods && !row.After.Overlaps(a.After) && row.Before.Overlaps(a.Before) && row.After.Len() > 0
}

// driverLostBy names a driver of the row's volumes that the agent runs, and no other does on the row's nodes.
func (a agent) driverLostBy(row *explain.Explanation, agents []agent) string {
	for _, driver := range row.Pods.Drivers {
		servesRow := func(other agent) bool {
			return slices.Contains(other.Pods.Registers, driver) && other.After.Overlaps(row.After)
		}
		if slices.Contains(a.Pods.Registers, driver) && !slices.ContainsFunc(agents, servesRow) {
			return driver
		}
	}
	return ""
}

func (v *view) leftBehind(a agent, rows []*explain.Explanation, harm string) finding.Finding {
	var names []string
	for _, row := range rows {
		names = append(names, row.Name())
	}
	movedTo := rows[0].After
	advice := "widen its node constraints to those nodes, or exclude those pods"
	if movedTo.Overlaps(a.meantFor) {
		var taints []string
		for _, taint := range v.TaintsAgainst(&a.Pods.After, movedTo) {
			taints = append(taints, taint.ToString())
		}
		advice = "give it the toleration for " + aFew(taints) + " alone, without node constraints"
	}
	return warnAt(a.Explanation, finding.AgentLeftBehind, "it cannot follow %s to their nodes (%s)%s; %s", aFew(names), v.Describe(movedTo), harm, advice)
}
