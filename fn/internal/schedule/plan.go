package schedule

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
)

// Plan is what a config asks of one pod: its layers, folded.
type Plan struct {
	constraints, defaults Placement
	remove                Removal
	// defaultsAsTerms is the defaults' nodeSelector, for a pod that takes it as required node affinity.
	defaultsAsTerms map[string]string
	// migrations say which two labels are one under Either.
	migrations Migrations
	// keepsPins is set if no migration may widen the pod's pins.
	keepsPins bool
}

// Limits are what the migrations must mind in a pod that is to get the plan.
func (p *Plan) Limits() Limits { return Limits{Removal: p.remove, KeepPins: p.keepsPins} }

// Adds is the set of fields for which the plan has a constraint or a default.
func (p *Plan) Adds() Fields {
	return p.constraints.Filled() | p.defaults.Filled() | RequiredNodes.If(len(p.defaultsAsTerms) > 0)
}

// TolerationsFor are those that the plan has for a pod.
func (p *Plan) TolerationsFor(own *Placement) []corev1.Toleration {
	if len(own.Tolerations)+len(p.constraints.Tolerations) == 0 {
		return p.defaults.Tolerations
	}
	return p.constraints.Tolerations
}

// Reach is the set of fields that the plan could change in a pod, conflicts apart.
func (p *Plan) Reach() Fields { return p.Adds() | p.remove.reach() }

// Differences is the set of fields for which the plan adds something, and not what the other adds.
func (p *Plan) Differences(other *Plan) Fields {
	inConstraints := Differences(&p.constraints, &other.constraints) & p.constraints.Filled()
	inDefaults := Differences(&p.defaults, &other.defaults) & p.defaults.Filled()
	return inConstraints | inDefaults
}

// Only returns the plan without what it adds to other fields.
func (p Plan) Only(fields Fields) Plan {
	p.constraints.Take(&Placement{}, ^fields)
	p.defaults.Take(&Placement{}, ^fields)
	if !fields.Has(RequiredNodes) {
		p.defaultsAsTerms = nil
	}
	return p
}

// WithNodeConstraintsOf returns the plan with the nodeSelector and required node affinity of another.
func (p Plan) WithNodeConstraintsOf(other *Plan) Plan {
	p.constraints.Take(&other.constraints, NodeConstraints)
	return p
}

// SelectorAsAffinity returns the plan for a pod that has node affinity but no nodeSelector.
func (p Plan) SelectorAsAffinity() Plan {
	p.constraints.Required = p.constraints.demand("").asTerms().terms
	p.constraints.NodeSelector = nil
	p.defaultsAsTerms = p.defaults.NodeSelector
	p.defaults.NodeSelector = nil
	return p
}

// WithoutSelector returns the plan without the nodeSelector entries that the pod gets from elsewhere.
func (p Plan) WithoutSelector(selector map[string]string) Plan {
	p.constraints.NodeSelector = maps.Clone(p.constraints.NodeSelector)
	p.defaults.NodeSelector = maps.Clone(p.defaults.NodeSelector)
	for key, value := range selector {
		delete(p.defaults.NodeSelector, key)
		if p.constraints.NodeSelector[key] == value {
			delete(p.constraints.NodeSelector, key)
		}
	}
	return p
}

// ConflictsWith reports whether no node could meet both the plan's node constraints and a pod's.
func (p *Plan) ConflictsWith(own *Placement, pod Traits) bool {
	return len(p.migrations.conflicts(own.demand(pod.OS), p.constraints.demand(""))) > 0
}

// ConcernsLabel reports whether the outcome could depend on a pod's value for a node label.
func (p *Plan) ConcernsLabel(key string) bool {
	return p.constraints.demand("").names(key) || demand{terms: p.defaults.Required}.names(key) || p.remove.takesLabel(key)
}

// ConcernsTaint reports whether the outcome could depend on a pod's toleration with this key.
func (p *Plan) ConcernsTaint(key string) bool {
	return covers(p.remove.Tolerations, key) || hasToleration(p.constraints.Tolerations, key)
}

func hasToleration(tolerations []corev1.Toleration, key string) bool {
	return slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool { return t.Key == key })
}

