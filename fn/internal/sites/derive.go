package sites

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Derive proposes entries from the schemas of the CustomResourceDefinitions among the resources.
// A kind whose schema shows no pod gets no entry: "pods: []" would hide one that the schema leaves opaque.
func Derive(crds []*yamltree.Node) ([]Entry, error) {
	var entries []Entry
	found := false
	for _, crd := range crds {
		if crd.Get("kind").Text() != "CustomResourceDefinition" || !strings.HasPrefix(crd.Get("apiVersion").Text(), "apiextensions.k8s.io/") {
			continue
		}
		found = true
		derived, err := deriveKind(crd.Get("spec"))
		if err != nil {
			return nil, fmt.Errorf("CustomResourceDefinition %q: %w", crd.Get("metadata", "name").Text(), err)
		}
		entries = append(entries, derived...)
	}
	if !found {
		return nil, errors.New("no CustomResourceDefinition found; give what \"kubectl get crd NAME -o yaml\" prints")
	}
	return entries, nil
}

// deriveKind returns one entry for each set of versions that keep their pods in the same places.
func deriveKind(spec *yamltree.Node) ([]Entry, error) {
	group := spec.Get("group").Text()
	kind := spec.Get("names", "kind").Text()
	versions := versionSchemas(spec)
	if group == "" || kind == "" || len(versions) == 0 {
		return nil, errors.New("spec.group, spec.names.kind and spec.versions are required")
	}
	var entries []Entry
	for _, version := range versions {
		pods := podsBelow(version.schema, "")
		if len(pods) == 0 {
			continue
		}
		nameComponents(pods)
		same := slices.IndexFunc(entries, func(e Entry) bool { return reflect.DeepEqual(e.Pods, pods) })
		if same < 0 {
			same = len(entries)
			entries = append(entries, Entry{Group: group, Kind: kind, Pods: pods})
		}
		entries[same].Versions = append(entries[same].Versions, version.name)
	}
	if len(entries) == 1 && len(entries[0].Versions) == len(versions) {
		entries[0].Versions = nil
	}
	return entries, nil
}

type versionSchema struct {
	name   string
	schema *yamltree.Node
}

// versionSchemas also reads v1beta1, where one schema may serve all versions and one version may stand alone.
func versionSchemas(spec *yamltree.Node) []versionSchema {
	shared := spec.Get("validation", "openAPIV3Schema")
	var versions []versionSchema
	for _, version := range spec.Get("versions").Items() {
		schema := version.Get("schema", "openAPIV3Schema")
		if schema.IsEmpty() {
			schema = shared
		}
		versions = append(versions, versionSchema{version.Get("name").Text(), schema})
	}
	if name := spec.Get("version").Text(); len(versions) == 0 && name != "" {
		versions = append(versions, versionSchema{name, shared})
	}
	return versions
}

// podsBelow returns the pods at and below the schema, which stands at path.
func podsBelow(schema *yamltree.Node, path string) []PodEntry {
	if !schema.IsMapping() {
		return nil
	}
	var pods []PodEntry
	pod, isPod := podOfSchema(schema)
	if isPod && path != "" {
		pod.Path = path
		pods = append(pods, pod)
	}
	prefix := ""
	if path != "" {
		prefix = path + "."
	}
	for key, property := range schema.Get("properties").Entries() {
		// An affinity holds several scheduling fields, but they are those of the object around it.
		ownAffinity := key.Value == "affinity" && (isPod || isCoreAffinity(property))
		if key.Value != "status" && IsPathKey(key.Value) && !ownAffinity {
			pods = append(pods, podsBelow(property, prefix+key.Value)...)
		}
	}
	return slices.Concat(pods, podsBelow(schema.Get("items"), path+"[]"), podsBelow(schema.Get("additionalProperties"), prefix+"*"))
}

