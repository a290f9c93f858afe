package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

const twoRenames = "[{from: cores, to: example.com/cores}, {from: pool, to: example.com/pool}]"

// relabellings returns a node in each state that the renames can leave it in: for each label, the old key, the new one or both.
func relabellings(node *corev1.Node) []*corev1.Node {
	states := []*corev1.Node{node}
	for _, key := range []string{"cores", "pool"} {
		value, has := node.Labels[key]
		if !has {
			continue
		}
		for _, state := range states {
			onlyNew := labelled(state, "example.com/"+key, value)
			delete(onlyNew.Labels, key)
			states = append(states, labelled(state, "example.com/"+key, value), onlyNew)
		}
	}
	return states
}

func TestWithEitherLabelAPodFitsTheSameNodesWhicheverAreRelabelled(t *testing.T) {
	nodes := everyNode(plainLabels)
	forSeeds(t, 200, plainLabels, func(t *testing.T, d dice) bool {
		input := withNodes(t, d.nodeConstraints())
		during := stable(t, "{migrate: {either: true, labels: "+twoRenames+"}}", input)
		require.NotContains(t, during.codes(), "leftover", during.messages())
		finished := stable(t, "{migrate: {labels: "+twoRenames+"}}", during.text)
		require.NotRegexp(t, `"(cores|pool)"`, finished.text)

		before, meanwhile, after := judge(t, input), judge(t, during.text), judge(t, finished.text)
		for _, node := range nodes {
			states := relabellings(node)
			for _, state := range states {
				if before(node) != meanwhile(state) {
					require.Fail(t, "the pod's nodes changed", "%v\n%s\n%s", state.Labels, input, during.text)
				}
			}
			require.Equal(t, before(node), after(states[len(states)-1]), finished.text)
		}
		return during.text != input
	})
}

// The old label and the new one never differ on a node, so a merge must not take them for two.
func TestWithEitherLabelAMergeGivesTheNodesThatItWouldWithout(t *testing.T) {
	nodes := everyNode(plainLabels)
	forSeeds(t, 250, plainLabels, func(t *testing.T, d dice) bool {
		input, wanted := withNodes(t, d.nodeConstraints()), d.nodeConstraints()
		spec := asJSON(t, configSpec{layer: layer{Constraints: wanted.Constraints()}, OnConflict: pick(d, "override", "keep")})
		if run(t, spec, input).ExitCode != 0 {
			return false
		}
		migrating := strings.Replace(spec, `"migrate":{}`, "migrate: {either: true, labels: "+twoRenames+"}", 1)
		plain, during := stable(t, spec, input), stable(t, migrating, input)
		require.Equal(t, plain.codes(), during.codes(), "%s\n%s\n%s", spec, input, during.messages())

		without, with := judge(t, plain.text), judge(t, during.text)
		for _, node := range nodes {
			for _, state := range relabellings(node) {
				if without(node) != with(state) {
					require.Fail(t, "the pod's nodes differ", "%v\n%s\n%s\n%s", state.Labels, spec, input, during.text)
				}
			}
		}
		return true
	})
}

