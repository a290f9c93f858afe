package krm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// hostAnnotation reads an annotation in which a host says where it took a resource from.
// Older hosts leave out the "internal." before its name.
func hostAnnotation(root *yamltree.Node, name string) string {
	annotations := root.Get("metadata", "annotations")
	return cmp.Or(annotations.Get(name).Text(), annotations.Get(strings.TrimPrefix(name, "internal.")).Text())
}

// HostPath is the file that a resource came from, or "".
func HostPath(root *yamltree.Node) string {
	return hostAnnotation(root, "internal.config.kubernetes.io/path")
}

// Ordinal counts from 1 which object of that file a resource is. It is 0 if the host does not say.
func Ordinal(root *yamltree.Node) int {
	text := hostAnnotation(root, "internal.config.kubernetes.io/index")
	if text == "" {
		return 0
	}
	index, err := strconv.Atoi(text)
	if err != nil || index < 0 {
		return 0
	}
	return index + 1
}
