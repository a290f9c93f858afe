package kustomize

import (
	"slices"
	"strings"

	"sigs.k8s.io/kustomize/api/types"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The fields of a kustomization that apply patches, in the order in which kustomize does.
const (
	mergePatchesField = "patchesStrategicMerge"
	patchesField      = "patches"
	jsonPatchesField  = "patchesJson6902"
	transformersField = "transformers"
)

// patchUse is one entry that applies a patch. Several may name the same file.
type patchUse struct {
	id int
	// holder has the entry: the kustomization, or a builtin transformer.
	holder *document
	// inlineAt is where the entry has its text, or could have it. pathAt is where it names a file, if it does.
	inlineAt, pathAt yamltree.Path
	target           *yamltree.Node
	text             string
	documents        []*patchDocument

	owner *kustomization
	// entry is the item of the owner's list that brings the patch in.
	entry yamltree.Path
}

// patchDocument is one strategic merge patch or JSON patch.
type patchDocument struct {
	*document
	// stages are its uses on pods. hitsOthers is set if it also applies to a resource without one.
	stages     []*stage
	hitsOthers bool
	mending    mendState
}

// addPatches lists a kustomization's own patches in the order in which kustomize applies them.
func (t *Tree) addPatches(k *kustomization) {
	root := k.document.root
	for i := range root.Get(mergePatchesField).Items() {
		entry := yamltree.Path{}.Child(mergePatchesField).Item(i)
		t.addUse(pathOrText(k.document, entry), k, entry)
	}
	for _, key := range []string{patchesField, jsonPatchesField} {
		for i := range root.Get(key).Items() {
			entry := yamltree.Path{}.Child(key).Item(i)
			t.addUse(targeted(k.document, entry, "patch"), k, entry)
		}
	}
}

// pathOrText is the use in a string that is either a file's name or a merge patch.
func pathOrText(holder *document, at yamltree.Path) *patchUse {
	use := &patchUse{holder: holder, inlineAt: at}
	if !isInline(holder.root.At(at).Text()) {
		use.pathAt = at
	}
	return use
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

// targeted is the use in a mapping with a target, and a path or the patch's text.
func targeted(holder *document, at yamltree.Path, textKey string) *patchUse {
	entry := holder.root.At(at)
	if !entry.IsMapping() { // Old kustomizations list files under "patches".
		return pathOrText(holder, at)
	}
	use := &patchUse{holder: holder, inlineAt: at.Child(textKey), target: entry.Get("target")}
	if entry.Get("path").Text() != "" {
		use.pathAt = at.Child("path")
	}
	return use
}

func (t *Tree) addUse(use *patchUse, owner *kustomization, entry yamltree.Path) {
	documents, found := t.readPatch(use, owner)
	if !found {
		return
	}
	t.useCount++
	use.id = t.useCount
	use.owner = owner
	use.entry = entry
	for _, d := range documents {
		if t.patches[d] == nil {
			t.patches[d] = &patchDocument{document: d}
		}
		use.documents = append(use.documents, t.patches[d])
	}
	owner.uses = append(owner.uses, use)
}

// readPatch sets the use's text. It reports false for a file that cannot be had, which is an obstacle.
func (t *Tree) readPatch(use *patchUse, owner *kustomization) ([]*document, bool) {
	if use.pathAt == nil {
		use.text = use.holder.root.At(use.inlineAt).Text()
		return use.holder.documentsIn(use.inlineAt), true
	}
	written := use.holder.root.At(use.pathAt).Text()
	if isRemote(written) {
		return nil, false // noteOtherObstacles has it.
	}
	var f *file
	if ref, found := owner.resolve(written); found {
		f = t.open(ref)
	}
	if f == nil {
		owner.obstacles = append(owner.obstacles, missing(written))
		return nil, false
	}
	f.Patch = true
	use.text = f.Text
	return f.parse(), true
}

// addPlugins reads the generators, transformers and validators. Only builtin ones that stay offline are built.
func (t *Tree) addPlugins(k *kustomization, spec *types.Kustomization) {
	for _, entry := range slices.Concat(spec.Generators, spec.Validators) {
		if configs, readable := t.configsOf(k, entry, nil); !readable || !allOffline(configs) {
			k.obstacles = append(k.obstacles, plugin(entry, slices.Contains(spec.Generators, entry)))
		}
	}
	// kustomize runs the inline transformers before those in files.
	for _, inline := range []bool{true, false} {
		for i, entry := range spec.Transformers {
			if isInline(entry) == inline {
				t.addTransformer(k, entry, yamltree.Path{}.Child(transformersField).Item(i))
			}
		}
	}
}

func (t *Tree) addTransformer(k *kustomization, entry string, at yamltree.Path) {
	configs, readable := t.configsOf(k, entry, at)
	if !readable || !allOffline(configs) {
		k.obstacles = append(k.obstacles, plugin(entry, false))
	}
	for _, config := range configs {
		for _, use := range usesInTransformer(config) {
			t.addUse(use, k, at)
		}
	}
}

// configsOf reads the plugin configs that an entry has, or names. It reports false if it cannot tell them all.
func (t *Tree) configsOf(k *kustomization, entry string, at yamltree.Path) ([]*document, bool) {
	if isInline(entry) {
		holder := k.document
		if at == nil || holder.root.At(at).Text() != entry { // Nothing in it will be edited.
			holder = &document{root: yamltree.String(entry), file: holder.file}
			at = nil
		}
		configs := holder.documentsIn(at)
		return configs, len(configs) > 0
	}
	ref, found := k.resolve(entry)
	if !found || isRemote(entry) {
		return nil, false
	}
	files := []*file{t.open(ref)}
	if ref.isFolder {
		folder := t.listed(k, entry)
		if folder == nil || !folder.onlyListsFiles() {
			return nil, false
		}
		k.configFolders = append(k.configFolders, folder)
		files = folder.resources
	}
	var configs []*document
	for _, f := range files {
		if f == nil || len(f.parse()) < len(f.Documents) {
			return nil, false
		}
		k.configFiles = append(k.configFiles, f)
		configs = append(configs, f.parse()...)
	}
	return configs, true
}

// onlyListsFiles reports whether what the kustomization builds to is what stands in its files.
func (k *kustomization) onlyListsFiles() bool {
	rest := k.document.root.Set("apiVersion", nil).Set("kind", nil).Set("metadata", nil).Set("resources", nil)
	return k.fault == nil && rest.IsEmpty() && len(k.bases)+len(k.obstacles) == 0
}

func usesInTransformer(config *document) []*patchUse {
	if config.root.Get("apiVersion").Text() != builtin {
		return nil
	}
	switch config.root.Get("kind").Text() {
	case "PatchTransformer":
		return []*patchUse{targeted(config, nil, "patch")}
	case "PatchJson6902Transformer":
		return []*patchUse{targeted(config, nil, "jsonOp")}
	case "PatchStrategicMergeTransformer":
		var uses []*patchUse
		for i := range config.root.Get("paths").Items() {
			uses = append(uses, pathOrText(config, yamltree.Path{}.Child("paths").Item(i)))
		}
		if config.root.Get("patches").Text() != "" {
			uses = append(uses, &patchUse{holder: config, inlineAt: yamltree.Path{}.Child("patches")})
		}
		return uses
	default:
		return nil
	}
}
