package schedule

import (
	"cmp"
	"maps"
	"slices"
)

// Fold merges layers in order. The later wins a conflict, and its remove takes from those before it.
func Fold(layers ...Layer) (Plan, error) { return Migrations{}.Fold(layers...) }

// Fold is the function Fold for layers and pods that these migrations have been applied to.
//
// The result is that of merging one layer after another. But that would go through all earlier entries
// for each layer, and thousands of rules may match one pod.
func (migrations Migrations) Fold(layers ...Layer) (Plan, error) {
	plan := Plan{migrations: migrations}
	var constraints, defaults []foldStep
	for _, layer := range layers {
		constraints = append(constraints, foldStep{remove: layer.Remove, add: layer.Constraints.Placement()})
		defaults = append(defaults, foldStep{remove: layer.Remove, add: layer.Defaults.Placement()})
		plan.remove.extend(layer.Remove)
	}
	var err error
	plan.constraints, err = migrations.fold(constraints)
	if err != nil {
		return plan, err
	}
	plan.defaults, err = migrations.fold(defaults)
	return plan, err
}

// foldStep is what one layer does to either the constraints or the defaults.
type foldStep struct {
	remove Removal
	add    Placement
}

func (migrations Migrations) fold(steps []foldStep) (Placement, error) {
	m := &merger{policy: Override, migrations: migrations}
	nodes, err := foldNodes(m, steps)
	if err != nil {
		return Placement{}, err
	}
	// Of two entries in one list that cannot both be there, a merge keeps the later.
	folded, err := m.merge(Placement{}, concatenate(remaining(steps)))
	folded.NodeSelector = nodes.selector
	folded.Required = nodes.terms
	return folded, err
}

// remaining is what each step adds beside its node constraints, less what a later step removes.
func remaining(steps []foldStep) []Placement {
	later := removedKeys{labels: keySet{}, taints: keySet{}, topologies: keySet{}, fields: keySet{}}
	placements := make([]Placement, len(steps))
	for i, step := range slices.Backward(steps) {
		step.add.Take(&Placement{}, NodeConstraints)
		placements[i] = later.concerning(&step.add).apply(step.add, &Placement{}, &Placement{})
		later.add(step.remove)
	}
	return placements
}

// concatenate joins the lists of placements that have no node constraints, and takes the last of each name.
func concatenate(placements []Placement) Placement {
	var all Placement
	for _, p := range placements {
		all.Tolerations = append(all.Tolerations, p.Tolerations...)
		all.Preferred = append(all.Preferred, p.Preferred...)
		all.PodAffinity.Required = append(all.PodAffinity.Required, p.PodAffinity.Required...)
		all.PodAffinity.Preferred = append(all.PodAffinity.Preferred, p.PodAffinity.Preferred...)
		all.PodAntiAffinity.Required = append(all.PodAntiAffinity.Required, p.PodAntiAffinity.Required...)
		all.PodAntiAffinity.Preferred = append(all.PodAntiAffinity.Preferred, p.PodAntiAffinity.Preferred...)
		all.Spread = append(all.Spread, p.Spread...)
		all.PriorityClassName = cmp.Or(p.PriorityClassName, all.PriorityClassName)
		all.SchedulerName = cmp.Or(p.SchedulerName, all.SchedulerName)
		all.RuntimeClassName = cmp.Or(p.RuntimeClassName, all.RuntimeClassName)
	}
	return all
}

type keySet map[string]bool

func (s keySet) add(keys ...string) {
	for _, key := range keys {
		s[key] = true
	}
}

// among returns those of the keys that the set has, and the wildcard if it has that.
func (s keySet) among(keys []string) []string {
	return slices.DeleteFunc(append(keys, everyKey), func(key string) bool { return !s[key] })
}

// removedKeys is many removals, in a form that is quick to search.
type removedKeys struct{ labels, taints, topologies, fields keySet }

func (r removedKeys) add(removal Removal) {
	r.labels.add(removal.NodeLabels...)
	r.taints.add(removal.Tolerations...)
	r.topologies.add(removal.TopologySpreadConstraints...)
	r.fields.add(removal.Fields...)
}

// concerning is the part of the removals that bears on a placement without node constraints.
func (r removedKeys) concerning(p *Placement) Removal {
	var labels, taints, topologies []string
	for _, term := range p.Preferred {
		for _, requirement := range term.Preference.MatchExpressions {
			labels = append(labels, requirement.Key)
		}
	}
	for _, toleration := range p.Tolerations {
		taints = append(taints, toleration.Key)
	}
	for _, spread := range p.Spread {
		topologies = append(topologies, spread.TopologyKey)
	}
	return Removal{
		NodeLabels:                r.labels.among(labels),
		Tolerations:               r.taints.among(taints),
		TopologySpreadConstraints: r.topologies.among(topologies),
		Fields:                    slices.Collect(maps.Keys(r.fields)),
	}
}
