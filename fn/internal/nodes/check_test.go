package nodes

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAPlaceholderMayBeAnyValue(t *testing.T) {
	requiring := func(operator, values string) string {
		return nodePoolYAML("p", "spec: {requirements: [{key: size, operator: "+operator+", values: ["+values+"]}]}")
	}
	for _, test := range []struct{ objects, pod, want string }{
		{requiring("In", "'<<SIZE>>'"), "nodeSelector: {size: a}", "p"},
		{requiring("In", "'${SIZE}'"), affinityYAML(termYAML("size", "DoesNotExist", "")), ""},
		{requiring("Gte", "$SIZE"), "nodeSelector: {size: '1'}", "p"},
		{requiring("NotIn", "'{{ size }}', a"), "nodeSelector: {size: b}", "p"},
		{requiring("NotIn", "'{{ size }}', a"), "nodeSelector: {size: a}", ""},
		{nodePoolYAML("p", "metadata: {labels: {team: 'team-${TEAM}'}}"), "nodeSelector: {team: team-a}", "p"},
		{clusterConfigYAML("nodeGroups: [{name: p, instanceType: $TYPE}]"), "nodeSelector: {kubernetes.io/arch: arm64}", "p"},
		{nodeYAML("w", "") + runtimeClassYAML("r", "nodeSelector: {pool: $POOL}"), "runtimeClassName: r", "w"},
	} {
		assert.Equal(t, test.want, fitting(t, clusterOf(t, test.objects), test.pod), test)
	}
}
