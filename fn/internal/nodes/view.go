package nodes

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Nodes are the nodes and pools, by their index in a Set. They must not be changed.
func (c *Cluster) Nodes() []Node { return c.nodes }

// Groups names the pools and other groups of like nodes, and has the index of each node's. Neither may be changed.
func (c *Cluster) Groups() (names []string, ofNode []int) { return c.groups().names, c.groups().ofNode }

// Named gives the nodes that have one of the names.
func (c *Cluster) Named(names []string) Set {
	set := newSet(len(c.nodes))
	for _, name := range names {
		set.putAll(c.names().holders[name], true)
	}
	return set
}

// Running leaves the pools and the config's entries out of a set.
func (c *Cluster) Running(set Set) Set { return set.without(c.pools).without(c.entries) }

// FitOf gives the nodes that a placement allows in a namespace, whatever the pod's volumes.
func (c *Cluster) FitOf(placement *schedule.Placement, namespace string) Set {
	pod := c.podOf(placement)
	pod.namespace = c.namespaces[namespace]
	return c.Fit(pod)
}

// TaintsAgainst lists the taints among some nodes that a placement does not tolerate.
func (c *Cluster) TaintsAgainst(placement *schedule.Placement, among Set) []corev1.Taint {
	tolerated := c.taintsTolerated(c.podOf(placement))
	var against []corev1.Taint
	for i, t := range c.taints() {
		if !tolerated.Has(i) && slices.ContainsFunc(t.holders, among.Has) {
			against = append(against, t.Taint)
		}
	}
	return against
}

// Scaled gives the nodes that show an autoscaler of which nothing is known, so that any number of others may join them.
// Those are the nodes of a Karpenter pool that was not given, and all nodes if one has a taint of the cluster autoscaler.
func (c *Cluster) Scaled() Set {
	scaled := newSet(len(c.nodes))
	isAutoscalers := func(t corev1.Taint) bool { return strings.HasSuffix(t.Key, "ClusterAutoscaler") }
	for i, node := range c.nodes {
		if slices.ContainsFunc(node.Taints, isAutoscalers) {
			return c.all
		}
		for _, key := range []string{nodePoolLabel, "karpenter.sh/provisioner-name"} {
			if name, isMade := node.Labels[key]; isMade && !node.isEntry && !c.pools.Overlaps(c.names().holding(name)) {
				scaled.put(i, true)
			}
		}
	}
	return scaled
}

// Domains lists the values of a topologyKey on those of some nodes that a placement allows, up to a limit.
// isComplete is false if there are more, or may be, or if a node lacks the label.
func (c *Cluster) Domains(placement *schedule.Placement, among Set, key string, limit int64) (domains []string, isComplete bool) {
	usable := c.nodesMeeting(c.conditions(c.podOf(placement)), among)
	if key == corev1.LabelHostname && c.Running(usable.Set).Len() < usable.Len() {
		return nil, false // An entry or a pool stands for any number of hosts.
	}
	for _, domain := range c.domains(key) {
		if !c.hasNodeIn(usable, label{key, domain}) {
			continue
		}
		if int64(len(domains)) == limit {
			return nil, false
		}
		domains = append(domains, domain)
	}
	if len(domains) == 0 {
		return nil, false
	}
	elsewhere := c.requiring(requirement{NodeSelectorRequirement: expression(key, corev1.NodeSelectorOpNotIn, domains...)})
	return domains, c.meeting(append(usable.conditions, elsewhere), usable.Set).Len() == 0
}

// DriversOf lists the CSI drivers of the volumes that claims are bound to.
func (c *Cluster) DriversOf(claims Claims) []string {
	var drivers []string
	for _, v := range slices.Concat(c.storage.volumesOfReplicas(claims)...) {
		if v.driver != "" && !slices.Contains(drivers, v.driver) {
			drivers = append(drivers, v.driver)
		}
	}
	return drivers
}
