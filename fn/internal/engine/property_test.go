package engine_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// everyNode has each combination of the labels' values, of others, and of their absence.
func everyNode(labels []labelDomain) []*corev1.Node {
	nodes := []*corev1.Node{{ObjectMeta: metav1.ObjectMeta{Name: "n1"}}, {ObjectMeta: metav1.ObjectMeta{Name: "n2"}}}
	for _, label := range labels {
		values := append([]string{"other"}, label.values...)
		if label.key == "cores" {
			values = append(values, "0", "3", "5")
		}
		for _, node := range nodes {
			for _, value := range values {
				nodes = append(nodes, labelled(node, label.key, value))
			}
		}
	}
	return nodes
}

func labelled(node *corev1.Node, key, value string) *corev1.Node {
	labels := map[string]string{key: value}
	maps.Copy(labels, node.Labels)
	return &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: node.Name, Labels: labels}}
}

// judge is the scheduler's own matcher for a Deployment's pod.
func judge(t *testing.T, text string) func(*corev1.Node) bool {
	var workload appsv1.Deployment
	require.NoError(t, yaml.Unmarshal([]byte(text), &workload))
	affinity := nodeaffinity.GetRequiredNodeAffinity(&corev1.Pod{Spec: workload.Spec.Template.Spec})
	return func(node *corev1.Node) bool {
		matches, err := affinity.Match(node)
		require.NoError(t, err)
		return matches
	}
}

func withNodes(t *testing.T, p schedule.Placement) string {
	return fmt.Sprintf(hosts[0], asJSON(t, p.Constraints()))
}

func TestANodeIsAllowedExactlyIfBothAllowedIt(t *testing.T) {
	nodes := everyNode(plainLabels)
	forSeeds(t, 1500, plainLabels, func(t *testing.T, d dice) bool {
		own, wanted := d.nodeConstraints(), d.nodeConstraints()
		if len(own.Required) > 0 && d.IntN(8) == 0 {
			own.Required[0] = corev1.NodeSelectorTerm{}
		}
		input, spec := withNodes(t, own), asJSON(t, configSpec{layer: layer{Constraints: wanted.Constraints()}})
		byWorkload, byConfig := judge(t, input), judge(t, withNodes(t, wanted))
		var workloadHas, configHas, bothHave bool
		for _, node := range nodes {
			workloadHas, configHas, bothHave = workloadHas || byWorkload(node), configHas || byConfig(node), bothHave || byWorkload(node) && byConfig(node)
		}
		if !configHas {
			require.Equal(t, "invalid-config", run(t, spec, input).codes(), spec)
			return false
		}
		result := stable(t, spec, input)
		after, context := judge(t, result.text), spec+"\n"+input+"\n"+result.text
		conflict := workloadHas && !bothHave
		require.Equal(t, conflict, result.codes() == "overridden", context)
		require.Equal(t, !workloadHas, result.codes() == "unsatisfiable", context)

		allowed := 0
		for _, node := range nodes {
			if !conflict {
				require.Equal(t, byWorkload(node) && byConfig(node), after(node), "%v\n%s", node.Labels, context)
			} else if after(node) {
				require.True(t, byConfig(node), context)
				allowed++
			}
		}
		require.Equal(t, conflict, allowed > 0, context)
		return true
	})
}

// placeable is false for a draw whose migration, levels or rules by os contradict themselves.
func placeable(o outcome) bool { return !strings.Contains(o.codes(), string(finding.Conflict)) }

func TestASecondRunChangesNothing(t *testing.T) {
	forSeeds(t, 1500, everyLabel, func(t *testing.T, d dice) bool {
		d.either = d.IntN(3) == 0
		spec, input := d.config(t, d.IntN(2) == 0, d.presets()), d.workload(t)
		if !placeable(run(t, spec, input)) {
			return false
		}
		again := run(t, spec, stable(t, spec, input).text)
		for _, code := range []finding.Code{finding.Overridden, finding.NodeLocalData, finding.DaemonSetNarrowed, finding.NodeName} {
			require.NotContains(t, again.codes(), code, "%s\n%s", spec, input)
		}
		return true
	})
}

