package schedule

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

func TestFoldKeepsARequirementWhenALaterRuleRevivesATerm(t *testing.T) {
	requiring := func(terms ...corev1.NodeSelectorRequirement) *corev1.Affinity {
		selector := &corev1.NodeSelector{}
		for _, r := range terms {
			selector.NodeSelectorTerms = append(selector.NodeSelectorTerms, corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{r}})
		}
		return &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{RequiredDuringSchedulingIgnoredDuringExecution: selector}}
	}
	eitherPool := Layer{Constraints: Constraints{Affinity: requiring(selectorRequirement("pool", "a"), selectorRequirement("pool", "b"))}}
	onePool := Layer{Constraints: Constraints{NodeSelector: map[string]string{"pool": "b"}, Affinity: requiring(selectorRequirement("disk", "ssd"))}}
	for name, last := range map[string]Layer{
		"by another value": {Constraints: Constraints{NodeSelector: map[string]string{"pool": "c"}}},
		"by a removal":     {Remove: Removal{NodeLabels: []string{"pool"}}},
	} {
		plan, err := Migrations{}.Fold(eitherPool, onePool, last)
		require.NoError(t, err)
		assert.Equal(t, []string{"disk=ssd"}, asSet(plan.constraints.entries(RequiredNodes)), name)
	}
}
