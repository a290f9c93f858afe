package schedule

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestFilledAntiAffinity(t *testing.T) {
	type terms = []corev1.PodAffinityTerm
	shunning := func(required terms) *Placement { return &Placement{PodAntiAffinity: PodTerms{Required: required}} }
	bare := corev1.PodAffinityTerm{TopologyKey: "rack"}
	own := corev1.PodAffinityTerm{TopologyKey: "rack", LabelSelector: &metav1.LabelSelector{MatchLabels: map[string]string{"app": "db"}}}
	for name, test := range map[string]struct{ planned, before, want terms }{
		"the plan has no selector":       {planned: terms{bare}, want: terms{own}},
		"the plan spells it out":         {planned: terms{own}},
		"the plan also spells it out":    {planned: terms{bare, own}},
		"the pod had the term":           {planned: terms{bare}, before: terms{own}},
		"the plan's is over another key": {planned: terms{{TopologyKey: "zone"}}},
	} {
		plan := Plan{constraints: *shunning(test.planned)}
		assert.Equal(t, test.want, plan.FilledAntiAffinity(shunning(test.before), shunning(terms{own})), name)
	}
}
