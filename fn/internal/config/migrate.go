package config

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

// builtIn is an enabled migration that the config does not spell out.
type builtIn struct {
	api.Migration
	// howToTurnOff is the advice for a config that it is in the way of.
	howToTurnOff string
}

// compileMigrations returns none if any has a fault, so that the config's constraints are judged as written.
func compileMigrations(at cursor, migrate api.Migrate) schedule.Migrations {
	var labels, taints []builtIn
	if migrate.Nodename == nil || *migrate.Nodename {
		labels = append(labels, builtIn{nodename, "set migrate.nodename to false"})
	}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(migrate.Presets))) {
		off := "drop the preset " + name
		for _, m := range presets[name].labels {
			labels = append(labels, builtIn{m, off})
		}
		for _, m := range presets[name].taints {
			taints = append(taints, builtIn{m, off})
		}
	}
	migrations := schedule.Migrations{
		Labels: compileMigrationList(at.Child("labels"), "label", migrate.Labels, labels),
		Taints: compileMigrationList(at.Child("taints"), "taint", migrate.Taints, taints),
		Either: migrate.Either,
	}
	if at.Child("labels").HasFault() || at.Child("taints").HasFault() {
		return schedule.Migrations{}
	}
	return migrations
}

// compileMigrationList joins the config's migrations of labels, or of taints, with the built-in ones that they do not replace.
func compileMigrationList(at cursor, what string, own []api.Migration, builtIns []builtIn) []schedule.Migration {
	var migrations []schedule.Migration
	byFrom := map[string]int{}
	for i, m := range own {
		checkMigration(at.Item(i), what, m)
		migrations = append(migrations, compileMigration(at.Item(i), what, m))
		if j, found := byFrom[m.From]; found {
			at.Item(i).Child("from").Fault("%q is also the from of entry %d; join the two", m.From, j)
		} else if m.From != "" {
			byFrom[m.From] = i
		}
	}

	// A result that is migrated again would make a second run change more.
	const again = "so a second run would migrate the result again"
	for i, m := range own {
		j, found := byFrom[m.To]
		if found && j == i {
			at.Item(i).Child("to").Fault("%q is also this entry's from, %s; migrate to a new key", m.To, again)
		} else if found {
			at.Item(i).Child("to").Fault("%q is also the from of entry %d, %s; migrate straight to the last key", m.To, j, again)
		}
	}
	for _, b := range builtIns {
		if _, replaced := byFrom[b.From]; replaced {
			continue
		}
		if i, found := byFrom[b.To]; found {
			at.Item(i).Child("from").Fault("%q is what the built-in migration of %s gives, %s; %s", b.To, b.From, again, b.howToTurnOff)
		}
		for i, m := range own {
			if m.To == b.From {
				at.Item(i).Child("to").Fault("%q is the from of a built-in migration, %s; migrate straight to %s, or %s", m.To, again, b.To, b.howToTurnOff)
			}
		}
		migrations = append(migrations, compileMigration(at, what, b.Migration))
	}
	return migrations
}

func checkMigration(at cursor, what string, m api.Migration) {
	at.Child("from").CheckKey(what+" key", m.From)
	at.Child("to").CheckKey(what+" key", m.To)
	for _, old := range sortedKeys(m.Values) {
		at.Child("values", old).CheckValue(what+" value", m.Values[old])
	}
	switch {
	case m.Pattern != nil && m.Replacement == nil:
		at.Child("replacement").Fault("is missing; give the new value for what the pattern matches, such as '$1'")
	case m.Pattern == nil && m.Replacement != nil:
		at.Child("pattern").Fault("is missing; give the pattern that the replacement is for, or remove that")
	}
	if m.Complete {
		checkComplete(at, m)
	}
}

func checkComplete(at cursor, m api.Migration) {
	switch {
	case m.Pattern != nil:
		at.Child("complete").Fault("says that values lists every value, so there is none left for the pattern; remove one of the two")
	case len(m.Values) == 0:
		at.Child("complete").Fault("is about values, and there are none; list them, or remove complete to rename the key")
	}
	origins := map[string]string{}
	for _, old := range sortedKeys(m.Values) {
		value := m.Values[old]
		if other, taken := origins[value]; taken {
			at.Child("values", old).Fault("%q is also the new value of %q, but complete values must be one to one; change one, or remove complete", value, other)
		}
		origins[value] = old
	}
}

