package patch

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Change is one place in which two resources differ in meaning.
type Change struct {
	Path yamltree.Path
	// Value is what is wanted there. It is nil if there is to be nothing.
	Value *yamltree.Node
	// Appended is set if Value is a new last item of the list at Path.
	Appended bool
}

// Diff lists the changes that give got the meaning of want.
func Diff(got, want *yamltree.Node) []Change { return position{}.diff(nil, got, want) }

func (p position) diff(path yamltree.Path, got, want *yamltree.Node) []Change {
	switch {
	case p.same(got, want):
		return nil
	case p.isAbsent(want) && p.key != "":
		return []Change{{Path: path}}
	case got.IsMapping() && want.IsMapping():
		var changes []Change
		for _, name := range keysOf(want, got) {
			changes = append(changes, p.child(name).diff(path.Child(name), got.Get(name), want.Get(name))...)
		}
		return changes
	case got.IsSequence() && want.IsSequence():
		return p.diffLists(path, got, want)
	default:
		return []Change{{Path: path, Value: want}}
	}
}

// diffLists copies as little as it can, since a copy in a patch would hide later changes to the base.
func (p position) diffLists(path yamltree.Path, got, want *yamltree.Node) []Change {
	added := without(want.Content, got.Content)
	if p.same(yamltree.NewSequence(slices.Concat(got.Content, added)...), want) {
		changes := make([]Change, len(added))
		for i, item := range added {
			changes[i] = Change{Path: path, Value: item, Appended: true}
		}
		return changes
	}
	if len(got.Content) != len(want.Content) || p.key == tolerations {
		return []Change{{Path: path, Value: want}}
	}
	var changes []Change
	for i, item := range want.Content {
		changes = append(changes, p.child("").diff(path.Item(i), got.Content[i], item)...)
	}
	return changes
}

// With returns a resource with changes that were found on a later state of it. It makes the mappings that are
// missing, and leaves out a change to a list item that is not there yet.
func With(resource *yamltree.Node, changes []Change) *yamltree.Node {
	for _, change := range changes {
		value := change.Value
		if change.Appended {
			value = yamltree.NewSequence(append(slices.Clone(resource.At(change.Path).Items()), value)...)
		}
		if hasItemsOf(resource, change.Path) {
			resource = resource.With(change.Path, value)
		}
	}
	return resource
}

func hasItemsOf(resource *yamltree.Node, path yamltree.Path) bool {
	for i, step := range path {
		if step.InList && resource.At(path[:i+1]) == nil {
			return false
		}
	}
	return true
}

// without returns the items less one of the same meaning for each of the others.
func without(items, others []*yamltree.Node) []*yamltree.Node {
	items = slices.Clone(items)
	for _, other := range others {
		if i := indexOf(items, other); i >= 0 {
			items = slices.Delete(items, i, i+1)
		}
	}
	return items
}

func indexOf(items []*yamltree.Node, wanted *yamltree.Node) int {
	return slices.IndexFunc(items, func(item *yamltree.Node) bool { return Same(item, wanted) })
}

// keysOf lists the keys of a, and then those that only b has.
func keysOf(a, b *yamltree.Node) []string {
	var keys []string
	for key := range a.Entries() {
		keys = append(keys, key.Value)
	}
	inA := a.Lookup()
	for key := range b.Entries() {
		if inA.Get(key.Value) == nil {
			keys = append(keys, key.Value)
		}
	}
	return keys
}
