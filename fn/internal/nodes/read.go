package nodes

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yamltree"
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
	type reading struct {
		node Node
		err  error
	}
	var lock sync.Mutex
	readings := map[int]reading{}
	err := krm.EachResource(data, func(index int, root *yamltree.Node) error {
		if root.Get("kind").Text() == "Node" && !strings.Contains(root.Get("apiVersion").Text(), "/") {
			node, err := readNode(root)
			lock.Lock()
			defer lock.Unlock()
			readings[index] = reading{node, err}
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(readings) == 0 {
		return nil, errors.New(`holds no Node; give what "kubectl get nodes -o yaml" prints`)
	}

	nodes, seen := make([]Node, 0, len(readings)), make(map[string]bool, len(readings))
	for _, index := range slices.Sorted(maps.Keys(readings)) {
		switch r := readings[index]; {
		case r.err != nil:
			return nil, r.err
		case r.node.Name == "":
			return nil, fmt.Errorf("the Node at position %d has no metadata.name; give it one", len(nodes)+1)
		case seen[r.node.Name]:
			return nil, fmt.Errorf("Node/%s is given twice; keep one", r.node.Name)
		default:
			nodes, seen[r.node.Name] = append(nodes, r.node), true
		}
	}
	return nodes, nil
}

func readNode(root *yamltree.Node) (Node, error) {
	var m manifest
	if faults := decode.Into(root, &m, decode.Lenient); len(faults) > 0 {
		return Node{}, fmt.Errorf("Node/%s: %s: %s", root.Get("metadata", "name").Text(), faults[0].Path, faults[0].Message)
	}
	node := Node{Name: m.Metadata.Name, Labels: m.Metadata.Labels}
	for i, t := range m.Spec.Taints {
		// A misspelt effect would pass for one that keeps no pod off.
		if !slices.Contains(Effects, string(t.Effect)) {
			return Node{}, fmt.Errorf("Node/%s: spec.taints[%d].effect: %q is no effect; %s",
				node.Name, i, t.Effect, decode.Suggest(string(t.Effect), Effects))
		}
		node.Taints = append(node.Taints, corev1.Taint{Key: t.Key, Value: t.Value, Effect: t.Effect})
	}
	return node, nil
}
