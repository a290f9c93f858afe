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
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

const (
	podsPath = "/api/v1/namespaces/default/pods"
	// probeLabel has another value on each node, and no random constraint names it.
	probeLabel = "example.com/probe"
)

// pair is one pod spec on one node, and what explain said of it.
type pair struct {
	spec corev1.PodSpec
	node corev1.Node
	fits bool
}

func TestExplainAgreesWithTheScheduler(t *testing.T) {
	const nodeCount, configCount, podsPerConfig = 10, 8, 6
	s, c, d := newSandbox(t), startCluster(t), placementDice{newDice(1)}
	dir := t.TempDir()

	var nodes []corev1.Node
	for i := range nodeCount {
		nodes = append(nodes, d.node(nodeName(i)))
		c.create(t, "/api/v1/nodes", toJSON(t, nodes[i]))
	}
	s.with(c.kubeconfigVariable()).run(t, dir, "kubectl get nodes --output yaml >nodes.yaml")

	var pairs []pair
	for range configCount {
		write(t, dir, "config.json", toJSON(t, d.satisfiable().config()))
		var input strings.Builder
		for i := range podsPerConfig {
			input.WriteString(toJSON(t, d.constraints().pod("pod-"+strconv.Itoa(i))) + "\n")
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

// explainPairs returns each pod of pods.json, before and after the edit, on each node.
func explainPairs(t *testing.T, s sandbox, dir string, nodes []corev1.Node) []pair {
	t.Helper()
	before := documents(t, read(t, dir, "pods.json"))
	after := documents(t, s.run(t, dir, "set-scheduling --config config.json <pods.json"))
	explained := s.try(t, dir, "set-scheduling explain --config config.json --nodes nodes.yaml -o json <pods.json")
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
	index := map[string]int{}
	for i, p := range pairs {
		probe := corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "probe-" + strconv.Itoa(i)}, Spec: *p.spec.DeepCopy()}
		if probe.Spec.NodeSelector == nil {
			probe.Spec.NodeSelector = map[string]string{}
		}
		probe.Spec.NodeSelector[probeLabel] = p.node.Name
		c.create(t, podsPath, toJSON(t, probe))
		index[probe.Name] = i
	}
	// Started last, the scheduler knows every node before it judges a pod.
	c.startScheduler(t)

	bound := make([]bool, len(pairs))
	c.waitFor(t, "the scheduler", func() error {
		list, err := c.request(http.MethodGet, podsPath, "")
		if err != nil {
			return err
		}
		pods := fromJSON[corev1.PodList](t, list).Items
		require.Len(t, pods, len(pairs))
		for _, pod := range pods {
			bound[index[pod.Name]] = pod.Spec.NodeName != ""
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
