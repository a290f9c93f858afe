package patch

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
