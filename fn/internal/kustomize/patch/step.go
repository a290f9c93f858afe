package patch

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Step is one use of a patch on one resource, in the tree as it came and in the edited tree.
type Step struct {
	// OldBefore and OldAfter are the resource on either side of the patch, in the tree as it came.
	OldBefore, OldAfter *yamltree.Node
	// Before is what the patch gets in the edited tree, and After what it should make of that.
	Before, After *yamltree.Node
	// Renames has the new key of each node label that is migrated.
	Renames map[string]string
	// MayExtend lets the patch gain fields that it does not set yet.
	MayExtend bool
}

// Adapt returns the patch changed so that it leads from Before to After, as far as it can.
// The result is the patch itself if it does so already.
func (s Step) Adapt(patch *yamltree.Node) *yamltree.Node {
	if got, err := Apply(patch, s.Before); err == nil && Same(got, s.After) {
		return patch
	}
	if patch.IsSequence() {
		return s.adaptOperations(patch)
	}
	return s.adaptMerge(patch)
}

// follow returns the path that leads to the same thing in an edited resource. A label may have another key
// there, and a list's item another index. It reports false if an item on the way is gone.
func (s Step) follow(path yamltree.Path, old, edited *yamltree.Node) (yamltree.Path, bool) {
	followed := slices.Clone(path)
	for i, step := range path {
		switch {
		case step.InList && step.Index < len(old.Items()):
			followed[i].Index = followItem(step.Index, old.Items(), edited.Items())
			if followed[i].Index < 0 {
				return nil, false
			}
		case step.InList: // Just past the end, where an item is added.
			followed[i].Index = len(edited.Items())
		case s.isRenamed(step.Key, edited):
			followed[i].Key = s.Renames[step.Key]
		}
		old = old.At(path[i : i+1])
		edited = edited.At(followed[i : i+1])
	}
	return followed, true
}

// isRenamed reports whether a mapping has a label's new key in place of the old one.
func (s Step) isRenamed(key string, edited *yamltree.Node) bool {
	to, migrated := s.Renames[key]
	return migrated && edited.Get(key) == nil && edited.Get(to) != nil
}

// followItem returns the index that an item has in the edited list, or -1 if it is gone.
func followItem(index int, old, edited []*yamltree.Node) int {
	if index < len(edited) && Same(old[index], edited[index]) {
		return index
	}
	if moved := indexOf(edited, old[index]); moved >= 0 {
		return moved
	}
	changed := slices.Index(yamltree.Align(old, edited), index)
	if changed < 0 || !isEditOf(edited[changed], old[index]) {
		return -1
	}
	return changed
}

// isEditOf reports whether an item is an edit of another. A toleration with another key is not.
func isEditOf(edited, old *yamltree.Node) bool {
	isToleration := old.Get("key") != nil && old.Get("values") == nil
	return yamltree.Likeness(old, edited) > 0 && (!isToleration || yamltree.Equal(old.Get("key"), edited.Get("key")))
}

// inWrittenOrder returns the wanted value with the keys of the written one in their order, so that a migrated
// label keeps its line.
func (s Step) inWrittenOrder(written, want *yamltree.Node) *yamltree.Node {
	if !written.IsMapping() || !want.IsMapping() {
		return want
	}
	var content []*yamltree.Node
	rest := want
	for key, value := range written.Entries() {
		if s.isRenamed(key.Value, want) && written.Get(s.Renames[key.Value]) == nil {
			key = yamltree.RenamedKey(key.Value, s.Renames[key.Value])
		}
		if wanted := rest.Get(key.Value); wanted != nil {
			content = append(content, key, s.inWrittenOrder(value, wanted))
			rest = rest.Set(key.Value, nil)
		}
	}
	return yamltree.NewMapping(append(content, rest.Content...)...)
}
