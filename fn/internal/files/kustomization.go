package files

import (
	"fmt"
	"path/filepath"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

type kustomizationFile struct {
	name, resolved string
	// folder is where its paths start. It is empty or ends in a separator.
	folder string
}

func isKustomization(base string) bool {
	return base == "kustomization.yaml" || base == "kustomization.yml" || base == "Kustomization"
}

func (f *finder) noteKustomization(name, folder, resolved string) {
	if isKustomization(filepath.Base(name)) {
		f.kustomizations = append(f.kustomizations, kustomizationFile{name, resolved, folder})
	}
}

// markPatches sets Patch on the files that a kustomization lists as patches.
func (f *finder) markPatches(r Reader) {
	patches := map[string]bool{}
	for _, k := range f.kustomizations {
		data, err := readFile(k.resolved, r.Limit)
		if err != nil {
			// One with a manifest's ending is an input too, and is named when it is read as such.
			if !f.seen[k.resolved] {
				f.faults = append(f.faults, r.explain(k.name, err))
			}
			continue
		}
		paths, err := patchPaths(data)
		if err != nil {
			f.faults = append(f.faults, fault(k.name, "does not parse, so its patches are not known: %v; mend it, or name the manifests one by one", err))
		}
		for _, path := range paths {
			if !filepath.IsAbs(path) {
				path = k.folder + filepath.FromSlash(path)
			}
			// What does not resolve is an inline patch or a missing file, and so no input.
			if resolved, err := f.resolve(path); err == nil {
				patches[resolved] = true
			}
		}
	}
	for _, file := range f.files {
		file.Patch = patches[file.Real]
	}
}

// patchPaths reads a kustomization as the engine reads a workload, so it may be a template.
func patchPaths(kustomization []byte) (paths []string, err error) {
	stream, err := krm.Decode(kustomization)
	if err != nil || !strings.Contains(stream.Source(), "patches") {
		return nil, err
	}
	text := stream.Source()
	for _, piece := range krm.Split(text) {
		document, broken := mask.Parse(piece.In(text))
		if broken != nil {
			lines := yamltree.Lines{Text: text}
			return nil, fmt.Errorf("line %d: %s", lines.At(piece.Start+broken.Offset), broken.Message)
		}
		paths = append(paths, krm.PatchPaths(document.Root)...)
	}
	return paths, nil
}
