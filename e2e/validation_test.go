//go:build e2e

package e2e

import (
	"errors"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// The config check differs from the API server in two stated ways: it refuses node constraints that
// no node could meet, and it takes a term without a labelSelector, which it fills in later.
func TestConfigCheckAgreesWithTheAPIServer(t *testing.T) {
	t.Parallel()
	const sets = 1000
	s, c, d := newSandbox(t), startCluster(t), validityDice{newDice(1)}
	dir := t.TempDir()
	write(t, dir, "input.yaml", "apiVersion: v1\nkind: Namespace\nmetadata: {name: empty}\n")

	var accepted, invalid, contradictory int
	for range sets {
		set := d.constraints()
		config := toJSON(t, set.config())
		write(t, dir, "config.json", config)
		got := s.try(t, dir, "set-scheduling --config config.json <input.yaml")

		_, err := c.request(http.MethodPost, podsPath+"?dryRun=All&fieldValidation=Strict", toJSON(t, podWithSelectors(set)))
		switch {
		case err != nil:
			answer, answered := errors.AsType[refusal](err)
			require.True(t, answered && answer.status == http.StatusUnprocessableEntity, "%s\n%v", config, err)
			invalid++
			assert.Equal(t, 2, got.exitCode, "the API server refuses\n%s\n%s", config, fromJSON[metav1.Status](t, answer.body).Message)
		case !someNodeMatches(set):
			contradictory++
			assert.Equal(t, 2, got.exitCode, "no node could meet\n%s", config)
		default:
			accepted++
			assert.Zero(t, got.exitCode, "the API server accepts\n%s\n%s", config, got.stderr)
		}
		if got.exitCode == 2 {
			assert.Contains(t, got.stderr, "[invalid-config]")
		}
	}
	t.Logf("%d sets: %d accepted, %d invalid, %d valid but contradictory", sets, accepted, invalid, contradictory)
	assert.Greater(t, min(accepted, invalid), sets/5, "one answer is too rare for the sample to show much")
	assert.NotZero(t, contradictory)
}

// podWithSelectors is the pod that a run would make of c. It has every label that a term can name,
// since the API server checks matchLabelKeys only against labels that are there.
func podWithSelectors(c constraints) *corev1.Pod {
	pod := new(c.pod("pod")).DeepCopy()
	pod.Labels = map[string]string{"own": "own"}
	for _, key := range validKeys {
		pod.Labels[key] = "a"
	}
	fill := func(selector **metav1.LabelSelector) {
		if *selector == nil {
			*selector = &metav1.LabelSelector{MatchLabels: map[string]string{"own": "own"}}
		}
	}
	fillTerms := func(required []corev1.PodAffinityTerm, preferred []corev1.WeightedPodAffinityTerm) {
		for i := range required {
			fill(&required[i].LabelSelector)
		}
		for i := range preferred {
			fill(&preferred[i].PodAffinityTerm.LabelSelector)
		}
	}
	for i := range pod.Spec.TopologySpreadConstraints {
		fill(&pod.Spec.TopologySpreadConstraints[i].LabelSelector)
	}
	if a := pod.Spec.Affinity; a != nil && a.PodAffinity != nil {
		fillTerms(a.PodAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if a := pod.Spec.Affinity; a != nil && a.PodAntiAffinity != nil {
		fillTerms(a.PodAntiAffinity.RequiredDuringSchedulingIgnoredDuringExecution, a.PodAntiAffinity.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	return pod
}
