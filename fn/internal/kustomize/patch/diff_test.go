package patch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func parse(t *testing.T, fields string) *yamltree.Node {
	document, err := yamltree.Parse("{kind: A, " + fields + "}")
	require.NoError(t, err)
	return document.Root
}

func TestDiff(t *testing.T) {
	const brief, lasting = "{key: a, tolerationSeconds: 5}", "{operator: Exists}"
	for _, c := range []struct{ name, got, want, operations string }{
		{"an empty field is none", "affinity: {nodeAffinity: {}}, tolerations: [], c: null", "nodeSelector: {}", "[]"},
		{"an empty pod is one", "template: {spec: {schedulerName: a}}", "template: {spec: {}}", "[{op: remove, path: /template/spec/schedulerName}]"},
		{"null counts in a chart's values", "values: {a: b}", "values: {a: b, tolerations: null}", "[{op: add, path: /values/tolerations, value: null}]"},
		{"an empty selector selects all", "a: 1", "a: 1, labelSelector: {}", "[{op: add, path: /labelSelector, value: {}}]"},
		{"the order of tolerations", "tolerations: [{key: a}, {key: b}]", "tolerations: [{key: b}, {key: a}]", "[]"},
		{"an order that decides an eviction", "tolerations: [" + brief + ", " + lasting + "]", "tolerations: [" + lasting + ", " + brief + "]",
			"[{op: add, path: /tolerations, value: [" + lasting + ", " + brief + "]}]"},
		{"the order of other lists", "args: [a, b]", "args: [b, a]", "[{op: replace, path: /args/0, value: b}, {op: replace, path: /args/1, value: a}]"},
		{"a list is not copied", "tolerations: [{key: a}]", "tolerations: [{key: b}, {key: a}]", "[{op: add, path: /tolerations/-, value: {key: b}}]"},
		{"keys are escaped", "s: {a/b: x, c: d}", "s: {c: d, e~: f}", "[{op: add, path: /s/e~0, value: f}, {op: remove, path: /s/a~1b}]"},
		{"text stays text", "s: {a: b}", `s: {a: b, "c: d": "on"}`, `[{op: add, path: "/s/c: d", value: "on"}]`},
	} {
		got, want := parse(t, c.got), parse(t, c.want)
		operations := yamltree.NewSequence(patch.Operations(patch.Diff(got, want))...)
		assert.Equal(t, c.operations, yamledit.Inline(operations), c.name)
		patched, err := patch.Apply(operations, got)
		require.NoError(t, err, c.name)
		assert.True(t, patch.Same(patched, want), c.name)
	}
}
