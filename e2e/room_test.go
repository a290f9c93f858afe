//go:build e2e

package e2e

import (
	"fmt"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// moveLabel keeps the nodes and pods of each move to themselves, so that one cluster holds them all.
const moveLabel = "example.com/move"

// move is some workloads that go from a large old node to a few new ones.
type move struct {
	name      string
	nodes     []corev1.Node
	running   []corev1.Pod
	agents    []appsv1.DaemonSet
	workloads []appsv1.Deployment
}

// Neither warning is given for a move in which the scheduler binds every pod.
func TestRoomAndReplicasAgreeWithTheScheduler(t *testing.T) {
	t.Parallel()
	const moveCount = 150
	s := newSandbox(t)
	c := startCluster(t)
	d := newDice(3)
	dir := t.TempDir()
	write(t, dir, "config.json", toNewPool)

	warnings := map[string]string{}
	var pods []corev1.Pod
	for i := range moveCount {
		m := d.move("move-" + strconv.Itoa(i))
		for _, node := range m.nodes {
			c.create(t, "/api/v1/nodes", toJSON(t, node))
		}
		write(t, dir, "cluster.json", stream(t, m.nodes)+stream(t, m.running))
		write(t, dir, "apps.json", stream(t, m.agents)+stream(t, m.workloads))
		got := s.try(t, dir, "set-scheduling --verbose --nodes cluster.json --config config.json <apps.json")
		assert.Zero(t, got.exitCode, got.stderr)
		warnings[m.name] = got.stderr
		pods = append(pods, m.podsAfter(t, documents(t, got.stdout))...)
	}

	bound := c.bind(t, pods)
	hasPending := map[string]bool{}
	for _, pod := range pods {
		if !bound[pod.Name] {
			hasPending[pod.Spec.NodeSelector[moveLabel]] = true
		}
	}
	var caught, noRoom, blocked int
	for name, text := range warnings {
		lacksRoom := strings.Contains(text, "[no-room]")
		isBlocked := strings.Contains(text, "[replicas-blocked]")
		if lacksRoom || isBlocked {
			assert.True(t, hasPending[name], "the scheduler bound all pods of %s, in spite of\n%s", name, text)
			caught++
		}
		if lacksRoom {
			noRoom++
		}
		if isBlocked {
			blocked++
		}
	}
	t.Logf("of %d moves, %d leave a pod pending, and %d get a warning: %d no-room, %d replicas-blocked", moveCount, len(hasPending), caught, noRoom, blocked)
	assert.Greater(t, min(noRoom, blocked, moveCount-len(hasPending)), moveCount/15, "one answer is too rare for the sample to show much")
	assert.Greater(t, caught, len(hasPending)*3/4, "too many failures go unnoticed")
}

const toNewPool = `{"apiVersion": "set-scheduling.fn/v1", "kind": "SetScheduling", "metadata": {"name": "move"},
"spec": {"include": [{"kind": "Deployment"}], "nodeSelector": {"pool": "new"}}}`

func stream[T any](t *testing.T, objects []T) string {
	t.Helper()
	var text strings.Builder
	for _, object := range objects {
		text.WriteString(toJSON(t, object) + "\n")
	}
	return text.String()
}

func (d dice) move(name string) move {
	m := move{name: name}
	// The old nodes have room for all, in enough hosts and zones.
	for i := range 5 {
		m.addNode("old", "zone-"+strconv.Itoa(i), requests("64", "256Gi"), 110)
	}
	for range 1 + d.IntN(4) {
		node := m.addNode("new", "zone-"+strconv.Itoa(d.IntN(3)), requests(pick(d, "2", "4", "8"), pick(d, "8Gi", "16Gi")), pick(d, 4, 110, 110))
		if d.chance(30) {
			pod := m.pod(node+"-db", m.podSpec(requests("500m", "1Gi")))
			pod.Spec.NodeName = node
			m.running = append(m.running, pod)
		}
	}
	if d.chance(50) {
		agent := appsv1.DaemonSet{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "DaemonSet"}}
		agent.Name = name + "-agent"
		agent.Spec.Template.Spec = m.podSpec(requests("250m", "512Mi"))
		m.agents = append(m.agents, agent)
	}
	for i := range 1 + d.IntN(3) {
		m.workloads = append(m.workloads, d.workload(&m, fmt.Sprintf("%s-app-%d", name, i)))
	}
	return m
}

