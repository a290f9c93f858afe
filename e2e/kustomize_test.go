//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestKustomize(t *testing.T) {
	t.Parallel()
	const build = "kustomize build --enable-alpha-plugins --enable-exec ."
	s := newSandbox(t)

	t.Run("check fails until the manifests have the constraints", func(t *testing.T) {
		dir := copyExample(t, "kustomize-exec")
		replace(t, dir, "scheduling.yaml", "\nspec:\n", "\nspec:\n  check: true\n")
		got := s.try(t, dir, build)
		assert.NotZero(t, got.exitCode)
		assert.Empty(t, got.stdout)
		assert.Regexp(t, `Deployment/api.*\[pending-change\]`, got.stderr)

		write(t, dir, "app.yaml", read(t, dir, "expected.yaml"))
		assert.Equal(t, read(t, dir, "expected.yaml"), s.run(t, dir, build))
	})
	t.Run("a warning is shown and the build goes on", func(t *testing.T) {
		dir := copyExample(t, "kustomize-exec")
		replace(t, dir, "scheduling.yaml", "\nspec:\n", "\nspec:\n  nodeSelector: {nodetype: storage}\n")
		got := s.try(t, dir, build)
		assert.Zero(t, got.exitCode)
		assert.Contains(t, got.stdout, "nodetype: storage")
		assert.Regexp(t, `warning: .*Deployment/api.*\[overridden\]`, got.stderr)
	})
	t.Run("a stranded pod fails the build", func(t *testing.T) {
		dir := copyExample(t, "kustomize-exec")
		replace(t, dir, "scheduling.yaml", "\nspec:\n", "\nspec:\n  nodes: [{name: w2, labels: {nodename: caas_worker2}}]\n")
		got := s.try(t, dir, build)
		assert.NotZero(t, got.exitCode)
		assert.Regexp(t, `kubectl label .*w2.*nodetype=caas_worker.*\[stranded\]`, got.stderr)
	})
	t.Run("strings that look like other types stay strings", func(t *testing.T) {
		dir := copyExample(t, "kustomize-exec")
		replace(t, dir, "scheduling.yaml", "\nspec:\n", "\nspec:\n  nodeSelector: {gpu: \"on\", version: \"1.10\"}\n")
		got := s.run(t, dir, build)
		assert.Contains(t, got, `gpu: "on"`)
		assert.Contains(t, got, `version: "1.10"`)
	})
	t.Run("without --enable-exec the function is skipped", func(t *testing.T) {
		got := s.run(t, copyExample(t, "kustomize-exec"), "kustomize build --enable-alpha-plugins .")
		assert.Contains(t, got, "nodename: caas_worker2")
	})
}
