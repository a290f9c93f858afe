package config

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const header = "apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\n"

func withSpec(spec string) string { return header + "metadata: {name: test}\nspec: " + spec + "\n" }

func load(t *testing.T, text string, flags Flags) (*Config, []finding.Finding) {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	line := func(node *yamltree.Node) int { return 1 + strings.Count(text[:node.Start], "\n") }
	return Load(Source{Root: document.Root, File: "config.yaml", Line: line}, flags)
}

func mustLoad(t *testing.T, text string, flags Flags) *Config {
	t.Helper()
	config, findings := load(t, text, flags)
	require.Empty(t, findings)
	require.NotNil(t, config)
	return config
}

// fault is the field of a finding, and words of its message.
type fault struct{ field, words string }

func assertFaults(t *testing.T, text string, flags Flags, want ...fault) {
	t.Helper()
	config, findings := load(t, text, flags)
	assert.Nil(t, config)
	require.Len(t, findings, len(want))
	for i, f := range findings {
		assert.Equal(t, finding.InvalidConfig, f.Code)
		assert.Equal(t, want[i].field, f.Field)
		assert.True(t, strings.HasPrefix(f.Message, f.Field), f.Message)
		assert.Contains(t, f.Message, want[i].words)
	}
}

func TestNoConfigOnlyMigratesNodename(t *testing.T) {
	for _, text := range []string{
		"", "{}", "null", header, withSpec(""),
		"{apiVersion: v1, kind: ConfigMap, data: {}}",
		"{apiVersion: v1, kind: ConfigMap, metadata: {name: function-input, creationTimestamp: null}}",
	} {
		config := mustLoad(t, text, Flags{})
		assert.Zero(t, config.Base, text)
		assert.Equal(t, schedule.Override, config.OnConflict)
		require.Len(t, config.Migrations.Labels, 1)
		assert.Equal(t, "nodetype", config.Migrations.Labels[0].To)
	}

	config, findings := Load(Source{}, Flags{})
	require.Empty(t, findings)
	assert.Equal(t, "flags", config.Name)
}

func TestLoadCompilesEveryField(t *testing.T) {
	config := mustLoad(t, header+`metadata:
  name: platform
  annotations: {config.kubernetes.io/local-config: true}
  anything: [goes]
spec:
  nodeSelector: {pool: general}
  defaults: {priorityClassName: low}
  remove: {fields: [nodeName]}
  exclude:
  - kind: Job
  rules:
  - name: gpu
    schedulerName: volcano
  - include:
    - name: db
    defaults: {runtimeClassName: gvisor}
  onConflict: keep
  track: true
  check: true
  customResources: [{group: example.com, kind: Grid, pods: [{path: spec.pod}]}]
  nodes: [{name: g1, labels: {pool: gpu}, taints: [{key: gpu, value: a100, effect: NoSchedule}]}]
`, Flags{})

	assert.Equal(t, "platform", config.Name)
	assert.Equal(t, schedule.Layer{
		Constraints: schedule.Constraints{NodeSelector: map[string]string{"pool": "general"}},
		Defaults:    schedule.Constraints{PriorityClassName: "low"},
		Remove:      schedule.Removal{Fields: []string{"nodeName"}},
	}, config.Base)
	assert.Equal(t, policy.Origin{Field: "spec.exclude[0]", File: "config.yaml", Line: 12}, config.Scope.Exclude[0].Origin)

	require.Len(t, config.Rules, 2)
	assert.Equal(t, "gpu", config.Rules[0].Name)
	assert.Equal(t, "volcano", config.Rules[0].Layer.Constraints.SchedulerName)
	assert.Equal(t, "rules[1]", config.Rules[1].Name)
	assert.Equal(t, policy.Origin{Field: "spec.rules[1]", File: "config.yaml", Line: 16}, config.Rules[1].Origin)
	assert.Equal(t, policy.Origin{Field: "spec.rules[1].include[0]", File: "config.yaml", Line: 17}, config.Rules[1].Scope.Include[0].Origin)
	assert.Equal(t, "gvisor", config.Rules[1].Layer.Defaults.RuntimeClassName)

	assert.Equal(t, schedule.Keep, config.OnConflict)
	assert.True(t, config.Track)
	assert.True(t, config.Check)
	assert.NotNil(t, config.Catalogue.Lookup("example.com", "v1", "Grid"))
	assert.Equal(t, []nodes.Node{{
		Name:   "g1",
		Labels: map[string]string{"pool": "gpu"},
		Taints: []corev1.Taint{{Key: "gpu", Value: "a100", Effect: corev1.TaintEffectNoSchedule}},
	}}, config.Nodes)

	var firstKeys []string
	for _, mapping := range config.Spelled {
		firstKeys = append(firstKeys, mapping.Content[0].Value)
	}
	assert.Equal(t, []string{"nodeSelector", "priorityClassName", "name", "include", "runtimeClassName"}, firstKeys)
}

