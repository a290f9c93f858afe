package krm

import (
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
