package kustomize

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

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
	k.dropObstacles(spec)
	if v.build.isPartial() {
		read := func(written string) ([]byte, error) { return v.read(k.locate(written).path) }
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
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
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
		for _, resource := range f.OfKind(deployerKinds...) {
			if isDeployer(resource.Header) {
				wanted[resource] = resource.Root.Set(sourceMark, yamltree.String(markOf(resource)))
			}
		}
	}
	text, err := f.Preview(wanted, func(kind string) bool { return f.documents != nil || v.build.needed.has(kind) })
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

// kindFilter says which kinds a build has to have. Most of its time would go to the resources that hold no pod and
// that nothing refers to, such as CRDs.
type kindFilter struct {
	all   bool
	kinds map[string]bool
	// text is that of the build's kustomizations, transformers and patches, in lower case.
	text string
}

func (f *kindFilter) has(kind string) bool {
	return f.all || f.kinds[kind] || strings.Contains(f.text, strings.ToLower(kind))
}

// neededKinds are those of the build's workloads, those that it mentions, and alsoKinds.
func (b *build) neededKinds(alsoKinds []string) kindFilter {
	needed := kindFilter{kinds: map[string]bool{}}
	for _, kind := range alsoKinds {
		needed.kinds[kind] = true
	}
	for _, s := range b.sources {
		needed.kinds[s.resource.Header.Kind] = true
	}
	var text strings.Builder
	for _, k := range b.parts {
		if k.deployer == nil {
			text.WriteString(k.document.file.Text)
		}
		for _, f := range k.configFiles {
			text.WriteString(f.Text)
		}
	}
	for _, use := range b.uses {
		text.WriteString(use.text)
		text.WriteString(use.Target.Get("kind").Text())
		// A target without a plain kind may select any resource, and the check must see what the patch does to each.
		if use.Target != nil && plainText(use.Target.Get("kind")) == "" {
			needed.all = true
		}
	}
	needed.text = strings.ToLower(text.String())
	return needed
}
