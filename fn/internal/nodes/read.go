package nodes

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// manifest is the part of a Node object that decides which pods fit it.
type manifest struct {
	Metadata struct {
		Name   string            `json:"name"`
		Labels map[string]string `json:"labels"`
	} `json:"metadata"`
	Spec struct {
		Taints []struct {
			Key    string             `json:"key"`
			Value  string             `json:"value"`
			Effect corev1.TaintEffect `json:"effect"`
		} `json:"taints"`
	} `json:"spec"`
}

// Read returns the Nodes in what "kubectl get nodes" prints as YAML or JSON, in their order.
// Resources of other kinds are ignored. Input without a Node is an error.
func Read(data []byte) ([]Node, error) {
	found, err := krm.Map(data, readNode)
	if err != nil {
		return nil, err
	}

	nodes, seen := make([]Node, 0, len(found)), make(map[string]bool, len(found))
	for _, node := range found {
		switch {
		case node == nil:
		case node.Name == "":
			return nil, fmt.Errorf("the Node at position %d has no metadata.name; give it one", len(nodes)+1)
		case seen[node.Name]:
			return nil, fmt.Errorf("node %s is given twice; keep one", node.Name)
		default:
			nodes, seen[node.Name] = append(nodes, *node), true
		}
	}
	if len(nodes) == 0 {
		return nil, errors.New(`holds no Node; give what "kubectl get nodes -o yaml" prints`)
	}
	return nodes, nil
}

// readNode gives nil for another kind, such as an operator's own Node.
func readNode(root *yamltree.Node) (*Node, error) {
	if root.Get("kind").Text() != "Node" || strings.Contains(root.Get("apiVersion").Text(), "/") {
		return nil, nil
	}
	var m manifest
	if faults := decode.Into(root, &m, decode.Lenient); len(faults) > 0 {
		return nil, fmt.Errorf("node %s: %s: %s", root.Get("metadata", "name").Text(), faults[0].Path, faults[0].Message)
	}
	node := &Node{Name: m.Metadata.Name, Labels: m.Metadata.Labels}
	for i, t := range m.Spec.Taints {
		// A misspelt effect would pass for one that keeps no pod off.
		if !slices.Contains(Effects, string(t.Effect)) {
			return nil, fmt.Errorf("node %s: spec.taints[%d].effect: %q is no effect; %s",
				node.Name, i, t.Effect, decode.Suggest(string(t.Effect), Effects))
		}
		node.Taints = append(node.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect})
	}
	return node, nil
}
