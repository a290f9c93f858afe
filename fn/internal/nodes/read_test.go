package nodes

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
)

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
		nodes, err := Read([]byte(text))
		require.NoError(t, err, name)
		assert.Equal(t, []Node{{Name: "g1", Labels: labels{"pool": "gpu"}, Taints: []corev1.Taint{gpuTaint}}, {Name: "a1"}}, nodes, name)
	}
}

func TestReadFaults(t *testing.T) {
	const node = "apiVersion: v1\nkind: Node\n"
	for text, want := range map[string]string{
		"": "holds no Node",
		"{apiVersion: v1, kind: List, items: []}": "holds no Node",
		"NAME STATUS\nm1 Ready\n":                 "holds no Node",
		node + "metadata: {name: [}":              "line",
		node:                                      "no metadata.name",
		node + "metadata: {name: a}\n---\n" + node + "metadata: {name: a}":      "node a is given twice",
		node + "metadata: {name: a, labels: {gpu: true}}":                       "node a: metadata.labels.gpu: must be a string",
		node + "metadata: {name: a}\nspec: {taints: [{key: a, effect: Never}]}": "spec.taints[0].effect",
	} {
		_, err := Read([]byte(text))
		assert.ErrorContains(t, err, want, text)
	}
}
