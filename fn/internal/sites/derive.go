package sites

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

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
func podsBelow(schema *yamltree.Node, path string) []Pod {
	if !schema.IsMapping() {
		return nil
	}
	var pods []Pod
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
func nameComponents(pods []Pod) {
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
