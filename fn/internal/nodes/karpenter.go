package nodes

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// nodePool is the part of Karpenter's NodePool that decides which pods fit it. Start-up taints do not:
// Karpenter expects them to go, and makes a node for a pod that does not tolerate them.
type nodePool struct {
	APIVersion string   `json:"apiVersion"`
	Metadata   metadata `json:"metadata"`
	Spec       struct {
		// Replicas makes the pool static: it has so many nodes, whichever pods wait.
		Replicas *yamltree.Node `json:"replicas"`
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

var poolOperators = append(slices.Clone(validate.NodeOperators), string(operatorGte), string(operatorLte))

func readNodePool(at validate.Cursor) Object {
	var written nodePool
	at.Decode(&written, decode.Lenient)
	annotations := at.Child("metadata", "annotations")
	at = at.Child("spec", "template")
	template := written.Spec.Template
	if template == nil {
		at.Fault("is missing; give the whole NodePool")
		return Object{}
	}
	checkLabels(at.Child("metadata", "labels"), template.Metadata.Labels)
	taints := readTaints(at.Child("spec", "taints"), template.Spec.Taints)

	p := newKarpenterPool(written.APIVersion, written.Metadata.Name, template.Spec.NodeClassRef)
	p.provisioner.triesPreferences = hasDefaultPolicy(annotations.Child(preferenceAnnotation), "Respect", "Ignore")
	keepsMinValues := hasDefaultPolicy(annotations.Child(minValuesAnnotation), "Strict", "BestEffort")
	for _, key := range slices.Sorted(maps.Keys(template.Metadata.Labels)) {
		p.require(expression(key, corev1.NodeSelectorOpIn, template.Metadata.Labels[key]))
	}
	for i, r := range template.Spec.Requirements {
		checkRequirement(at.Child("spec", "requirements").Item(i), r, poolOperators)
		if !at.HasFault() {
			p.require(inKubernetesTerms(withoutPlaceholders(r)))
		}
		if count := readMinValues(at.Child("spec", "requirements").Item(i).Child("minValues")); count > 0 && keepsMinValues {
			p.provisioner.minimums = append(p.provisioner.minimums, minimum{p.canonical(r.Key), count})
		}
	}
	if !written.Spec.Replicas.IsNull() {
		p.provisioner = nil
	}
	return Object{nodes: []Node{{Name: written.Metadata.Name, Taints: taints, pool: p}}}
}

// These repeat Karpenter's settings MIN_VALUES_POLICY and PREFERENCE_POLICY, of which a pool says nothing by itself.
const (
	minValuesAnnotation  = "set-scheduling.fn/min-values-policy"
	preferenceAnnotation = "set-scheduling.fn/preference-policy"
)

// hasDefaultPolicy reports whether an annotation is absent or names the policy that Karpenter has by default.
func hasDefaultPolicy(at validate.Cursor, byDefault, other string) bool {
	policy := cmp.Or(at.Node().Text(), byDefault)
	at.CheckOneOf("policy", policy, []string{byDefault, other})
	return policy == byDefault
}

// readMinValues is 0 if there is none, or only a placeholder.
func readMinValues(at validate.Cursor) (count int) {
	if !isPlaceholder(at.Node().Text()) {
		at.Decode(&count, decode.Lenient)
	}
	return count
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

const nodePoolLabel = "karpenter.sh/nodepool"

// prefixOf is what stands before the slash in a label key or an API version, or "" if there is none.
func prefixOf(key string) string {
	prefix, _, found := strings.Cut(key, "/")
	if !found {
		return ""
	}
	return prefix
}

// nodeClassRef is a NodePool's reference to its provider's settings. Before v1 it had an apiVersion, and only needed a name.
type nodeClassRef struct {
	Group      string `json:"group"`
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
	Name       string `json:"name"`
}

// newKarpenterPool returns a pool with all that Karpenter and the provider add to the labels or leave open.
func newKarpenterPool(apiVersion, name string, class nodeClassRef) *pool {
	providers := allProviders()
	p := newPool()
	p.provisioner = &provisioner{version: versionOf(apiVersion)}
	p.set(nodePoolLabel, name)
	p.add("karpenter")

	group := cmp.Or(class.Group, prefixOf(class.APIVersion))
	known := slices.IndexFunc(providers, func(candidate provider) bool {
		return candidate.Group == group || group == "" && candidate.Kind == class.Kind
	})
	switch {
	case known >= 0:
		group = providers[known].Group
		p.provisioner.provider = providers[known]
		providers[known].leaveOpen(p)
		for key, values := range providers[known].Added {
			p.set(key, values...)
		}
	case group != "":
		p.openPrefix = group
	default:
		// The pool does not say whose it is, so it may be anyone's.
		for _, candidate := range providers {
			candidate.leaveOpen(p)
		}
	}
	if group != "" && class.Kind != "" {
		p.set(group+"/"+strings.ToLower(class.Kind), class.Name)
	}
	return p
}

func (v provider) leaveOpen(p *pool) {
	for prefix, names := range v.WellKnown {
		for _, name := range names {
			p.leaveOpen(prefix + "/" + name)
		}
	}
	p.diskZones = append(p.diskZones, v.DiskZone)
}
