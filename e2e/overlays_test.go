//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestOverlaysBuildToWhatTheFunctionMakesOfThem(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir := copyExample(t, "kustomize-overlays")
	folders := []string{"base", "overlays/dev", "overlays/prod"}
	wanted := map[string]string{}
	for _, folder := range folders {
		before := s.run(t, dir, "kustomize build "+folder)
		wanted[folder] = s.run(t, dir, "kustomize build "+folder+" | set-scheduling --quiet --config scheduling.yaml")
		require.NotEqual(t, before, wanted[folder])
	}

	s.run(t, dir, "set-scheduling --config scheduling.yaml --write base overlays")
	for _, folder := range folders {
		assert.YAMLEq(t, wanted[folder], s.run(t, dir, "kustomize build "+folder), folder)
	}
	s.run(t, dir, "set-scheduling --config scheduling.yaml --check --strict base overlays")
}
