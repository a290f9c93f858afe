package nodes

import (
	"flag"
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	scheduling "k8s.io/component-helpers/scheduling/corev1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"pgregory.net/rapid"

	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

type labels = map[string]string

var (
	gpuTaint = corev1.Taint{Key: "gpu", Value: "a100", Effect: corev1.TaintEffectNoSchedule}
	small    = []Node{
		{Name: "m1", Labels: labels{"nodetype": "master", "cores": "8"}},
		{Name: "m2", Labels: labels{"nodetype": "master", "cores": "16"}, Taints: []corev1.Taint{{Key: "node.kubernetes.io/unreachable", Effect: "NoExecute"}}},
		{Name: "w1", Labels: labels{"nodetype": "worker"}, Taints: []corev1.Taint{{Key: "slow", Effect: "PreferNoSchedule"}}},
		{Name: "g1", Labels: labels{"nodetype": "gpu", "cores": "64"}, Taints: []corev1.Taint{gpuTaint}},
		{Name: "s1", Taints: []corev1.Taint{{Key: "spot", Effect: "NoExecute"}}},
	}
)

func requiring(terms ...corev1.NodeSelectorTerm) PodRequirements {
	return PodRequirements{Required: &corev1.NodeSelector{NodeSelectorTerms: terms}}
}

func TestFit(t *testing.T) {
	cluster := NewCluster(small)
	for name, test := range map[string]struct {
		pod  PodRequirements
		want string
	}{
		"state and soft taints keep no pod off": {PodRequirements{}, "m1 m2 w1"},
		"selector":                              {PodRequirements{NodeSelector: labels{"nodetype": "master"}}, "m1 m2"},
		"selector without toleration":           {PodRequirements{NodeSelector: labels{"nodetype": "gpu"}}, ""},
		"every taint tolerated":                 {PodRequirements{Tolerations: []corev1.Toleration{{Operator: "Exists"}}}, "m1 m2 w1 g1 s1"},
		"nodeName bypasses NoSchedule":          {PodRequirements{NodeName: "g1"}, "g1"},
		"nodeName does not bypass NoExecute":    {PodRequirements{NodeName: "s1"}, ""},
		"nodeName does not bypass the selector": {PodRequirements{NodeName: "g1", NodeSelector: labels{"nodetype": "master"}}, ""},
		"terms are alternatives":                {requiring(term(expression("cores", "Gt", "8")), term(expression("cores", "DoesNotExist"))), "m2 w1"},
		"an empty term matches nothing":         {requiring(term()), ""},
		"an invalid term matches nothing":       {requiring(term(expression("cores", "NotIn"))), ""},
	} {
		names := cluster.Names(cluster.Fit(test.pod))
		assert.NotNil(t, names, name)
		assert.Equal(t, test.want, strings.Join(names, " "), name)
	}
}

func TestTransientTaints(t *testing.T) {
	for key, passes := range map[string]bool{
		"node.kubernetes.io/unschedulable":                     true,
		"node.kubernetes.io/disk-pressure":                     true,
		"node.cloudprovider.kubernetes.io/uninitialized":       true,
		"ToBeDeletedByClusterAutoscaler":                       true,
		"startup-taint.cluster-autoscaler.kubernetes.io/agent": true,
		"karpenter.sh/disrupted":                               true,
		"karpenter.sh/disruption":                              true,
		"karpenter.sh/unregistered":                            true,
		"node.kubernetes.io/role":                              false,
		"karpenter.sh/controller":                              false,
		"node-role.kubernetes.io/control-plane":                false,
	} {
		cluster := NewCluster([]Node{{Name: "n", Taints: []corev1.Taint{{Key: key, Effect: corev1.TaintEffectNoSchedule}}}})
		assert.Equal(t, passes, cluster.Fit(PodRequirements{}).Len() == 1, key)
	}
}

func TestNoNodes(t *testing.T) {
	cluster := NewCluster(nil)
	assert.Zero(t, cluster.Fit(requiring(term(expression("a", "Lt", "1")))).Len())
	assert.Equal(t, []string{}, cluster.Names(Set{}))
}

// schedulerFit asks the scheduler's matchers about one node at a time.
func schedulerFit(nodes []Node, pod PodRequirements) []string {
	affinity := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: corev1.PodSpec{
		NodeSelector: pod.NodeSelector,
		Affinity:     &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: pod.Required}},
	}})
	counts := func(taint *corev1.Taint) bool {
		return taint.Key != corev1.TaintNodeNotReady &&
			(taint.Effect == corev1.TaintEffectNoExecute || taint.Effect == corev1.TaintEffectNoSchedule && pod.NodeName == "")
	}
	names := []string{}
	for _, node := range nodes {
		matched, err := affinity.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: node.Labels}})
		_, barred := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Taints, pod.Tolerations, counts, true)
		if matched && err == nil && !barred && (pod.NodeName == "" || pod.NodeName == node.Name) {
			names = append(names, node.Name)
		}
	}
	return names
}

