package nodes

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// pool says which labels the nodes of an autoscaler's pool can have.
type pool struct {
	// labels has the requirements that each label meets. With none, it may have any value or be absent.
	// A label that is not in the map is absent.
	labels map[string][]corev1.NodeSelectorRequirement
	// diskZones are the disk drivers' spellings of the zone.
	diskZones []string
	// openPrefix starts the labels of a provider that is not known here, which may have any value.
	openPrefix string
	// provisioner is set if Karpenter makes a node for any pod that waits. A node group has a size, and may have no autoscaler.
	provisioner *provisioner
	// contradictory is set if no node could meet the requirements. Karpenter accepts such a pool.
	contradictory bool
}

// futureHostname stands for the hostname of a node that is yet to be made. It is no valid label value, so no pod names it.
const futureHostname = "(a new node)"

// newPool returns a pool whose nodes have the standard labels, with any value.
func newPool() *pool {
	p := &pool{labels: map[string][]corev1.NodeSelectorRequirement{}}
	p.set(corev1.LabelHostname, futureHostname)
	for _, key := range machineLabels {
		p.require(expression(key, corev1.NodeSelectorOpExists))
	}
	return p
}

func (p *pool) clone() *pool {
	copied := *p
	copied.labels = maps.Clone(p.labels)
	return &copied
}

func (p *pool) canonical(key string) string { return canonicalKey(key, p.diskZones) }

func (p *pool) require(r corev1.NodeSelectorRequirement) {
	key := p.canonical(r.Key)
	p.labels[key] = append(p.labels[key], withoutPlaceholders(r))
	if !p.allows(key) {
		p.contradictory = true
	}
}

// set gives a label one of the values, whatever was said of it before. With no values it changes nothing.
func (p *pool) set(key string, values ...string) {
	if len(values) > 0 {
		delete(p.labels, p.canonical(key))
		p.require(expression(key, corev1.NodeSelectorOpIn, values...))
	}
}

// add gives the nodes the labels of a set in labels.yaml.
func (p *pool) add(name string) {
	set := labelSets()[slices.IndexFunc(labelSets(), func(s labelSet) bool { return s.Name == name })]
	p.leaveOpen(set.Open...)
	for _, key := range set.Present {
		p.require(expression(key, corev1.NodeSelectorOpExists))
	}
	for key, values := range set.Added {
		p.set(key, values...)
	}
}

// leaveOpen lets labels have any value or be absent, unless more is said of them.
func (p *pool) leaveOpen(keys ...string) {
	for _, key := range keys {
		if _, named := p.labels[key]; !named {
			p.labels[key] = nil
		}
	}
}

// mayHave reports whether the pool names a label or leaves it open.
func (p *pool) mayHave(key string) bool {
	_, named := p.labels[p.canonical(key)]
	return named || p.openPrefix != "" && prefixOf(key) == p.openPrefix
}

// allows reports whether a label can meet more requirements beside the pool's own.
func (p *pool) allows(key string, more ...corev1.NodeSelectorRequirement) bool {
	own := p.labels[p.canonical(key)]
	if !p.mayHave(key) {
		own = []corev1.NodeSelectorRequirement{expression(key, corev1.NodeSelectorOpDoesNotExist)}
	}
	return schedule.Possible(slices.Concat(own, more))
}

// listedValues gives the values that a label can have, with more requirements on it. It is empty unless one lists them.
func (p *pool) listedValues(key string, more ...corev1.NodeSelectorRequirement) []string {
	if key == corev1.LabelHostname {
		return nil
	}
	all := slices.Concat(p.labels[p.canonical(key)], more)
	list := slices.IndexFunc(all, func(r corev1.NodeSelectorRequirement) bool { return r.Operator == corev1.NodeSelectorOpIn })
	if list < 0 {
		return nil
	}
	return lists.Filter(lists.Unique(all[list].Values), func(value string) bool {
		return schedule.Possible(append(all, expression(key, corev1.NodeSelectorOpIn, value)))
	})
}

// on picks the requirements on one label, however they spell it.
func (p *pool) on(key string, requirements []corev1.NodeSelectorRequirement) []corev1.NodeSelectorRequirement {
	key = p.canonical(key)
	return slices.DeleteFunc(slices.Clone(requirements), func(r corev1.NodeSelectorRequirement) bool { return p.canonical(r.Key) != key })
}

// maxTermsTried bounds a search, which can take exponential time if many volumes each have several terms.
// A search that gives up has found no node, so the pod does not fit.
const maxTermsTried = 100_000

// couldMeet reports whether the pool could make one node that meets all the conditions.
func (p *pool) couldMeet(conditions []condition) bool { return p.search(conditions, nil) }

// search is couldMeet, where the requirements of the chosen terms must also pass a test, if one is given.
func (p *pool) search(conditions []condition, passes func([]corev1.NodeSelectorRequirement) bool) bool {
	termsTried := 0
	// completes reports whether each condition that is left has a term which goes with the chosen requirements.
	var completes func(chosen []corev1.NodeSelectorRequirement, left []condition) bool
	completes = func(chosen []corev1.NodeSelectorRequirement, left []condition) bool {
		if len(left) == 0 {
			return passes == nil || passes(chosen)
		}
		return slices.ContainsFunc(left[0].terms, func(term corev1.NodeSelectorTerm) bool {
			termsTried++
			withTerm := slices.Concat(chosen, term.MatchExpressions)
			return termsTried <= maxTermsTried && p.allowsTerm(term, withTerm) && completes(withTerm, left[1:])
		})
	}
	return !p.contradictory && completes(nil, conditions)
}

// allowsTerm reports whether each label that the term names can meet all that is asked of it.
func (p *pool) allowsTerm(term corev1.NodeSelectorTerm, asked []corev1.NodeSelectorRequirement) bool {
	for _, field := range term.MatchFields {
		// A new node has a name that no pod knows. The scheduler takes exactly one value here.
		if field.Operator != corev1.NodeSelectorOpNotIn || len(field.Values) != 1 {
			return false
		}
	}
	for _, r := range term.MatchExpressions {
		if !p.allows(r.Key, p.on(r.Key, asked)...) {
			return false
		}
	}
	return !isEmpty(term)
}
