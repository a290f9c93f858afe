package config

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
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
	"beta-labels": {labels: []api.Migration{
		{From: "beta.kubernetes.io/os", To: "kubernetes.io/os"},
		{From: "beta.kubernetes.io/arch", To: "kubernetes.io/arch"},
		{From: "beta.kubernetes.io/instance-type", To: "node.kubernetes.io/instance-type"},
		{From: "failure-domain.beta.kubernetes.io/zone", To: "topology.kubernetes.io/zone"},
		{From: "failure-domain.beta.kubernetes.io/region", To: "topology.kubernetes.io/region"},
	}},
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

// Presets names the sets of built-in migrations, in alphabetical order.
func Presets() []string { return sortedKeys(presets) }

func checkPreset(at cursor, name string) { at.checkOneOf("preset", name, Presets()) }
