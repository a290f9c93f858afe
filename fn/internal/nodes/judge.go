package nodes

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Edit is what a run does to one pod spec.
type Edit struct {
	Before, After *schedule.Placement
	Claims        Claims
	// IsDaemon is set for the pod of a DaemonSet, for which no autoscaler makes a node.
	IsDaemon bool
	// Namespace is the pod's, or nil if that has no selector.
	Namespace *Namespace
	// Migrations are the config's, for labels.
	Migrations []schedule.Migration
}

// Verdict is where a pod fits before and after an edit, and what is wrong with that.
type Verdict struct {
	Before, After Set
	// Findings do not name the resource or the file yet.
	Findings []finding.Finding
}

// Judge compares a pod's nodes before and after an edit. Replicas with volumes of their own are judged one by one.
// If one of them fits no node, the verdict is about that replica. Otherwise it has the nodes of all replicas.
func (c *Cluster) Judge(edit Edit) Verdict {
	before := c.podOf(edit.Before)
	after := c.podOf(edit.After)
	before.namespace, after.namespace = edit.Namespace, edit.Namespace
	before.asksForNode, after.asksForNode = !edit.IsDaemon, !edit.IsDaemon
	all := Verdict{Before: newSet(len(c.nodes)), After: newSet(len(c.nodes))}
	var neverFitted *Verdict
	for _, volumes := range c.storage.volumesOfReplicas(edit.Claims) {
		before.volumes = volumes
		after.volumes = volumes
		replica := Verdict{Before: c.Fit(before), After: c.Fit(after)}
		switch {
		case replica.After.Len() > 0:
			all.Before.unite(replica.Before)
			all.After.unite(replica.After)
			if len(all.Findings) == 0 {
				all.Findings = c.noNewNode(after, replica)
			}
		case replica.Before.Len() > 0:
			replica.Findings = append(replica.Findings, c.stranded(after, edit.Migrations))
			return replica
		case neverFitted == nil:
			noFit := finding.New(finding.NoFit, "the pod fits no node, and fitted none before: %s", c.whyNot(after))
			replica.Findings = append(replica.Findings, noFit)
			neverFitted = &replica
		}
	}
	if neverFitted != nil {
		return *neverFitted
	}

	// A replica's own volumes have no part in the other warnings, which are about the workload.
	after.volumes = nil
	all.Findings = append(all.Findings, c.notRelabelled(after, all, edit.Migrations)...)
	all.Findings = append(all.Findings, c.blockedSpreads(before, after, edit.Migrations)...)
	return all
}

// podOf is the pod as admission hands it to the scheduler. The caller adds its volumes.
func (c *Cluster) podOf(p *schedule.Placement) PodRequirements {
	pod := PodRequirements{
		NodeName:     p.NodeName,
		NodeSelector: p.NodeSelector,
		Required:     p.RequiredSelector(),
		Tolerations:  p.Tolerations,
		preferred:    p.Preferred,
		runtimeClass: c.runtimeClasses[p.RuntimeClassName],
	}
	if p.NodeName != "" {
		// The pod bypasses the scheduler, and the kubelet knows nothing of topology.
		return pod
	}
	pod.podAffinity = p.PodAffinity.Required
	for _, spread := range p.Spread {
		if spread.WhenUnsatisfiable == corev1.DoNotSchedule {
			pod.hardSpreads = append(pod.hardSpreads, spread)
		}
	}
	return pod
}

func (c *Cluster) stranded(pod PodRequirements, migrations []schedule.Migration) finding.Finding {
	return finding.New(finding.Stranded, "the pod would lose its last node: %s; %s", c.whyNot(pod), c.adviceFor(pod, migrations))
}

// adviceFor is the advice for a pod that fits no node.
func (c *Cluster) adviceFor(pod PodRequirements, migrations []schedule.Migration) string {
	if commands := c.relabelCommands(pod, migrations); commands != "" {
		return "label the nodes first: " + commands
	}
	if advice := c.karpenterAdvice(pod); advice != "" {
		return advice
	}
	withoutTopology := pod
	withoutTopology.hardSpreads = nil
	withoutTopology.podAffinity = nil
	if c.Fit(withoutTopology).Len() > 0 {
		return "give the nodes that label, choose a topologyKey that they have, or make the constraint a preference"
	}
	withoutVolumes := pod
	withoutVolumes.volumes = nil
	if c.Fit(withoutVolumes).Len() > 0 {
		return "move the volume's data first, or exclude the workload"
	}
	return "give it the toleration or selector for other nodes, or exclude it"
}
