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
	places []string
	typed  func(schema *yamltree.Node) bool
}

var schemaFields = []schemaField{
	{"nodeSelector", []string{"nodeSelector", "affinity.nodeSelector"}, isStringMap},
	{"tolerations", []string{"tolerations", "affinity.tolerations"}, isListWith("key", "operator", "effect")},
	{"nodeAffinity", []string{"affinity.nodeAffinity", "nodeAffinity"}, isAffinityPart},
	{"podAffinity", []string{"affinity.podAffinity", "podAffinity"}, isAffinityPart},
	{"podAntiAffinity", []string{"affinity.podAntiAffinity", "podAntiAffinity"}, isAffinityPart},
	{"topologySpreadConstraints", []string{"topologySpreadConstraints"}, isListWith("maxSkew", "topologyKey")},
	{"priorityClassName", []string{"priorityClassName", "podPriorityClassName"}, isString},
	{"schedulerName", []string{"schedulerName"}, isString},
	{"runtimeClassName", []string{"runtimeClassName"}, isString},
}

// podOfSchema describes an object's scheduling fields, and reports whether there are two or more.
// One alone is too often something else, such as a selector of nodes to configure.
func podOfSchema(schema *yamltree.Node) (Pod, bool) {
	var pod Pod
	var wrapped []string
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
		} else if slices.Contains(affinityPartNames, field.name) {
			wrapped = append(wrapped, field.name)
		}
	}
	if len(pod.Fields) == len(schemaFields) && len(wrapped) == len(affinityPartNames) {
		pod.Fields = nil
		return pod, true
	}
	count := len(pod.Fields) - max(len(wrapped)-1, 0)
	if len(wrapped) == len(affinityPartNames) {
		first := slices.Index(pod.Fields, wrapped[0])
		pod.Fields = slices.Replace(pod.Fields, first, first+len(wrapped), "affinity")
	}
	return pod, count >= 2
}

func (f schemaField) isAt(schema *yamltree.Node, place string) bool {
	if part, wrapped := strings.CutPrefix(place, "affinity."); wrapped {
		schema, place = schema.Get("properties", "affinity"), part
		if isOpaque(schema, "object") {
			return slices.Contains(affinityPartNames, part)
		}
	}
	return f.typed(schema.Get("properties", place))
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

func isAffinityPart(schema *yamltree.Node) bool {
	return schema.Get("properties", "requiredDuringSchedulingIgnoredDuringExecution") != nil || isOpaque(schema, "object")
}

// isCoreAffinity reports whether the schema has no properties but those of a PodSpec's affinity.
func isCoreAffinity(schema *yamltree.Node) bool {
	for key := range schema.Get("properties").Entries() {
		if !slices.Contains(affinityPartNames, key.Value) {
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
