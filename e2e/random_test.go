//go:build e2e

package e2e

import (
	"math/rand/v2"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// constraints are the seven fields that a config and a pod spec share.
type constraints struct {
	NodeSelector              map[string]string                 `json:"nodeSelector,omitempty"`
	Tolerations               []corev1.Toleration               `json:"tolerations,omitempty"`
	Affinity                  *corev1.Affinity                  `json:"affinity,omitempty"`
	TopologySpreadConstraints []corev1.TopologySpreadConstraint `json:"topologySpreadConstraints,omitempty"`
	PriorityClassName         string                            `json:"priorityClassName,omitempty"`
	SchedulerName             string                            `json:"schedulerName,omitempty"`
	RuntimeClassName          *string                           `json:"runtimeClassName,omitempty"`
}

type config struct {
	metav1.TypeMeta
	Metadata metav1.ObjectMeta `json:"metadata"`
	Spec     constraints       `json:"spec"`
}

func (c constraints) config() config {
	return config{metav1.TypeMeta{APIVersion: "set-scheduling.fn/v1", Kind: "SetScheduling"}, metav1.ObjectMeta{Name: "random"}, c}
}

func (c constraints) pod(name string) corev1.Pod {
	return corev1.Pod{
		TypeMeta:   metav1.TypeMeta{APIVersion: "v1", Kind: "Pod"},
		ObjectMeta: metav1.ObjectMeta{Name: name},
		Spec: corev1.PodSpec{
			Containers:   []corev1.Container{{Name: "app", Image: "example.com/app"}},
			NodeSelector: c.NodeSelector, Tolerations: c.Tolerations, Affinity: c.Affinity,
			TopologySpreadConstraints: c.TopologySpreadConstraints,
			PriorityClassName:         c.PriorityClassName, SchedulerName: c.SchedulerName, RuntimeClassName: c.RuntimeClassName,
		},
	}
}

type dice struct{ *rand.Rand }

func newDice(seed uint64) dice { return dice{rand.New(rand.NewPCG(seed, 0))} }

func (d dice) chance(percent int) bool { return d.IntN(100) < percent }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// several returns from least to most values.
func several[T any](d dice, least, most int, next func() T) []T {
	var values []T
	for range least + d.IntN(most-least+1) {
		values = append(values, next())
	}
	return values
}

var nodeOperators = []corev1.NodeSelectorOperator{
	corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn, corev1.NodeSelectorOpExists,
	corev1.NodeSelectorOpDoesNotExist, corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt,
}
