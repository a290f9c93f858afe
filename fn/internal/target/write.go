package target

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Edit is a new value for the mapping at a path.
type Edit struct {
	Path yamltree.Path
	// Value is nil if there is nothing to write.
	Value *yamltree.Node
	// Placement is what the place holds afterwards.
	Placement schedule.Placement

	// fields are the writes to scheduling fields.
	fields []fieldWrite
	// made are the seeds and defaults that had to be written before the fields, in reverse order.
	// filled are the {} and [] that had turned a default off, and now have entries.
	made, filled []track.Change
}

// fieldWrite is one write below the path of an Edit.
type fieldWrite struct {
	path     yamltree.Path
	was, now *yamltree.Node
}

// ApplyTo returns the resource with the edit made.
func (e *Edit) ApplyTo(root *yamltree.Node, draft *yamltree.Draft) *yamltree.Node {
	if e.Value == nil {
		return root
	}
	return draft.With(root, e.Path, e.Value)
}

// Changes are what a tracked run records of the edit, in the order in which to undo them.
func (e *Edit) Changes() []track.Change {
	var changes []track.Change
	for _, write := range e.fields {
		changes = append(changes, track.Diff(catalog.Dotted(write.path), write.was, write.now)...)
	}
	return slices.Concat(changes, e.filled, e.made)
}

// Write implements Place.
func (o *Object) Write(root *yamltree.Node, before, after *schedule.Placement) (Edit, error) {
	return o.write(root, before, after, 0), nil
}

// write also takes the fields that a wider level has a value for.
func (o *Object) write(root *yamltree.Node, before, after *schedule.Placement, wider schedule.Fields) Edit {
	changed := schedule.Differences(before, after) & o.layout.fields
	if changed == 0 {
		return Edit{Placement: *after}
	}
	original := root.At(o.site.Base)
	edit := Edit{Path: o.site.Base, Value: original, Placement: *after}
	o.writeSeedsAndDefaults(&edit, root, changed)

	for field := range changed.All() {
		path := o.belowBase().Child(o.layout.slots[field].keys...)
		was := edit.Value.At(path)
		now := o.spellings.rewrite(field, o.cases.withAddedSpread(field, was), before, after)
		if now.IsEmpty() {
			edit.Value = edit.Value.Prune(path, 0)
		} else {
			edit.Value = edit.Value.With(path, now)
		}
		edit.fields = append(edit.fields, fieldWrite{path: path, was: was, now: now})
	}

	o.keepEmptyValues(&edit, root, changed, wider)
	if o.site.Pod.EmptyObjectCounts() {
		o.keepEmptyObject(&edit, root)
	}

	onlySeedIsLeft := yamltree.Equal(edit.Value.At(o.belowBase()), o.site.Pod.Seed)
	if len(edit.made) > 0 && (onlySeedIsLeft || yamltree.Equal(edit.Value, original)) {
		// Only a default of the operator's was to be removed, and there is no way to say that.
		return Edit{Placement: *before}
	}
	if o.hasFallbacks() {
		// A default applies again to a field that was emptied. The value was just written, so it has no faults.
		edit.Placement, _ = o.read(root, edit.Value)
	}
	return edit
}

// writeSeedsAndDefaults writes out what the operator's schema requires beside the changed fields,
// and the defaults that it would stop applying once they are set.
func (o *Object) writeSeedsAndDefaults(edit *Edit, root *yamltree.Node, changed schedule.Fields) {
	entry, object := o.site.Pod, o.belowBase()
	write := func(path yamltree.Path, value *yamltree.Node) {
		edit.Value = edit.Value.With(path, value)
		edit.made = slices.Insert(edit.made, 0, track.Change{Field: catalog.Dotted(path), Made: value})
	}
	writeIfMissing := func(path yamltree.Path, value *yamltree.Node) {
		if edit.Value.At(path).IsNull() {
			write(path, value)
		}
	}
	if entry.Seed != nil && entry.Create != "" && edit.Value.At(object).IsEmpty() {
		write(object, entry.Seed)
	}
	for key, value := range entry.Alongside.Entries() {
		writeIfMissing(catalog.Path(key.Value, nil), value)
	}
	for field := range changed.All() {
		if sites.Names(entry.SeedFor, field.Part()) && edit.Placement.Filled().Has(field) {
			for key, value := range entry.Seed.Entries() {
				writeIfMissing(object.Child(key.Value), value)
			}
		}
		if fallback := o.fallback(root, edit.Value.At(object), field); !fallback.IsEmpty() {
			write(object.Child(o.layout.slots[field].group...), fallback)
		}
	}
}

// keepEmptyValues is for the fields in which {} or [] turns a default off. One that the edit has emptied stays as
// {} or [], and one that it has filled is noted, so that a tracked run can bring the empty value back.
func (o *Object) keepEmptyValues(edit *Edit, root *yamltree.Node, changed, wider schedule.Fields) {
	entry := o.site.Pod
	for field := range (changed & schedule.FieldsNamed(entry.EmptyCounts...)).All() {
		group := o.layout.slots[field].group
		path := o.belowBase().Child(group...)
		was := root.At(o.site.Object).Get(group...)
		filled := track.Change{Field: catalog.Dotted(path), Was: was}
		if was.IsEmpty() && !was.IsNull() && !slices.Contains(edit.filled, filled) {
			edit.filled = append(edit.filled, filled)
		}

		hidesSomething := wider&o.layout.groupOf(field) != 0 || !o.fallback(root, nil, field).IsEmpty() || entry.Computes(root, field.Part())
		if hidesSomething && !sites.Names(entry.Adds, field.Part()) && edit.Value.At(path).IsNull() {
			edit.Value = edit.Value.With(path, emptyValueOf(field))
		}
	}
}

// keepEmptyObject does the same for the pod's object.
func (o *Object) keepEmptyObject(edit *Edit, root *yamltree.Node) {
	was := root.At(o.site.Object)
	switch {
	case was.IsNull():
	case was.IsEmpty():
		edit.filled = append(edit.filled, track.Change{Field: catalog.Dotted(o.belowBase()), Was: was})
	case edit.Value.At(o.belowBase()).IsNull():
		edit.Value = edit.Value.With(o.belowBase(), yamltree.NewMapping())
	}
}

func emptyValueOf(field schedule.Field) *yamltree.Node {
	switch field.Shape() {
	case schedule.ListShape:
		return yamltree.NewSequence()
	case schedule.MapShape:
		return yamltree.NewMapping()
	default:
		return yamltree.String("")
	}
}
