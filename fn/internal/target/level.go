package target

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Siblings is what a level needs to know of the others in its resource. Wider levels are edited first.
type Siblings struct {
	Resource *Resource
	// Unedited is its data before any level was edited.
	Unedited *yamltree.Node
	// Main is the first place that overrides no other, or nil. MainPlan is what the config asked of it, or nil.
	Main     Place
	MainPlan *schedule.Plan
}

// level is one of several places from which an operator puts a pod together:
//
//	spec:
//	  nodeSelector: {pool: a}   # the main level, which is wider
//	  worker:
//	    nodeSelector: {pool: b} # a level that overrides it
type level struct {
	*Object
	siblings Siblings
}

// AmongLevels returns the place that a new object is, given all that its entry says of the rest of the resource.
func AmongLevels(object *Object, siblings Siblings) Place {
	entry := object.site.Pod
	switch {
	case entry.OutOfReach != "" && len(entry.Fields) == 0:
		object.layout = &layout{}
	case entry.Patches != "":
		return &patchList{site: object.site, podSpec: NewObject(sites.Site{Pod: entry}, object.spellings)}
	case !entry.IsLevel() && len(entry.Cases) == 0 && entry.OutOfReach == "":
		return object
	}
	object.applyCases(caseScope{Resource: siblings.Resource, root: siblings.Unedited, site: object.site})
	return &level{Object: object, siblings: siblings}
}

// leftToMain is the gap in the fields that the pod gets from the main level. Only a rule that asks for something
// else than that level gets runs into it.
func (s Siblings) leftToMain(fields schedule.Fields, advice string) policy.Gap {
	gap := policy.Gap{Fields: fields, At: schedule.WholePod}
	if s.Main == nil {
		return gap
	}
	// A main level that the config leaves out supplies nothing.
	gap.Supplied = cmp.Or(s.MainPlan, &schedule.Plan{})
	text := fmt.Sprintf("%s comes from %s, so this pod cannot get its own; %s", policy.FieldNames, s.Main.Path(schedule.WholePod), advice)
	gap.Reason = policy.Reason{Code: finding.UnsupportedField, Text: text}
	return gap
}

const selectMain = "select that component"

// Whole implements Place.
func (l *level) Whole(root *yamltree.Node) schedule.Placement {
	entry := l.site.Pod
	placement := l.Object.Whole(root)
	adds := schedule.FieldsNamed(entry.Adds...)
	if l.cases.merged {
		adds |= schedule.NodeSelector.Set()
	}
	if l.overridesMain() || adds != 0 {
		wider := l.wider(root)
		own := l.ownFields(root)
		addUp(&placement, &wider, own&adds, entry.FirstTermsOnly)
		placement.Take(&wider, ^own)
	}
	if selector := l.widerSelector(root); selector != nil {
		placement.NodeSelector = selector
	}
	placement.Required = bothRequired(placement.Required, l.cases.addedNodes().Required, false)
	return placement
}

// wholeBefore is the pod before any level or base was edited.
func (l *level) wholeBefore() schedule.Placement {
	object := *l.Object
	object.cases.base = object.cases.baseBefore
	return (&level{Object: &object, siblings: l.siblings}).Whole(l.siblings.Unedited)
}

// wider is what the pod would have if this level set nothing. Its faults are reported where it is edited.
func (l *level) wider(root *yamltree.Node) schedule.Placement {
	if l.overridesMain() {
		main, _ := l.siblings.Main.Read(root)
		return main
	}
	defaults, _ := l.read(root, nil)
	return defaults
}

func (l *level) overridesMain() bool { return l.site.Pod.Shadows && l.siblings.Main != nil }

// Write implements Place.
func (l *level) Write(root *yamltree.Node, before, after *schedule.Placement) (Edit, error) {
	if l.site.Pod.OutOfReach != "" {
		// Even a migration is left to the level that the fields belong to.
		return Edit{Placement: l.Object.Whole(root)}, nil
	}
	wider := l.wider(root)
	return l.write(root, before, after, wider.Filled()), nil
}

// Abilities implements Place.
func (l *level) Abilities(root *yamltree.Node) policy.Abilities {
	entry := l.site.Pod
	abilities := l.Object.Abilities(root)
	editable := l.layout.fields
	lacking := schedule.AllFields &^ editable
	switch {
	case entry.OutOfReach != "":
		// Its fields are those that it gets from the main level.
		advice := entry.OutOfReach + ", or exclude this component"
		return policy.Abilities{Gaps: []policy.Gap{l.siblings.leftToMain(editable, selectMain), noRoom(lacking, advice)}}
	case entry.Partial:
		// Another place takes the rest, so its lack is no finding.
		abilities = policy.Abilities{Gaps: []policy.Gap{{Fields: lacking}}}
	case entry.Shadows:
		abilities.Gaps = nil
	case len(entry.Elsewhere) > 0:
		elsewhere := schedule.FieldsNamed(entry.Elsewhere...)
		abilities.Gaps = []policy.Gap{noRoom(lacking&^elsewhere, "use a rule to exempt it"), l.siblings.leftToMain(elsewhere, selectMain)}
	}

	own := l.ownFields(root)
	if entry.Shadows {
		gap := l.unsetOverrides(own)
		abilities.Gaps = append(abilities.Gaps, gap)
		editable &^= gap.Fields &^ gap.Addable
	}
	abilities.Gaps = slices.Concat(abilities.Gaps, l.blocked(root, editable), l.computed(root, editable&^own), l.cases.gaps(own))
	abilities.Levels = l.otherLevels(root, own)
	abilities.Partial = entry.Partial || entry.Shadows && !l.overridesMain()
	return abilities
}

