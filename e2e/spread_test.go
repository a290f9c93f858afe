//go:build e2e

package e2e

import (
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

// A workload that fits some node has a replica left pending exactly if the run that gave it a hard spread said so.
func TestSpreadBlockedAgreesWithTheScheduler(t *testing.T) {
	t.Parallel()
	// With a maxSkew of 1, a blocked spread has room for fewer pods than there are nodes.
	const workloadCount, replicas = 60, nodeCount
	s := newSandbox(t)
	c := startCluster(t)
	d := placementDice{newDice(2)}
	dir := t.TempDir()
	createNodes(t, s, c, d, dir)

	warned := map[string]bool{}
	var pods []corev1.Pod
	for i := range workloadCount {
		name := "app-" + strconv.Itoa(i)
		own := constraints{Tolerations: several(d.dice, 0, 2, d.toleration)}
		if d.chance(50) {
			own.NodeSelector = map[string]string{pick(d.dice, placementKeys...): d.value()}
		}
		pod := own.pod(name)
		pod.Labels = map[string]string{"app": name}
		write(t, dir, "pod.json", toJSON(t, pod))
		write(t, dir, "config.json", toJSON(t, constraints{TopologySpreadConstraints: d.ownSpread()}.config()))

		got := s.try(t, dir, "set-scheduling --config config.json --nodes nodes.yaml <pod.json")
		if strings.Contains(got.stderr, "[stranded]") || strings.Contains(got.stderr, "[no-fit]") {
			continue
		}
		warned[name] = strings.Contains(got.stderr, "[spread-blocked]")
		for replica := range replicas {
			pod = fromJSON[corev1.Pod](t, got.stdout)
			pod.Name += "-" + strconv.Itoa(replica)
			pods = append(pods, pod)
		}
	}

	bound := c.bind(t, pods)
	pending := map[string]bool{}
	for _, pod := range pods {
		if !bound[pod.Name] {
			pending[pod.Labels["app"]] = true
		}
	}
	for name := range warned {
		assert.Equal(t, pending[name], warned[name], "the scheduler (expected) and the warning differ on %s", name)
	}
	t.Logf("%d workloads, of which %d have a pending replica", len(warned), len(pending))
	assert.Greater(t, min(len(pending), len(warned)-len(pending)), len(warned)/10, "one answer is too rare for the sample to show much")
}

// ownSpread is a hard spread that gets the workload's own selector.
func (d placementDice) ownSpread() []corev1.TopologySpreadConstraint {
	policy := func() *corev1.NodeInclusionPolicy {
		return pick(d.dice, nil, new(corev1.NodeInclusionPolicyHonor), new(corev1.NodeInclusionPolicyIgnore))
	}
	return []corev1.TopologySpreadConstraint{{
		MaxSkew:            1,
		TopologyKey:        pick(d.dice, append([]string{probeLabel}, placementKeys...)...),
		WhenUnsatisfiable:  corev1.DoNotSchedule,
		NodeAffinityPolicy: policy(),
		NodeTaintsPolicy:   policy(),
	}}
}
