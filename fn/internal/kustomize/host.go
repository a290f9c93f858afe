// Package kustomize knows which files of a tree are patches.
package kustomize

import (
	"path"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
)

// HostPatches finds the patch files of the kustomizations that a host passes in, by their path annotations.
func HostPatches(files manifest.Files) map[string]bool {
	patches := map[string]bool{}
	for _, kustomization := range files.OfKind("Kustomization", "Component") {
		group, _ := kustomization.Header.GroupVersion()
		file := manifest.PathAnnotation(kustomization.Root)
		if group != "kustomize.config.k8s.io" || file == "" {
			continue
		}
		for _, patch := range krm.PatchPaths(kustomization.Root) {
			patches[path.Join(path.Dir(file), patch)] = true
		}
	}
	return patches
}
