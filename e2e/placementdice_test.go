//go:build e2e

package e2e

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func nodeName(i int) string { return "node-" + strconv.Itoa(i) }

// placementDice draws valid nodes and constraints from so few names that they often meet.
type placementDice struct{ dice }

var (
	placementKeys   = []string{"pool", "zone", "size"}
	placementValues = []string{"1", "2", "3", "a"}
	taintKeys       = []string{"dedicated", "spot"}
	taintEffects    = []corev1.TaintEffect{corev1.TaintEffectNoSchedule, corev1.TaintEffectNoExecute, corev1.TaintEffectPreferNoSchedule}
)

func (d placementDice) value() string { return pick(d.dice, placementValues...) }

func (d placementDice) node(name string) corev1.Node {
	node := corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{probeLabel: name}}}
	for _, key := range placementKeys {
		if d.chance(80) {
			node.Labels[key] = d.value()
		}
	}
	for _, key := range taintKeys {
		if d.chance(35) {
			node.Spec.Taints = append(node.Spec.Taints, corev1.Taint{Key: key, Value: pick(d.dice, "", "a"), Effect: pick(d.dice, taintEffects...)})
		}
	}
	node.Status.Allocatable = corev1.ResourceList{corev1.ResourcePods: resource.MustParse("10000")}
	node.Status.Capacity = node.Status.Allocatable
	return node
}

// constraints may contradict themselves, as a workload's may.
func (d placementDice) constraints() constraints {
	c := constraints{Tolerations: several(d.dice, 0, 3, d.toleration)}
	if d.chance(25) {
		c.NodeSelector = map[string]string{pick(d.dice, placementKeys...): d.value()}
	}
	if d.chance(70) {
		c.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: several(d.dice, 1, 3, d.term)},
		}}
	}
	return c
}

// satisfiable constraints make a valid config.
func (d placementDice) satisfiable() constraints {
	for {
		if c := d.constraints(); someNodeMatches(c) {
			return c
		}
	}
}

func (d placementDice) toleration() corev1.Toleration {
	if d.chance(5) {
		return corev1.Toleration{Operator: corev1.TolerationOpExists}
	}
	toleration := corev1.Toleration{
		Key:      pick(d.dice, taintKeys...),
		Operator: pick(d.dice, "", corev1.TolerationOpEqual, corev1.TolerationOpExists),
	}
	if toleration.Operator != corev1.TolerationOpExists {
		toleration.Value = pick(d.dice, "", "a")
	}
	if d.chance(60) {
		toleration.Effect = pick(d.dice, taintEffects...)
	}
	return toleration
}

func (d placementDice) term() corev1.NodeSelectorTerm {
	var term corev1.NodeSelectorTerm
	if d.chance(90) {
		term.MatchExpressions = several(d.dice, 1, 2, d.requirement)
	}
	if d.chance(15) {
		term.MatchFields = []corev1.NodeSelectorRequirement{{
			Key:      metav1.ObjectNameField,
			Operator: pick(d.dice, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn),
			Values:   []string{nodeName(d.IntN(3))},
		}}
	}
	return term
}

func (d placementDice) requirement() corev1.NodeSelectorRequirement {
	r := corev1.NodeSelectorRequirement{Key: pick(d.dice, placementKeys...), Operator: pick(d.dice, nodeOperators...)}
	switch r.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		r.Values = several(d.dice, 1, 3, d.value)
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		r.Values = []string{pick(d.dice, "1", "2", "3")}
	}
	return r
}
