//go:build e2e

package e2e

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestHelm(t *testing.T) {
	t.Parallel()
	const flags = " disks ./chart --post-renderer set-scheduling --post-renderer-args --config=scheduling.yaml"
	s := newSandbox(t)
	dir := copyExample(t, "helm")
	s.run(t, dir, "helm plugin install ./plugin")

	configured := []corev1.Toleration{
		{Key: "dedicated", Value: "storage", Effect: corev1.TaintEffectNoSchedule},
		{Key: "node-role.kubernetes.io/control-plane", Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule},
	}
	for _, c := range []struct {
		name, command string
		hook          []corev1.Toleration
	}{
		{"Helm 4 passes hooks", "helm template" + flags, configured},
		{"Helm 3 does not", "helm3 template" + flags, nil},
		{"a pipe after Helm 3 does", "helm3 template disks ./chart | set-scheduling --config scheduling.yaml", configured},
	} {
		t.Run(c.name, func(t *testing.T) {
			got := map[string][]corev1.Toleration{}
			for _, document := range documents(t, s.run(t, dir, c.command)) {
				w := fromJSON[struct {
					Kind string
					Spec struct{ Template corev1.PodTemplateSpec }
				}](t, document)
				got[w.Kind] = w.Spec.Template.Spec.Tolerations
			}
			assert.Equal(t, map[string][]corev1.Toleration{"DaemonSet": configured, "Job": c.hook}, got)
		})
	}

	// Helm 4 drops standard error even when the run fails, which leaves the report.
	failure := func(t *testing.T, dir, moreFlags string) (report string) {
		got := s.try(t, dir, "helm template"+flags+" --post-renderer-args --report=report.json"+moreFlags)
		assert.NotZero(t, got.exitCode)
		assert.Empty(t, got.stdout)
		assert.Contains(t, got.stderr, `plugin "set-scheduling" exited with error`)
		return read(t, dir, "report.json")
	}
	t.Run("--strict stops Helm 4", func(t *testing.T) {
		assert.Contains(t, failure(t, copyExample(t, "helm"), " --post-renderer-args --strict"), `"control-plane-exposed"`)
	})
	t.Run("a bad config stops Helm 4", func(t *testing.T) {
		dir := copyExample(t, "helm")
		replace(t, dir, "scheduling.yaml", "tolerations:", "toleration:")
		assert.Regexp(t, `"invalid-config".*spec\.toleration\b.*tolerations`, failure(t, dir, ""))
	})
}
