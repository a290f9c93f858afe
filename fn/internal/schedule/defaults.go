package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// withDefaults fills in what the merge left empty. A default that would conflict is not applied.
func (plan *Plan) withDefaults(p Placement, os string) (Placement, error) {
	defaults, filled := &plan.defaults, p.Filled()
	if defaults.Filled() == 0 {
		return p, nil
	}
	written, nodes := p.demand(""), p.demand(os)
	if filled&NodeAffinity == 0 && len(nodes.conflicts(demand{terms: defaults.Required})) == 0 {
		nodes.terms, p.Preferred = defaults.Required, defaults.Preferred
	}
	for _, key := range slices.Sorted(maps.Keys(defaults.NodeSelector)) {
		one := demand{selector: map[string]string{key: defaults.NodeSelector[key]}}
		if written.names(key) || len(nodes.conflicts(one)) > 0 {
			continue
		}
		if plan.defaultLabelsAsTerms {
			one = one.asTerms()
		}
		var err error
		if nodes, err = nodes.intersect(one); err != nil {
			return p, err
		}
	}
	p.NodeSelector, p.Required = nodes.selector, nodes.terms

	if filled&PodAffinity == 0 {
		p.PodAffinity = defaults.PodAffinity
	}
	if filled&PodAntiAffinity == 0 {
		p.PodAntiAffinity = defaults.PodAntiAffinity
	}
	if !filled.Has(Tolerations) {
		p.Tolerations = defaults.Tolerations
	}
	if !filled.Has(Spread) {
		p.Spread = defaults.Spread
	}
	for _, f := range []Field{PriorityClassName, SchedulerName, RuntimeClassName} {
		if name := p.name(f); isUnset(f, *name) && *plan.constraints.name(f) == "" && *defaults.name(f) != "" {
			*name = *defaults.name(f)
		}
	}
	return p, nil
}

// writtenDefaults is the defaults in every form in which a pod can hold them.
func (plan *Plan) writtenDefaults() *Placement {
	defaults := plan.defaults
	if plan.defaultLabelsAsTerms {
		defaults.Required = slices.Concat(defaults.Required, []corev1.NodeSelectorTerm{selectorTerm(defaults.NodeSelector)})
	}
	return &defaults
}
