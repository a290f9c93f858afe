//go:build e2e

package e2e

import (
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// validityDice draws small sets of constraints with a doubtful choice now and then. Most refused
// sets then have one fault, which cannot hide behind another.
type validityDice struct{ dice }

var validKeys = []string{"pool", "example.com/Zone", "a_b.c", strings.Repeat("k", 63)}

func (d validityDice) slips() bool { return d.chance(6) }

// mostly returns usual, or now and then one of the doubtful values.
func mostly[T any](d validityDice, usual T, doubtful ...T) T {
	if d.slips() {
		return pick(d.dice, doubtful...)
	}
	return usual
}

func (d validityDice) key() string {
	return mostly(d, pick(d.dice, validKeys...), "", "-a", "a b", "a/b/c", "Example.com/a", "/a", strings.Repeat("k", 64))
}

func (d validityDice) value() string {
	return mostly(d, pick(d.dice, "a", "B_2", "7", "", strings.Repeat("v", 63)), "a b", "a-", "a/b", strings.Repeat("v", 64))
}

func (d validityDice) name() string {
	return mostly(d, pick(d.dice, "fast", "a.b-c"), "Fast", "a_b", "-a", strings.Repeat("n", 254))
}

func (d validityDice) weight() int32 { return mostly(d, pick[int32](d.dice, 1, 50, 100), -1, 0, 101) }

func (d validityDice) labels() map[string]string { return map[string]string{d.key(): d.value()} }

func (d validityDice) constraints() constraints {
	var c constraints
	affinity := func() *corev1.Affinity {
		if c.Affinity == nil {
			c.Affinity = &corev1.Affinity{}
		}
		return c.Affinity
	}
	for range 1 + d.IntN(2) {
		pick(d.dice,
			func() { c.NodeSelector = d.labels() },
			func() { c.Tolerations = several(d.dice, 1, 2, d.toleration) },
			func() { c.NodeSelector, affinity().NodeAffinity = d.labels(), d.requiredNodeAffinity() },
			func() { affinity().NodeAffinity = d.requiredNodeAffinity() },
			func() { affinity().NodeAffinity = d.preferredNodeAffinity() },
			func() { affinity().PodAffinity = d.podAffinity() },
			func() { affinity().PodAntiAffinity = (*corev1.PodAntiAffinity)(d.podAffinity()) },
			func() { c.TopologySpreadConstraints = several(d.dice, 1, 2, d.spread) },
			func() { c.PriorityClassName, c.SchedulerName, c.RuntimeClassName = d.name(), d.name(), new(d.name()) },
		)()
	}
	return c
}

func (d validityDice) toleration() corev1.Toleration {
	t := corev1.Toleration{
		Key:      d.key(),
		Operator: mostly(d, pick(d.dice, "", corev1.TolerationOpEqual, corev1.TolerationOpExists), "exists", "In"),
		Effect:   mostly(d, pick(d.dice, append(taintEffects, "")...), "NoRun", "noschedule"),
	}
	if t.Operator != corev1.TolerationOpExists || d.slips() {
		t.Value = d.value()
	}
	if t.Effect == corev1.TaintEffectNoExecute && d.chance(50) || d.slips() {
		t.TolerationSeconds = new(pick[int64](d.dice, -1, 0, 300))
	}
	return t
}

func (d validityDice) requiredNodeAffinity() *corev1.NodeAffinity {
	return &corev1.NodeAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: several(d.dice, 1, 2, d.nodeTerm)},
	}
}

func (d validityDice) preferredNodeAffinity() *corev1.NodeAffinity {
	return &corev1.NodeAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: d.weight(), Preference: d.nodeTerm()}},
	}
}

func (d validityDice) nodeTerm() corev1.NodeSelectorTerm {
	if d.chance(20) {
		return corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{{
			Key:      mostly(d, metav1.ObjectNameField, "metadata.namespace", ""),
			Operator: mostly(d, pick(d.dice, corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn), nodeOperators...),
			Values:   mostly(d, []string{d.name()}, nil, []string{"a", "b"}),
		}}}
	}
	return corev1.NodeSelectorTerm{MatchExpressions: mostly(d, several(d.dice, 1, 2, d.nodeRequirement), nil)}
}

func (d validityDice) nodeRequirement() corev1.NodeSelectorRequirement {
	r := corev1.NodeSelectorRequirement{Key: d.key(), Operator: mostly(d, pick(d.dice, nodeOperators...), "", "in", "Equal")}
	switch r.Operator {
	case corev1.NodeSelectorOpIn, corev1.NodeSelectorOpNotIn:
		r.Values = mostly(d, several(d.dice, 1, 2, d.value), nil)
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt:
		r.Values = mostly(d, []string{pick(d.dice, "3", "8")}, nil, []string{"1", "2"}, []string{"a"}, []string{"-1"})
	default:
		r.Values = mostly(d, nil, []string{"a"})
	}
	return r
}

func (d validityDice) labelSelector() *metav1.LabelSelector {
	switch d.IntN(4) {
	case 0:
		return nil
	case 1:
		return &metav1.LabelSelector{}
	case 2:
		return &metav1.LabelSelector{MatchLabels: d.labels()}
	}
	r := metav1.LabelSelectorRequirement{Key: d.key(), Operator: mostly(d, pick(d.dice,
		metav1.LabelSelectorOpIn, metav1.LabelSelectorOpNotIn, metav1.LabelSelectorOpExists, metav1.LabelSelectorOpDoesNotExist), "Gt", "")}
	if takesValues := r.Operator == metav1.LabelSelectorOpIn || r.Operator == metav1.LabelSelectorOpNotIn; takesValues != d.slips() {
		r.Values = []string{d.value()}
	}
	return &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{r}}
}

func (d validityDice) podAffinity() *corev1.PodAffinity {
	term := corev1.PodAffinityTerm{
		TopologyKey:       d.key(),
		LabelSelector:     d.labelSelector(),
		MatchLabelKeys:    several(d.dice, 0, 1, d.key),
		MismatchLabelKeys: several(d.dice, 0, 1, d.key),
	}
	if d.chance(30) {
		term.Namespaces, term.NamespaceSelector = []string{mostly(d, "shop", "a.b", "Shop", "")}, d.labelSelector()
	}
	if d.chance(50) {
		return &corev1.PodAffinity{RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{term}}
	}
	return &corev1.PodAffinity{
		PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{{Weight: d.weight(), PodAffinityTerm: term}},
	}
}

func (d validityDice) spread() corev1.TopologySpreadConstraint {
	s := corev1.TopologySpreadConstraint{
		MaxSkew:           mostly(d, pick[int32](d.dice, 1, 5), 0, -1),
		TopologyKey:       d.key(),
		WhenUnsatisfiable: mostly(d, pick(d.dice, corev1.DoNotSchedule, corev1.ScheduleAnyway), "", "Never"),
		LabelSelector:     d.labelSelector(),
		MatchLabelKeys:    several(d.dice, 0, 1, d.key),
	}
	if s.WhenUnsatisfiable == corev1.DoNotSchedule && d.chance(40) || d.slips() {
		s.MinDomains = new(mostly[int32](d, 2, 0, -1))
	}
	if d.chance(30) {
		policy := func() *corev1.NodeInclusionPolicy {
			return new(mostly(d, pick(d.dice, corev1.NodeInclusionPolicyHonor, corev1.NodeInclusionPolicyIgnore), "", "honor"))
		}
		s.NodeAffinityPolicy, s.NodeTaintsPolicy = policy(), policy()
	}
	return s
}
