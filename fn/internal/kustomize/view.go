package kustomize

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/konfig"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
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
}

// ReadFile implements filesys.FileSystem.
func (v *view) ReadFile(path string) ([]byte, error) {
	text, err := v.read(path)
	if err != nil || !slices.Contains(konfig.RecognizedKustomizationFileNames(), filepath.Base(path)) {
		return text, err
	}
	k := v.tree.byFolder[filepath.Dir(path)]
	if k == nil || !slices.Contains(v.build.parts, k) {
		return nil, fmt.Errorf("%s is listed in a way that cannot be followed", path)
	}
	return k.offline(text, func(spec *types.Kustomization) error { return v.adjust(k, spec) })
}

func (v *view) read(path string) ([]byte, error) {
	resolved, err := filepath.EvalSymlinks(path)
	if err != nil {
		return nil, err
	}
	f := v.tree.files[resolved]
	if f == nil || !v.build.files[f] {
		return readRegular(resolved)
	}
	wanted := map[*manifest.Resource]*yamltree.Node{}
	for _, d := range f.editable() {
		root, err := v.edits.wanted(d)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", f.Name, err)
		}
		if root != d.root {
			wanted[d.resource] = root
		}
	}
	text, err := f.Preview(wanted, func(kind string) bool { return f.documents != nil || v.build.needs(kind) })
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

func (v *view) adjust(k *kustomization, spec *types.Kustomization) error {
	if v.build.isPartial() {
		read := func(path string) ([]byte, error) { return v.read(filepath.Join(k.folder, path)) }
		if err := tolerateMissing(spec, read); err != nil {
			return err
		}
	}
	if v.marksKustomizations && !k.isComponent && slices.ContainsFunc(k.users, func(user *kustomization) bool { return slices.Contains(user.bases, k) }) {
		spec.Patches = append(spec.Patches, types.Patch{Target: &types.Selector{}, Patch: k.markingPatch()})
	}
	return nil
}

// needs reports whether a build has to have the resources of a kind. Most of its time would go to those that
// hold no pod and that nothing refers to, such as CRDs.
func (b *build) needs(kind string) bool {
	return b.whole || b.kinds[kind] || strings.Contains(b.mentions, strings.ToLower(kind))
}

// findNeeds sets what needs goes by. alsoKinds are those that the editor wants to see.
func (b *build) findNeeds(alsoKinds []string) {
	b.kinds = map[string]bool{}
	for _, kind := range alsoKinds {
		b.kinds[kind] = true
	}
	for _, s := range b.sources {
		b.kinds[s.resource.Header.Kind] = true
	}
	var mentions strings.Builder
	for _, k := range b.parts {
		mentions.WriteString(k.document.file.Text)
		for _, f := range k.configFiles {
			mentions.WriteString(f.Text)
		}
		for _, use := range k.uses {
			mentions.WriteString(use.text)
			// Such a target may select any resource, and the check must see what the patch does to each.
			if kind := use.target.Get("kind").Text(); use.target != nil && (kind == "" || kind != regexp.QuoteMeta(kind)) {
				b.whole = true
			}
		}
	}
	b.mentions = strings.ToLower(mentions.String())
}