// The generators repeat what is valid, so that invalid parts do not rule out nearly every node.
var (
	anyKey   = rapid.SampledFrom([]string{"a", "b", "c", "a", "b", "bad key"})
	anyValue = rapid.SampledFrom([]string{"1", "x", "2", "10", "", "02", "y", "-3", "bad value"})
	anyName  = rapid.SampledFrom([]string{"n0", "n1", "n2", "n64", "none", ""})

	anyTaintKey = rapid.SampledFrom([]string{"a", "b", corev1.TaintNodeNotReady, "node.kubernetes.io/role", ""})
	anyTaint    = rapid.Custom(func(t *rapid.T) corev1.Taint {
		effect := rapid.SampledFrom(validate.Effects).Draw(t, "effect")
		return corev1.Taint{Key: anyTaintKey.Draw(t, "key"), Value: anyValue.Draw(t, "value"), Effect: corev1.TaintEffect(effect)}
	})
	anyToleration = rapid.Custom(func(t *rapid.T) corev1.Toleration {
		return corev1.Toleration{
			Key:      anyTaintKey.Draw(t, "key"),
			Operator: rapid.SampledFrom([]corev1.TolerationOperator{"Exists", "", "Equal", "Gt", "Lt", "Near"}).Draw(t, "operator"),
			Value:    anyValue.Draw(t, "value"),
			Effect:   corev1.TaintEffect(rapid.SampledFrom(append([]string{""}, validate.Effects...)).Draw(t, "effect")),
		}
	})

	anyOperator = rapid.SampledFrom([]corev1.NodeSelectorOperator{"In", "NotIn", "Gt", "Lt", "Exists", "DoesNotExist", "Near"})
	anyTerm     = rapid.Custom(func(t *rapid.T) corev1.NodeSelectorTerm {
		fieldKey := rapid.SampledFrom([]string{"metadata.name", "metadata.name", "spec.other"})
		return corev1.NodeSelectorTerm{
			MatchExpressions: rapid.SliceOfN(anyRequirement(anyKey, anyValue), 0, 2).Draw(t, "expressions"),
			MatchFields:      rapid.SliceOfN(anyRequirement(fieldKey, anyName), 0, rapid.IntRange(0, 1).Draw(t, "most")).Draw(t, "fields"),
		}
	})
	anyPod = rapid.Custom(func(t *rapid.T) PodRequirements {
		pod := PodRequirements{Tolerations: rapid.SliceOfN(anyToleration, 0, 3).Draw(t, "tolerations")}
		if rapid.IntRange(0, 3).Draw(t, "selector") == 3 {
			pod.NodeSelector = rapid.MapOfN(anyKey, anyValue, 0, 2).Draw(t, "nodeSelector")
		}
		if rapid.IntRange(0, 7).Draw(t, "pinned") == 7 {
			pod.NodeName = anyName.Draw(t, "nodeName")
		}
		if rapid.IntRange(0, 3).Draw(t, "affinity") < 3 {
			pod.Required = &corev1.NodeSelector{NodeSelectorTerms: rapid.SliceOfN(anyTerm, 0, 3).Draw(t, "terms")}
		}
		return pod
	})
)

