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
		return // noteOtherObstacles has it.
	default:
		f := t.open(owner, entry.File)
		if f == nil {
			owner.obstacles = append(owner.obstacles, missing(entry.File))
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
