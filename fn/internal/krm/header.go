package krm

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Header is what a document says it is. Both are empty for one that is no resource.
type Header struct{ APIVersion, Kind string }

// HeaderOf reads the header of a parsed resource.
func HeaderOf(root *yamltree.Node) Header {
	return Header{APIVersion: root.Get("apiVersion").Text(), Kind: root.Get("kind").Text()}
}

// GroupVersion splits the API version. The core group is "".
func (h Header) GroupVersion() (group, version string) {
	if group, version, found := strings.Cut(h.APIVersion, "/"); found {
		return group, version
	}
	return "", h.APIVersion
}

// IsList reports whether the kind is named as those are that hold resources under items.
func (h Header) IsList() bool { return strings.HasSuffix(h.Kind, "List") }

// ResourceList is the kind of the input of a KRM function.
const ResourceList = "ResourceList"

// IsResourceList reports whether the document is the input of a KRM function.
func (h Header) IsResourceList() bool { return h.Kind == ResourceList }

// Within completes the header of a list's item. The API server leaves it out in a typed list, such as a PodList.
func (h Header) Within(list Header) Header {
	if h != (Header{}) || list.IsResourceList() {
		return h
	}
	return Header{APIVersion: list.APIVersion, Kind: strings.TrimSuffix(list.Kind, "List")}
}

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

// KustomizeGroup is the API group of a kustomization and of a component.
const KustomizeGroup = "kustomize.config.k8s.io"

// IsKustomizationName reports whether kustomize takes a file of this name for its folder's kustomization.
func IsKustomizationName(base string) bool {
	return base == "kustomization.yaml" || base == "kustomization.yml" || base == "Kustomization"
}
