package admission

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// A policy combines a config's layers for each pod, one step after the other, so that its size grows in step with the rules.
// This file sorts the layers into one chain of such steps for each field.

// layer is the top level or a rule.
type layer struct {
	schedule.Layer
	scope
}

// matches is the condition under which a layer applies.
func (l layer) matches() string {
	if l.Variable == "" {
		return ""
	}
	return "@" + l.Variable
}

// decidesNodes is matches for what could keep a node agent off a node.
func (l layer) decidesNodes() string {
	if l.Variable == "" {
		return "@isNoAgent"
	}
	return l.matches() + "OnNodes"
}

// chain is what the layers have for one list, in their order. Name is that of its variable.
type chain struct {
	Name  string
	Steps []step
	// Size counts the entries of all steps.
	Size         int
	NeedsOwnPods bool
	// hasStrings is set for a list of strings, in which a repeat does no harm.
	hasStrings bool
}

// step is one layer's part of a chain. When is the condition for it, and Removes the keys that it takes from earlier layers.
type step struct {
	Layer, When string
	Removes     []string
	Entries     any
	// Overlaps is set if the step requires a node label that an earlier one does, by one of its names.
	Overlaps bool
	// Copies is set for every tenth step. CEL's + only links two lists, and a long row of links is slow to read.
	Copies bool
}

func (c chain) MayRepeat() bool { return c.Size > 1 && !c.hasStrings }

// add passes over a step that would do nothing.
func (c *chain) add(s step, size int) {
	if len(c.Steps) == 0 {
		s.Removes = nil
	}
	if size+len(s.Removes) > 0 {
		s.Copies = len(c.Steps)%10 == 9
		c.Steps = append(c.Steps, s)
		c.Size += size
	}
}

// nodeChain is a chain of nodeSelectors with their required node affinity. Pairs has the nodeSelectors alone, as keys and values.
type nodeChain struct {
	chain
	Pairs    chain
	HasTerms bool
	// keys are those of all requirements.
	keys []string
}

func (c *nodeChain) add(s step, constraints schedule.Constraints) {
	placement := constraints.Placement()
	var pairs [][2]string
	keys := slices.Sorted(maps.Keys(placement.NodeSelector))
	for _, key := range keys {
		pairs = append(pairs, [2]string{key, placement.NodeSelector[key]})
	}
	for _, term := range placement.Required {
		for _, r := range slices.Concat(term.MatchExpressions, term.MatchFields) {
			keys = append(keys, r.Key)
		}
	}
	for i, key := range keys {
		keys[i] = cmp.Or(schedule.BetaLabels[key], key)
		s.Overlaps = s.Overlaps || slices.Contains(c.keys, keys[i])
	}
	c.keys = append(c.keys, keys...)
	c.HasTerms = c.HasTerms || len(placement.Required) > 0

	s.Entries = pairs
	c.Pairs.add(s, len(pairs))
	s.Entries = placement
	c.chain.add(s, len(keys))
}

// field is what a config has for one of a pod's lists, or for a name, which counts as a list whose last entry wins.
type field struct {
	Name, Key                 string
	Wanted, Defaults, Removed chain
	Overrides, IsWeighted     bool
	isMigrated                bool
}

func (f field) IsEdited() bool {
	return f.isMigrated || len(f.Wanted.Steps)+len(f.Defaults.Steps)+len(f.Removed.Steps) > 0
}

func (f *field) add(l layer, which schedule.Field) {
	removes, removesWhen := removedKeys(l.Remove, which), l.matches()
	if which == schedule.Tolerations || which == schedule.PreferredNodes {
		removesWhen = l.decidesNodes()
	}
	f.Removed.add(step{Layer: l.Title, When: removesWhen, Entries: removes}, len(removes))

	addTo := func(c *chain, constraints schedule.Constraints) {
		placement := constraints.Placement()
		entries, count := entriesOf(&placement, which)
		c.add(step{Layer: l.Title, When: l.matches(), Removes: removes, Entries: entries}, count)
		c.NeedsOwnPods = c.NeedsOwnPods || needsOwnPods(constraints, which)
	}
	addTo(&f.Wanted, l.Constraints)
	addTo(&f.Defaults, l.Defaults)
}

// entriesOf returns a field's value and its length. A name is a list of one or none.
func entriesOf(placement *schedule.Placement, which schedule.Field) (entries any, count int) {
	value := reflect.ValueOf(placement.Pointer(which)).Elem()
	switch {
	case which.Shape() != schedule.TextShape:
		return value.Interface(), value.Len()
	case value.IsZero():
		return nil, 0
	default:
		return []string{value.String()}, 1
	}
}

func needsOwnPods(constraints schedule.Constraints, which schedule.Field) bool {
	plan, err := schedule.Migrations{}.Fold(schedule.Layer{Constraints: constraints})
	return err == nil && plan.NeedsOwnPods().Has(which)
}

// removedKeys are the keys of the entries that a removal takes from a field, with "*" for all.
func removedKeys(removal schedule.Removal, which schedule.Field) []string {
	switch {
	case which == schedule.Tolerations:
		return removal.Tolerations
	case which == schedule.Spread:
		return removal.TopologySpreadConstraints
	case which == schedule.PreferredNodes:
		return removal.NodeLabels
	case slices.Contains(removal.Fields, which.Part()):
		return []string{"*"}
	default:
		return nil
	}
}

// podAffinity is pod affinity or anti-affinity, with its required and its preferred terms.
type podAffinity struct {
	Name  string
	Lists []field
}

func (p podAffinity) IsEdited() bool { return slices.ContainsFunc(p.Lists, field.IsEdited) }

func (p podAffinity) HasDefaults() bool {
	return slices.ContainsFunc(p.Lists, func(f field) bool { return len(f.Defaults.Steps) > 0 })
}
