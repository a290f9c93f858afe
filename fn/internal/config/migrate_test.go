package config

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

func targets(migrations []schedule.Migration) map[string]string {
	byFrom := map[string]string{}
	for _, m := range migrations {
		byFrom[m.From] = m.To
	}
	return byFrom
}

func TestPresets(t *testing.T) {
	config := mustLoad(t, withSpec(`{migrate: {presets: [karpenter, beta-labels, karpenter]}}`), Flags{Migrate: []string{"control-plane"}})
	assert.Len(t, config.Migrations.Labels, 8)
	assert.Equal(t, map[string]string{
		"nodename":                                 "nodetype",
		"beta.kubernetes.io/os":                    "kubernetes.io/os",
		"beta.kubernetes.io/arch":                  "kubernetes.io/arch",
		"beta.kubernetes.io/instance-type":         "node.kubernetes.io/instance-type",
		"failure-domain.beta.kubernetes.io/zone":   "topology.kubernetes.io/zone",
		"failure-domain.beta.kubernetes.io/region": "topology.kubernetes.io/region",
		"node-role.kubernetes.io/master":           "node-role.kubernetes.io/control-plane",
		"karpenter.sh/provisioner-name":            "karpenter.sh/nodepool",
	}, targets(config.Migrations.Labels))
	assert.Equal(t, map[string]string{
		"node-role.kubernetes.io/master": "node-role.kubernetes.io/control-plane",
		"karpenter.sh/disruption":        "karpenter.sh/disrupted",
	}, targets(config.Migrations.Taints))
}

func TestNodenamePattern(t *testing.T) {
	migration := mustLoad(t, "", Flags{}).Migrations.Labels[0]
	for old, want := range map[string]string{"caas_master1": "caas_master", "k8s-worker-12": "k8s-worker", "edge": "edge"} {
		value, covered := migration.Convert(old)
		assert.True(t, covered, old)
		assert.Equal(t, want, value)
	}
	_, covered := migration.Convert("ip-10-0-0-1")
	assert.False(t, covered)
}

func TestWhichMigrationsAreEnabled(t *testing.T) {
	for migrate, want := range map[string]map[string]string{
		`{nodename: false}`:                                               {},
		`{labels: [{from: nodename, to: rack}]}`:                          {"nodename": "rack"},
		`{labels: [{from: nodename, to: a}, {from: nodetype, to: a}]}`:    {"nodename": "a", "nodetype": "a"},
		`{nodename: false, labels: [{from: nodetype, to: nodename}]}`:     {"nodetype": "nodename"},
		`{labels: [{from: a, to: b}], taints: [{from: b, to: nodename}]}`: {"a": "b", "nodename": "nodetype"},
	} {
		labels := mustLoad(t, withSpec(`{migrate: `+migrate+`}`), Flags{}).Migrations.Labels
		assert.Len(t, labels, len(want), migrate)
		assert.Equal(t, want, targets(labels), migrate)
	}
}

func TestReplacements(t *testing.T) {
	for replacement, want := range map[string]string{"$1": "blue", "${1}_${n}": "blue_7", "v$2": "v7", "$0": "blue-7", "all": "all", "": ""} {
		config := mustLoad(t, withSpec(`{migrate: {labels: [{from: a, to: b, pattern: '(.+)-(?P<n>\d)', replacement: '`+replacement+`'}]}}`), Flags{})
		value, covered := config.Migrations.Labels[0].Convert("blue-7")
		assert.True(t, covered, replacement)
		assert.Equal(t, want, value)
		_, covered = config.Migrations.Labels[0].Convert("blue-77")
		assert.False(t, covered, "the pattern must match the whole value")
	}
}

func TestMigrationFaults(t *testing.T) {
	for _, test := range []struct{ migrate, field, words string }{
		{`presets: [beta-label]`, "presets[0]", `"beta-labels"`},
		{`labels: [{to: b}]`, "labels[0].from", "missing"},
		{`taints: [{from: a, to: "b c"}]`, "taints[0].to", "no valid taint key"},
		{`labels: [{from: a, to: a}]`, "labels[0].to", "this entry's from"},
		{`taints: [{from: a, to: b}, {from: b, to: c}]`, "taints[0].to", "entry 1"},
		{`labels: [{from: a, to: b}, {from: a, to: c}]`, "labels[1].from", "entry 0"},
		{`labels: [{from: a, to: nodename}]`, "labels[0].to", "migrate.nodename"},
		{`labels: [{from: nodetype, to: a}]`, "labels[0].from", "migrate.nodename"},
		{`presets: [control-plane], taints: [{from: a, to: node-role.kubernetes.io/master}]`, "taints[0].to", "preset control-plane"},
		{`labels: [{from: a, to: b, values: {c: "d e"}}]`, "labels[0].values.c", "no valid label value"},
		{`labels: [{from: a, to: b, pattern: '(', replacement: c}]`, "labels[0].pattern", "missing closing )"},
		{`labels: [{from: a, to: b, pattern: c}]`, "labels[0].replacement", "missing"},
		{`labels: [{from: a, to: b, replacement: c}]`, "labels[0].pattern", "missing"},
		{`labels: [{from: a, to: b, pattern: c, replacement: '$1'}]`, "labels[0].replacement", "no group $1"},
		{`labels: [{from: a, to: b, pattern: '(c)', replacement: '${pool}'}]`, "labels[0].replacement", "no group ${pool}"},
		{`labels: [{from: a, to: b, pattern: '(c)', replacement: '$1_old'}]`, "labels[0].replacement", "${1}_old"},
		{`labels: [{from: a, to: b, pattern: '(c)', replacement: '\1'}]`, "labels[0].replacement", "no valid label value"},
		{`labels: [{from: a, to: b, pattern: '(c)', replacement: '${1}-'}]`, "labels[0].replacement", "no valid label value"},
		{`labels: [{from: a, to: b, pattern: '(c)', replacement: 'a$$b'}]`, "labels[0].replacement", "no valid label value"},
	} {
		t.Run(test.migrate, func(t *testing.T) {
			assertFaults(t, withSpec(`{migrate: {`+test.migrate+`}}`), Flags{}, fault{"spec.migrate." + test.field, test.words})
		})
	}
}

func TestTheConfigsOwnConstraintsAreMigrated(t *testing.T) {
	config, findings := load(t, withSpec(`
  rules:
  - name: db
    defaults:
      nodeSelector: {nodename: db1}`), Flags{})
	require.NotNil(t, config)
	assert.Equal(t, map[string]string{"nodetype": "db"}, config.Rules[0].Layer.Defaults.NodeSelector)
	require.Len(t, findings, 1)
	assert.Equal(t, finding.ConfigMigrated, findings[0].Code)
	assert.Equal(t, "spec.rules[0].defaults.nodeSelector", findings[0].Field)
	assert.Equal(t, 8, findings[0].Line)
}

func TestWhatCannotBeMigratedIsAWarningAtItsField(t *testing.T) {
	config, findings := load(t, withSpec(withExpression(`key: nodename, operator: NotIn, values: [db1]`)), Flags{})
	assert.NotNil(t, config)
	require.Len(t, findings, 1)
	assert.Equal(t, finding.NotMigrated, findings[0].Code)
	assert.Equal(t, requiredField+".nodeSelectorTerms", findings[0].Field)
}

func TestAContradictionMadeByMigrationIsAFault(t *testing.T) {
	assertFaults(t, withSpec(`{nodeSelector: {nodename: db1, nodetype: web}}`), Flags{}, fault{"spec", "nodetype"})
}