// unsetOverrides is the gap in the fields that an overriding level does not set. To set one would cut the pod off
// from the wider level's value, unless the operator adds the two up.
func (l *level) unsetOverrides(own schedule.Fields) policy.Gap {
	entry := l.site.Pod
	adds := schedule.FieldsNamed(entry.Adds...)
	// A field to which a case gives a default gets nothing from the wider level.
	unset := (schedule.AllFields &^ own).Where(func(field schedule.Field) bool { return l.cases.implied.Get(field.Path()...) == nil })
	if entry.Partial {
		unset &= l.layout.fields
	}
	if l.siblings.Main == nil && unset&schedule.NodeConstraints != schedule.NodeConstraints {
		// No wider level brings the tolerations that go with the node constraints here.
		unset &^= adds & schedule.Tolerations.Set()
	}
	gap := l.siblings.leftToMain(unset, "set the field here first, or "+selectMain)
	gap.Addable = unset & adds
	return gap
}

// blocked has a gap for each field that something else in the resource keeps from being edited here.
func (l *level) blocked(root *yamltree.Node, fields schedule.Fields) []policy.Gap {
	var gaps []policy.Gap
	for field := range fields.All() {
		path := l.blockedBy(root, field)
		if path == "" {
			continue
		}
		text := fmt.Sprintf("%s: left alone, as the operator would not apply it rightly while %s is set; "+
			"set it by hand, or exempt the pod with a rule", field, path)
		gaps = append(gaps, policy.Gap{Fields: field.Set(), At: field, Reason: policy.Reason{Code: finding.UnsupportedField, Text: text}})
	}
	return gaps
}

func (l *level) blockedBy(root *yamltree.Node, field schedule.Field) string {
	for _, paths := range []map[string]string{l.site.Pod.Exclusive, l.site.Pod.Blocked} {
		path := sites.ForField(paths, field.Part())
		if path != "" && sites.IsSet(root, path) {
			return path
		}
	}
	exclusive := sites.ForField(l.site.Pod.Exclusive, field.Part())
	if exclusive != "" && l.emptyCounts(field) && !root.Get(catalog.Keys(exclusive)...).IsNull() {
		return exclusive
	}
	return ""
}

// otherLevels says what the pod gets from the other levels. It is nil if they bear on none of its fields.
func (l *level) otherLevels(root *yamltree.Node, own schedule.Fields) *policy.Levels {
	entry := l.site.Pod
	getsFromOthers := l.overridesMain() || l.inherits() || len(entry.Exclusive) > 0
	if !getsFromOthers && !entry.Shadows && !entry.Partial {
		return nil
	}
	selector := l.widerSelector(root)
	levels := &policy.Levels{
		Before:    l.wholeBefore(),
		Selector:  selector,
		SharePlan: entry.Shadows || entry.Partial || selector != nil,
		Overrides: entry.Shadows,
	}
	if entry.FirstTermsOnly {
		now := l.wider(root)
		before := l.wider(l.siblings.Unedited)
		levels.JoinedTerms = len(now.Required)
		levels.JoinedTermsChanged = schedule.Differences(&before, &now).Has(schedule.RequiredNodes)
	}
	// Without a node constraint of its own, an override has nothing that could conflict with the main level's.
	if !getsFromOthers || entry.Shadows && own&schedule.NodeConstraints == 0 {
		levels.Given = l.Whole(root) // The selector runsOn still sees it.
		return levels
	}
	levels.Fields = schedule.NodeConstraints &^ own
	// Read has what the level inherits already.
	if !l.inherits() || selector != nil {
		levels.Given = l.Whole(root)
	}
	return levels
}

// widerSelector is the nodeSelector of a wider level that forbids one here, or nil. Its faults are reported there.
func (l *level) widerSelector(root *yamltree.Node) map[string]string {
	var selector map[string]string
	if path := l.site.Pod.Exclusive[schedule.NodeSelector.Part()]; path != "" {
		decode.Into(root.Get(catalog.Keys(path)...), &selector, decode.Lenient)
	}
	return selector
}

// addUp adds some fields of a wider level to a pod's own, as an operator does.
func addUp(own, wider *schedule.Placement, fields schedule.Fields, firstTermsOnly bool) {
	if fields.Has(schedule.NodeSelector) && len(wider.NodeSelector) > 0 {
		merged := maps.Clone(wider.NodeSelector)
		maps.Copy(merged, own.NodeSelector)
		own.NodeSelector = merged
	}
	if fields.Has(schedule.Tolerations) {
		own.Tolerations = slices.Concat(wider.Tolerations, own.Tolerations)
	}
	if fields.Has(schedule.PreferredNodes) {
		own.Preferred = slices.Concat(wider.Preferred, own.Preferred)
	}
	if fields.Has(schedule.RequiredNodes) {
		own.Required = bothRequired(wider.Required, own.Required, firstTermsOnly)
	}
}

// bothRequired returns the terms that a node meets if it meets one of each list.
func bothRequired(wider, own []corev1.NodeSelectorTerm, firstTermsOnly bool) []corev1.NodeSelectorTerm {
	if len(wider) == 0 || len(own) == 0 {
		return slices.Concat(wider, own)
	}
	if firstTermsOnly {
		wider = wider[:1]
		own = own[:1]
	}
	var terms []corev1.NodeSelectorTerm
	for _, first := range wider {
		for _, second := range own {
			terms = append(terms, corev1.NodeSelectorTerm{
				MatchExpressions: slices.Concat(first.MatchExpressions, second.MatchExpressions),
				MatchFields:      slices.Concat(first.MatchFields, second.MatchFields),
			})
		}
	}
	return terms
}
