// Package patch applies kustomize's two sorts of patch, and mends one so that it leads to other data.
// A mapping is a strategic merge patch, and a list is a JSON 6902 patch.
package patch

import (
	"errors"
	"fmt"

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
	text, err := node.MarshalJSON()
	if err != nil {
		return nil, err
	}
	parsed, err := yamltree.Parse(string(text))
	if err != nil {
		return nil, err
	}
	return parsed.Root, nil
}
