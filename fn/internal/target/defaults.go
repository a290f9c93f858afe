package target

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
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

// computed has the gap in those unset fields that the operator fills with a default that cannot be written out.
func (o *Object) computed(root *yamltree.Node, unset schedule.Fields) []policy.Gap {
	var fields schedule.Fields
	var paths []string
	for field := range unset.All() {
		if o.site.Pod.Computes(root, field.Part()) && o.inherited(root, field).IsEmpty() {
			fields |= field.Set()
			paths = append(paths, o.site.Object.Child(o.layout.slots[field].group...).String())
		}
	}
	if fields == 0 {
		return nil
	}
	return []policy.Gap{leftAlone(finding.UnsupportedField, fields, "a value would replace the one that the operator makes; "+
		"first write what you need of that at "+schedule.List(slices.Compact(paths))+", or exempt the pod with a rule")}
}
