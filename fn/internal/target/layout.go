package target

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
)

// layout is where one sort of pod keeps its fields.
type layout struct {
	// fields are those that it has room for.
	fields schedule.Fields
	slots  map[schedule.Field]slot
}

// slot is where one field stands.
//
// An operator applies a default, or a wider level, while a whole group of fields is empty. The group
// is often the field itself, but may be all of affinity.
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
