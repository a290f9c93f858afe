package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// Traits are what the rules need to know of a pod, beyond its Placement.
type Traits struct {
	// OS is spec.os.name.
	OS     string
	Daemon bool
	// OwnPods selects the pod and its replicas. It is nil if they have no labels.
	OwnPods *metav1.LabelSelector
}

// Apply removes, merges and fills in defaults. The placement must have been migrated.
func (plan Plan) Apply(own Placement, pod Traits, policy Policy) (Placement, []Note, error) {
	if pod.Daemon {
		plan = plan.Only(AllFields &^ Spread.Set())
	}
	var lacking, lackingDefault Fields
	if plan.Adds()&(PodAffinity|PodAntiAffinity|Spread.Set()) != 0 {
		plan.constraints, lacking = plan.constraints.withOwnSelector(pod.OwnPods)
		plan.defaults, lackingDefault = plan.defaults.withOwnSelector(pod.OwnPods)
	}

	m := merger{policy: policy, protects: true, os: pod.OS, migrations: plan.migrations}
	defaults := plan.writtenDefaults()
	result := plan.remove.apply(own, &plan.constraints, &defaults)
	if nodes := result.demand(pod.OS); !nodes.satisfiable() {
		m.notes = append(m.notes, nodes.unsatisfiableNote())
	}
	result, err := m.merge(result, plan.constraints)
	if err != nil {
		return own, m.notes, err
	}
	// A default that lacks a selector is no loss where the pod would not get it anyway.
	lacking |= lackingDefault &^ result.occupied()
	for f := range lacking.All() {
		m.notes = append(m.notes, newNote(finding.NoSelector, f,
			"%s: left out an entry, as no labels of the pod are known to select it by; give the entry a labelSelector in the config", f))
	}
	result, err = plan.withDefaults(result, pod.OS)
	if err != nil {
		return own, m.notes, err
	}
	if result.PriorityClassName != own.PriorityClassName { // Admission rejects values that belong to another class.
		result.Priority = nil
		result.PreemptionPolicy = ""
	}
	if result.RuntimeClassName != own.RuntimeClassName {
		result.Overhead = nil
	}
	wanted := slices.Concat(plan.constraints.Tolerations, plan.defaults.Tolerations)
	return result, append(m.notes, overruledSeconds(wanted, result.Tolerations, pod)...), nil
}

func (d demand) unsatisfiableNote() Note {
	field := NodeSelector
	if len(d.terms) > 0 {
		field = RequiredNodes
	}
	return newNote(finding.Unsatisfiable, field,
		"%s, so the pod cannot be scheduled; correct its nodeSelector or node affinity", d.whyUnsatisfiable())
}

func (d demand) whyUnsatisfiable() string {
	var keys []string
	collect := func(c conjunction) {
		for _, key := range slices.Sorted(maps.Keys(c)) {
			if len(keys) < maxListed && !possible(c[key]) {
				keys = append(keys, key)
			}
		}
	}
	base := d.base()
	collect(base)
	for _, term := range d.terms {
		collect(base.and(term))
	}
	if len(keys) == 0 {
		return "an empty node selector term matches no node"
	}
	slices.Sort(keys)
	return "no node can have " + List(d.on(slices.Compact(keys))) + " as the workload asks"
}

// withDefaults fills in what the merge left empty. A default that would conflict is not applied.
func (plan *Plan) withDefaults(p Placement, os string) (Placement, error) {
	defaults := &plan.defaults
	if defaults.Filled() == 0 && len(plan.defaultsAsTerms) == 0 {
		return p, nil
	}
	filled := p.Filled()
	written := plan.migrations.asOneLabel(p.demand(""))
	nodes := p.demand(os)
	if filled&NodeAffinity == 0 && len(plan.migrations.conflicts(nodes, demand{terms: defaults.Required})) == 0 {
		nodes.terms = defaults.Required
		p.Preferred = defaults.Preferred
	}
	nodes, err := plan.withDefaultLabels(nodes, written.keys())
	if err != nil {
		return p, err
	}
	p.NodeSelector = nodes.selector
	p.Required = nodes.terms

	p.Take(defaults, Constrainable&^(names|NodeSelector.Set()|NodeAffinity|p.occupied()))
	for f := range (Constrainable & names).All() {
		if name := p.name(f); isUnset(f, *name) && *plan.constraints.name(f) == "" && *defaults.name(f) != "" {
			*name = *defaults.name(f)
		}
	}
	return p, nil
}

// withDefaultLabels adds each default label that the pod does not name itself, unless it would conflict.
func (plan *Plan) withDefaultLabels(nodes demand, own map[string]bool) (demand, error) {
	labels := plan.defaults.NodeSelector
	asTerms := len(plan.defaultsAsTerms) > 0
	if asTerms {
		labels = plan.defaultsAsTerms
	}
	named := nodes.keys()
	// Labels that can conflict with nothing are added at one go.
	harmless := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if own[canonicalKey(key)] {
			continue
		}
		if !asTerms && !named[canonicalKey(key)] && !isProtected(key) {
			harmless[key] = labels[key]
			continue
		}
		one := demand{selector: map[string]string{key: labels[key]}}
		if len(nodes.conflicts(one)) > 0 {
			continue
		}
		if asTerms {
			one = one.asTerms()
		}
		var err error
		nodes, err = nodes.intersect(one)
		if err != nil {
			return nodes, err
		}
	}
	return nodes.intersect(demand{selector: harmless})
}

// keys are the canonical keys of the labels that the selector or a term says anything about.
func (d demand) keys() map[string]bool {
	keys := map[string]bool{}
	for key := range d.selector {
		keys[canonicalKey(key)] = true
	}
	for _, term := range d.terms {
		for _, r := range term.MatchExpressions {
			keys[canonicalKey(r.Key)] = true
		}
	}
	return keys
}

// writtenDefaults is the defaults in the form in which the pod holds them.
func (plan *Plan) writtenDefaults() Placement {
	defaults := plan.defaults
	if len(plan.defaultsAsTerms) > 0 {
		defaults.Required = slices.Concat(defaults.Required, []corev1.NodeSelectorTerm{selectorTerm(plan.defaultsAsTerms)})
	}
	return defaults
}

// occupied is the set of fields in which a pod has something of its own, so that it gets no default there.
func (p *Placement) occupied() Fields {
	fields := p.Filled()
	for _, part := range []Fields{NodeAffinity, PodAffinity, PodAntiAffinity} {
		if fields&part != 0 {
			fields |= part
		}
	}
	return fields
}
