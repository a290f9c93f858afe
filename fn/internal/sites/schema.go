package sites

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// schemaField says how to recognise one scheduling field in an OpenAPI schema.
type schemaField struct {
	name string
	// places are where operators keep it. The first is its place in a PodSpec.
	places  []string
	hasType func(schema *yamltree.Node) bool
}

var schemaFields = []schemaField{
	{"nodeSelector", []string{"nodeSelector", "affinity.nodeSelector"}, isStringMap},
	{"tolerations", []string{"tolerations", "affinity.tolerations"}, isListWith("key", "operator", "effect")},
	{"nodeAffinity", []string{"affinity.nodeAffinity", "nodeAffinity"}, hasAffinityTerms},
	{"podAffinity", []string{"affinity.podAffinity", "podAffinity"}, hasAffinityTerms},
	{"podAntiAffinity", []string{"affinity.podAntiAffinity", "podAntiAffinity"}, hasAffinityTerms},
	{"topologySpreadConstraints", []string{"topologySpreadConstraints"}, isListWith("maxSkew", "topologyKey")},
	{"priorityClassName", []string{"priorityClassName", "podPriorityClassName"}, isString},
	{"schedulerName", []string{"schedulerName"}, isString},
	{"runtimeClassName", []string{"runtimeClassName"}, isString},
}

// podOfSchema describes an object's scheduling fields, and reports whether there are two or more.
// One alone is too often something else, such as a selector of nodes to configure.
func podOfSchema(schema *yamltree.Node) (Pod, bool) {
	var pod Pod
	// underAffinity are the parts of affinity that stand where a PodSpec has them.
	var underAffinity []string
	for _, field := range schemaFields {
		at := slices.IndexFunc(field.places, func(place string) bool { return field.isAt(schema, place) })
		if at < 0 {
			continue
		}
		pod.Fields = append(pod.Fields, field.name)
		if at > 0 {
			if pod.Moved == nil {
				pod.Moved = map[string]string{}
			}
			pod.Moved[field.name] = field.places[at]
		} else if isAffinityPart(field.name) {
			underAffinity = append(underAffinity, field.name)
		}
	}
	// Those parts count as one field.
	count := len(pod.Fields) - max(len(underAffinity)-1, 0)
	hasWholeAffinity := len(underAffinity) == len(affinityPartNames)
	switch {
	case hasWholeAffinity && len(pod.Fields) == len(schemaFields):
		pod.Fields = nil // All fields are the default.
	case hasWholeAffinity:
		first := slices.Index(pod.Fields, underAffinity[0])
		pod.Fields = slices.Replace(pod.Fields, first, first+len(underAffinity), "affinity")
	}
	return pod, count >= 2
}

func (f schemaField) isAt(schema *yamltree.Node, place string) bool {
	name, isUnderAffinity := strings.CutPrefix(place, "affinity.")
	if isUnderAffinity {
		schema = schema.Get("properties", "affinity")
		if isOpaque(schema, "object") {
			return isAffinityPart(name)
		}
	}
	return f.hasType(schema.Get("properties", name))
}

func isString(schema *yamltree.Node) bool { return schema.Get("type").Text() == "string" }

func isStringMap(schema *yamltree.Node) bool {
	return isString(schema.Get("additionalProperties")) || isOpaque(schema, "object")
}

func isListWith(properties ...string) func(*yamltree.Node) bool {
	return func(schema *yamltree.Node) bool {
		items := schema.Get("items")
		lacks := func(property string) bool { return items.Get("properties", property) == nil }
		return isOpaque(schema, "array") || isOpaque(items, "object") || !slices.ContainsFunc(properties, lacks)
	}
}

func hasAffinityTerms(schema *yamltree.Node) bool {
	return schema.Get("properties", "requiredDuringSchedulingIgnoredDuringExecution") != nil || isOpaque(schema, "object")
}

// isCoreAffinity reports whether the schema has no properties but those of a PodSpec's affinity.
func isCoreAffinity(schema *yamltree.Node) bool {
	for key := range schema.Get("properties").Entries() {
		if !isAffinityPart(key.Value) {
			return false
		}
	}
	return true
}

// isOpaque reports whether the schema allows the type and says nothing of the content, as CRDs do to stay small.
func isOpaque(schema *yamltree.Node, want string) bool {
	if schema.Get("properties") != nil || schema.Get("items") != nil || schema.Get("additionalProperties").IsMapping() {
		return false
	}
	given := schema.Get("type").Text()
	return given == want || given == "" && schema.Get("x-kubernetes-preserve-unknown-fields").Bool()
}
