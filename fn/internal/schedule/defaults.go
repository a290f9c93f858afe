package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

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
