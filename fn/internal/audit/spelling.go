package audit

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// podHintFields are the scheduling fields that suggest a pod even without containers beside them.
// snakeCaseFields are the same, in the same order, as operators that are written in Ansible spell them.
var (
	podHintFields   = []string{"nodeSelector", "tolerations", "affinity", "topologySpreadConstraints", "priorityClassName"}
	snakeCaseFields = []string{"node_selector", "tolerations", "affinity", "topology_spread_constraints", "priority_class_name"}
)

// spelling is how an object of an unknown kind spells its scheduling fields.
type spelling struct {
	// keys are those of its scheduling fields.
	keys []string
	// isSnakeCase is set if any key of the object is. A field that it lacks may then have any name.
	isSnakeCase bool
	// needsManualEdit is set if no entry could edit all of the fields. To edit the others could contradict those.
	needsManualEdit bool
}

// spellingOf finds the fields that have the name and the data of those in a pod spec, in any spelling.
func spellingOf(object *yamltree.Node) spelling {
	var found spelling
	for key, value := range object.Entries() {
		found.isSnakeCase = found.isSnakeCase || strings.Contains(key.Value, "_")
		name, hasPrefix := fieldNamed(key.Value)
		if name == "" || value.IsNull() {
			continue
		}
		isEditable := !hasPrefix && hasTypeOf(name, value)
		if isEditable || readsAs(name, value) {
			found.keys = append(found.keys, key.Value)
		} else if hasPrefix {
			continue // It is something else, such as session_affinity.
		}
		found.needsManualEdit = found.needsManualEdit || !isEditable
	}
	return found
}

// fieldNamed returns the field that a key stands for, or "". A prefix, as in web_node_selector, names one of several pods.
func fieldNamed(key string) (name string, hasPrefix bool) {
	for i, snake := range snakeCaseFields {
		if key == podHintFields[i] || key == snake {
			return podHintFields[i], false
		}
		if prefix, endsInField := strings.CutSuffix(key, snake); endsInField && strings.HasSuffix(prefix, "_") {
			return podHintFields[i], true
		}
	}
	return "", false
}

// hasTypeOf reports whether a value could stand in a pod spec under a name. An entry for any other would fail the run.
func hasTypeOf(name string, value *yamltree.Node) bool {
	return len(decode.Into(yamltree.NewMapping(yamltree.String(name), value), new(schedule.Constraints), decode.Strict)) == 0
}

// readsAs reports whether a value has the data of a field, though perhaps as text or with keys in snake case.
func readsAs(name string, value *yamltree.Node) bool {
	if text := value.Text(); text != "" {
		if _, err := labels.ConvertSelectorToLabelsMap(text); err == nil && name == "nodeSelector" {
			return true
		}
		parsed, err := yamltree.Parse(text)
		if err != nil {
			return false
		}
		value = parsed.Root
	}
	// Without data only the name tells, and affinity is also a word for sessions and processors.
	if value.IsEmpty() || value.Kind == yamltree.Scalar && value.Value == "" {
		return name != "affinity"
	}
	return hasTypeOf(name, withCamelCaseKeys(value))
}

func withCamelCaseKeys(n *yamltree.Node) *yamltree.Node {
	if n.Kind == yamltree.Scalar {
		return n
	}
	renamed := &yamltree.Node{Kind: n.Kind}
	for _, item := range n.Items() {
		renamed.Content = append(renamed.Content, withCamelCaseKeys(item))
	}
	for key, value := range n.Entries() {
		renamed.Content = append(renamed.Content, yamltree.String(camelCase(key.Value)), withCamelCaseKeys(value))
	}
	return renamed
}

func camelCase(snake string) string {
	words := slices.DeleteFunc(strings.Split(snake, "_"), func(word string) bool { return word == "" })
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return strings.Join(words, "")
}

// nodeSettingGroups are the API groups, with all below them, whose kinds select nodes in order to set them up.
var nodeSettingGroups = []string{
	"nmstate.io", "sriovnetwork.openshift.io", "machineconfiguration.openshift.io", "performance.openshift.io",
	"metallb.io", "cilium.io", "projectcalico.org", "karpenter.sh", "eksctl.io",
	"node.k8s.io", "storage.k8s.io", "resource.k8s.io", "config.k8s.io", "kueue.x-k8s.io", "gatekeeper.sh",
}

// mayPlacePods reports whether a nodeSelector in a resource of an unknown kind is likely to be that of a pod.
func mayPlacePods(header krm.Header) bool {
	group, _ := header.GroupVersion()
	return !slices.ContainsFunc(nodeSettingGroups, func(known string) bool {
		return group == known || strings.HasSuffix(group, "."+known)
	})
}

func namesSchedulingField(text string) bool {
	isNamed := func(field string) bool { return strings.Contains(text, field) }
	return slices.ContainsFunc(podHintFields, isNamed) || slices.ContainsFunc(snakeCaseFields, isNamed)
}
