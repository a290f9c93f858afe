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
		return detached(found), !s.Template.Opaque(found)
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

// detached is a copy without anchors and aliases, which can be written anywhere.
func detached(value *yamltree.Node) *yamltree.Node {
	if value.IsEmpty() {
		return nil
	}
	copied, _ := parseValue(yamledit.JSON(value)) // What was just printed parses.
	return copied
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
	// unseen are the fields in which a value would replace an unknown one, and blocked those that may not be edited at all.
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
			o.layOver(s, c.Over)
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
