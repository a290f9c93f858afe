package engine

import (
	"path"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// hostPatches finds the patch files of the kustomizations that a host passes in, by their path annotations.
func hostPatches(sources []source) map[string]bool {
	patches := map[string]bool{}
	for i := range sources {
		s := &sources[i]
		if !strings.Contains(s.text, "kustomize.config.k8s.io/") {
			continue
		}
		for _, d := range s.documents {
			pieces := []krm.Piece{d.piece}
			if d.list != nil {
				pieces = d.list.Items
			}
			for _, piece := range pieces {
				if text := piece.In(s.text); strings.Contains(text, "kustomize.config.k8s.io/") {
					if parsed, err := yamltree.Parse(text); err == nil { // The host has parsed it, so this holds.
						addPatches(patches, piece.Root(parsed.Root))
					}
				}
			}
		}
	}
	return patches
}

func addPatches(patches map[string]bool, root *yamltree.Node) {
	for _, item := range root.Get("items").Items() {
		addPatches(patches, item)
	}
	if group, _ := krm.HeaderOf(root).GroupVersion(); group == "kustomize.config.k8s.io" && pathAnnotation(root) != "" {
		for _, patch := range krm.PatchPaths(root) {
			patches[path.Join(path.Dir(pathAnnotation(root)), patch)] = true
		}
	}
}
