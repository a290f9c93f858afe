package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Tracked shows values in a string as if they were data in its place.
func (w *workload) Tracked() (*yamltree.Node, []yamltree.Path) {
	if w.isPatch || !w.isResource() || w.isOutside || w.optOut != "" {
		return nil, nil
	}
	data := w.resource.Root
	for _, l := range w.ownLayers() {
		if l.isText {
			data = data.With(l.path, l.input)
		}
	}
	return data, nil
}

// takeUndone gives the holder's own layers their values from before the last tracked run.
func (w *workload) takeUndone(undone *yamltree.Node) {
	if undone == nil {
		return
	}
	w.root = w.restoreBlanks(undone)
	for _, l := range w.ownLayers() {
		l.values = w.root.At(l.path)
	}
}

// restoreBlanks puts back the empty values that the last run replaced. Undoing deletes a field that it
// empties, but in values an empty one hides the chart's default.
func (w *workload) restoreBlanks(undone *yamltree.Node) *yamltree.Node {
	// The record has been read already, so it has no fault.
	last, _ := track.Parse(w.job.StoredRecord().Text())
	for _, pod := range last.Pods {
		for _, change := range pod.Changes {
			if change.Was == nil || !change.Was.IsEmpty() || change.Key != nil || change.Index != nil {
				continue
			}
			if path := pod.PathOf(undone, change.Field); path != nil && undone.At(path) == nil {
				undone = undone.With(path, change.Was)
			}
		}
	}
	return undone
}

// remember records how a write has changed the holder's own layers.
func (w *workload) remember(r *release, before, after stack, write chart.Write, inherited *yamltree.Node) error {
	for i, l := range before {
		was := l.values.At(write.Path)
		now := after[i].values.At(write.Path)
		if l.resource != w.resource || was == now {
			continue
		}
		full := slices.Concat(l.path, write.Path)
		// The record's field is a dotted path, so a list's item and a key with a dot must come before it.
		split := len(r.at)
		for j, step := range full {
			if step.InList || strings.Contains(step.Key, ".") {
				split = max(split, j+1)
			}
		}
		var names []string
		for _, step := range full[split:] {
			names = append(names, step.Key)
		}
		changes := changesOf(strings.Join(names, "."), was, now, inherited)
		if err := w.job.Record(full[:split], changes); err != nil {
			return err
		}
	}
	return nil
}

// changesOf lists how a value has changed, in the order in which to undo it.
// Inherited is what applied while the layer had no such value.
func changesOf(field string, was, now, inherited *yamltree.Node) []track.Change {
	isNested := func(n *yamltree.Node) bool {
		return n.IsMapping() && slices.ContainsFunc(n.Content, func(child *yamltree.Node) bool { return child.Kind != yamltree.Scalar })
	}
	switch {
	case yamltree.Equal(was, now):
		return nil
	case was != nil && was.IsEmpty():
		// The entries go first, and then the blank comes back.
		return append(changesOf(field, nil, now, nil), track.Change{Field: field, Made: now}, track.Change{Field: field, Was: was})
	case isNested(was) || isNested(now):
		var changes []track.Change
		for key := range chart.Coalesce(was, now).Entries() {
			name := key.Value
			changes = append(changes, changesOf(field+"."+name, was.Get(name), now.Get(name), inherited.Get(name))...)
		}
		return changes
	case was == nil && now.IsEmpty():
		return []track.Change{{Field: field, Made: now}}
	case was == nil && now.IsSequence() && inherited.IsSequence() && !inherited.IsEmpty():
		// The list was written out only so that it could be changed.
		return append(track.Diff(field, inherited, now), track.Change{Field: field, Made: inherited})
	default:
		return track.Diff(field, was, now)
	}
}
