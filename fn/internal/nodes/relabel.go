package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// relabelCommands gives the kubectl label commands, as one line for a shell, that let a migrated pod fit
// nodes which have only the old labels. It is "" if relabelling gives the pod no more nodes.
// A label that a node already has is overwritten only if nothing else helps.
func (c *Cluster) relabelCommands(pod PodRequirements, migrations []schedule.Migration) string {
	r := c.relabellingFor(pod, migrations)
	if r == nil {
		return ""
	}
	helpful := r.after.Fit(pod).without(c.Fit(pod))
	if onlyAdding := helpful.without(r.overwritten); onlyAdding.Len() > 0 {
		helpful = onlyAdding
	}
	return r.script(slices.Collect(helpful.Members()))
}

// notRelabelled warns of the nodes that a pod loses or gains only because they have a migration's old label without the new.
func (c *Cluster) notRelabelled(pod PodRequirements, fit Verdict, migrations []schedule.Migration) []finding.Finding {
	r := c.relabellingFor(pod, migrations)
	if r == nil {
		return nil
	}
	relabelled := r.after.Fit(pod)
	// A node that has another value for the new label was given that on purpose.
	lost := fit.Before.without(fit.After).without(r.overwritten)
	lost.intersect(relabelled)
	gained := fit.After.without(fit.Before).without(r.overwritten).without(relabelled)
	// A node that needs no label can still differ: by a volume, or as an entry that leaves out a label which another gains.
	lost.intersect(r.changed)
	gained.intersect(r.changed)

	var effects []string
	if lost.Len() > 0 {
		effects = append(effects, "lose "+listSome(c.Names(lost), maxNamedNodes))
	}
	if gained.Len() > 0 {
		effects = append(effects, "gain "+listSome(c.Names(gained), maxNamedNodes))
	}
	if len(effects) == 0 {
		return nil
	}
	affected := slices.Concat(slices.Collect(lost.Members()), slices.Collect(gained.Members()))
	first := r.changes[affected[0]][0]
	return []finding.Finding{finding.New(finding.NotRelabelled,
		"the pod would %s, where the label %s is set but %s is not; label the nodes first: %s",
		strings.Join(effects, " and "), first.from.key, first.to.key, r.script(affected))}
}

// relabellingFor is nil if no migration leads to a label that the pod's fit depends on.
func (c *Cluster) relabellingFor(pod PodRequirements, migrations []schedule.Migration) *relabelling {
	var relevant []schedule.Migration
	var indexes []int
	for i, m := range migrations {
		if pod.dependsOn(m.To) {
			relevant = append(relevant, m)
			indexes = append(indexes, i)
		}
	}
	if len(relevant) == 0 {
		return nil
	}
	choice := migrationChoice{&migrations[0], fmt.Sprint(indexes)}
	return c.relabellings.Get(choice, func() *relabelling { return newRelabelling(c.nodes, relevant) })
}

// migrationChoice is some migrations of a list. That goes by its address, as its values may have an entry for every node.
type migrationChoice struct {
	list    *schedule.Migration
	indexes string
}

// dependsOn reports whether the pod's own fields make its fit depend on the label.
func (p PodRequirements) dependsOn(key string) bool {
	_, selects := p.NodeSelector[key]
	isNamedBy := func(term corev1.NodeSelectorTerm) bool {
		return slices.ContainsFunc(term.MatchExpressions, func(r corev1.NodeSelectorRequirement) bool { return r.Key == key })
	}
	return selects ||
		p.Required != nil && slices.ContainsFunc(p.Required.NodeSelectorTerms, isNamedBy) ||
		slices.ContainsFunc(p.hardSpreads, func(s corev1.TopologySpreadConstraint) bool { return s.TopologyKey == key }) ||
		slices.ContainsFunc(p.podAffinity, func(t corev1.PodAffinityTerm) bool { return t.TopologyKey == key })
}

// labelChange gives a node the label that one of its own migrates to.
type labelChange struct {
	from, to   label
	overwrites bool
}

// relabelling is the cluster as it would be once its nodes had the new labels.
type relabelling struct {
	after *Cluster
	// changes has those of each node.
	changes [][]labelChange
	// changed are the nodes that have any, and overwritten those that would lose a value which they have.
	changed, overwritten Set
	// nodeCounts says how many nodes need each change.
	nodeCounts map[labelChange]int
}

func newRelabelling(nodes []Node, migrations []schedule.Migration) *relabelling {
	r := &relabelling{
		changes:     make([][]labelChange, len(nodes)),
		changed:     newSet(len(nodes)),
		overwritten: newSet(len(nodes)),
		nodeCounts:  map[labelChange]int{},
	}
	relabelled := slices.Clone(nodes)
	for i, node := range nodes {
		if node.isPool() {
			relabelled[i].pool, r.changes[i] = relabelPool(node.pool, migrations)
		} else {
			relabelled[i].Labels, r.changes[i] = relabelNode(node.Labels, migrations)
		}
		for _, change := range r.changes[i] {
			r.nodeCounts[change]++
			r.changed.put(i, true)
			if change.overwrites {
				r.overwritten.put(i, true)
			}
		}
	}
	r.after = NewCluster(relabelled)
	return r
}

func relabelNode(labels map[string]string, migrations []schedule.Migration) (map[string]string, []labelChange) {
	var changes []labelChange
	// Where two migrations lead to one label, the first that covers the node's value counts.
	var decided []string
	for _, m := range migrations {
		old, found := labels[m.From]
		if !found || slices.Contains(decided, m.To) {
			continue
		}
		value, covered := m.Convert(old)
		if !covered {
			continue
		}
		decided = append(decided, m.To)
		if current, taken := labels[m.To]; !taken || current != value {
			changes = append(changes, labelChange{from: label{m.From, old}, to: label{m.To, value}, overwrites: taken})
		}
	}
	if len(changes) > 0 {
		labels = maps.Clone(labels)
	}
	for _, change := range changes {
		labels[change.to.key] = change.to.value
	}
	return labels, changes
}

// relabelPool gives a pool each new label that it lacks, with the values that those of its old label become.
func relabelPool(p *pool, migrations []schedule.Migration) (*pool, []labelChange) {
	p = p.clone()
	var changes []labelChange
	for _, m := range migrations {
		if p.mayHave(m.To) {
			continue
		}
		var values []string
		for _, old := range p.listedValues(m.From) {
			if value, covered := m.Convert(old); covered {
				values = append(values, value)
				changes = append(changes, labelChange{from: label{m.From, old}, to: label{m.To, value}})
			}
		}
		p.set(m.To, values...)
	}
	return p, changes
}
