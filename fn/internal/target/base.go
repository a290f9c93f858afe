package target

import (
	"cmp"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Query asks for the resources of a kind. Each other field that is set narrows it.
type Query struct {
	Kind, Namespace string
	// Key is a dotted path that must be on, and Value the text that it must lead to.
	Key, Value string
}

// BaseResource is a resource that a pod gets fields from while it has none of its own, as a Workflow does from
// its WorkflowTemplate. A value that is written into the pod replaces the base's, so it has to include that.
type BaseResource struct {
	Input    *yamltree.Node
	Template *mask.Template
	// IsPatch is set if it is only a part of a resource.
	IsPatch bool
	// Versions returns it without what a tracked run has added, and as this run leaves it.
	Versions func() (before, after *yamltree.Node)
}

// applyBase takes the fields of a base as the object's defaults. A field whose default cannot be known is left alone.
func (o *Object) applyBase(s caseScope, base *sites.Base) {
	found := s.find(base)
	if len(found) == 0 && base.Optional {
		return
	}
	if base.Merged {
		o.layout = o.layout.ungrouped()
		o.cases.merged = true
	}
	atRisk := cmp.Or(schedule.FieldsNamed(base.Fields...), schedule.AllFields) & o.layout.fields
	advice := "first write what you need of that here, or exempt the pod with a rule"
	why := "a value would replace that of " + base.What
	switch {
	case len(base.Find) == 0:
	case len(found) == 0:
		why += ", and the inputs lack that resource"
		advice = "add it to them, or write what you need of it here first"
	case base.Uncertain:
		atRisk &= o.setInAny(found, base)
	default:
		atRisk &= o.inheritFrom(found, base.At)
		why += ", which the inputs do not show for sure"
	}
	o.cases.unseen = append(o.cases.unseen, leftAlone(finding.Unreached, atRisk, why+"; "+advice))
}

// inheritFrom takes the fields on which all resources of the base's name agree, and returns the other fields.
func (o *Object) inheritFrom(namesakes []*BaseResource, at string) (unknown schedule.Fields) {
	if o.cases.base == nil {
		o.cases.base = yamltree.NewMapping()
		o.cases.baseBefore = o.cases.base
	}
	for field := range o.layout.fields.All() {
		first, known := o.fieldOf(namesakes[0], at, field)
		for _, other := range namesakes[1:] {
			value, alsoKnown := o.fieldOf(other, at, field)
			known = known && alsoKnown && yamltree.Equal(value.after, first.after)
		}
		group := yamltree.Path{}.Child(o.layout.slots[field].group...)
		if !known {
			unknown |= o.layout.groupOf(field)
			continue
		}
		// The base of an earlier case wins over this one.
		if first.after != nil && o.cases.base.At(group) == nil {
			o.cases.base = o.cases.base.With(group, first.after)
		}
		if first.before != nil && o.cases.baseBefore.At(group) == nil {
			o.cases.baseBefore = o.cases.baseBefore.With(group, first.before)
		}
	}
	return unknown
}

// setInAny are the fields that any of the possible bases had before this run, or may have. Without merging,
// the pod's object replaces a base's whole, so one field there puts all at risk.
func (o *Object) setInAny(candidates []*BaseResource, base *sites.Base) schedule.Fields {
	var set schedule.Fields
	for _, other := range candidates {
		before, _ := other.Versions()
		if object, _ := other.objectAt(before, base.At); !base.Merged && !object.IsEmpty() {
			return schedule.AllFields
		}
		for field := range o.layout.fields.All() {
			if value, known := o.fieldOf(other, base.At, field); !known || value.before != nil {
				set |= field.Set()
			}
		}
	}
	return set
}

// baseValue is the group that holds a field in a base, as it came and as this run leaves it. An empty one is nil.
type baseValue struct{ before, after *yamltree.Node }

// fieldOf reports false if the value is hidden or faulty.
func (o *Object) fieldOf(other *BaseResource, at string, field schedule.Field) (baseValue, bool) {
	slot := o.layout.slots[field]
	before, after := other.Versions()
	objectBefore, _ := other.objectAt(before, at)
	object, readable := other.objectAt(after, at)
	value := object.Get(slot.group...)
	path := catalog.Path(at, nil).Child(slot.group...)
	hidden := other.Template.Opaque(other.Input.At(path)) || other.Template.Decides(other.Input, path, 0)
	if !readable || hidden || other.IsPatch {
		return baseValue{}, false
	}
	if own := value.Get(slot.inGroup...); !own.IsEmpty() && len(decodeAt(path, own, field, new(schedule.Placement).Pointer(field))) > 0 {
		return baseValue{}, false
	}
	return baseValue{before: plainCopy(objectBefore.Get(slot.group...)), after: plainCopy(value)}, true
}

// objectAt follows a dotted path, also into YAML in a string. It reports false for a string that cannot be read so.
func (other *BaseResource) objectAt(root *yamltree.Node, at string) (*yamltree.Node, bool) {
	for _, key := range catalog.Keys(at) {
		root = root.Get(key)
		if root.IsEmpty() || root.IsMapping() {
			continue
		}
		document, err := yamltree.Parse(root.Text())
		if err != nil || other.Template.Opaque(root) || !document.Root.IsEmpty() && !document.Root.IsMapping() {
			return nil, false
		}
		root = document.Root
	}
	return root, true
}

// find follows a base's references from the pod's resource. It finds nothing if any of them leads nowhere.
func (s caseScope) find(base *sites.Base) []*BaseResource {
	var found []*BaseResource
	referrers := []caseScope{s}
	for _, reference := range base.Find {
		found = nil
		for _, referrer := range referrers {
			next := referrer.follow(reference, base.Uncertain)
			if len(next) == 0 {
				return nil
			}
			found = append(found, next...)
		}
		referrers = nil
		for _, other := range found {
			referrers = append(referrers, caseScope{Resource: &Resource{Template: other.Template, FindBases: s.FindBases}, root: other.Input})
		}
	}
	return found
}

// follow takes one step. A resource in the namespace hides a global one, unless all are asked for.
func (s caseScope) follow(reference sites.Reference, all bool) []*BaseResource {
	namespace := metav1.NamespaceDefault
	if given := s.namesAt(cmp.Or(reference.Namespace, "metadata.namespace")); len(given) > 0 {
		namespace = given[0]
	}
	names := []string{""}
	if reference.Name != "" {
		names = s.namesAt(reference.Name)
	}
	var found []*BaseResource
	for _, query := range []Query{{Kind: reference.Kind, Namespace: namespace}, {Kind: reference.GlobalKind}} {
		if query.Kind == "" || len(found) > 0 && !all {
			continue
		}
		query.Key = cmp.Or(reference.Key, "metadata.name")
		for _, query.Value = range names {
			found = slices.Concat(found, s.FindBases(query))
		}
	}
	return found
}

func (s caseScope) namesAt(pattern string) []string {
	from, rest := s.site.Narrow(s.root, pattern)
	return Names(s.Template, from, rest)
}

// Names are the texts at a dotted path. A template expression counts as written, so it matches only the same one.
func Names(template *mask.Template, root *yamltree.Node, pattern string) []string {
	return lists.Map(sites.NamesAt(root, pattern), template.TextOf)
}
