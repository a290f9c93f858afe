package nodes

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Read reads a file of nodes and pools as a run does.
func Read(data []byte) ([]Object, error) {
	objects, err := ScanDump(data, func(root *yamltree.Node) (Object, error) { return ReadObject(krm.HeaderOf(root), root) })
	if err != nil {
		return nil, err
	}
	return objects, CheckDistinct(objects)
}

func TestRead(t *testing.T) {
	const (
		first = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "g1", "labels": {"pool": "gpu"}},
  "spec": {"taints": [{"key": "gpu", "value": "a100", "effect": "NoSchedule", "timeAdded": "2026-01-01T00:00:00Z"}]},
  "status": {"capacity": {"cpu": "8"}}}`
		second  = `{"apiVersion": "v1", "kind": "Node", "metadata": {"name": "a1"}}`
		another = `{"apiVersion": "longhorn.io/v1beta2", "kind": "Node", "metadata": {"name": "disk"}}`
	)
	for name, text := range map[string]string{
		"JSON list":         `{"apiVersion": "v1", "kind": "List", "items": [` + first + "," + second + "]}",
		"list from the API": `{"apiVersion": "v1", "kind": "NodeList", "items": [` + first + `, {"metadata": {"name": "a1"}}]}`,
		"concatenated JSON": first + "\n" + second,
		"stream":            first + "\n---\n" + another + "\n---\n" + second,
		"YAML list": `apiVersion: v1
items:
- apiVersion: v1
  kind: Node
  metadata:
    labels:
      pool: gpu
    name: g1
  spec:
    taints:
    - effect: NoSchedule
      key: gpu
      value: a100
- ` + second + `
kind: List
`,
	} {
		nodes := clusterOf(t, text).nodes
		assert.Equal(t, []Node{{Name: "g1", Labels: labels{"pool": "gpu"}, Taints: []corev1.Taint{gpuTaint}}, {Name: "a1"}}, nodes, name)
	}
}

func TestReadFindsNoNodes(t *testing.T) {
	for _, text := range []string{
		"",
		"{apiVersion: v1, kind: List, items: []}",
		"NAME STATUS\nm1 Ready\n",
		"{apiVersion: hypershift.openshift.io/v1beta1, kind: NodePool, metadata: {name: a}}",
		"{apiVersion: eksctl.io/v1alpha5, kind: ClusterConfig, metadata: {name: a}}",
	} {
		assert.False(t, slices.ContainsFunc(fileOf(t, "", text), Object.HasNodes), text)
	}
}

func TestReadFaults(t *testing.T) {
	const node = "apiVersion: v1\nkind: Node\n"
	requiring := func(requirement string) string { return nodePoolYAML("p", "spec: {requirements: ["+requirement+"]}") }
	const requirement = "NodePool p: spec.template.spec.requirements[0]."
	const group = "ClusterConfig shop: node group g: nodeGroups[0]."
	for _, test := range []struct{ text, want string }{
		{node + "metadata: {name: [}", "line"},
		{node, "a Node has no metadata.name"},
		{node + "metadata: {name: a}\n---\n" + node + "metadata: {name: a}", "node a is given twice"},
		{node + "metadata: {name: a, labels: {gpu: true}}", "Node a: metadata.labels.gpu: must be a string"},
		{node + "metadata: {name: a}\nspec: {taints: [{key: a, effect: Never}]}", "Node a: spec.taints[0].effect"},

		{"{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: p}, spec: {weight: 1}}", "NodePool p: spec.template: is missing"},
		{nodePoolYAML("p", "") + nodePoolYAML("p", ""), "pool p is given twice"},
		{nodePoolYAML("p", "metadata: {labels: {team: a b}}"), `NodePool p: spec.template.metadata.labels.team: "a b" is no valid value`},
		{nodePoolYAML("p", "spec: {taints: [{key: a}]}"), "NodePool p: spec.template.spec.taints[0].effect: the effect is missing"},
		{nodePoolYAML("p", "spec: {taints: [{effect: NoSchedule}]}"), "NodePool p: spec.template.spec.taints[0].key"},
		{nodePoolYAML("p", "spec: {requirements: {key: a}}"), "NodePool p: spec.template.spec.requirements: must be a list"},
		{requiring("{operator: Exists}"), requirement + "key: the key is missing"},
		{requiring("{key: a b, operator: Exists}"), requirement + `key: "a b" is no valid key`},
		{requiring("{key: a, operator: in, values: [x]}"), requirement + `operator: "in" is no operator`},
		{requiring("{key: a, operator: In}"), requirement + "values: In needs a value"},
		{requiring("{key: a, operator: In, values: [4]}"), requirement + "values[0]: must be a string"},
		{requiring("{key: a, operator: Gt, values: [x]}"), requirement + "values: Gt needs exactly one whole number"},
		{requiring("{key: a, operator: Lte}"), requirement + "values: Lte needs exactly one whole number"},

		{clusterConfigYAML("managedNodeGroups: [{labels: {a: b}}]"), "ClusterConfig shop: managedNodeGroups[0].name: is missing"},
		{clusterConfigYAML("nodeGroups: [{name: g}], managedNodeGroups: [{name: g}]"), "pool g is given twice"},
		{clusterConfigYAML("nodeGroups: [{name: g, labels: [a]}]"), group + "labels: must be a map"},
		{clusterConfigYAML("nodeGroups: [{name: g, taints: [{key: a, effect: NO_SCHEDULE}]}]"), group + "taints[0].effect"},
		{clusterConfigYAML("nodeGroups: [{name: g, taints: {a: 'true'}}]"), group + `taints.a.effect: "true" is no effect`},
		{clusterConfigYAML("nodeGroups: [{name: g, taints: a}]"), group + "taints: must be a list"},
		{clusterConfigYAML("autoModeConfig: {enabled: true, nodePools: [gpu]}"), "autoModeConfig.nodePools[0]"},

		{volumeYAML("v", "{matchExpressions: [{key: a, operator: Is}]}"), "PersistentVolume v: spec.nodeAffinity.required.nodeSelectorTerms[0]"},
		{runtimeClassYAML("r", "nodeSelector: [a]"), "RuntimeClass r: scheduling.nodeSelector"},
	} {
		_, err := Read([]byte(test.text))
		assert.ErrorContains(t, err, test.want, test.text)
	}
}

// FuzzRead judges a pod against whatever can be read.
func FuzzRead(f *testing.F) {
	f.Add(listHead + nodeItem + "  metadata: {name: a, labels: {old: x}}\n  status:\n    phase: Running\n")
	f.Add(nodePoolYAML("p", "metadata: {labels: {old: $A}}, spec: {requirements: [{key: new, operator: Gte, values: ['1']}]}"))
	f.Add(clusterConfigYAML("nodeGroups: [{name: g, taints: {a: 'b:NoSchedule'}}], autoModeConfig: {enabled: true}"))
	f.Add(nodeYAML("a", "") + volumeYAML("v", termYAML(hostKey, "In", "a")) + claimYAML("data-0", "v") + runtimeClassYAML("r", "nodeSelector: {a: b}"))
	f.Fuzz(func(t *testing.T, text string) {
		objects, err := Read([]byte(text))
		cluster, _ := Assemble(Sources{Given: objects})
		if err != nil || cluster == nil {
			return
		}
		verdict := cluster.Judge(Edit{
			Before:     placementOf(t, ""),
			After:      placementOf(t, "runtimeClassName: r, "+spreadYAML("new", "")),
			Claims:     Claims{prefixes: []string{"data"}, replicas: 2},
			Migrations: migrations,
		})
		assert.True(t, verdict.After.Len() > 0 || len(verdict.Findings) == 1, "a pod without a node gets one finding")
	})
}
