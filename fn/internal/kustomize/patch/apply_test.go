package patch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

func TestAMergePatchLeavesWhatItDoesNotName(t *testing.T) {
	const identity = "apiVersion: v1, metadata: {name: a}, "
	const resource = identity + "status: {a: b}, spec: {paused: true, selector: {a: b, c: d}}"
	for _, c := range []struct{ name, patch, want string }{
		{"a new key", "selector: {e: f}", "paused: true, selector: {a: b, c: d, e: f}"},
		{"a deleted key", "selector: {a: null}", "paused: true, selector: {c: d}"},
		{"a deleted mapping", "selector: null", "paused: true"},
		{"a mapping that a directive deletes", "selector: {$patch: delete}", "paused: true"},
		{"a replaced mapping", "selector: {$patch: replace, e: f}", "paused: true, selector: {e: f}"},
		{"an empty mapping", "selector: {}", "paused: true, selector: {a: b, c: d}"},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, err := patch.Apply(parse(t, "spec: {"+c.patch+"}"), parse(t, resource))
			require.NoError(t, err)
			want := parse(t, identity+"status: {a: b}, spec: {"+c.want+"}")
			assert.JSONEq(t, yamledit.JSON(want), yamledit.JSON(got))
		})
	}
}
