package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workload"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// shapeMigration migrates the values that have the name and the shape of a scheduling field.
// That needs no entry for the chart, as nothing is added.
type shapeMigration struct {
	*carrierEdit
	release *release
	layer   *layer
	// placed are the pods whose values have been dealt with.
	placed []chart.Pod
}

func (job *carrierEdit) migrateByShape(r *release, placed []chart.Pod) error {
	for _, l := range r.layers {
		if !l.isEditable() {
			continue
		}
		migration := shapeMigration{carrierEdit: job, release: r, layer: l, placed: placed}
		if err := migration.walk(l.values, nil); err != nil {
			return err
		}
	}
	return nil
}

func (m *shapeMigration) walk(node *yamltree.Node, path yamltree.Path) error {
	var spec *yamltree.Node
	// names are the keys of the fields that this mapping has.
	var names []string
	for key, value := range node.Entries() {
		if m.isUnplacedField(key.Value, value, path) {
			spec = spec.With(chart.SpecPath(key.Value), value)
			names = append(names, key.Value)
		} else if len(value.Content) > 0 && !slices.Contains(chart.FieldNames, key.Value) {
			if err := m.walk(value, path.Child(key.Value)); err != nil {
				return err
			}
		}
	}
	for i, item := range node.Items() {
		if err := m.walk(item, path.Item(i)); err != nil {
			return err
		}
	}
	if spec == nil {
		return nil
	}
	return m.migrate(spec, names, path)
}

func (m *shapeMigration) isUnplacedField(name string, value *yamltree.Node, parent yamltree.Path) bool {
	// A field that is a string, such as priorityClassName, has no node label in it.
	if !slices.Contains(chart.FieldNames, name) || value.IsEmpty() || value.Kind == yamltree.Scalar {
		return false
	}
	if value.Type() != chart.TypeOf(name) {
		return false
	}
	if chart.IsAffinityPart(name) && m.layer.values.At(parent).Get(chart.Affinity).IsMapping() {
		return false
	}
	path := parent.Child(name)
	for _, pod := range m.placed {
		isInLockedPod := pod.Locked != "" && pod.Member != nil && chart.HasPrefix(path, pod.Member)
		if pod.Reads(path) || isInLockedPod {
			return false
		}
	}
	_, faults := m.editor.readSpec(yamltree.NewMapping().With(chart.SpecPath(name), value))
	return len(faults) == 0
}

func (m *shapeMigration) migrate(spec *yamltree.Node, names []string, parent yamltree.Path) error {
	placement, _ := m.editor.readSpec(spec) // Each field has been read without a fault.
	// The fields stand for a pod of which nothing else is known.
	described := &chart.Pod{}
	for _, name := range names {
		described.Fields = append(described.Fields, chart.Field{Name: name, Paths: []yamltree.Path{parent.Child(name)}})
	}
	pod := &policy.Pod{Facts: &facts{job: m.carrierEdit, release: m.release}, Input: placement, Current: placement}
	pod.Abilities = policy.Abilities{MigrationOnly: &policy.Reason{}, Fragment: true}
	pod.Abilities.Hidden = m.hiddenIn(stack{m.layer}, described, nil)
	migrated := m.editor.Config.Migrations.Apply(placement)
	staysTheSame := schedule.Differences(&placement, &migrated.Placement) == 0
	if staysTheSame && len(migrated.Notes) == 0 && pod.Abilities.Hidden.OldKeys == 0 {
		return nil
	}

	decision, err := m.askPolicy(m.release, pod, parent.String())
	if err != nil {
		return err
	}
	edited, err := m.editor.writeSpec(spec, &placement, &decision.Migrated)
	if err != nil {
		return err
	}
	for _, name := range names {
		if value := edited.At(chart.SpecPath(name)); value != spec.At(chart.SpecPath(name)) {
			m.layer.set(parent.Child(name), value)
		}
	}
	spot := m.release.spot("", func(field schedule.Field) yamltree.Path {
		if field == schedule.WholePod {
			return parent
		}
		found, _ := described.Field(field.Part())
		return parent.Child(found.Name)
	})
	review := decision.Review(pod, policy.Result{Placement: decision.Migrated})
	m.report.Pod(&workload.Account{Spot: spot, Pod: pod, Decision: &decision, Review: review})
	return nil
}
