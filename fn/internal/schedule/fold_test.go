package schedule

import (
	"flag"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"pgregory.net/rapid"
)

// foldOneByOne is what Fold has to give, in the plain way.
func foldOneByOne(t *rapid.T, migrations Migrations, layers []Layer) Placement {
	m := merger{policy: Override, migrations: migrations}
	var folded Placement
	for _, layer := range layers {
		rest := layer.Remove.apply(folded, &Placement{}, &Placement{})
		// A removal can make two preferred terms the same, and a pod then gets one.
		rest.Preferred = mergeList(&m, PreferredNodes, preferredKind, nil, rest.Preferred)
		var err error
		folded, err = m.merge(rest, layer.Constraints.Placement())
		require.NoError(t, err)
	}
	return folded
}

func drawLayer(t *rapid.T) Layer {
	key := rapid.SampledFrom([]string{"a", "b", "c", "d", "e", "f", "g", "h", corev1.LabelOSStable, "beta." + corev1.LabelOSStable})
	value := rapid.SampledFrom([]string{"1", "2"})
	requirement := rapid.Custom(func(t *rapid.T) corev1.NodeSelectorRequirement {
		if rapid.Bool().Draw(t, "shuns") {
			key := rapid.SampledFrom([]string{"a", "host"}).Draw(t, "key")
			return corev1.NodeSelectorRequirement{Key: key, Operator: corev1.NodeSelectorOpNotIn, Values: rapid.SliceOfN(value, 1, 2).Draw(t, "values")}
		}
		return selectorRequirement(key.Draw(t, "key"), value.Draw(t, "value"))
	})
	term := rapid.Custom(func(t *rapid.T) corev1.NodeSelectorTerm {
		return corev1.NodeSelectorTerm{MatchExpressions: rapid.SliceOfN(requirement, 1, 2).Draw(t, "requirements")}
	})
	toleration := rapid.Custom(func(t *rapid.T) corev1.Toleration {
		return corev1.Toleration{Key: key.Draw(t, "taint"), TolerationSeconds: new(rapid.Int64Range(1, 2).Draw(t, "seconds"))}
	})
	removed := rapid.SliceOfN(rapid.OneOf(key, key, key, rapid.Just(everyKey)), 0, 2)

	layer := Layer{Constraints: Constraints{
		NodeSelector:      rapid.MapOfN(key, value, 0, 2).Draw(t, "selector"),
		Tolerations:       rapid.SliceOfN(toleration, 0, 2).Draw(t, "tolerations"),
		PriorityClassName: rapid.SampledFrom([]string{"", "", "low", "high"}).Draw(t, "class"),
	}}
	nodes := &corev1.NodeAffinity{}
	layer.Constraints.Affinity = &corev1.Affinity{NodeAffinity: nodes}
	if rapid.Bool().Draw(t, "prefers") {
		preferred := corev1.PreferredSchedulingTerm{Weight: rapid.Int32Range(1, 2).Draw(t, "weight"), Preference: term.Draw(t, "preference")}
		nodes.PreferredDuringSchedulingIgnoredDuringExecution = []corev1.PreferredSchedulingTerm{preferred}
	}
	if count := rapid.SampledFrom([]int{0, 1, 1, 1, 2}).Draw(t, "terms"); count > 0 {
		required := &corev1.NodeSelector{NodeSelectorTerms: rapid.SliceOfN(term, count, count).Draw(t, "required")}
		nodes.RequiredDuringSchedulingIgnoredDuringExecution = required
	}
	if rapid.IntRange(0, 3).Draw(t, "removes") == 0 {
		layer.Remove = Removal{
			NodeLabels:  removed.Draw(t, "labels"),
			Tolerations: removed.Draw(t, "taints"),
			Fields:      rapid.SliceOfN(rapid.Just("priorityClassName"), 0, 1).Draw(t, "fields"),
		}
	}
	return layer
}

func TestFoldIsMergingOneLayerAfterAnother(t *testing.T) {
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		require.NoError(t, flag.Set("rapid.seed", "1"))
	}
	renames := []Migration{{From: "g", To: "h"}}
	// A config with a layer that no node can meet is refused.
	valid := rapid.Custom(drawLayer).Filter(func(layer Layer) bool {
		placement := layer.Constraints.Placement()
		return Migrations{Labels: renames, Either: true}.asOneLabel(placement.demand("")).satisfiable()
	})
	rapid.Check(t, func(t *rapid.T) {
		layers := rapid.SliceOfN(valid, 1, 6).Draw(t, "layers")
		migrations := Migrations{Labels: renames, Either: rapid.Bool().Draw(t, "either")}
		plan, err := migrations.Fold(layers...)
		require.NoError(t, err)
		want := foldOneByOne(t, migrations, layers)
		require.Empty(t, Changes(&want, &plan.constraints))
	})
}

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
		plan, err := Fold(eitherPool, onePool, last)
		require.NoError(t, err)
		assert.Equal(t, []string{"disk=ssd"}, asSet(plan.constraints.entries(RequiredNodes)), name)
	}
}
