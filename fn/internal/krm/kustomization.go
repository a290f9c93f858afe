package krm

import "github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"

// PatchPaths lists the files that a kustomization applies as patches, as it spells them.
func PatchPaths(kustomization *yamltree.Node) []string {
	var paths []string
	for _, field := range []string{"patches", "patchesStrategicMerge", "patchesJson6902"} {
		for _, patch := range kustomization.Get(field).Items() {
			if patch.IsMapping() {
				patch = patch.Get("path")
			}
			if path := patch.Text(); path != "" {
				paths = append(paths, path)
			}
		}
	}
	return paths
}
