// Package policy decides one pod: it selects the rules that match, folds them, merges them in, and holds back what would harm.
// It works on typed values, and knows nothing of YAML or files.
package policy

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Policy is what a config asks of pods.
type Policy struct {
	// File is the config's file, for findings about the config as a whole.
	File  string
	Scope Scope
	// Base is the top level. Like the rules' layers, it is already migrated.
	Base       schedule.Layer
	Rules      []Rule
	OnConflict schedule.Policy
	Migrations schedule.Migrations
	Accept     []Acceptance
}

// Rule is a layer for some of the pods.
type Rule struct {
	Origin
	// Name is the given one, or else the rule's place, such as "rules[2]".
	Name  string
	Scope Scope
	Layer schedule.Layer
}

// Scope selects the pods that match any of Include, or all if that is empty, and none of Exclude.
type Scope struct {
	Include, Exclude []Selector
}

// Origin is where something stands in the config.
type Origin struct {
	Field, File string
	Line        int
}

// Decider applies a policy to the pods of one run. It is safe for concurrent use.
type Decider struct {
	policy                       *Policy
	hasConstraints, hasSelectors bool
	// selectsByNodes is set if a selector asks for os or runsOn, which a decision may change.
	selectsByNodes bool
	lookups        Lookups

	top   watchedScope
	rules []watchedScope

	// plans are folded only once, as most pods share a few.
	plans parallel.Once[layerSet, *rulePlan]
}

// NewDecider prepares a run. The policy must not change afterwards.
func NewDecider(policy *Policy) *Decider {
	d := &Decider{
		policy:         policy,
		hasConstraints: !policy.Base.IsZero() || slices.ContainsFunc(policy.Rules, func(rule Rule) bool { return !rule.Layer.IsZero() }),
		rules:          make([]watchedScope, len(policy.Rules)),
	}
	d.watch(&d.top, &policy.Scope)
	for i := range policy.Rules {
		d.watch(&d.rules[i], &policy.Rules[i].Scope)
	}
	for _, acceptance := range policy.Accept {
		d.lookups.add(acceptance.Include)
		d.hasSelectors = d.hasSelectors || acceptance.IsConsent() && len(acceptance.Include) > 0
	}
	return d
}

// HasSelectors is false if every pod gets the same.
func (d *Decider) HasSelectors() bool { return d.hasSelectors }

// HasConstraints is false for a policy that only migrates, or only takes a tracked run back.
func (d *Decider) HasConstraints() bool { return d.hasConstraints }