// nameComponents calls each of several pods after the last key of its path that says more than "a pod is here".
func nameComponents(pods []PodEntry) {
	if len(pods) < 2 {
		return
	}
	generic := []string{"spec", "template", "pod", "podSpec", "podTemplate", "placement", "nodePlacement"}
	for i := range pods {
		keys := strings.Split(strings.ReplaceAll(pods[i].Path, "[]", ""), ".")
		if slices.Contains(keys, "*") {
			continue // The map key names it.
		}
		pods[i].Component = "main"
		for _, key := range keys {
			if !slices.Contains(generic, key) {
				pods[i].Component = key
			}
		}
	}
}

// placesOf lists where operators keep a field, or a part of affinity. The first is its place in a PodSpec.
func placesOf(name string) []string {
	switch {
	case catalog.IsAffinityPart(name):
		return []string{"affinity." + name, name}
	case name == "nodeSelector", name == "tolerations":
		return []string{name, "affinity." + name}
	case name == "priorityClassName":
		return []string{name, "podPriorityClassName"}
	default:
		return []string{name}
	}
}

// hasTypeOf reports whether an OpenAPI schema could be that of a field.
func hasTypeOf(name string, schema *yamltree.Node) bool {
	switch {
	case catalog.IsAffinityPart(name):
		return schema.Get("properties", "requiredDuringSchedulingIgnoredDuringExecution") != nil || isOpaque(schema, "object")
	case name == "nodeSelector":
		return isString(schema.Get("additionalProperties")) || isOpaque(schema, "object")
	case name == "tolerations":
		return isListWith(schema, "key", "operator", "effect")
	case name == "topologySpreadConstraints":
		return isListWith(schema, "maxSkew", "topologyKey")
	default:
		return isString(schema)
	}
}

// podOfSchema describes an object's scheduling fields, and reports whether there are two or more.
// One alone is too often something else, such as a selector of nodes to configure.
func podOfSchema(schema *yamltree.Node) (PodEntry, bool) {
	var pod PodEntry
	// underAffinity are the parts of affinity that stand where a PodSpec has them.
	var underAffinity []string
	names := schedule.Constrainable.Parts()
	for _, name := range names {
		places := placesOf(name)
		at := slices.IndexFunc(places, func(place string) bool { return hasFieldAt(schema, name, place) })
		if at < 0 {
			continue
		}
		pod.Fields = append(pod.Fields, name)
		if at > 0 {
			if pod.Moved == nil {
				pod.Moved = map[string]string{}
			}
			pod.Moved[name] = places[at]
		} else if catalog.IsAffinityPart(name) {
			underAffinity = append(underAffinity, name)
		}
	}
	// Those parts count as one field.
	count := len(pod.Fields) - max(len(underAffinity)-1, 0)
	hasWholeAffinity := len(underAffinity) == len(catalog.AffinityParts)
	switch {
	case hasWholeAffinity && len(pod.Fields) == len(names):
		pod.Fields = nil // All fields are the default.
	case hasWholeAffinity:
		first := slices.Index(pod.Fields, underAffinity[0])
		pod.Fields = slices.Replace(pod.Fields, first, first+len(underAffinity), "affinity")
	}
	return pod, count >= 2
}

func hasFieldAt(schema *yamltree.Node, name, place string) bool {
	key, isUnderAffinity := strings.CutPrefix(place, "affinity.")
	if isUnderAffinity {
		schema = schema.Get("properties", "affinity")
		if isOpaque(schema, "object") {
			return catalog.IsAffinityPart(name)
		}
	}
	return hasTypeOf(name, schema.Get("properties", key))
}

func isString(schema *yamltree.Node) bool { return schema.Get("type").Text() == "string" }

func isListWith(schema *yamltree.Node, properties ...string) bool {
	items := schema.Get("items")
	lacks := func(property string) bool { return items.Get("properties", property) == nil }
	return isOpaque(schema, "array") || isOpaque(items, "object") || !slices.ContainsFunc(properties, lacks)
}

// isCoreAffinity reports whether the schema has no properties but those of a PodSpec's affinity.
func isCoreAffinity(schema *yamltree.Node) bool {
	for key := range schema.Get("properties").Entries() {
		if !catalog.IsAffinityPart(key.Value) {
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
