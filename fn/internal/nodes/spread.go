package nodes

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// maxDomains is how many blocked domains a message names.
const maxDomains = 3

// blockedSpreads warns of each hard spread constraint that counts a domain where the pod fits no node,
// unless it did so before. Such a domain stays at zero pods, so each of the others takes maxSkew pods and no more.
func (c *Cluster) blockedSpreads(before, after PodRequirements, migrations []schedule.Migration) []finding.Finding {
	var findings []finding.Finding
	for _, spread := range after.hardSpreads {
		domains := c.blockedDomains(after, spread)
		wasBlocked := func(old corev1.TopologySpreadConstraint) bool {
			return isSameSpread(old, spread, migrations) && len(c.blockedDomains(before, old)) > 0
		}
		if len(domains) == 0 || slices.ContainsFunc(before.hardSpreads, wasBlocked) {
			continue
		}
		findings = append(findings, finding.New(finding.SpreadBlocked,
			"the hard spread over %s counts %s, where the pod fits no node, so once each other domain has %s, later replicas stay pending; %s",
			spread.TopologyKey, listSome(domains, maxDomains), finding.Plural(int(spread.MaxSkew), "pod"), c.spreadAdvice(after, spread)))
	}
	return findings
}

// isSameSpread reports whether a constraint is an old one that is unchanged, or only migrated.
func isSameSpread(old, spread corev1.TopologySpreadConstraint, migrations []schedule.Migration) bool {
	movesKey := func(m schedule.Migration) bool { return m.From == old.TopologyKey && m.To == spread.TopologyKey }
	if slices.ContainsFunc(migrations, movesKey) {
		old.TopologyKey = spread.TopologyKey
	}
	return old.String() == spread.String()
}

// spreadAdvice names the smallest change of policy after which the constraint counts only domains that the pod can use.
func (c *Cluster) spreadAdvice(pod PodRequirements, spread corev1.TopologySpreadConstraint) string {
	const advice = "give the constraint %s, or whenUnsatisfiable: ScheduleAnyway"
	honoringTaints := spread
	honoringTaints.NodeTaintsPolicy = new(corev1.NodeInclusionPolicyHonor)
	if len(c.blockedDomains(pod, honoringTaints)) == 0 {
		return fmt.Sprintf(advice, "nodeTaintsPolicy: Honor")
	}
	honoringAffinity := spread
	honoringAffinity.NodeAffinityPolicy = new(corev1.NodeInclusionPolicyHonor)
	if len(c.blockedDomains(pod, honoringAffinity)) == 0 {
		return fmt.Sprintf(advice, "nodeAffinityPolicy: Honor")
	}
	return fmt.Sprintf(advice, "nodeTaintsPolicy: Honor and nodeAffinityPolicy: Honor")
}

// blockedDomains lists the values of the topologyKey that the scheduler counts, and that no node which suits the pod has.
// It stops once it has more than a message names.
func (c *Cluster) blockedDomains(pod PodRequirements, spread corev1.TopologySpreadConstraint) []string {
	// Volumes are left aside: they differ from replica to replica, and the scheduler does not count by them.
	pod.volumes = nil
	usable := c.nodesMeeting(c.conditions(pod), c.admitting(pod))
	counted := c.countedBy(pod, spread)
	key := spread.TopologyKey
	if key == corev1.LabelHostname {
		return c.blockedHosts(counted.Set, usable.Set)
	}
	if c.isLeftOut(key) && usable.Overlaps(c.entries) {
		// Such an entry may have nodes in every domain.
		return nil
	}

	var blocked []string
	for _, domain := range c.domains(key) {
		if len(blocked) > maxDomains {
			break
		}
		if c.hasNodeIn(counted, label{key, domain}) && !c.hasNodeIn(usable, label{key, domain}) {
			blocked = append(blocked, domain)
		}
	}
	return blocked
}

// blockedHosts is blockedDomains where each node is a domain.
func (c *Cluster) blockedHosts(counted, usable Set) []string {
	for i := range c.pools.Members() {
		if usable.Has(i) && c.nodes[i].pool.provisioner != nil {
			// Each replica that waits gets a new node, which is a domain with room.
			return nil
		}
	}
	var blocked []string
	for node := range counted.without(usable).Members() {
		if len(blocked) > maxDomains {
			break
		}
		blocked = append(blocked, c.nodes[node].Name)
	}
	return blocked
}

// selection is the nodes and pools that meet some conditions. It keeps those, as a pool may meet them in some domains only.
type selection struct {
	Set
	conditions []condition
}

func (c *Cluster) nodesMeeting(conditions []condition, candidates Set) selection {
	return selection{c.meeting(conditions, candidates), conditions}
}

// countedBy gives the nodes whose domains a constraint counts. They have the keys of all the pod's
// hard constraints. By default they meet its node affinity, and may have any taint.
func (c *Cluster) countedBy(pod PodRequirements, spread corev1.TopologySpreadConstraint) selection {
	conditions := c.topologyConditions(PodRequirements{hardSpreads: pod.hardSpreads})
	if policy := spread.NodeAffinityPolicy; policy == nil || *policy == corev1.NodeInclusionPolicyHonor {
		conditions = c.appendAffinity(conditions, pod)
	}
	if policy := spread.NodeTaintsPolicy; policy != nil && *policy == corev1.NodeInclusionPolicyHonor {
		return c.nodesMeeting(conditions, c.admitting(pod))
	}
	return c.nodesMeeting(conditions, c.all)
}

// domains lists the values that the nodes have for a label, and those that the pools list.
func (c *Cluster) domains(key string) []string {
	return c.domainLists.Get(key, func() []string {
		domains := slices.Clip(c.label(key).values)
		for i := range c.pools.Members() {
			domains = append(domains, c.nodes[i].pool.listedValues(key)...)
		}
		return lists.Unique(domains)
	})
}

// hasNodeIn reports whether one of the selected nodes is in a domain, or one of the pools could make such a node.
func (c *Cluster) hasNodeIn(s selection, domain label) bool {
	if slices.ContainsFunc(c.label(domain.key).holders[domain.value], s.Has) {
		return true
	}
	if !s.Overlaps(c.pools) {
		return false
	}
	inDomain := append([]condition{c.selecting(domain, "")}, s.conditions...)
	candidates := c.meetingEach(inDomain, s.Set)
	for i := range c.pools.Members() {
		if candidates.Has(i) && c.nodes[i].pool.couldMeet(inDomain) {
			return true
		}
	}
	return false
}
