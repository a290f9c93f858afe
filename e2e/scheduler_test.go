//go:build e2e

package e2e

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

const (
	nodeCount = 10
	podsPath  = "/api/v1/namespaces/default/pods"
	// probeLabel has another value on each node and each probe, and no random constraint names it.
	probeLabel = "example.com/probe"
)

// pair is one pod spec on one node, and what explain said of it.
type pair struct {
	spec corev1.PodSpec
	node corev1.Node
	fits bool
}

func TestExplainAgreesWithTheScheduler(t *testing.T) {
	t.Parallel()
	const configCount, podsPerConfig = 16, 6
	s := newSandbox(t)
	c := startCluster(t, "RuntimeClass")
	d := placementDice{newDice(1)}
	dir := t.TempDir()
	nodes := createNodes(t, s, c, d, dir)
	objects := createClassesAndVolumes(t, c, d)
	write(t, dir, "objects.json", objects)

	var pairs []pair
	for range configCount {
		write(t, dir, "config.json", toJSON(t, d.satisfiable().config()))
		var input strings.Builder
		for i := range podsPerConfig {
			input.WriteString(toJSON(t, d.pod("pod-"+strconv.Itoa(i))) + "\n")
		}
		write(t, dir, "pods.json", input.String())
		pairs = append(pairs, explainPairs(t, s, dir, nodes)...)
	}
	require.Len(t, pairs, 2*configCount*podsPerConfig*nodeCount)

	bound, fitting := schedule(t, c, pairs), 0
	for i, p := range pairs {
		assert.Equal(t, bound[i], p.fits, "the scheduler (expected) and explain differ on\npod: %s\nnode: %s", toJSON(t, p.spec), toJSON(t, p.node))
		if bound[i] {
			fitting++
		}
	}
	t.Logf("%d pairs, of which the scheduler bound %d", len(pairs), fitting)
	assert.Greater(t, min(fitting, len(pairs)-fitting), len(pairs)/10, "one answer is too rare for the sample to show much")
}

// createNodes also saves them in nodes.yaml.
func createNodes(t *testing.T, s sandbox, c *cluster, d placementDice, dir string) []corev1.Node {
	t.Helper()
	var nodes []corev1.Node
	for i := range nodeCount {
		nodes = append(nodes, d.node(nodeName(i)))
		c.create(t, "/api/v1/nodes", toJSON(t, nodes[i]))
	}
	s.with(c.kubeconfigVariable()).run(t, dir, "kubectl get nodes --output yaml >nodes.yaml")
	return nodes
}

// createClassesAndVolumes returns them as a stream.
func createClassesAndVolumes(t *testing.T, c *cluster, d placementDice) string {
	t.Helper()
	var stream strings.Builder
	create := func(path, object string) {
		c.create(t, path, object)
		stream.WriteString(object + "\n")
	}
	for i := range runtimeClassCount {
		create("/apis/node.k8s.io/v1/runtimeclasses", toJSON(t, d.runtimeClass(runtimeClassName(i))))
	}
	for i := range volumeCount {
		volume, claim := d.boundVolume(volumeName(i))
		create("/api/v1/persistentvolumes", toJSON(t, volume))
		create("/api/v1/namespaces/default/persistentvolumeclaims", toJSON(t, claim))
	}
	return stream.String()
}

// explainPairs returns each pod of pods.json, before and after the edit, on each node.
func explainPairs(t *testing.T, s sandbox, dir string, nodes []corev1.Node) []pair {
	t.Helper()
	before := documents(t, read(t, dir, "pods.json"))
	after := documents(t, s.run(t, dir, "set-scheduling --config config.json <pods.json"))
	explained := s.try(t, dir, "cat pods.json objects.json | set-scheduling explain --config config.json --nodes nodes.yaml -o json")
	workloads := fromJSON[struct {
		Workloads []struct{ Before, After []string }
	}](t, explained.stdout).Workloads
	require.Len(t, after, len(before))
	require.Len(t, workloads, len(before))

	var pairs []pair
	exitCode := 0
	for i, w := range workloads {
		if len(w.Before) > 0 && len(w.After) == 0 {
			exitCode = 1
		}
		for _, node := range nodes {
			pairs = append(pairs,
				pair{fromJSON[corev1.Pod](t, before[i]).Spec, node, slices.Contains(w.Before, node.Name)},
				pair{fromJSON[corev1.Pod](t, after[i]).Spec, node, slices.Contains(w.After, node.Name)})
		}
	}
	assert.Equal(t, exitCode, explained.exitCode, "explain fails exactly if a pod is stranded\n%s", explained.stderr)
	return pairs
}

// schedule makes a pod for each pair that may go to its node only, and reports which were bound.
func schedule(t *testing.T, c *cluster, pairs []pair) []bool {
	t.Helper()
	probes := make([]corev1.Pod, len(pairs))
	for i, p := range pairs {
		probe := &probes[i]
		probe.Name = "probe-" + strconv.Itoa(i)
		probe.Labels = map[string]string{"app": "probe", probeLabel: probe.Name}
		probe.Spec = *p.spec.DeepCopy()
		if probe.Spec.NodeSelector == nil {
			probe.Spec.NodeSelector = map[string]string{}
		}
		probe.Spec.NodeSelector[probeLabel] = p.node.Name
	}
	isBound := c.bind(t, probes)
	bound := make([]bool, len(probes))
	for i, probe := range probes {
		bound[i] = isBound[probe.Name]
	}
	return bound
}

// bind creates the pods, lets the scheduler judge each, and reports by name which it has bound.
func (c *cluster) bind(t *testing.T, pods []corev1.Pod) map[string]bool {
	t.Helper()
	admitted := 0
	for _, pod := range pods {
		_, err := c.request(http.MethodPost, podsPath, toJSON(t, pod))
		// Admission refuses a pod whose nodeSelector clashes with that of its RuntimeClass.
		if err != nil && strings.Contains(err.Error(), "conflict: runtimeClass.scheduling.nodeSelector") {
			continue
		}
		require.NoError(t, err, toJSON(t, pod))
		admitted++
	}
	// Started last, the scheduler knows every node before it judges a pod.
	c.startScheduler(t)

	bound := map[string]bool{}
	c.waitFor(t, "the scheduler", func() error {
		list, err := c.request(http.MethodGet, podsPath, "")
		if err != nil {
			return err
		}
		judged := fromJSON[corev1.PodList](t, list).Items
		require.Len(t, judged, admitted)
		for _, pod := range judged {
			bound[pod.Name] = pod.Spec.NodeName != ""
			if pod.Spec.NodeName == "" && !slices.ContainsFunc(pod.Status.Conditions, isUnschedulable) {
				return fmt.Errorf("%s is not judged yet: %v", pod.Name, pod.Status.Conditions)
			}
		}
		return nil
	})
	return bound
}

func isUnschedulable(condition corev1.PodCondition) bool {
	return condition.Type == corev1.PodScheduled && condition.Reason == corev1.PodReasonUnschedulable
}