// IsZero reports whether the layer asks for nothing.
func (l Layer) IsZero() bool {
	return l.Constraints.IsZero() && l.Defaults.IsZero() && l.Remove.reach() == 0
}

// Fold merges layers in order. The later wins a conflict, and its remove takes from those before it.
// The migrations must have been applied to the layers.
func (m Migrations) Fold(layers ...Layer) (Plan, error) {
	plan := Plan{migrations: m}
	for _, layer := range layers {
		var err error
		plan.constraints, err = m.foldOne(plan.constraints, layer.Remove, layer.Constraints)
		if err != nil {
			return plan, err
		}
		plan.defaults, err = m.foldOne(plan.defaults, layer.Remove, layer.Defaults)
		if err != nil {
			return plan, err
		}
		plan.remove.extend(layer.Remove)
	}
	return plan, nil
}

func (m Migrations) foldOne(earlier Placement, remove Removal, add Constraints) (Placement, error) {
	merger := &merger{policy: Override, migrations: m}
	rest := remove.apply(earlier, &Placement{}, &Placement{})
	// A removal can make two preferred terms the same, and a pod then gets one.
	rest.Preferred = mergeList(merger, PreferredNodes, preferredKind, nil, rest.Preferred)
	return merger.merge(rest, add.Placement())
}

// The methods below take out of a plan what would move a pod off its nodes. A pod that stays needs the tolerations
// that it has for them, so none of these plans removes one.

// WithNodesOf returns the plan with another's node constraints, and its removals of labels and tolerations.
func (p Plan) WithNodesOf(other *Plan) Plan {
	p.constraints.Take(&other.constraints, NodeConstraints)
	p.defaults.Take(&other.defaults, NodeConstraints)
	p.remove.NodeLabels = other.remove.NodeLabels
	p.remove.Tolerations = other.remove.Tolerations
	return p
}

// WithRemovalOf returns the plan that removes what another does.
func (p Plan) WithRemovalOf(other *Plan) Plan {
	p.remove = other.remove
	return p
}

// WithoutRemovalOf returns the plan that does not remove a whole field.
func (p Plan) WithoutRemovalOf(field Field) Plan {
	p.remove.Fields = except(p.remove.Fields, func(name string) bool { return name == field.Part() })
	return p
}

// GivingWayTo returns the plan that neither overrides nor removes the labels on which it contradicts a pod.
func (p Plan) GivingWayTo(own *Placement, os string) Plan {
	nodes := own.demand(os)
	for range p.constraints.demand("").size() {
		keys := p.migrations.conflicts(nodes, p.constraints.demand(""))
		if len(keys) == 0 {
			break
		}
		p = p.withoutLabels(keys)
	}
	p.remove.Tolerations = nil
	return p
}

// KeepingPins returns the plan that leaves a pod's pins as they are. It adds no pin by another label either: that may
// name another node, and the next run would take it for the pod's own.
func (p Plan) KeepingPins(pins Pins) Plan {
	p.keepsPins = true
	keys := slices.AppendSeq([]string{corev1.LabelHostname, nodeNameField}, maps.Keys(pins))
	for _, asked := range []demand{p.constraints.demand(""), p.defaults.demand(""), {selector: p.defaultsAsTerms}} {
		for key := range asked.keys() {
			if p.migrations.namesNode(key) {
				keys = append(keys, key)
			}
		}
	}
	defaults := p.defaults.demand("").without(hasKey(keys))
	p.defaults.NodeSelector = defaults.selector
	p.defaults.Required = defaults.terms
	p.defaultsAsTerms = demand{selector: p.defaultsAsTerms}.without(hasKey(keys)).selector
	return p.withoutLabels(keys).WithoutRemovalOf(NodeName)
}

// withoutLabels returns the plan that says nothing about some canonical keys.
func (p Plan) withoutLabels(keys []string) Plan {
	rest := p.constraints.demand("").without(p.migrations.hasKeyByEitherName(keys))
	p.constraints.NodeSelector = rest.selector
	p.constraints.Required = rest.terms
	p.remove.spared = slices.Concat(p.remove.spared, p.migrations.withOldKeys(keys))
	return p
}
