package cli

import (
	"path/filepath"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
)

// secretSources has the text of each file, and knows those that a secretGenerator reads.
func (r *run) secretSources() []secret.Source {
	sources := make([]secret.Source, len(r.result.Outputs))
	generated := map[string]bool{}
	for i, output := range r.result.Outputs {
		if output == nil {
			continue
		}
		sources[i].Text = output.Source()
		for _, written := range secret.GeneratorFiles(output.Source()) {
			for _, path := range realPathsFrom(r.files[i], written) {
				generated[path] = true
			}
		}
	}
	for i := range sources {
		sources[i].IsGenerated = generated[r.files[i].Path]
	}
	return sources
}

// realPathsFrom finds what a path in a kustomization leads to. One that is a symlink has several folders to start from.
func realPathsFrom(kustomization *files.File, written string) []string {
	candidates := []string{written}
	if !filepath.IsAbs(written) {
		candidates = []string{filepath.Join(filepath.Dir(kustomization.Path), written)}
		for _, folder := range kustomization.Kustomizes {
			candidates = append(candidates, filepath.Join(folder.Path, written))
		}
	}
	var paths []string
	for _, candidate := range candidates {
		if path, err := files.RealPath(candidate); err == nil {
			paths = append(paths, path)
		}
	}
	return paths
}
