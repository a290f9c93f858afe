package nodes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestWhyNot(t *testing.T) {
	cluster := NewCluster(small)
	for want, pod := range map[string]PodRequirements{
		"4 didn't match nodeSelector nodetype=gpu, 1 had untolerated taint gpu=a100:NoSchedule": {
			NodeSelector: labels{"nodetype": "gpu"},
		},
		"4 didn't match nodeName s1, 1 had untolerated taint spot:NoExecute": {NodeName: "s1"},
		"2 didn't match node affinity cores Exists, 3 didn't match node affinity cores In [1 2 3 4 and 2 more]": requiring(
			term(expression("cores", "Exists"), expression("cores", "In", "1", "2", "3", "4", "5", "6"))),
		"5 didn't match node affinity (a Exists and b Gt [1]) or (c Exists)": requiring(
			term(expression("a", "Exists"), expression("b", "Gt", "1")), term(), term(expression("c", "Exists"))),
		"5 didn't match node affinity (it has no requirement, so it matches no node)": requiring(term()),
	} {
		assert.Equal(t, "0/5 nodes are available: "+want, cluster.whyNot(pod))
	}
}

func TestWhyNotIsBounded(t *testing.T) {
	cluster := NewCluster(large(500))
	message := cluster.whyNot(PodRequirements{})
	assert.Equal(t, maxReasons, strings.Count(message, "10 had untolerated taint dedicated=pool-"))
	assert.True(t, strings.HasSuffix(message, ", 440 had other reasons"), message)

	assert.Less(t, len(cluster.whyNot(PodRequirements{NodeSelector: labels{"a": strings.Repeat("é", 5000)}})), 250)
}
