package config

import (
	"bytes"
	"encoding/json"
	"path"
	"reflect"
	"strings"
	"testing"

	"github.com/invopop/jsonschema"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/config/api"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// kubernetesDescriptions stand in for the comments of Kubernetes' types, which are too long for a tooltip.
var kubernetesDescriptions = map[string]string{
	"Toleration.key":               "The taint's key. With none, and the operator Exists, every taint is tolerated.",
	"Toleration.operator":          "Equal, the default, compares the value. Exists takes any value.",
	"Toleration.value":             "The taint's value, for the operator Equal.",
	"Toleration.effect":            "The taint's effect. With none, all are tolerated.",
	"Toleration.tolerationSeconds": "How long the pod stays on a node after a NoExecute taint appears. The default is for ever.",

	"Affinity.nodeAffinity":    "The nodes that the pod must or would rather run on.",
	"Affinity.podAffinity":     "The pods that it must or would rather be near.",
	"Affinity.podAntiAffinity": "The pods that it must or would rather be away from.",

	"NodeAffinity." + required:     "A node must match both this and what the workload already requires.",
	"NodeAffinity." + preferred:    "Terms that make a node more attractive. They are appended.",
	"PodAffinity." + required:      "Terms that must all hold. They are appended.",
	"PodAffinity." + preferred:     "Terms that make a node more attractive. They are appended.",
	"PodAntiAffinity." + required:  "Terms of which none may hold. They are appended.",
	"PodAntiAffinity." + preferred: "Terms that make a node less attractive. They are appended.",

	"NodeSelector.nodeSelectorTerms":     "Alternatives: a node must match at least one.",
	"NodeSelectorTerm.matchExpressions":  "Requirements on the node's labels, which must all hold.",
	"NodeSelectorTerm.matchFields":       "Requirements on the node's metadata.name, each In or NotIn with one value.",
	"NodeSelectorRequirement.key":        "The label or field.",
	"NodeSelectorRequirement.operator":   "How the node's value is compared.",
	"NodeSelectorRequirement.values":     "At least one for In and NotIn, one quoted whole number for Gt and Lt, and else none.",
	"PreferredSchedulingTerm.weight":     "What a matching node scores.",
	"PreferredSchedulingTerm.preference": "The nodes that score.",

	"WeightedPodAffinityTerm.weight":          "How much the term counts.",
	"WeightedPodAffinityTerm.podAffinityTerm": "The other pods, and what counts as near them.",
	"PodAffinityTerm.labelSelector":           "The other pods. The default is the workload's own, and {} is all pods.",
	"PodAffinityTerm.namespaces":              "Where to look for the other pods. The default is the pod's own namespace.",
	"PodAffinityTerm.namespaceSelector":       "More namespaces to look in, by their labels. {} is all.",
	"PodAffinityTerm.topologyKey":             "A node label. Nodes with the same value count as near each other.",
	"PodAffinityTerm.matchLabelKeys":          "Pod labels in which the other pods must equal this one.",
	"PodAffinityTerm.mismatchLabelKeys":       "Pod labels in which the other pods must differ from this one.",

	"LabelSelector.matchLabels":         "Labels that must all be there, with these values.",
	"LabelSelector.matchExpressions":    "Requirements that must all hold.",
	"LabelSelectorRequirement.key":      "The label.",
	"LabelSelectorRequirement.operator": "How the label's value is compared.",
	"LabelSelectorRequirement.values":   "At least one for In and NotIn, and else none.",

	"TopologySpreadConstraint.maxSkew":            "How many more pods one domain may have than the emptiest.",
	"TopologySpreadConstraint.topologyKey":        "A node label. Each of its values is a domain.",
	"TopologySpreadConstraint.whenUnsatisfiable":  "Whether a pod that would exceed maxSkew waits or is placed all the same.",
	"TopologySpreadConstraint.labelSelector":      "The pods to count. The default is the workload's own.",
	"TopologySpreadConstraint.minDomains":         "With fewer domains than this, the emptiest counts as having no pod. Only with DoNotSchedule.",
	"TopologySpreadConstraint.nodeAffinityPolicy": "Honor, the default, counts only nodes that the pod's selector and affinity allow.",
	"TopologySpreadConstraint.nodeTaintsPolicy":   "Honor counts only nodes whose taints the pod tolerates. The default is Ignore.",
	"TopologySpreadConstraint.matchLabelKeys":     "Pod labels in which the counted pods must equal this one.",
}

// enums are the lists that Load checks against.
var enums = map[string][]string{
	"SetScheduling.apiVersion":                    {api.Version},
	"SetScheduling.kind":                          {api.Kind},
	"Spec.onConflict":                             policies,
	"Selector.os":                                 operatingSystems,
	"Acceptance.code":                             finding.Warnings(),
	"Migrate.presets":                             Presets(),
	"Removal.fields":                              schedule.Removable.Parts(),
	"Taint.effect":                                validate.Effects,
	"Toleration.effect":                           append([]string{""}, validate.Effects...),
	"Toleration.operator":                         append([]string{""}, tolerationOperators...),
	"NodeSelectorRequirement.operator":            validate.NodeOperators,
	"LabelSelectorRequirement.operator":           labelOperators,
	"TopologySpreadConstraint.whenUnsatisfiable":  spreadActions,
	"TopologySpreadConstraint.nodeAffinityPolicy": inclusionPolicies,
	"TopologySpreadConstraint.nodeTaintsPolicy":   inclusionPolicies,
}

var bounds = map[string]struct{ least, most json.Number }{
	"PreferredSchedulingTerm.weight":      {"1", "100"},
	"WeightedPodAffinityTerm.weight":      {"1", "100"},
	"TopologySpreadConstraint.maxSkew":    {least: "1"},
	"TopologySpreadConstraint.minDomains": {least: "1"},
}

// optional are fields without omitempty that Load can do without.
var optional = map[string]bool{"Entry.group": true, "Entry.pods": true, "ChartEntry.pods": true, "PreferredSchedulingTerm.preference": true}

func generateSchema(t *testing.T) []byte {
	t.Helper()
	reflector := jsonschema.Reflector{
		Anonymous: true,
		Namer: func(goType reflect.Type) string {
			if goType.PkgPath() == reflect.TypeFor[chart.Entry]().PkgPath() {
				return "Chart" + goType.Name()
			}
			return ""
		},
		Mapper: func(goType reflect.Type) *jsonschema.Schema {
			if goType == reflect.TypeFor[yamltree.Node]() {
				return &jsonschema.Schema{Type: "object"}
			}
			return nil
		},
	}
	for _, folder := range []string{"api", "../schedule", "../sites", "../chart"} {
		require.NoError(t, reflector.AddGoComments(reflect.TypeFor[Config]().PkgPath(), folder, jsonschema.WithFullComment()))
	}
	for name, comment := range reflector.CommentMap {
		reflector.CommentMap[name] = asDescription(path.Ext(name)[1:], comment)
	}

	schema := reflector.Reflect(api.SetScheduling{})
	schema.Title = api.Kind
	for typeName, definition := range schema.Definitions {
		refine(t, typeName, definition)
	}

	compact, err := json.Marshal(schema)
	require.NoError(t, err)
	var indented bytes.Buffer
	require.NoError(t, json.Indent(&indented, compact, "", "  "))
	return append(indented.Bytes(), '\n')
}

// asDescription drops the Go name that a comment starts with: "Kind is the kind." becomes "The kind."
func asDescription(name, comment string) string {
	text := strings.Join(strings.Fields(comment), " ")
	for _, prefix := range []string{name + " ", "is ", "are "} {
		text = strings.TrimPrefix(text, prefix)
	}
	if text == "" {
		return ""
	}
	return strings.ToUpper(text[:1]) + text[1:]
}

func refine(t *testing.T, typeName string, definition *jsonschema.Schema) {
	t.Helper()
	var stillRequired []string
	for _, name := range definition.Required {
		if !optional[typeName+"."+name] {
			stillRequired = append(stillRequired, name)
		}
	}
	definition.Required = stillRequired

	for name, property := range definition.Properties.FromOldest() {
		field := typeName + "." + name
		if property.Description == "" {
			property.Description = kubernetesDescriptions[field]
		}
		require.NotEmpty(t, property.Description, "%s needs a comment, or an entry in kubernetesDescriptions", field)

		if field == "ChartSource.fixed" || field == "ChartSource.implied" {
			// These have the type of the field that they are for.
			property.Type = ""
		}
		property.Minimum, property.Maximum = bounds[field].least, bounds[field].most
		if property.Items != nil {
			property = property.Items
		}
		for _, value := range enums[field] {
			property.Enum = append(property.Enum, value)
		}
	}
}
