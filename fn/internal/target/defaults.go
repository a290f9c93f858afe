package target

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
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

// caseScope answers what the cases of a site ask of its resource, and of the other inputs.
type caseScope struct {
	*Resource
	root *yamltree.Node
	site sites.Site
}

// cases are those of the site whose conditions hold.
func (s caseScope) cases() []sites.Case {
	return slices.DeleteFunc(slices.Clone(s.site.Pod.Cases), func(c sites.Case) bool {
		return slices.ContainsFunc(c.When, func(text string) bool { return !s.holds(sites.ParseWhen(text)) })
	})
}

func (s caseScope) holds(when sites.When) bool {
	if when.Kind == "" {
		return sites.IsOn(s.site.Narrow(s.root, when.Condition)) != when.Negated
	}
	holdsIn := func(other *BaseResource) bool { return sites.IsOn(other.Input, when.Condition) }
	return slices.ContainsFunc(s.FindBases(Query{Kind: when.Kind}), holdsIn) != when.Negated
}

// valueOf is what the resource has at a "$path" or "$path|default". Any other value stands for itself.
func (s caseScope) valueOf(value *yamltree.Node) *yamltree.Node {
	reference, isPath := strings.CutPrefix(value.Text(), "$")
	if !isPath {
		return value
	}
	pattern, otherwise, _ := strings.Cut(reference, "|")
	from, rest := s.site.Narrow(s.root, pattern)
	if found := from.Get(catalog.Keys(rest)...); !found.IsEmpty() {
		return found
	}
	return yamltree.String(otherwise)
}

// fillIn replaces each path in a value. It reports false if a template expression decides one.
func (s caseScope) fillIn(value *yamltree.Node) (*yamltree.Node, bool) {
	if found := s.valueOf(value); found != value {
		return plainCopy(found), !s.Template.Opaque(found)
	}
	for i, item := range value.Items() {
		filled, known := s.fillIn(item)
		if !known {
			return nil, false
		}
		value = value.With(yamltree.Path{}.Item(i), filled)
	}
	for key, entry := range value.Entries() {
		filled, known := s.fillIn(entry)
		if !known {
			return nil, false
		}
		value = value.Set(key.Value, filled)
	}
	return value, true
}

// plainCopy is a copy without anchors and aliases, which can be written anywhere.
func plainCopy(value *yamltree.Node) *yamltree.Node {
	if value.IsEmpty() {
		return nil
	}
	return parseValue(yamledit.JSON(value))
}

// caseDefaults is what the cases that hold give a pod. The zero value gives nothing.
type caseDefaults struct {
	// implied and added are spelled as in a PodSpec.
	implied, added *yamltree.Node
	// base has the fields of the resources that the pod is laid over, as this run leaves them, spelled as the pod's own.
	// baseBefore has them as they came.
	base, baseBefore *yamltree.Node
	// merged is set if the operator merges maps with those of the base.
	merged bool
	// unseen are the fields whose default is not known, and blocked those that may not be edited even if they are set.
	unseen, blocked []policy.Gap
}

// applyCases gives the object the defaults of each case that holds in its resource.
func (o *Object) applyCases(s caseScope) {
	for _, c := range s.cases() {
		o.cases.implied = joined(o.cases.implied, c.Implied)
		if added, known := s.fillIn(c.Added); known {
			o.cases.added = joined(o.cases.added, added)
		} else if c.Added.Get(schedule.Spread.Path()...) != nil {
			const reason = "a template expression decides the operator's own, which a value could replace; run on the template's output"
			o.cases.blocked = append(o.cases.blocked, leftAlone(finding.Unreached, schedule.Spread.Set(), reason))
		}
		for field := range o.layout.fields.All() {
			if reason := sites.ForField(c.Unreached, field.Part()); reason != "" {
				o.cases.blocked = append(o.cases.blocked, leftAlone(finding.Unreached, field.Set(), reason))
			}
		}
		if c.Over != nil {
			o.applyBase(s, c.Over)
		}
	}
}

// leftAlone is the gap in some fields, with the reason to give for it.
func leftAlone(code finding.Code, fields schedule.Fields, why string) policy.Gap {
	text := policy.FieldNames + ": left alone, as " + why
	return policy.Gap{Fields: fields, At: schedule.WholePod, Reason: policy.Reason{Code: code, Text: text}}
}

// joined merges two maps, and appends one list to another.
func joined(first, second *yamltree.Node) *yamltree.Node {
	switch {
	case second.IsEmpty():
		return first
	case first.IsSequence() && second.IsSequence():
		return yamltree.NewSequence(slices.Concat(first.Items(), second.Items())...)
	case first.IsMapping() && second.IsMapping():
		for key, value := range second.Entries() {
			first = first.Set(key.Value, joined(first.Get(key.Value), value))
		}
		return first
	default:
		return second
	}
}

// withAddedSpread completes a field's value. An operator adds a spread constraint unless the pod has one for its topology key.
func (d *caseDefaults) withAddedSpread(field schedule.Field, own *yamltree.Node) *yamltree.Node {
	if field != schedule.Spread || !own.IsEmpty() && !own.IsSequence() {
		return own
	}
	for _, added := range d.added.Get(field.Path()...).Items() {
		sameKey := func(item *yamltree.Node) bool {
			return yamltree.Equal(item.Get("topologyKey"), added.Get("topologyKey"))
		}
		if !slices.ContainsFunc(own.Items(), sameKey) {
			own = joined(own, yamltree.NewSequence(added))
		}
	}
	return own
}

// addedNodes is the node affinity that the operator requires beside the pod's own.
func (d *caseDefaults) addedNodes() schedule.Placement {
	var added schedule.Placement
	terms := d.added.Get(schedule.RequiredNodes.Path()...)
	if terms != nil && len(decodeAt(nil, terms, schedule.RequiredNodes, &added.Required)) > 0 {
		return schedule.Placement{} // The API server refuses such a resource, and the terms are never written.
	}
	return added
}

// gaps are the fields to leave alone. One that the pod sets itself has replaced an unknown value already.
func (d *caseDefaults) gaps(own schedule.Fields) []policy.Gap {
	gaps := slices.Clone(d.blocked)
	for _, gap := range d.unseen {
		if gap.Fields &^= own; gap.Fields != 0 {
			gaps = append(gaps, gap)
		}
	}
	return gaps
}