func TestEitherLabel(t *testing.T) {
	const either = "migrate: {either: true, labels: [{from: az, to: zone}]}"
	oldA, newA := on("az", "In", "a"), on("zone", "In", "a")
	preferBoth := "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [" +
		"{weight: 5, preference: {matchExpressions: [" + oldA + "]}}, {weight: 5, preference: {matchExpressions: [" + newA + "]}}]}}"
	checkPods(t, []podCase{
		{name: "a selector becomes two terms", spec: either, pod: "nodeSelector: {az: a, disk: ssd}",
			want: "nodeSelector: {disk: ssd}, " + required(oldA, newA)},
		{name: "both are avoided", spec: either, pod: required(on("az", "NotIn", "a")),
			want: required(on("az", "NotIn", "a") + ", " + on("zone", "NotIn", "a"))},
		{name: "both are preferred", spec: either, pod: preferred(5, oldA), want: preferBoth},
		{name: "the new label alone stays", spec: either, pod: "nodeSelector: {zone: a}"},
		{name: "a mapping", spec: either, pod: "nodeSelector: {nodename: edge1}",
			want: required(on("nodename", "In", "edge1"), on("nodetype", "In", "edge"))},
		{name: "a topology key stays", spec: either, pod: apart("topologyKey: az, " + ownPods), codes: "not-migrated", says: "only one label"},
		{name: "the config's new label overrides the old", spec: either + ", nodeSelector: {zone: b}", pod: "nodeSelector: {az: a}",
			want: "nodeSelector: {zone: b}", codes: "overridden"},
		{name: "the config's old label asks for either", spec: either + ", nodeSelector: {az: a}", want: required(oldA, newA)},
		{name: "a default does not contradict it", spec: either + ", defaults: {nodeSelector: {zone: b}}", pod: "nodeSelector: {az: a}",
			want: required(oldA, newA)},
		{name: "remove takes it", spec: either + ", remove: {nodeLabels: [az]}", pod: "nodeSelector: {az: a}", want: nothing},
	})
}

func TestEitherLabelWritesNoTermThatKarpenterRefuses(t *testing.T) {
	const (
		either         = "migrate: {either: true, presets: [karpenter], labels: [{from: az, to: zone}]}"
		oldKey, newKey = "karpenter.sh/provisioner-name", "karpenter.sh/nodepool"
		says           = "from 0.33 on, Karpenter makes no node"
	)
	checkPods(t, []podCase{
		{name: "a selector", spec: either, pod: "nodeSelector: {" + oldKey + ": a}", codes: "not-migrated", says: says},
		{name: "a term", spec: either, pod: required(on(oldKey, "Exists")), codes: "not-migrated", says: says},
		{name: "a pool that is avoided", spec: either, pod: required(on(oldKey, "NotIn", "a")), codes: "not-migrated", says: says},
		{name: "a preference", spec: either, pod: preferred(5, on(oldKey, "In", "a")), codes: "not-migrated", says: says},
		{name: "the config's own entry", spec: "migrate: {either: true, labels: [{from: " + oldKey + ", to: pool}]}",
			pod: "nodeSelector: {" + oldKey + ": a}", codes: "not-migrated", says: says},
		{name: "other labels go on", spec: either, pod: "nodeSelector: {az: a, " + oldKey + ": a}", codes: "not-migrated",
			want: "nodeSelector: {" + oldKey + ": a}, " + required(on("az", "In", "a"), on("zone", "In", "a"))},
		{name: "a pod keeps off all of Karpenter's nodes", spec: either, pod: required(on(oldKey, "DoesNotExist")),
			want: required(on(oldKey, "DoesNotExist") + ", " + on(newKey, "DoesNotExist"))},
	})
}

func TestEitherLabelLeavesASelectorThatCannotMove(t *testing.T) {
	// The template's own affinity would replace the workflow's, and with it the label.
	const workflow = `{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: a}, spec: {nodeSelector: {nodename: edge1},
  templates: [{name: t, container: {image: i}, affinity: {podAffinity: {}}}]}}`
	result := stable(t, "{migrate: {either: true}}", workflow)
	assert.Equal(t, workflow, result.text)
	assert.Equal(t, "not-migrated", result.codes(), result.messages())
}

func TestEitherLabelStopsAtTheLimitOfTerms(t *testing.T) {
	var renames, labels []string
	for i := range 11 {
		renames = append(renames, fmt.Sprintf("{from: old%d, to: new%d}", i, i))
		labels = append(labels, fmt.Sprintf("old%d: a", i))
	}
	result := run(t, "{migrate: {either: true, labels: ["+strings.Join(renames, ", ")+"]}}", deployment("nodeSelector: {"+strings.Join(labels, ", ")+"}"))
	assert.Contains(t, result.messages(), "limit of 1000 terms")
	assert.Contains(t, result.text, "old10: a")
}
