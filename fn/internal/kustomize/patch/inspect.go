package patch

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Reaches reports whether a patch sets or removes something below the keys.
func Reaches(patch *yamltree.Node, keys ...string) bool {
	prefix := pointerTo(yamltree.Path{}.Child(keys...)) + "/"
	return patch.Get(keys...) != nil || slices.ContainsFunc(patch.Items(), func(operation *yamltree.Node) bool {
		return strings.HasPrefix(operation.Get("path").Text(), prefix)
	})
}

// Replaces reports whether a patch takes the place of a whole scheduling field of its base.
func Replaces(patch *yamltree.Node) bool {
	if patch.IsSequence() {
		return slices.ContainsFunc(patch.Content, func(operation *yamltree.Node) bool {
			key := lastKey(parsePointer(operation.Get("path").Text(), nil))
			return isSchedulingField(key) && operation.Get("op").Text() != "test"
		})
	}
	for key, value := range patch.Entries() {
		replacesField := isSchedulingField(key.Value) && (value.IsSequence() || discardsBase(value))
		if replacesField || value.IsMapping() && Replaces(value) {
			return true
		}
	}
	return false
}
