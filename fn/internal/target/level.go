package target

import (
	"fmt"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Siblings is what a level needs to know of the others in its resource. Wider levels are edited first.
type Siblings struct {
	// Unedited is the resource before any level was edited.
	Unedited *yamltree.Node
	// Main is the first place that overrides no other, or nil. MainPlan is what the config asked of it, or nil.
	Main     Place
	MainPlan *schedule.Plan
}

// level is one of several places from which an operator puts a pod together.
type level struct {
	*Object
	siblings Siblings
}

// AmongLevels returns the object as one of its operator's levels, if its entry says that there are others.
func AmongLevels(object *Object, siblings Siblings) Place {
	entry := object.site.Pod
	if !entry.Shadows && !entry.Partial && entry.Inherits == "" && len(entry.Exclusive)+len(entry.Blocked) == 0 {
		return object
	}
	return &level{Object: object, siblings: siblings}
}

// Whole implements Place.
func (l *level) Whole(root *yamltree.Node) schedule.Placement {
	placement := l.Object.Whole(root)
	if l.overridesMain() {
		main, _ := l.siblings.Main.Read(root) // Its faults were reported when it was edited.
		placement.Take(&main, ^l.ownFields(root))
	}
	if selector := l.widerSelector(root); selector != nil {
		placement.NodeSelector = selector
	}
	return placement
}

func (l *level) overridesMain() bool { return l.site.Pod.Shadows && l.siblings.Main != nil }

// Abilities implements Place.
func (l *level) Abilities(root *yamltree.Node) policy.Abilities {
	entry := l.site.Pod
	abilities := l.Object.Abilities(root)
	editable := l.layout.fields
	if entry.Shadows {
		// Setting a field here would cut the pod off from the wider level's.
		editable &= l.ownFields(root)
	}
	switch {
	case entry.Partial:
		// Another place takes the rest, so its lack is no finding.
		abilities.Gaps = []policy.Gap{{Fields: schedule.AllFields &^ editable}}
		abilities.SelectorAsAffinity = false
	case entry.Shadows:
		abilities.Gaps = []policy.Gap{l.leftToMain(schedule.AllFields &^ editable)}
	}
	abilities.Gaps = append(abilities.Gaps, l.barred(root, editable)...)
	abilities.Levels = l.otherLevels(root)
	abilities.Partial = entry.Partial || entry.Shadows && !l.overridesMain()
	return abilities
}

// leftToMain is the gap in fields that the main level supplies. It matters to a rule that is for this pod alone.
func (l *level) leftToMain(fields schedule.Fields) policy.Gap {
	gap := policy.Gap{Fields: fields, At: schedule.WholePod, Supplied: l.siblings.MainPlan}
	if gap.Supplied != nil {
		text := fmt.Sprintf("%s comes from %s, so this pod cannot get its own; set the field here first, or select that component",
			policy.FieldNames, l.siblings.Main.Path(schedule.WholePod))
		gap.Reason = policy.Reason{Code: finding.UnsupportedField, Text: text}
	}
	return gap
}

// barred has a gap for each field that something else in the resource keeps from being edited here.
func (l *level) barred(root *yamltree.Node, fields schedule.Fields) []policy.Gap {
	var gaps []policy.Gap
	for field := range fields.All() {
		path := l.barredBy(root, field)
		if path == "" {
			continue
		}
		text := fmt.Sprintf("%s: left alone, as the operator would not apply it rightly while %s is set; "+
			"set it by hand, or exempt the pod with a rule", field, path)
		gaps = append(gaps, policy.Gap{Fields: field.Set(), At: field, Reason: policy.Reason{Code: finding.UnsupportedField, Text: text}})
	}
	return gaps
}

func (l *level) barredBy(root *yamltree.Node, field schedule.Field) string {
	for _, paths := range []map[string]string{l.site.Pod.Exclusive, l.site.Pod.Blocked} {
		path := sites.ForField(paths, field.Part())
		if path != "" && sites.IsSet(root, path) {
			return path
		}
	}
	return ""
}

// otherLevels returns nil for a level that only has barred fields.
func (l *level) otherLevels(root *yamltree.Node) *policy.Levels {
	entry := l.site.Pod
	getsFromOthers := l.overridesMain() || entry.Inherits != "" || len(entry.Exclusive) > 0
	if !getsFromOthers && !entry.Shadows && !entry.Partial {
		return nil
	}
	selector := l.widerSelector(root)
	levels := &policy.Levels{
		Before:    l.Whole(l.siblings.Unedited),
		Selector:  selector,
		SharePlan: entry.Shadows || entry.Partial || selector != nil,
		Overrides: entry.Shadows,
	}
	own := l.ownFields(root)
	// Without a node constraint of its own, an override has nothing that could conflict with the main level's.
	if !getsFromOthers || entry.Shadows && own&schedule.NodeConstraints == 0 {
		return levels
	}
	levels.Fields = schedule.NodeConstraints &^ own
	// Read has what the level inherits already.
	if entry.Inherits == "" || selector != nil {
		levels.Given = l.Whole(root)
	}
	return levels
}

// ownFields are the fields that the level sets itself, or that are in a group that it sets.
func (l *level) ownFields(root *yamltree.Node) schedule.Fields {
	var own schedule.Fields
	object := root.At(l.site.Object)
	for field, slot := range l.layout.slots {
		if !object.Get(slot.group...).IsEmpty() {
			own |= field.Set()
		}
	}
	return own
}

// widerSelector is the nodeSelector of a wider level that forbids one here, or nil.
func (l *level) widerSelector(root *yamltree.Node) map[string]string {
	path := l.site.Pod.Exclusive[schedule.NodeSelector.Part()]
	if path == "" {
		return nil
	}
	written := root.Get(sites.Keys(path)...)
	if !written.IsMapping() || written.IsEmpty() {
		return nil
	}
	selector := map[string]string{}
	for key, value := range written.Entries() {
		selector[key.Value] = value.Text()
	}
	return selector
}
