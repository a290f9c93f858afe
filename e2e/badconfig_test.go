//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// TestHelm covers Helm 4, which shows no message of a post-renderer.
func TestBadConfigFailsUnderEachHost(t *testing.T) {
	t.Parallel()
	s := newSandbox(t).withImage(t)
	for _, c := range []struct{ host, example, config, command string }{
		{"pipe", "pipe", "scheduling.yaml", "set-scheduling --config scheduling.yaml <app.yaml"},
		{"podman", "pipe", "scheduling.yaml",
			"podman run --rm -i --user nobody --network none -v ./scheduling.yaml:/config.yaml:ro set-scheduling:latest --config /config.yaml <app.yaml"},
		{"kustomize exec", "kustomize-exec", "scheduling.yaml", "kustomize build --enable-alpha-plugins --enable-exec ."},
		{"kustomize container", "kustomize-container", "scheduling.yaml", "kustomize build --enable-alpha-plugins ."},
		{"kubectl kustomize", "kustomize-container", "scheduling.yaml", "kubectl kustomize --enable-alpha-plugins ."},
		{"kpt render", "kpt-render", "package/scheduling.yaml", "kpt fn render package"},
		{"kpt eval", "kpt-render", "package/scheduling.yaml", "kpt fn eval package --exec set-scheduling --fn-config package/scheduling.yaml"},
		{"helm 3", "helm", "scheduling.yaml", "helm3 template ./chart --post-renderer set-scheduling --post-renderer-args --config=scheduling.yaml"},
	} {
		t.Run(c.host, func(t *testing.T) {
			dir := copyExample(t, c.example)
			replace(t, dir, c.config, "\nspec:\n", "\nspec:\n  nodeSelecter: {pool: blue}\n")

			got := s.try(t, dir, c.command)
			assert.NotZero(t, got.exitCode)
			assert.Empty(t, got.stdout)
			assert.Regexp(t, `spec\.nodeSelecter.*nodeSelector.*\[invalid-config\]`, got.stderr)
		})
	}
}
