package target

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// sets reports whether an object has a value of its own for the group that holds a field.
func (o *Object) sets(object *yamltree.Node, field schedule.Field) bool {
	value := object.Get(o.layout.slots[field].group...)
	return !value.IsEmpty() || !value.IsNull() && o.emptyCounts(field)
}

func (o *Object) emptyCounts(field schedule.Field) bool {
	return sites.Names(o.site.Pod.EmptyCounts, field.Part())
}

// ownFields are the fields that the object sets itself, or that are in a group that it sets.
func (o *Object) ownFields(root *yamltree.Node) schedule.Fields {
	object := root.At(o.site.Object)
	return o.layout.fields.Where(func(field schedule.Field) bool { return o.sets(object, field) })
}

// fallback is what the operator applies while the group that holds a field is empty, or nil.
func (o *Object) fallback(root, object *yamltree.Node, field schedule.Field) *yamltree.Node {
	if !o.hasFallbacks() || o.sets(object, field) {
		return nil
	}
	group := o.layout.slots[field].groupInPodSpec
	value := o.inherited(root, field)
	if value.IsEmpty() {
		value = o.site.Pod.Implied.Get(group...)
	}
	return joined(value, o.cases.implied.Get(group...))
}

// inherited is what the rest of the resource, or a base, has for the group that holds a field.
func (o *Object) inherited(root *yamltree.Node, field schedule.Field) *yamltree.Node {
	entry, group := o.site.Pod, o.layout.slots[field].groupInPodSpec
	if entry.Inherits != "" {
		value := root.Get(catalog.Keys(entry.Inherits)...).Get(group...)
		if !value.IsEmpty() {
			return value
		}
	}
	if path, given := entry.Fallbacks[group[len(group)-1]]; given {
		return root.Get(catalog.Keys(path)...)
	}
	return o.cases.base.Get(o.layout.slots[field].group...)
}

func (o *Object) inherits() bool {
	return o.site.Pod.Inherits != "" || len(o.site.Pod.Fallbacks) > 0 || o.cases.base != nil || o.cases.added != nil
}

func (o *Object) hasFallbacks() bool {
	return o.inherits() || o.site.Pod.Implied != nil || o.cases.implied != nil
}

// computedFields are those that the operator fills with a default that cannot be written out.
func (o *Object) computedFields(root *yamltree.Node) schedule.Fields {
	if len(o.site.Pod.Computed) == 0 {
		return 0
	}
	return (o.layout.fields &^ o.ownFields(root)).Where(func(field schedule.Field) bool {
		return o.site.Pod.Computes(root, field.Part()) && o.inherited(root, field).IsEmpty()
	})
}

// keepsComputed is the gap in the computedFields, where a value would replace the operator's default.
func (o *Object) keepsComputed(fields schedule.Fields) policy.Gap {
	var paths []string
	for field := range fields.All() {
		paths = append(paths, o.site.Object.Child(o.layout.slots[field].group...).String())
	}
	return leftAlone(finding.UnsupportedField, fields, "a value would replace the one that the operator makes; "+
		"first write what you need of that at "+schedule.List(slices.Compact(paths))+", or exempt the pod with a rule")
}

// keepEmptyValues looks after the groups in which {} or [] ends a default. One that the edit has emptied stays as
// such a value, and one that it has filled is noted, so that a tracked run can bring it back.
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
