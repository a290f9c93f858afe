// Package patch applies kustomize's two sorts of patch, and adapts one so that it leads to other data.
// A mapping is a strategic merge patch, and a list is a JSON 6902 patch.
package patch

import (
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"sigs.k8s.io/kustomize/api/filters/patchjson6902"
	"sigs.k8s.io/kustomize/api/filters/patchstrategicmerge"
	"sigs.k8s.io/kustomize/kyaml/kio"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Apply returns a resource with a patch applied by kustomize's own code.
func Apply(patch, resource *yamltree.Node) (patched *yamltree.Node, err error) {
	defer func() {
		// kustomize panics on some patches that it was not made for.
		if cause := recover(); cause != nil {
			err = fmt.Errorf("kustomize failed: %v", cause)
		}
	}()
	if patch.IsSequence() {
		return runFilter(patchjson6902.Filter{Patch: yamledit.JSON(patch)}, resource)
	}
	// A merge patch names a resource only to find it, or to be well-formed beside a target.
	for _, path := range identity {
		patch = patch.With(path, resource.At(path))
	}
	merge, err := yaml.Parse(yamledit.JSON(patch))
	if err != nil {
		return nil, err
	}
	patched, err = runFilter(patchstrategicmerge.Filter{Patch: merge}, namedPart(patch, resource))
	return withUnnamedPart(patch, resource, patched), err
}

func runFilter(filter kio.Filter, resource *yamltree.Node) (*yamltree.Node, error) {
	target, err := yaml.Parse(yamledit.JSON(resource))
	if err != nil {
		return nil, err
	}
	results, err := filter.Filter([]*yaml.RNode{target})
	if err != nil {
		return nil, err
	}
	if len(results) == 0 {
		return nil, errors.New("the patch deletes the resource")
	}
	return FromKustomize(results[0])
}

var identity = []yamltree.Path{
	yamltree.Path{}.Child("apiVersion"),
	yamltree.Path{}.Child("kind"),
	yamltree.Path{}.Child("metadata", "name"),
	yamltree.Path{}.Child("metadata", "namespace"),
}

// FromKustomize returns the data of one of kustomize's nodes.
func FromKustomize(node *yaml.RNode) (*yamltree.Node, error) {
	if node.YNode() == nil {
		return yamltree.Bare("null"), nil
	}
	// The node's own MarshalJSON takes twice as long, as it prints YAML and parses that first.
	var data any
	if err := node.YNode().Decode(&data); err != nil {
		return nil, err
	}
	text, err := json.Marshal(data)
	if err != nil {
		return nil, err
	}
	parsed, err := yamltree.Parse(string(text))
	if err != nil {
		return nil, err
	}
	return parsed.Root, nil
}

// namedPart is the part of a value that a merge patch names. kustomize would walk all the rest too, which is slow.
func namedPart(patch, value *yamltree.Node) *yamltree.Node {
	if !mergesByKey(patch, value) {
		return value
	}
	part := yamltree.NewMapping()
	for key, child := range value.Entries() {
		if inner := patch.Get(key.Value); inner != nil {
			part = part.Set(key.Value, namedPart(inner, child))
		}
	}
	return part
}

// withUnnamedPart puts back into a patched value what namedPart has left out.
func withUnnamedPart(patch, value, patched *yamltree.Node) *yamltree.Node {
	if !mergesByKey(patch, value) || !patched.IsMapping() {
		return patched
	}
	for key, child := range value.Entries() {
		if inner := patch.Get(key.Value); inner != nil {
			child = withUnnamedPart(inner, child, patched.Get(key.Value))
		}
		patched = patched.Set(key.Value, child)
	}
	return patched
}

// mergesByKey reports whether a patch leaves alone the keys of a value that it does not name.
func mergesByKey(patch, value *yamltree.Node) bool {
	if !patch.IsMapping() || !value.IsMapping() || patch.IsEmpty() {
		return false
	}
	for key := range patch.Entries() {
		if strings.HasPrefix(key.Value, "$") {
			return false
		}
	}
	return true
}
