package kustomize

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// view is the disk as one build sees it: with edits that are not written yet, and without obstacles.
// kustomize only reads it.
type view struct {
	filesys.FileSystem
	tree  *Tree
	build *build
	edits *edits
	// marksKustomizations has each kustomization mark its resources.
	marksKustomizations bool
	// marksDeployers gives each Flux and Argo CD resource a mark.
	marksDeployers bool
	// texts take the place of some files, by their paths.
	texts map[string]string
	// shard is nil for the whole build.
	shard shard
}

func (t *Tree) viewOf(b *build, changes *edits) *view {
	return &view{FileSystem: filesys.MakeFsOnDisk(), tree: t, build: b, edits: changes}
}

// ReadFile implements filesys.FileSystem.
func (v *view) ReadFile(path string) ([]byte, error) {
	if !krm.IsKustomizationName(filepath.Base(path)) {
		return v.read(path)
	}
	var spec types.Kustomization
	root := v.build.kustomization
	k := v.tree.byFolder[filepath.Dir(path)]
	isDeployed := root.deployer != nil && filepath.Dir(path) == root.folder
	switch {
	case isDeployed && root.deployer.base == nil && filepath.Base(path) == konfig.DefaultKustomizationFileName():
		k = root
	case isDeployed && root.deployer.base == nil:
		return nil, fs.ErrNotExist
	default:
		text, err := v.read(path)
		if err != nil {
			return nil, err
		}
		if k == nil || !slices.Contains(v.build.parts, k) {
			return nil, fmt.Errorf("%s is listed in a way that cannot be followed", path)
		}
		if err := spec.Unmarshal(text); err != nil {
			return nil, err
		}
	}
	spec.FixKustomization()
	if isDeployed {
		if err := root.addTo(&spec, v.edits); err != nil {
			return nil, fmt.Errorf("a patch of %s: %w", root.label(), err)
		}
		root.dropObstacles(&spec)
	}
	return v.offline(k, &spec)
}

// offline returns a kustomization without its obstacles, so that a build stays offline.
func (v *view) offline(k *kustomization, spec *types.Kustomization) ([]byte, error) {
	v.shard.narrow(k, spec)
	k.dropObstacles(spec)
	if v.build.isPartial() {
		// A count fails the build if its workload is among what is left out.
		spec.Replicas = slices.DeleteFunc(spec.Replicas, func(count types.Replica) bool { return !k.hasScalable(count.Name) })
		read := func(written string) ([]byte, error) {
			_, path := k.locate(written)
			return v.read(path)
		}
		if err := tolerateMissing(spec, read); err != nil {
			return nil, fmt.Errorf("a patch of %s: %w", k.label(), err)
		}
	}
	if v.marksKustomizations && k.isBase() {
		spec.Patches = append(spec.Patches, types.Patch{Target: &types.Selector{}, Patch: k.markingPatch()})
	}
	return json.Marshal(spec)
}

func (v *view) read(path string) ([]byte, error) {
	resolved := path
	if v.tree.files[path] == nil { // The tree has its files by their real paths.
		var err error
		if resolved, err = filepath.EvalSymlinks(path); err != nil {
			return nil, err
		}
	}
	if text, isReplaced := v.texts[resolved]; isReplaced {
		return []byte(text), nil
	}
	f := v.tree.files[resolved]
	if f == nil || !v.build.files[f] {
		return workspace.ReadRegular(resolved)
	}
	wanted := map[*workspace.Resource]*yamltree.Node{}
	for _, d := range f.editable() {
		root, err := v.edits.wanted(d)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		if root != d.root {
			wanted[d.resource] = root
		}
	}
	if v.marksDeployers {
		for _, resource := range deployersIn(f.File) {
			wanted[resource] = resource.Root.Set(sourceMark, yamltree.String(markOf(resource)))
		}
	}
	text, err := v.build.needs.textOf(f, wanted)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", f.Name, err)
	}
	return []byte(text), nil
}

// editable are the file's documents that an edit may be about.
func (f *file) editable() []*document {
	documents := slices.Clone(f.documents)
	for _, s := range f.sources {
		documents = append(documents, s.document)
	}
	return documents
}
