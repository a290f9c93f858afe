package target

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Object is the place of a pod whose fields stand in one mapping: a PodSpec, or an operator's version of one.
type Object struct {
	site      sites.Site
	layout    *layout
	spellings *Spellings
	cases     caseDefaults
}

// NewObject returns the place at a site.
func NewObject(site sites.Site, spellings *Spellings) *Object {
	return &Object{site: site, layout: layoutOf(site.Pod), spellings: spellings}
}

// Path implements Place.
func (o *Object) Path(field schedule.Field) yamltree.Path {
	return o.site.Object.Child(o.layout.slots[field].keys...)
}

// Read implements Place.
func (o *Object) Read(root *yamltree.Node) (schedule.Placement, []Fault) {
	return o.read(root, root.At(o.site.Base))
}

// read takes the node at the site's Base by itself, as that may be newer than root.
func (o *Object) read(root, base *yamltree.Node) (schedule.Placement, []Fault) {
	var placement schedule.Placement
	var faults []Fault
	object := base.At(o.belowBase())
	for field := range o.layout.fields.All() {
		slot := o.layout.slots[field]
		fallback := o.fallback(root, object, field)
		if fallback == nil && object.Get(slot.keys[0]) == nil && o.cases.added == nil {
			continue
		}
		path := o.Path(field)
		if fault := checkPath(base, path, len(o.site.Base)); fault != nil {
			fault.field = field
			faults = append(faults, *fault)
		}
		value := object.Get(slot.keys...)
		if fallback != nil {
			value = fallback.Get(slot.inGroup...)
		}
		if value = o.cases.withAddedSpread(field, value); !value.IsEmpty() {
			faults = append(faults, decodeAt(path, value, field, placement.Pointer(field))...)
		}
	}
	if !o.layout.fields.Has(schedule.PriorityClassName) {
		placement.PriorityClassName = o.site.Pod.Implied.Get("priorityClassName").Text()
	}
	return placement, faults
}

// belowBase leads from the object that exists to the one with the fields.
func (o *Object) belowBase() yamltree.Path { return o.site.Object[len(o.site.Base):] }

// checkPath finds a key on the way to a field that is given twice, or holds no mapping.
// The node n stands at the first depth steps of the path.
func checkPath(n *yamltree.Node, path yamltree.Path, depth int) *Fault {
	for i := depth; i < len(path) && !n.IsEmpty(); i++ {
		if !n.IsMapping() {
			return Invalid(path[:i], "%s must be a mapping, not %s", path[:i], n.Type())
		}
		if n.Count(path[i].Key) > 1 {
			return Invalid(path[:i+1], "%s is given twice; merge the two", path[:i+1])
		}
		n = n.Get(path[i].Key)
	}
	return nil
}

// decodeAt fills a pointer from the value that stands at a path.
func decodeAt(path yamltree.Path, value *yamltree.Node, field schedule.Field, into any) []Fault {
	var faults []Fault
	for _, found := range decode.Into(value, into, decode.Lenient) {
		full := slices.Concat(path, found.Path)
		fault := Invalid(full, "%s: %s", full, found.Message)
		fault.field = field
		fault.value = found.Node
		faults = append(faults, *fault)
	}
	return faults
}

// Whole implements Place.
func (o *Object) Whole(root *yamltree.Node) schedule.Placement {
	placement, _ := o.Read(root) // The faults are reported where the pod is first read.
	return placement
}

// Abilities implements Place.
func (o *Object) Abilities(*yamltree.Node) policy.Abilities {
	fields := o.layout.fields
	if fields == schedule.AllFields {
		return policy.Abilities{}
	}
	return policy.Abilities{
		Gaps:               []policy.Gap{noRoom(schedule.AllFields&^fields, "use a rule to exempt it")},
		SelectorAsAffinity: !fields.Has(schedule.NodeSelector) && fields.Has(schedule.RequiredNodes),
	}
}

func noRoom(fields schedule.Fields, advice string) policy.Gap {
	text := "the kind has no place for " + policy.FieldNames + ", which the pod goes without; " + advice
	return policy.Gap{Fields: fields, At: schedule.WholePod, Reason: policy.Reason{Code: finding.UnsupportedField, Text: text}}
}

// layout is where one sort of pod keeps its fields.
type layout struct {
	// fields are those that it has room for.
	fields schedule.Fields
	slots  map[schedule.Field]slot
}

// slot is where one field stands.
//
// An operator applies a default, or a wider level, while a whole group of fields is empty. The group is often
// the field itself. If it is all of affinity, then a pod that sets only podAffinity loses the default nodeAffinity.
type slot struct {
	// keys lead from the pod's object to the field. They are group followed by inGroup.
	keys, group, inGroup []string
	// groupInPodSpec is where a PodSpec keeps the group.
	groupInPodSpec []string
}

var podSpecLayout = newLayout(&sites.PodEntry{})

func layoutOf(pod *sites.PodEntry) *layout {
	if len(pod.Fields)+len(pod.Moved) == 0 {
		return podSpecLayout
	}
	return newLayout(pod)
}

func newLayout(pod *sites.PodEntry) *layout {
	l := &layout{slots: map[schedule.Field]slot{}}
	for field := range schedule.AllFields.All() {
		place, hasRoom := pod.Place(field.Part())
		if !hasRoom {
			continue
		}
		keys := slices.Concat(place.Keys, field.Below())
		inGroup := keys[place.GroupDepth:]
		usual := field.Path()
		l.fields |= field.Set()
		l.slots[field] = slot{keys: keys, group: keys[:place.GroupDepth], inGroup: inGroup, groupInPodSpec: usual[:len(usual)-len(inGroup)]}
	}
	return l
}

// ungrouped is the layout for an operator that replaces each field by itself.
func (l *layout) ungrouped() *layout {
	each := &layout{fields: l.fields, slots: map[schedule.Field]slot{}}
	for field, grouped := range l.slots {
		each.slots[field] = slot{keys: grouped.keys, group: grouped.keys, groupInPodSpec: field.Path()}
	}
	return each
}

// groupOf is a field and the others that the operator takes or replaces together with it.
func (l *layout) groupOf(field schedule.Field) schedule.Fields {
	return l.fields.Where(func(other schedule.Field) bool { return slices.Equal(l.slots[other].group, l.slots[field].group) })
}