func compileMigration(at cursor, what string, m api.Migration) schedule.Migration {
	migration := schedule.Migration{From: m.From, To: m.To, Values: m.Values, Complete: m.Complete}
	if m.Pattern != nil {
		migration.Pattern = compileAnchored(at.Child("pattern"), *m.Pattern)
	}
	if migration.Pattern != nil && m.Replacement != nil {
		migration.Replacement = *m.Replacement
		checkReplacement(at.Child("replacement"), what, migration.Pattern, migration.Replacement)
	}
	return migration
}

// groupReference finds what regexp.Expand takes for a group, and its escaped dollar sign.
var groupReference = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$(\$|\w+|\{\w+\})`) })

func checkReplacement(at cursor, what string, pattern *regexp.Regexp, replacement string) {
	// The usual replacement, and the built-in one, needs no parsing.
	if replacement == "$1" && pattern.NumSubexp() > 0 {
		return
	}
	for _, reference := range groupReference().FindAllString(replacement, -1) {
		if name := strings.Trim(reference, "${}"); name != "" && !hasGroup(pattern, name) {
			at.Fault("the pattern has no group %s; %s", reference, groupAdvice(pattern, name))
		}
	}
	// The groups could be as little as one letter each, or empty.
	possible := func(group string) bool {
		return !strings.Contains(replacement, "$$") && validate.IsLabelValue(groupReference().ReplaceAllLiteralString(replacement, group))
	}
	if !possible("a") && !possible("") {
		at.Fault("%q gives no valid %s value, whatever its groups match; %s", replacement, what, validate.LabelAdvice)
	}
}

func hasGroup(pattern *regexp.Regexp, name string) bool {
	if number, err := strconv.Atoi(name); err == nil && strconv.Itoa(number) == name {
		return number <= pattern.NumSubexp()
	}
	return pattern.SubexpIndex(name) >= 0
}

func groupAdvice(pattern *regexp.Regexp, name string) string {
	rest := strings.TrimLeft(name, "0123456789")
	if number := strings.TrimSuffix(name, rest); number != "" && rest != "" {
		return fmt.Sprintf("write ${%s}%s for a group with text after it", number, rest)
	}
	return fmt.Sprintf("use one of its %d, or put parentheses around the part to keep", pattern.NumSubexp())
}

// preset is a set of built-in migrations.
type preset struct {
	labels, taints []api.Migration
}

// nodename drops the number that tells a node from the others of its type: caas_master1 is a caas_master.
// The two letters before it keep the pattern off addresses such as ip-10-0-0-1.
var nodename = api.Migration{
	From:        "nodename",
	To:          "nodetype",
	Pattern:     new(`([A-Za-z0-9_-]*[A-Za-z]{2})(?:[-_]?[0-9]+)?`),
	Replacement: new("$1"),
}

var presets = map[string]preset{
	"beta-labels": {labels: betaRenames()},
	"control-plane": {
		labels: []api.Migration{{From: "node-role.kubernetes.io/master", To: "node-role.kubernetes.io/control-plane"}},
		taints: []api.Migration{{From: "node-role.kubernetes.io/master", To: "node-role.kubernetes.io/control-plane"}},
	},
	"karpenter": {
		labels: []api.Migration{{From: "karpenter.sh/provisioner-name", To: "karpenter.sh/nodepool"}},
		// The new taint has no value.
		taints: []api.Migration{{From: "karpenter.sh/disruption", To: "karpenter.sh/disrupted", Values: map[string]string{"disrupting": ""}}},
	},
}

func betaRenames() []api.Migration {
	var renames []api.Migration
	for _, beta := range sortedKeys(schedule.BetaLabels) {
		renames = append(renames, api.Migration{From: beta, To: schedule.BetaLabels[beta]})
	}
	return renames
}

// Presets names the sets of built-in migrations, in alphabetical order.
func Presets() []string { return sortedKeys(presets) }

func checkPreset(at cursor, name string) { at.CheckOneOf("preset", name, Presets()) }
