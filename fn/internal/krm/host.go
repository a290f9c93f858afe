package krm

import (
	"cmp"
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// A host says in annotations where it took each resource from. Older ones leave out the "internal." before the names.

// HostPath is the file that a resource came from, or "".
func HostPath(root *yamltree.Node) string {
	annotations := root.Get("metadata", "annotations")
	return cmp.Or(annotations.Get("internal.config.kubernetes.io/path").Text(), annotations.Get("config.kubernetes.io/path").Text())
}

// Ordinal counts from 1 which object of that file a resource is. It is 0 if the host does not say.
func Ordinal(root *yamltree.Node) int {
	annotations := root.Get("metadata", "annotations")
	text := cmp.Or(annotations.Get("internal.config.kubernetes.io/index").Text(), annotations.Get("config.kubernetes.io/index").Text())
	if text == "" {
		return 0
	}
	index, err := strconv.Atoi(text)
	if err != nil || index < 0 {
		return 0
	}
	return index + 1
}