func TestAllFaultsComeAtOnceInTheOrderOfTheirLines(t *testing.T) {
	config, findings := load(t, withSpec(`
  tolerations:
  - key: a
    effect: noschedule
  - value: b
  toleration: []
  nodeSelector:
    version: 1.10`), Flags{OnConflict: "kepp"})

	assert.Nil(t, config)
	var lines []string
	for _, f := range findings {
		lines = append(lines, strings.TrimSuffix(strings.TrimPrefix(f.String(), "error: "), " [invalid-config]"))
	}
	assert.Equal(t, []string{
		`--on-conflict: "kepp" is no policy; did you mean "keep"?`,
		`config.yaml:7: SetScheduling/test: spec.tolerations[0].effect: "noschedule" is no effect; did you mean "NoSchedule"?`,
		`config.yaml:8: SetScheduling/test: spec.tolerations[1].key: the taint key is missing; give one, or use the operator Exists to tolerate every taint`,
		`config.yaml:9: SetScheduling/test: spec.toleration: unknown field; did you mean "tolerations"?`,
		`config.yaml:11: SetScheduling/test: spec.nodeSelector.version: must be a string, but YAML reads 1.10 as a number; quote it: "1.10"`,
	}, lines)
}

func TestFaultsOfTheResource(t *testing.T) {
	named := func(name, spec string) string { return header + "metadata: {name: " + name + "}\nspec: " + spec }
	for name, test := range map[string]struct {
		text  string
		flags Flags
		want  fault
	}{
		"a list":            {text: "[a]", want: fault{"", "but is a list"}},
		"no kind":           {text: "spec: {}", want: fault{"kind", "missing"}},
		"other kind":        {text: "kind: SetSchedulng", want: fault{"kind", `did you mean "SetScheduling"`}},
		"other version":     {text: "{apiVersion: v2, kind: SetScheduling}", want: fault{"apiVersion", "set-scheduling.fn/v1"}},
		"field beside spec": {text: header + "nodeSelector: {a: b}", want: fault{"nodeSelector", "unknown field"}},
		"spec as text":      {text: header + "spec: all", want: fault{"spec", "must be a mapping"}},
		"number as name":    {text: named("2024", "{}"), want: fault{"metadata.name", "quote it"}},
		"long tracked name": {text: named(strings.Repeat("a", 56), "{track: true}"), want: fault{"metadata.name", "55"}},
		"tracked by flag":   {text: named("a/b", "{}"), flags: Flags{Track: true}, want: fault{"metadata.name", "annotation"}},
	} {
		t.Run(name, func(t *testing.T) { assertFaults(t, test.text, test.flags, test.want) })
	}

	assert.True(t, mustLoad(t, named(strings.Repeat("a", 55), "{track: true}"), Flags{}).Track)
	assert.False(t, mustLoad(t, named(strings.Repeat("a", 56), "{}"), Flags{}).Track)
}

func TestAnchorsAndMergeKeysAreNoDuplicates(t *testing.T) {
	config := mustLoad(t, withSpec(`
  defaults: &base {schedulerName: one, priorityClassName: low}
  <<: *base
  schedulerName: two`), Flags{})
	assert.Equal(t, schedule.Constraints{SchedulerName: "two", PriorityClassName: "low"}, config.Base.Constraints)
}