func TestARenameAllowsTheSameNodesOnceTheyAreRelabelled(t *testing.T) {
	nodes := everyNode(plainLabels)
	forSeeds(t, 400, plainLabels, func(t *testing.T, d dice) bool {
		input := withNodes(t, d.nodeConstraints())
		before, after := judge(t, input), judge(t, stable(t, "{migrate: {labels: [{from: cores, to: example.com/cores}]}}", input).text)
		for _, node := range nodes {
			relabelled := node
			if value, has := node.Labels["cores"]; has {
				relabelled = labelled(node, "example.com/cores", value)
				delete(relabelled.Labels, "cores")
			}
			require.Equal(t, before(node), after(relabelled), input)
		}
		return strings.Contains(input, "cores")
	})
}

func TestAMappingNeverLosesANode(t *testing.T) {
	groups := map[string]string{"edge1": "edge", "edge2": "edge", "core1": "core", "ip-1-2": "spare", "other": "other"}
	labels := []labelDomain{everyLabel[3], plainLabels[0]}
	nodes := everyNode(labels)
	forSeeds(t, 600, labels, func(t *testing.T, d dice) bool {
		input := withNodes(t, d.nodeConstraints())
		before, after := judge(t, input), judge(t, stable(t, "{}", input).text)
		for _, node := range nodes {
			relabelled := node
			if name, has := node.Labels["nodename"]; has {
				relabelled = labelled(node, "nodetype", groups[name])
			}
			require.True(t, !before(node) || after(relabelled), "%v\n%s", node.Labels, input)
		}
		return strings.Contains(input, "nodename")
	})
}

// meaning is a document's data without null, {} and [], which Kubernetes takes for absent.
func meaning(t *testing.T, text string) any {
	var document any
	require.NoError(t, json.Unmarshal([]byte(data(t, text)), &document))
	var prune func(value any) any
	prune = func(value any) any {
		switch typed := value.(type) {
		case map[string]any:
			for key, child := range typed {
				if typed[key] = prune(child); typed[key] == nil {
					delete(typed, key)
				}
			}
			if len(typed) == 0 {
				return nil
			}
		case string: // A record is data too.
			if strings.HasPrefix(typed, `{"v":`) {
				require.NoError(t, json.Unmarshal([]byte(typed), &value))
			}
		case []any:
			for i, item := range typed {
				typed[i] = prune(item)
			}
			if len(typed) == 0 {
				return nil
			}
		}
		return value
	}
	return prune(document)
}

func removesOldKey(t *testing.T, config string) bool {
	var spec configSpec
	require.NoError(t, json.Unmarshal([]byte(config), &spec))
	isOld := func(key string) bool {
		return key == "nodename" || key == "beta.kubernetes.io/os" && len(spec.Migrate.Presets) > 0
	}
	return slices.ContainsFunc(append(spec.Rules, spec.layer), func(l layer) bool {
		return slices.ContainsFunc(slices.Concat(l.Remove.NodeLabels, l.Remove.TopologySpreadConstraints), isOld)
	})
}

func TestTrackedAThenBIsBAlone(t *testing.T) {
	forSeeds(t, 1000, everyLabel, func(t *testing.T, d dice) bool {
		presets, input := d.presets(), d.workload(t)
		a, b := d.config(t, true, presets), d.config(t, true, presets)
		empty := configSpec{Track: true}
		empty.Migrate.Presets = presets
		afterA, alone := run(t, a, input), run(t, b, input)
		if !placeable(afterA) || !placeable(alone) {
			return false
		}
		context := a + "\n" + b + "\n" + input + "\n" + afterA.text
		afterBoth := stable(t, b, afterA.text)
		// A migration is not undone, so B no longer finds an old key that A has migrated.
		if !removesOldKey(t, b) {
			require.Equal(t, meaning(t, alone.text), meaning(t, afterBoth.text), context)
		}
		require.Equal(t, meaning(t, stable(t, asJSON(t, empty), input).text), meaning(t, stable(t, asJSON(t, empty), afterA.text).text), context)
		return true
	})
}
