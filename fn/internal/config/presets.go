package config

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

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

func checkPreset(at cursor, name string) { at.checkOneOf("preset", name, Presets()) }
