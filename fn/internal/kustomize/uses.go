package kustomize

import (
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
	documents []*patchDocument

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

// addUse adds an entry of a holder to a kustomization. listedAt is the item of the owner's list that brings it in.
func (t *Tree) addUse(owner *kustomization, holder *document, entry patch.Entry, listedAt yamltree.Path) {
	use := &patchUse{holder: holder, Entry: entry}
	documents, found := t.readPatch(use, owner)
	if !found {
		return
	}
	use.id = t.newID()
	use.owner = owner
	use.entry = listedAt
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
	if use.FileAt == nil {
		use.text = use.holder.root.At(use.InlineAt).Text()
		return use.holder.documentsIn(use.InlineAt), true
	}
	written := use.File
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
	t.patchFiles[f.File] = true
	use.text = f.Text
	return f.parse(), true
}
