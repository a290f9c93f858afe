package kustomize

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The fields of a kustomization that apply patches, in the order in which kustomize does.
const (
	mergePatchesField = "patchesStrategicMerge"
	patchesField      = "patches"
	jsonPatchesField  = "patchesJson6902"
	transformersField = "transformers"
)

// patchFields are those whose entries are patches, or name their files.
var patchFields = []string{mergePatchesField, patchesField, jsonPatchesField}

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
	// stages are its uses on pods.
	stages []*stage
	// hitsOthers is set if it also applies to a resource without a pod.
	hitsOthers bool
	mending    mendState
}

// addPatches lists a kustomization's own patches in the order in which kustomize applies them.
func (t *Tree) addPatches(k *kustomization) {
	root := k.document.root
	for i := range root.Get(mergePatchesField).Items() {
		entry := yamltree.Path{}.Child(mergePatchesField).Item(i)
		t.addUse(useInString(k.document, entry), k, entry)
	}
	for _, key := range []string{patchesField, jsonPatchesField} {
		for i := range root.Get(key).Items() {
			entry := yamltree.Path{}.Child(key).Item(i)
			t.addUse(useInMapping(k.document, entry, "patch"), k, entry)
		}
	}
}

// useInString is the use in a string that is either a file's name or a merge patch.
func useInString(holder *document, at yamltree.Path) *patchUse {
	use := &patchUse{holder: holder, inlineAt: at}
	if !isInline(holder.root.At(at).Text()) {
		use.pathAt = at
	}
	return use
}

func isInline(entry string) bool {
	return strings.Contains(entry, "\n") || strings.HasPrefix(entry, "{")
}

// useInMapping is the use in a mapping with a target, and a path or the patch's text.
func useInMapping(holder *document, at yamltree.Path, textKey string) *patchUse {
	entry := holder.root.At(at)
	if !entry.IsMapping() { // Old kustomizations list files under "patches".
		return useInString(holder, at)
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
