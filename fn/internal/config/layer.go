package config

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

const everyKey = "*"

// compileLayer checks and compiles the top level or a rule. The caller has checked its constraints field by field.
func (c *Config) compileLayer(at cursor, written *api.Layer) (policy.Scope, schedule.Layer) {
	checkConstraints(at.Child("defaults"), written.Defaults)
	checkRemoval(at.Child("remove"), written.Remove)
	scope := policy.Scope{
		Include: compileSelectors(at.Child("include"), written.Include),
		Exclude: compileSelectors(at.Child("exclude"), written.Exclude),
	}
	// A default is judged key by key, which two alternative keys would not allow, so it gets the new label alone.
	forDefaults := c.Migrations
	forDefaults.Either = false
	return scope, schedule.Layer{
		Constraints: c.compileConstraints(at, written.Constraints, c.Migrations),
		Defaults:    c.compileConstraints(at.Child("defaults"), written.Defaults, forDefaults),
		Remove:      written.Remove,
	}
}

// compileConstraints checks the node constraints as a whole, and migrates all.
func (c *Config) compileConstraints(at cursor, constraints schedule.Constraints, migrations schedule.Migrations) schedule.Constraints {
	if node := at.Node(); node.IsMapping() && at.Report.Resource.Kind == api.Kind {
		c.Spelled = append(c.Spelled, node)
	}
	// A field with a fault is only partly read, so a contradiction in it would mislead.
	if constraints.IsZero() || at.Child("nodeSelector").HasFault() || at.Child(requiredPath...).HasFault() {
		return constraints
	}
	if !constraints.Satisfiable() {
		at.Child(requiredPath...).Fault("%s", contradiction(constraints))
		return constraints
	}
	return migrate(at, constraints, migrations)
}

func migrate(at cursor, constraints schedule.Constraints, migrations schedule.Migrations) schedule.Constraints {
	migrated, notes, err := migrations.Config(constraints)
	if err != nil {
		at.Fault("%v", err)
		return constraints
	}
	for _, note := range notes {
		// The finding starts with the field's path in the config, so the field's short name would be said twice.
		message := strings.TrimPrefix(note.Message, note.Field.String()+": ")
		at.Child(note.Field.Path()...).Note(note.Code, message)
	}
	return migrated
}

// contradiction explains constraints that no node could satisfy.
func contradiction(constraints schedule.Constraints) string {
	alone := schedule.Constraints{Affinity: constraints.Affinity}
	if !alone.Satisfiable() {
		return "no node could match any of these terms: each is empty, contradicts itself, " +
			"or has Gt or Lt without a whole number; correct one"
	}
	for _, key := range sortedKeys(constraints.NodeSelector) {
		alone.NodeSelector = map[string]string{key: constraints.NodeSelector[key]}
		if !alone.Satisfiable() {
			return "contradicts nodeSelector " + key + "=" + constraints.NodeSelector[key] + ", so no node could match; change one of them"
		}
	}
	return "each term contradicts the nodeSelector, so no node could match; change one of them"
}

func checkRemoval(at cursor, removal schedule.Removal) {
	for i, key := range removal.NodeLabels {
		if key != everyKey {
			at.Child("nodeLabels").Item(i).CheckKey("label key", key)
		}
	}
	for i, key := range removal.Tolerations {
		// The empty key is that of a toleration for every taint.
		if key != everyKey && key != "" {
			at.Child("tolerations").Item(i).CheckKey("taint key", key)
		}
	}
	for i, key := range removal.TopologySpreadConstraints {
		if key == "" {
			at.Child("topologySpreadConstraints").Item(i).Fault("is empty; give a topologyKey, or %q for all", everyKey)
		}
	}
	for i, name := range removal.Fields {
		at.Child("fields").Item(i).CheckOneOf("field that can be removed", name, schedule.Removable.Parts())
	}
}
