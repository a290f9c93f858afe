package nodes

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
)

func TestDescribe(t *testing.T) {
	cluster := NewCluster(small)
	assert.Equal(t, "3 of 5: nodetype=master (2), w1", cluster.Describe(cluster.Fit(PodRequirements{})))
	assert.Equal(t, "1 of 5: m2", cluster.Describe(cluster.Fit(PodRequirements{NodeName: "m2"})))
	assert.Equal(t, "0 of 5", cluster.Describe(Set{}))

	cluster = NewCluster(large(500))
	assert.Equal(t, "500 of 500: pool=pool-0 (10), pool=pool-1 (10), pool=pool-2 (10), 470 more", cluster.Describe(cluster.all))
}

func TestAPoolGoesByItsName(t *testing.T) {
	cluster := clusterOf(t, nodePoolYAML("a", "metadata: {labels: {pool: x}}")+nodePoolYAML("b", "metadata: {labels: {pool: x}}"))
	assert.Equal(t, "2 of 2: a, b", cluster.Describe(cluster.all))
}

func TestTheMostTellingLabelNamesAPool(t *testing.T) {
	const zone, role = corev1.LabelTopologyZone, "node-role.kubernetes.io/control-plane"
	for want, labelSets := range map[string][]labels{
		"nodepool=a (2), n2":      {{"karpenter.sh/nodepool": "a", "team": "x"}, {"karpenter.sh/nodepool": "a", "team": "y"}, {"team": "y"}},
		"control-plane (2), n2":   {{role: "", zone: "z1"}, {role: "", zone: "z2"}, {zone: "z2"}},
		"n0, team=y (2)":          {{"team": "x", zone: "z1"}, {"team": "y", zone: "z1"}, {"team": "y", zone: "z2"}},
		"instance-type=large (3)": {{corev1.LabelInstanceTypeStable: "large"}, {corev1.LabelInstanceTypeStable: "large"}, {corev1.LabelInstanceTypeStable: "large"}},
		"n0, n1, n2":              {{"rack": "r1", "site": "a"}, {"rack": "r2", "site": "a"}, {"rack": "r3", "site": "a"}},
	} {
		var nodes []Node
		for i, set := range labelSets {
			nodes = append(nodes, Node{Name: fmt.Sprint("n", i), Labels: set})
		}
		cluster := NewCluster(nodes)
		assert.Equal(t, "3 of 3: "+want, cluster.Describe(cluster.all))
	}
}