func (d dice) workload(m *move, name string) appsv1.Deployment {
	workload := appsv1.Deployment{TypeMeta: metav1.TypeMeta{APIVersion: "apps/v1", Kind: "Deployment"}}
	workload.Name = name
	workload.Spec.Replicas = new(int32(1 + d.IntN(4)))
	workload.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{"app": name}}
	workload.Spec.Template.Labels = workload.Spec.Selector.MatchLabels
	spec := m.podSpec(requests(pick(d, "100m", "500m", "1", "1500m", "3"), pick(d, "256Mi", "1Gi", "2Gi", "6Gi")))
	if d.chance(15) {
		spec.InitContainers = m.podSpec(requests(pick(d, "250m", "3"), "128Mi")).Containers
		spec.InitContainers[0].Name = "first"
		spec.InitContainers[0].RestartPolicy = pick(d, nil, new(corev1.ContainerRestartPolicyAlways))
	}
	if d.chance(25) {
		term := corev1.PodAffinityTerm{LabelSelector: workload.Spec.Selector, TopologyKey: pick(d, corev1.LabelHostname, corev1.LabelTopologyZone)}
		spec.Affinity = apartBy(term)
	}
	workload.Spec.Template.Spec = spec
	return workload
}

func apartBy(term corev1.PodAffinityTerm) *corev1.Affinity {
	return &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term}}}
}

func requests(cpu, memory string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: resource.MustParse(cpu), corev1.ResourceMemory: resource.MustParse(memory)}
}

func (m *move) addNode(pool, zone string, allocatable corev1.ResourceList, slots int) (name string) {
	node := corev1.Node{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Node"}}
	node.Name = fmt.Sprintf("%s-node-%d", m.name, len(m.nodes))
	node.Labels = map[string]string{moveLabel: m.name, "pool": pool, corev1.LabelHostname: node.Name, corev1.LabelTopologyZone: zone}
	allocatable[corev1.ResourcePods] = *resource.NewQuantity(int64(slots), resource.DecimalSI)
	node.Status.Allocatable = allocatable
	node.Status.Capacity = allocatable
	m.nodes = append(m.nodes, node)
	return node.Name
}

func (m *move) podSpec(requests corev1.ResourceList) corev1.PodSpec {
	return corev1.PodSpec{
		NodeSelector: map[string]string{moveLabel: m.name},
		Containers:   []corev1.Container{{Name: "app", Image: "example.com/app", Resources: corev1.ResourceRequirements{Requests: requests}}},
	}
}

func (m *move) pod(name string, spec corev1.PodSpec) corev1.Pod {
	return corev1.Pod{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"}, ObjectMeta: metav1.ObjectMeta{Name: name, Namespace: "default"}, Spec: spec}
}

// podsAfter does what the controllers would with the edited manifests.
func (m *move) podsAfter(t *testing.T, edited []string) []corev1.Pod {
	t.Helper()
	pods := m.running
	for _, agent := range m.agents {
		for _, node := range m.nodes {
			pod := m.pod(node.Name+"-agent", agent.Spec.Template.Spec)
			pod.Spec.NodeName = node.Name
			pods = append(pods, pod)
		}
	}
	for _, document := range edited[len(m.agents):] {
		workload := fromJSON[appsv1.Deployment](t, document)
		for replica := range *workload.Spec.Replicas {
			pod := m.pod(fmt.Sprintf("%s-%d", workload.Name, replica), workload.Spec.Template.Spec)
			pod.Labels = workload.Spec.Template.Labels
			pods = append(pods, pod)
		}
	}
	return pods
}
