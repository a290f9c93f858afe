package kustomize

import (
	"os"
	"slices"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

const transformersField = "transformers"

// patchUse is one entry that applies a patch. Several may name the same file.
type patchUse struct {
	id int
	// holder has the entry: the kustomization, or a builtin transformer.
	holder *document
	patch.Entry
	text      string
	documents []*document

	owner *kustomization
	// entry is the item of the owner's list that brings the patch in.
	entry yamltree.Path
}

// addUse adds an entry of a holder to a kustomization. listedAt is the item of the owner's list that brings it in.
func (t *Tree) addUse(owner *kustomization, holder *document, entry patch.Entry, listedAt yamltree.Path) {
	use := &patchUse{holder: holder, Entry: entry, owner: owner, entry: listedAt}
	switch {
	case entry.FileAt == nil:
		use.text = holder.root.At(entry.InlineAt).Text()
		use.documents = holder.documentsIn(entry.InlineAt)
	case isRemote(entry.File):
		return // noteOtherOmissions records it.
	default:
		f := t.open(owner, entry.File)
		if f == nil {
			owner.omissions = append(owner.omissions, missing(entry.File))
			return
		}
		t.patchFiles[f.File] = true
		use.text = f.Text
		use.documents = f.parse()
	}
	use.id = t.newID()
	for _, d := range use.documents {
		t.patches[d] = true
	}
	owner.uses = append(owner.uses, use)
}

// addPlugins reads the generators, transformers and validators. Only builtin ones that stay offline are built.
func (t *Tree) addPlugins(k *kustomization, spec *types.Kustomization) {
	for _, entry := range slices.Concat(spec.Generators, spec.Validators) {
		configs, readable := t.configsOf(k, entry, nil)
		switch {
		case readable && allOffline(configs):
		case slices.Contains(spec.Generators, entry):
			k.omissions = append(k.omissions, generatorPlugin(entry, configs))
		default:
			k.omissions = append(k.omissions, plugin(entry))
		}
	}
	// kustomize runs the inline transformers before those in files.
	for _, inline := range []bool{true, false} {
		for i, entry := range spec.Transformers {
			if patch.IsInline(entry) == inline {
				t.addTransformer(k, entry, yamltree.Path{}.Child(transformersField).Item(i))
			}
		}
	}
}

func (t *Tree) addTransformer(k *kustomization, entry string, at yamltree.Path) {
	configs, readable := t.configsOf(k, entry, at)
	if !readable || !allOffline(configs) {
		k.omissions = append(k.omissions, plugin(entry))
	}
	for _, config := range configs {
		for _, entry := range patch.InTransformer(config.root) {
			t.addUse(k, config, entry, at)
		}
	}
}

// configsOf reads the plugin configs that an entry has, or names. It reports false if it cannot tell them all.
func (t *Tree) configsOf(k *kustomization, entry string, at yamltree.Path) ([]*document, bool) {
	if patch.IsInline(entry) {
		holder := k.document
		if at == nil || holder.root.At(at).Text() != entry { // Nothing in it will be edited.
			holder = &document{root: yamltree.String(entry), file: holder.file}
			at = nil
		}
		configs := holder.documentsIn(at)
		return configs, len(configs) > 0
	}
	_, path := k.resolve(entry)
	info, err := os.Stat(path)
	if err != nil || isRemote(entry) {
		return nil, false
	}
	files := []*file{t.open(k, entry)}
	if info.IsDir() {
		folder := t.loadListed(k, entry)
		if folder == nil || !folder.onlyListsFiles() {
			return nil, false
		}
		k.configFolders = append(k.configFolders, folder)
		files = folder.resources
	}
	var configs []*document
	for _, f := range files {
		if f == nil || !f.parses() {
			return nil, false
		}
		k.configFiles = append(k.configFiles, f)
		configs = append(configs, f.parse()...)
	}
	return configs, true
}

// onlyListsFiles reports whether what the kustomization builds to is what stands in its files.
func (k *kustomization) onlyListsFiles() bool {
	return k.fault == nil && k.hasOnly([]string{"apiVersion", "kind", "metadata", "resources"}) && len(k.bases)+len(k.omissions) == 0
}
