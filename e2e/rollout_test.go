//go:build e2e

package e2e

import (
	"errors"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
)

const deploymentsPath = "/apis/apps/v1/namespaces/default/deployments"

// replicas-blocked is not given for a Deployment that the real controller and scheduler roll out to its end.
func TestBlockedRolloutsAgreeWithTheController(t *testing.T) {
	t.Parallel()
	const moveCount = 50
	s := newSandbox(t)
	c := startCluster(t)
	d := newDice(4)
	dir := t.TempDir()
	write(t, dir, "config.json", toNewPool)

	var moves []move
	for i := range moveCount {
		m := d.rollout("move-" + strconv.Itoa(i))
		for _, node := range m.nodes {
			c.create(t, "/api/v1/nodes", toJSON(t, node))
		}
		c.create(t, deploymentsPath, toJSON(t, m.workloads[0]))
		moves = append(moves, m)
	}
	c.startScheduler(t)
	c.start(t, "kube-controller-manager", "--kubeconfig=kubeconfig", "--secure-port=0", "--leader-elect=false",
		"--controllers=deployment-controller,replicaset-controller", "--kube-api-qps=1000", "--kube-api-burst=1000")
	running, isRolledOut := c.runPods(t)
	require.Len(t, isRolledOut, moveCount, "a Deployment does not run even before the edit")

	warnings := map[string]string{}
	for _, m := range moves {
		cluster := stream(t, m.nodes)
		if d.chance(50) {
			cluster += stream(t, running[m.name])
		}
		write(t, dir, "cluster.json", cluster)
		write(t, dir, "app.json", toJSON(t, m.workloads[0]))
		got := s.try(t, dir, "set-scheduling --nodes cluster.json --config config.json <app.json")
		require.Zero(t, got.exitCode, got.stderr)
		warnings[m.name] = got.stderr
		_, err := c.request(http.MethodPut, deploymentsPath+"/"+m.name, got.stdout)
		require.NoError(t, err)
	}

	_, isRolledOut = c.runPods(t)
	var caught, forSpare int
	for name, text := range warnings {
		if strings.Contains(text, "[replicas-blocked]") {
			assert.False(t, isRolledOut[name], "%s was rolled out, in spite of\n%s", name, text)
			caught++
		}
		if strings.Contains(text, "spare") {
			forSpare++
		}
	}
	t.Logf("of %d rollouts, %d are stuck, and %d get the warning, %d for want of a spare", moveCount, moveCount-len(isRolledOut), caught, forSpare)
	assert.Greater(t, min(forSpare, len(isRolledOut)), moveCount/15, "one answer is too rare for the sample to show much")
}

// rollout has one Deployment whose replicas keep apart, on about as many hosts or zones.
func (d dice) rollout(name string) move {
	m := move{name: name}
	replicas := 1 + d.IntN(4)
	pools := slices.Repeat([]string{"new"}, max(1, replicas+pick(d, -1, 0, 0, 0, 1)))
	for len(pools) < replicas || d.chance(25) {
		pools = append(pools, "old")
	}
	for i, pool := range pools {
		m.addNode(pool, "zone-"+strconv.Itoa(i), requests("4", "8Gi"), 110)
	}

	workload := appsv1.Deployment{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}}
	workload.Name = name
	workload.Spec.Replicas = new(int32(replicas))
	workload.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
	workload.Spec.Template.Labels = workload.Spec.Selector.MatchLabels
	workload.Spec.Strategy = pick(d, appsv1.DeploymentStrategy{}, appsv1.DeploymentStrategy{}, withMaxUnavailable(0), withMaxUnavailable(1),
		appsv1.DeploymentStrategy{Type: appsv1.RecreateDeploymentStrategyType})

	term := corev1.PodAffinityTerm{LabelSelector: workload.Spec.Selector, TopologyKey: pick(d, corev1.LabelHostname, corev1.LabelTopologyZone)}
	if d.chance(15) {
		term.MatchLabelKeys = []string{appsv1.DefaultDeploymentUniqueLabelKey}
	}
	spec := m.podSpec(nil)
	spec.Affinity = apartBy(term)
	spec.TerminationGracePeriodSeconds = new(int64(0)) // No kubelet would confirm that the pod has gone.
	workload.Spec.Template.Spec = spec
	m.workloads = append(m.workloads, workload)
	return m
}

func withMaxUnavailable(pods int32) appsv1.DeploymentStrategy {
	return appsv1.DeploymentStrategy{RollingUpdate: &appsv1.RollingUpdateDeployment{MaxUnavailable: new(intstr.FromInt32(pods))}}
}

// runPods stands in for the kubelets until each Deployment is rolled out, or has a pod that stays pending.
// It returns the pods by Deployment, and the names of those that are rolled out.
func (c *cluster) runPods(t *testing.T) (pods map[string][]corev1.Pod, isRolledOut map[string]bool) {
	t.Helper()
	// The scheduler tries a pod again a second or two after another has made way.
	const quietRounds = 8
	var quiet int
	var last string
	c.waitFor(t, "the rollouts", func() error {
		list, err := c.request(http.MethodGet, podsPath, "")
		require.NoError(t, err)
		pods = map[string][]corev1.Pod{}
		versions := ""
		isPending := map[string]bool{}
		for _, pod := range fromJSON[corev1.PodList](t, list).Items {
			pod.TypeMeta = metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}
			name := pod.Labels["app"]
			pods[name] = append(pods[name], pod)
			versions += pod.ResourceVersion + " "
			isPending[name] = isPending[name] || slices.ContainsFunc(pod.Status.Conditions, isUnschedulable)
			if pod.Spec.NodeName != "" && pod.Status.Phase != corev1.PodRunning {
				c.markReady(t, pod)
			}
		}

		list, err = c.request(http.MethodGet, deploymentsPath, "")
		require.NoError(t, err)
		isRolledOut = map[string]bool{}
		for _, deployment := range fromJSON[appsv1.DeploymentList](t, list).Items {
			status, replicas := deployment.Status, *deployment.Spec.Replicas
			isCurrent := status.ObservedGeneration == deployment.Generation
			if isCurrent && status.Replicas == replicas && status.UpdatedReplicas == replicas && status.AvailableReplicas == replicas {
				isRolledOut[deployment.Name] = true
			} else if !isPending[deployment.Name] {
				quiet = 0
			}
		}
		if versions != last {
			last, quiet = versions, 0
		}
		if quiet++; quiet < quietRounds {
			return errors.New("pods still change")
		}
		return nil
	})
	return pods, isRolledOut
}

func (c *cluster) markReady(t *testing.T, pod corev1.Pod) {
	t.Helper()
	pod.Status.Phase = corev1.PodRunning
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue, LastTransitionTime: pod.CreationTimestamp}}
	_, err := c.request(http.MethodPut, podsPath+"/"+pod.Name+"/status", toJSON(t, pod))
	// The pod may have changed or gone since it was listed. The next round sees to it.
	if refused, isRefusal := errors.AsType[refusal](err); !isRefusal || refused.status != http.StatusConflict && refused.status != http.StatusNotFound {
		require.NoError(t, err)
	}
}
