package target

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// setter is where one patch of a list touches one key of a PodSpec.
type setter struct {
	// index is that of the patch, and path leads to the value inside its text.
	index int
	path  yamltree.Path
	// value is nil unless the patch gives the whole of it, to every workload.
	value *yamltree.Node
}

// isOperation reports whether the setter is in a JSON patch.
func (s setter) isOperation() bool { return s.path[0].InList }

var podSpecInWorkload = yamltree.Path{}.Child("spec", "template", "spec")

// schedulingKeys are the keys of a PodSpec that hold the fields.
var schedulingKeys = schedule.AllFields.Keys()

// findSetters lists, for each scheduling key, the patches that touch it.
func findSetters(patches []*yamltree.Node, kind string) map[string][]setter {
	setters := map[string][]setter{}
	for index, patch := range patches {
		text := patch.Get("patch").Text()
		parsed, fault := mask.Parse(text)
		for _, key := range schedulingKeys {
			var found []setter
			switch {
			case fault != nil && strings.Contains(text, key):
				found = []setter{{}}
			case fault != nil:
			case parsed.Root.IsSequence():
				found = operationsOn(parsed.Root, key)
			default:
				found = mergesInto(parsed.Root, key)
			}
			for _, one := range found {
				one.index = index
				if !targetsAll(patch.Get("target"), kind) {
					one.value = nil
				}
				setters[key] = append(setters[key], one)
			}
		}
	}
	return setters
}

func targetsAll(target *yamltree.Node, kind string) bool {
	narrows := func(key string) bool { return target.Get(key).Text() != "" }
	return target.Get("kind").Text() == kind && !slices.ContainsFunc([]string{"name", "labelSelector", "annotationSelector"}, narrows)
}

// operationsOn finds the operations of a JSON patch on a key, on a part of it, or on something that holds it.
func operationsOn(operations *yamltree.Node, key string) []setter {
	var found []setter
	pointer := "/spec/template/spec/" + key
	for i, operation := range operations.Items() {
		path, verb := operation.Get("path").Text(), operation.Get("op").Text()
		if !strings.HasPrefix(path+"/", pointer+"/") && !strings.HasPrefix(pointer, path+"/") {
			continue
		}
		one := setter{path: yamltree.Path{}.Item(i).Child("value")}
		if path == pointer && (verb == "add" || verb == "replace") {
			one.value = operation.Get("value")
		}
		found = append(found, one)
	}
	return found
}

// mergesInto finds the key in a strategic merge patch.
func mergesInto(patch *yamltree.Node, key string) []setter {
	podSpec := patch.At(podSpecInWorkload)
	value := podSpec.Get(key)
	switch {
	case podSpec.Get("$patch") != nil || deletes(value):
		return []setter{{}}
	case value != nil:
		return []setter{{path: podSpecInWorkload.Child(key), value: value}}
	default:
		return nil
	}
}

// deletes reports whether a value of a strategic merge patch has a null or a directive in it.
func deletes(n *yamltree.Node) bool {
	return n != nil && (n.IsNull() || n.Get("$patch") != nil || slices.ContainsFunc(n.Content, deletes))
}
