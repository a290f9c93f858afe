package target

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// templated is a place in a document that has template expressions.
type templated struct {
	Place
	hidden policy.Hidden
	facts  *Facts
	// paths lead to the fields that the place has room for.
	paths [schedule.WholePod]yamltree.Path
}

// InTemplate returns the place with all that its document's expressions decide hidden.
func InTemplate(place Place, facts *Facts, migrations schedule.Migrations) Place {
	template := facts.resource.Template
	// Many plain manifests have a $(VARIABLE) in a container's arguments.
	if !template.HasExpressions() || template.StaysIn(facts.object().Get("containers"), facts.object().Get("initContainers")) {
		return place
	}
	t := &templated{Place: place, facts: facts}
	pod := place.Path(schedule.WholePod)
	for field := range schedule.AllFields.All() {
		if path := place.Path(field); len(path) > len(pod) {
			t.paths[field] = path
		}
	}
	t.hidden = policy.Hidden{
		Labels:  t.keysOfHiddenValues(schedule.NodeSelector),
		Taints:  t.keysOfHiddenValues(schedule.Tolerations),
		OS:      facts.osIsHidden(),
		OwnPods: facts.ownPodsAreHidden(),
		Kind:    facts.resource.Undecided("kind"),
		OptOut:  facts.resource.Skips().Or(facts.Skips()) == policy.Maybe,
		Reason: policy.Reason{
			Code: finding.Templated,
			Text: "left alone, as a template expression or condition decides it; edit it by hand, or run on the template's output",
		},
	}
	for field := range schedule.AllFields.All() {
		path := t.paths[field]
		if path == nil {
			continue
		}
		if t.isDecided(field) || t.hidesMigratedValue(field, migrations) {
			t.hidden.Fields |= field.Set()
		}
		if migrations.NamedIn(field, template.SourceOf(facts.resource.Input, path)) {
			t.hidden.OldKeys |= field.Set()
		}
	}
	// A priority that cannot be removed must keep its class.
	for _, field := range []schedule.Field{schedule.Priority, schedule.PreemptionPolicy} {
		if t.hidden.Fields.Has(field) && t.value(field) != nil {
			t.hidden.Fields |= schedule.PriorityClassName.Set()
		}
	}
	if t.hidden.Fields.Has(schedule.Overhead) && t.value(schedule.Overhead) != nil {
		t.hidden.Fields |= schedule.RuntimeClassName.Set()
	}
	return t
}

// Abilities implements Place.
func (t *templated) Abilities(root *yamltree.Node) policy.Abilities {
	abilities := t.Place.Abilities(root)
	abilities.Hidden = t.hidden
	return abilities
}

// Read implements Place. An expression may print a value of any type, so it is no fault.
func (t *templated) Read(root *yamltree.Node) (schedule.Placement, []Fault) {
	placement, faults := t.Place.Read(root)
	return placement, slices.DeleteFunc(faults, func(fault Fault) bool {
		return t.hidden.Fields.Has(fault.field) || t.isExpression(fault.value)
	})
}

func (t *templated) isExpression(n *yamltree.Node) bool { return t.facts.resource.Template.Opaque(n) }

func (t *templated) value(field schedule.Field) *yamltree.Node {
	if t.paths[field] == nil {
		return nil
	}
	return t.facts.resource.Input.At(t.paths[field])
}

// isDecided reports whether the template decides that a field is there, or which entries it has.
// A label or toleration that only has an expression for its value leaves room for others beside it.
func (t *templated) isDecided(field schedule.Field) bool {
	resource := t.facts.resource
	path := t.paths[field]
	own := len(t.facts.site.Base)
	if resource.Template.Decides(resource.Input, path, own) || resource.Template.Overrides(resource.Input, path, own) {
		return true
	}
	return t.isExpression(t.value(field)) && !t.keysAreKnown(field)
}

func (t *templated) keysAreKnown(field schedule.Field) bool {
	value := t.value(field)
	hasKeys := field == schedule.NodeSelector && value.IsMapping() || field == schedule.Tolerations && value.IsSequence()
	_, hasHiddenKey := HiddenEntries(t.facts.resource.Template, value)
	return hasKeys && !hasHiddenKey
}

// hidesMigratedValue reports whether an expression is the value of a key that a migration moves from or to.
func (t *templated) hidesMigratedValue(field schedule.Field, migrations schedule.Migrations) bool {
	if field != schedule.NodeSelector && field != schedule.Tolerations {
		return false
	}
	return slices.ContainsFunc(t.keysOfHiddenValues(field), func(key string) bool { return migrations.Concerns(field, key) })
}

func (t *templated) keysOfHiddenValues(field schedule.Field) []string {
	keys, _ := HiddenEntries(t.facts.resource.Template, t.value(field))
	return keys
}

// HiddenEntries lists the labels of a nodeSelector, or the keys of tolerations, whose values are expressions.
// It also reports whether any such key is an expression itself.
func HiddenEntries(template *mask.Template, field *yamltree.Node) (keys []string, hasHiddenKey bool) {
	check := func(key, value *yamltree.Node) {
		if template.Opaque(value) {
			keys = append(keys, key.Text())
		}
		hasHiddenKey = hasHiddenKey || template.Opaque(cmp.Or(key, value))
	}
	for key, value := range field.Entries() {
		check(key, value)
	}
	for _, toleration := range field.Items() {
		check(toleration.Get("key"), toleration)
	}
	return keys, hasHiddenKey
}
