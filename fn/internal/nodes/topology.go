package nodes

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

const ebsZone = "topology.ebs.csi.aws.com/zone"

// allDiskZones are the zone, as the drivers of the large clouds' disks spell it.
var allDiskZones = []string{ebsZone, "topology.disk.csi.azure.com/zone", "topology.gke.io/zone"}

// machineLabels are those that the kubelet and the cloud provider give every node, apart from its hostname.
var machineLabels = []string{
	corev1.LabelOSStable, corev1.LabelArchStable, corev1.LabelInstanceTypeStable, corev1.LabelTopologyZone, corev1.LabelTopologyRegion,
}

// canonicalKey gives the standard key for a beta label, and for the zone labels of the node's disk drivers.
func canonicalKey(key string, diskZones []string) string {
	if present, isBeta := schedule.BetaLabels[key]; isBeta {
		return present
	}
	if slices.Contains(diskZones, key) {
		return corev1.LabelTopologyZone
	}
	return key
}

func isStandard(key string) bool {
	return key == corev1.LabelHostname || slices.Contains(machineLabels, canonicalKey(key, allDiskZones))
}

// topologyConditions ask for the topologyKey of each hard spread constraint and required pod affinity term.
// Anti-affinity asks for none: a node without the label is in no domain, so nothing there is in the pod's way.
func (c *Cluster) topologyConditions(pod PodRequirements) []condition {
	var conditions []condition
	for _, spread := range pod.hardSpreads {
		conditions = append(conditions, c.hasTopologyKey(spread.TopologyKey, "a hard spread constraint"))
	}
	for _, term := range pod.podAffinity {
		conditions = append(conditions, c.hasTopologyKey(term.TopologyKey, "required pod affinity"))
	}
	return conditions
}

func (c *Cluster) hasTopologyKey(key, constraint string) condition {
	reason := "lacked the label " + key + ", the topologyKey of " + constraint
	return c.labelConditions.Get(reason, func() condition {
		exists := requirement{NodeSelectorRequirement: expression(key, corev1.NodeSelectorOpExists)}
		return c.newCondition(c.mayMatch(exists).clone(), []corev1.NodeSelectorTerm{exists.term()}, func() string { return reason })
	})
}

// isLeftOut reports whether the config lists nodes, and gives none of them this standard label, such as the zone.
func (c *Cluster) isLeftOut(key string) bool {
	return c.entries.Len() > 0 && isStandard(key) && !c.label(key).present.Overlaps(c.entries)
}

// mayMatch is like matching, but takes it that the config's entries meet a requirement on a label that they leave out.
func (c *Cluster) mayMatch(r requirement) Set {
	if !c.isLeftOut(r.Key) {
		return c.matching(r)
	}
	entries := c.entries
	if r.Key == corev1.LabelHostname && r.Operator == corev1.NodeSelectorOpIn && slices.ContainsFunc(r.Values, c.knowsHost) {
		// The host is known, so only the entry of that name can be meant.
		entries = newSet(len(c.nodes))
		for _, host := range r.Values {
			entries.unite(c.names().holding(host))
		}
		entries.intersect(c.entries)
	}
	set := c.matching(r).clone()
	set.unite(entries)
	return set
}

func (c *Cluster) knowsHost(host string) bool {
	return c.names().holders[host] != nil || c.label(corev1.LabelHostname).holders[host] != nil
}
