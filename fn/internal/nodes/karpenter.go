package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// nodePool is the part of Karpenter's NodePool that decides which pods fit it. Start-up taints do not:
// Karpenter expects them to go, and makes a node for a pod that does not tolerate them.
type nodePool struct {
	Metadata metadata `json:"metadata"`
	Spec     struct {
		Template *struct {
			Metadata metadata `json:"metadata"`
			Spec     struct {
				NodeClassRef nodeClassRef                     `json:"nodeClassRef"`
				Requirements []corev1.NodeSelectorRequirement `json:"requirements"`
				Taints       []writtenTaint                   `json:"taints"`
			} `json:"spec"`
		} `json:"template"`
	} `json:"spec"`
}

// Karpenter has two operators more than Kubernetes.
const (
	operatorGte corev1.NodeSelectorOperator = "Gte"
	operatorLte corev1.NodeSelectorOperator = "Lte"
)

var poolOperators = append(slices.Clone(nodeOperators), string(operatorGte), string(operatorLte))

func readNodePool(root *yamltree.Node) (Object, error) {
	var written nodePool
	if err := decodeInto(root, &written); err != nil {
		return Object{}, err
	}
	template := written.Spec.Template
	if template == nil {
		return Object{}, faultf("spec.template", "is missing; give the whole NodePool")
	}
	if err := checkLabels("spec.template.metadata.labels", template.Metadata.Labels); err != nil {
		return Object{}, err
	}
	taints, err := readTaints("spec.template.spec.taints", template.Spec.Taints)
	if err != nil {
		return Object{}, err
	}

	p := newKarpenterPool(written.Metadata.Name, template.Spec.NodeClassRef)
	for _, key := range slices.Sorted(maps.Keys(template.Metadata.Labels)) {
		p.require(expression(key, corev1.NodeSelectorOpIn, template.Metadata.Labels[key]))
	}
	for i, r := range template.Spec.Requirements {
		field := fmt.Sprintf("spec.template.spec.requirements[%d]", i)
		if err := checkRequirement(field, r, poolOperators); err != nil {
			return Object{}, err
		}
		p.require(inKubernetesTerms(withoutPlaceholders(r)))
	}
	return Object{nodes: []Node{{Name: written.Metadata.Name, Taints: taints, pool: p}}}, nil
}

// inKubernetesTerms rewrites Karpenter's own forms of a requirement that has passed checkRequirement.
func inKubernetesTerms(r corev1.NodeSelectorRequirement) corev1.NodeSelectorRequirement {
	switch r.Operator {
	case operatorGte:
		return expression(r.Key, corev1.NodeSelectorOpGt, shifted(r.Values[0], -1))
	case operatorLte:
		return expression(r.Key, corev1.NodeSelectorOpLt, shifted(r.Values[0], +1))
	case corev1.NodeSelectorOpExists, corev1.NodeSelectorOpDoesNotExist:
		// Karpenter ignores any values here.
		return expression(r.Key, r.Operator)
	case corev1.NodeSelectorOpNotIn:
		if len(r.Values) == 0 {
			return expression(r.Key, corev1.NodeSelectorOpExists)
		}
	}
	return r
}

func shifted(number string, by int64) string {
	value, _ := strconv.ParseInt(number, 10, 64) // checkRequirement has parsed it.
	return strconv.FormatInt(value+by, 10)
}
