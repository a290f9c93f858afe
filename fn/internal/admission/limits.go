package admission

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

// The API server stops an expression that costs too much, and the pod would then pass unplaced. These limits keep a config
// clear of that, even for a pod that all its rules match. An end-to-end test places a demanding pod at each of them.
const (
	// These are for what the nodeSelector and required node affinity come to.
	maxTerms        = 16
	maxRequirements = 60
	maxValues       = 500
	// These count the entries of one field in all layers. Terms take longer to compare.
	maxEntries       = 200
	maxAffinityTerms = 50
	// Each mapping nests an expression more deeply.
	maxMigrations = 100

	// A number goes into a patch as a float.
	maxSeconds = 9e15
	// The first is the parser's limit, and the second leaves room below etcd's.
	maxExpression = 100_000
	maxPolicy     = 1 << 20
)

// load is what the layers so far ask of a pod, in their constraints or in their defaults.
type load struct {
	entries         map[schedule.Field]int
	preferredValues int
	nodes           schedule.Constraints
	isRefused       bool
}

// add refuses the first layer that passes a limit.
func (l *load) add(at validate.Cursor, constraints schedule.Constraints, remove schedule.Removal) {
	check := func(f schedule.Field, count, limit int, what string) {
		if count > limit && !l.isRefused {
			l.isRefused = true
			at.Child(f.Path()...).Fault("brings the config to %d %s, and with more than %d a policy could pass CEL's cost limit; "+
				"use fewer, or split the config into several that include different pods", count, what, limit)
		}
	}
	placement := constraints.Placement()
	for f := range (schedule.Constrainable &^ schedule.RequiredNodes.Set()).All() {
		_, count := entriesOf(&placement, f)
		l.entries[f] += count
		if schedule.Affinity.Has(f) {
			check(f, l.entries[f], maxAffinityTerms, "such terms")
		} else {
			check(f, l.entries[f], maxEntries, "such entries")
		}
	}
	for _, term := range placement.Preferred {
		_, values := measure(term.Preference)
		l.preferredValues += values
	}
	check(schedule.PreferredNodes, l.preferredValues, maxValues, "values in preferred node affinity")
	for i, t := range placement.Tolerations {
		if seconds := t.TolerationSeconds; seconds != nil && (*seconds > maxSeconds || *seconds < -maxSeconds) {
			at.Child("tolerations").Item(i).Child("tolerationSeconds").Fault("is more than a policy can write; leave it out to tolerate the taint for ever")
		}
	}

	field := schedule.NodeSelector
	if len(placement.Required) > 0 {
		field = schedule.RequiredNodes
		l.entries[field]++
		check(field, l.entries[field], maxAffinityTerms, "layers with required node affinity")
	}
	nodes, err := l.foldNodes(&placement, remove)
	if err != nil {
		check(field, schedule.MaxTerms, maxTerms, "or more terms")
	}
	requirements := len(nodes.NodeSelector) * max(len(nodes.Required), 1)
	values := requirements
	for _, term := range nodes.Required {
		inTerm, valuesInTerm := measure(term)
		requirements += inTerm
		values += valuesInTerm
	}
	check(field, len(nodes.Required), maxTerms, "terms of required node affinity")
	check(field, requirements, maxRequirements, "requirements on nodes")
	check(field, values, maxValues, "values in its requirements on nodes")
}

// foldNodes adds a layer's node constraints to the earlier ones, and returns what a pod would get.
func (l *load) foldNodes(placement *schedule.Placement, remove schedule.Removal) (schedule.Placement, error) {
	added := schedule.Placement{NodeSelector: placement.NodeSelector, Required: placement.Required}
	plan, err := schedule.Migrations{}.Fold(schedule.Layer{Constraints: l.nodes}, schedule.Layer{Constraints: added.Constraints(), Remove: remove})
	if err != nil {
		return schedule.Placement{}, err
	}
	nodes, _, err := plan.Apply(schedule.Placement{}, schedule.Traits{}, schedule.Override)
	l.nodes = nodes.Constraints()
	return nodes, err
}

func measure(term corev1.NodeSelectorTerm) (requirements, values int) {
	for _, r := range slices.Concat(term.MatchExpressions, term.MatchFields) {
		requirements++
		values += len(r.Values)
	}
	return requirements, values
}

func checkSize(variables []variable, text []byte) error {
	const advice = "split the config into several that include different pods"
	for _, v := range variables {
		if len(v.Expression) > maxExpression {
			return fmt.Errorf("the policy's expression for %s would have %d characters, and CEL takes %d; %s", v.Name, len(v.Expression), maxExpression, advice)
		}
	}
	if len(text) > maxPolicy {
		return fmt.Errorf("the policy would have %d bytes, and a cluster is sure to store only %d; %s", len(text), maxPolicy, advice)
	}
	return nil
}
