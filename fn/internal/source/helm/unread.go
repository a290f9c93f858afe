package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// unreadFields yields the values that have the name and the shape of a scheduling field, and that no placed pod reads.
// They are only migrated. That needs no entry for the chart, as nothing is added.
func (w *workload) unreadFields(r *release, placed []chart.Pod, yield func(place.Group, error) bool) bool {
	goesOn := true
	for _, l := range r.layers {
		// The chart around a rendered dependency sees to its own part of the values.
		if !l.isEditable() || r.renderedBy != nil && l.whole != nil {
			continue
		}
		l.values.Walk(nil, func(n *yamltree.Node, path yamltree.Path) bool {
			if !goesOn || len(path) > 0 && schedule.FieldsNamed(path[len(path)-1].Key)&schedule.Constrainable != 0 {
				return false
			}
			if len(path) == 1 && slices.ContainsFunc(r.dependencies, func(inner *release) bool { return inner.key == path[0].Key && inner.renderedBy == nil }) {
				return false
			}
			// The fields stand for a pod of which nothing else is known.
			described := &chart.Pod{}
			for key, value := range n.Entries() {
				if w.isUnreadField(n, key.Value, path, placed) && n.Get(key.Value) == value {
					described.Spec = described.Spec.With(chart.SpecPath(key.Value), value)
					described.Fields = append(described.Fields, chart.Field{Name: key.Value, Paths: []yamltree.Path{path.Child(key.Value)}})
				}
			}
			if group, hasWork := w.unreadGroup(r, l, described, path); hasWork {
				goesOn = yield(group, nil)
			}
			return true
		})
	}
	return goesOn
}

// hasOldUnreadField reports whether unreadFields would have any work if no pod read any value.
func (w *workload) hasOldUnreadField(r *release) bool {
	return !w.unreadFields(r, nil, func(place.Group, error) bool { return false })
}

func (w *workload) isUnreadField(parent *yamltree.Node, name string, at yamltree.Path, placed []chart.Pod) bool {
	if !slices.Contains(catalog.FieldNames, name) {
		return false
	}
	// A field that is a string, such as priorityClassName, has no node label in it.
	value := parent.Get(name)
	if value.IsEmpty() || value.Kind == yamltree.Scalar || value.Type() != catalog.TypeOf(name) {
		return false
	}
	if catalog.IsAffinityPart(name) && parent.Get(chart.Affinity).IsMapping() {
		return false
	}
	path := at.Child(name)
	for _, pod := range placed {
		isInLockedPod := pod.Locked != "" && pod.Member != nil && chart.HasPrefix(path, pod.Member)
		if pod.Reads(path) || isInLockedPod {
			return false
		}
	}
	_, faults := w.podSpec().Read(yamltree.NewMapping().With(chart.SpecPath(name), value))
	return len(faults) == 0
}

// unreadGroup reports false if the fields have no old key.
func (w *workload) unreadGroup(r *release, l *layer, described *chart.Pod, at yamltree.Path) (place.Group, bool) {
	if described.Spec == nil {
		return place.Group{}, false
	}
	pod := w.newPod(r, at.String(), described)
	pod.Input = w.podSpec().Whole(described.Spec)
	pod.Current = pod.Input
	pod.Abilities = policy.Abilities{MigrationOnly: &policy.Reason{}, Fragment: true, Hidden: w.hiddenIn(stack{l}, described, nil)}
	write := func(bool) ([]place.Refusal, error) {
		edited, err := w.wantedSpec(described.Spec, pod)
		for _, field := range described.Fields {
			if path := chart.SpecPath(field.Name); edited.At(path) != described.Spec.At(path) {
				l.set(field.Paths[0], edited.At(path))
			}
		}
		described.Spec = edited
		pod.Has = pod.Want
		return nil, err
	}
	migrated := w.Config.Migrations.Apply(pod.Input)
	hasWork := schedule.Differences(&pod.Input, &migrated.Placement) != 0 || len(migrated.Notes) > 0 || pod.Abilities.Hidden.OldKeys != 0
	return place.Group{Pods: []*place.Pod{pod}, Write: write}, hasWork
}