func anyRequirement(key, value *rapid.Generator[string]) *rapid.Generator[corev1.NodeSelectorRequirement] {
	return rapid.Custom(func(t *rapid.T) corev1.NodeSelectorRequirement {
		operator, count := anyOperator.Draw(t, "operator"), 1
		if strings.Contains(string(operator), "Exist") {
			count = 0
		}
		if rapid.IntRange(0, 3).Draw(t, "any count") == 3 {
			count = rapid.IntRange(0, 3).Draw(t, "count")
		}
		return expression(key.Draw(t, "key"), operator, rapid.SliceOfN(value, count, count).Draw(t, "values")...)
	})
}

// seedRapid makes a property test draw the same cases in each run, unless a seed is given.
func seedRapid(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
}

func TestFitAgreesWithTheScheduler(t *testing.T) {
	seedRapid(t)
	rapid.Check(t, func(t *rapid.T) {
		nodes := make([]Node, rapid.SampledFrom([]int{5, 20, 1, 64, 70}).Draw(t, "nodes"))
		for i := range nodes {
			nodes[i] = Node{
				Name:   fmt.Sprint("n", i),
				Labels: rapid.MapOfN(anyKey, anyValue, 0, 3).Draw(t, "labels"),
				Taints: rapid.SliceOfN(anyTaint, 0, 1+i%2).Draw(t, "taints"),
			}
		}
		// Many pods share the cluster, so that a wrongly kept answer shows.
		cluster := NewCluster(nodes)
		for _, pod := range rapid.SliceOfN(anyPod, 40, 40).Draw(t, "pods") {
			want := schedulerFit(nodes, pod)
			require.Equal(t, want, cluster.Names(cluster.Fit(pod)))
			require.True(t, strings.HasPrefix(cluster.whyNot(pod), fmt.Sprintf("%d/%d ", len(want), len(nodes))))
		}
	})
}

// large has 50 pools, each with its own taint, and no two nodes with the same labels.
func large(size int) []Node {
	nodes := make([]Node, size)
	for i := range nodes {
		name, pool := fmt.Sprint("node-", i), fmt.Sprint("pool-", i%50)
		nodes[i] = Node{
			Name:   name,
			Labels: labels{corev1.LabelHostname: name, "pool": pool, "rank": fmt.Sprint(i), corev1.LabelOSStable: "linux"},
			Taints: []corev1.Taint{{Key: "dedicated", Value: pool, Effect: corev1.TaintEffectNoSchedule}},
		}
	}
	return nodes
}

// distinctPod shares neither of its expressions with another.
func distinctPod(i int) PodRequirements {
	pod := requiring(term(expression(corev1.LabelHostname, "NotIn", fmt.Sprint("node-", i)), expression("rank", "Gt", fmt.Sprint(i/2))))
	pod.NodeSelector = labels{corev1.LabelOSStable: "linux"}
	pod.Tolerations = []corev1.Toleration{{Key: "dedicated", Value: fmt.Sprint("pool-", i%50)}}
	return pod
}

func TestFitFromManyGoroutines(t *testing.T) {
	nodes := large(300)
	cluster := NewCluster(nodes)
	var group sync.WaitGroup
	for i := range 32 {
		group.Go(func() {
			pod := distinctPod(i / 2)
			assert.Equal(t, schedulerFit(nodes, pod), cluster.Names(cluster.Fit(pod)))
		})
	}
	group.Wait()
}

func BenchmarkFit2000PodsOn5000Nodes(b *testing.B) {
	nodes, pods := large(5000), make([]PodRequirements, 2000)
	for i := range pods {
		pods[i] = distinctPod(i)
	}
	for b.Loop() {
		cluster := NewCluster(nodes)
		for _, pod := range pods {
			if cluster.Fit(pod).Len() == 0 {
				b.Fatal("a pod fits no node")
			}
		}
	}
}
