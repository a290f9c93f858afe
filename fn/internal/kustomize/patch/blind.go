package patch

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Blind mends a patch whose base cannot be seen. It makes up the least base that the patch applies to.
type Blind struct {
	// Header is a resource with nothing but what is known of the base: its kind, and perhaps its name.
	Header *yamltree.Node
	// Edit returns what the config makes of a resource.
	Edit    func(resource *yamltree.Node) *yamltree.Node
	Renames map[string]string
	// BaseIsEdited is false for a base that the run does not reach, such as a remote one. It keeps its old labels,
	// and may lack the tolerations that a new selector needs. So the patch is only migrated, and its lists gain entries.
	BaseIsEdited bool
}

// Mend returns the patch changed so that it does not undo what its base gets.
func (b Blind) Mend(patch *yamltree.Node) *yamltree.Node {
	if patch.IsMapping() {
		return b.mendMerge(patch)
	}
	var operations []*yamltree.Node
	for _, operation := range patch.Items() {
		mended := b.mendOperation(operation)
		operations = append(operations, mended[0])
		operations = append(operations, Without(mended[1:], patch.Content)...)
	}
	if slices.Equal(operations, patch.Items()) {
		return patch
	}
	return yamltree.NewSequence(operations...)
}

func (b Blind) mendMerge(patch *yamltree.Node) *yamltree.Node {
	spec := patch.Get("spec")
	if !spec.IsMapping() || wipes(patch) {
		return patch
	}
	// A patch may opt out by its annotations.
	header := b.Header.With(yamltree.Path{}.Child("metadata", "annotations"), patch.Get("metadata", "annotations"))
	before := header.Set("spec", shapeOf(spec))
	if b.BaseIsEdited {
		before = b.Edit(before)
		before = before.Set("spec", b.withDeletedLabels(before.Get("spec"), spec))
	}
	step := Step{Before: before, After: b.edited(header.Set("spec", valuesOf(spec))), Renames: b.Renames}
	mended := step.mendMerge(header.Set("spec", spec))
	return patch.Set("spec", mended.Get("spec"))
}

// shapeOf is the mappings of a patch, without anything in them.
func shapeOf(patch *yamltree.Node) *yamltree.Node {
	shape := yamltree.NewMapping()
	for key, value := range patch.Entries() {
		if value.IsMapping() {
			shape = shape.Set(key.Value, shapeOf(value))
		}
	}
	return shape
}

// valuesOf is what a merge patch sets: all but its nulls and directives.
func valuesOf(patch *yamltree.Node) *yamltree.Node {
	values := patch
	for key, value := range patch.Entries() {
		if key.Value == directive || value.IsNull() {
			values = values.Set(key.Value, nil)
		} else {
			values = values.Set(key.Value, valuesOf(value))
		}
	}
	if patch.IsSequence() {
		items := slices.DeleteFunc(slices.Clone(patch.Content), func(item *yamltree.Node) bool { return item.Get(directive) != nil })
		return yamltree.NewSequence(items...)
	}
	return values
}

// withDeletedLabels gives a base the new key of each old label that the patch deletes.
func (b Blind) withDeletedLabels(base, patch *yamltree.Node) *yamltree.Node {
	for key, value := range patch.Entries() {
		if value.IsMapping() {
			base = base.Set(key.Value, b.withDeletedLabels(base.Get(key.Value), value))
		}
	}
	for key, value := range patch.Get(nodeSelector).Entries() {
		to, migrated := b.Renames[key.Value]
		if migrated && value.IsNull() && base.Get(nodeSelector, to) == nil {
			base = base.With(yamltree.Path{}.Child(nodeSelector, to), yamltree.String("any"))
		}
	}
	return base
}

const nodeSelector = "nodeSelector"

// edited is Edit, less what a pod must not get if its base gets nothing.
func (b Blind) edited(resource *yamltree.Node) *yamltree.Node {
	edited := b.Edit(resource)
	if b.BaseIsEdited {
		return edited
	}
	for _, change := range Diff(resource, edited) {
		inList := slices.ContainsFunc(change.Path, func(step yamltree.Step) bool { return step.InList })
		if !inList && !resource.At(change.Path).IsSequence() && !b.isMigration(change.Path, resource) {
			edited = edited.With(change.Path, resource.At(change.Path))
		}
	}
	return edited
}

// isMigration reports whether a path leads to an old label that a resource has, or to its new key.
func (b Blind) isMigration(path yamltree.Path, resource *yamltree.Node) bool {
	for old := range resource.At(path[:len(path)-1]).Entries() {
		to, migrated := b.Renames[old.Value]
		if migrated && (lastKey(path) == old.Value || lastKey(path) == to) {
			return true
		}
	}
	return false
}

// mendOperation returns what takes the place of an operation, and any that have to follow it.
func (b Blind) mendOperation(operation *yamltree.Node) []*yamltree.Node {
	path := ParsePointer(operation.Get("path").Text(), nil)
	op := operation.Get("op").Text()
	switch {
	case len(path) < 2 || path[0].Key != "spec":
	case op == "remove" && b.BaseIsEdited:
		operation = b.mendRemove(operation, path)
	case (op == "add" || op == "replace") && isItem(path[len(path)-1]):
		return b.mendItem(operation, path)
	case op == "add", op == "replace" && (b.BaseIsEdited || b.Renames[lastKey(path)] == ""):
		operation = b.mendValue(operation, path)
	case op == "test" && b.BaseIsEdited && b.Renames[lastKey(path)] != "":
		operation = b.mendValue(operation, path)
	}
	return []*yamltree.Node{operation}
}

func (b Blind) mendRemove(operation *yamltree.Node, path yamltree.Path) *yamltree.Node {
	parent := path[:len(path)-1]
	if to, migrated := b.Renames[lastKey(path)]; migrated && lastKey(parent) == nodeSelector {
		return operation.Set("path", PointerNode(parent.Child(to)))
	}
	if isItem(path[len(path)-1]) {
		return operation
	}
	base, at := b.baseWith(parent, yamltree.NewMapping())
	if rest := b.Edit(base).At(at).Get(lastKey(path)); !rest.IsEmpty() {
		return operation.Set("op", yamltree.String("add")).Set("value", rest)
	}
	return operation
}

// mendItem migrates an item that is put into a list. The config's own entries are in the base's list already.
func (b Blind) mendItem(operation *yamltree.Node, path yamltree.Path) []*yamltree.Node {
	list, value := path[:len(path)-1], operation.Get("value")
	if value == nil {
		return []*yamltree.Node{operation}
	}
	without, at := b.baseWith(list, yamltree.NewSequence())
	with, _ := b.baseWith(list, yamltree.NewSequence(value))
	items := Without(b.edited(with).At(at).Items(), b.edited(without).At(at).Items())
	if len(items) == 0 {
		return []*yamltree.Node{operation}
	}
	if !Same(items[0], value) {
		operation = operation.Set("value", Step{Renames: b.Renames}.respelled(value, items[0]))
	}
	var more []Change
	for _, item := range items[1:] {
		more = append(more, Change{Path: list, Value: item, Appended: true})
	}
	return append([]*yamltree.Node{operation}, Operations(more)...)
}

func (b Blind) mendValue(operation *yamltree.Node, path yamltree.Path) *yamltree.Node {
	value := operation.Get("value")
	if value == nil {
		return operation
	}
	base, at := b.baseWith(path, value)
	step, edited := Step{Renames: b.Renames}, b.edited(base)
	followed, found := step.follow(at, base, edited)
	want := edited.At(followed)
	if !found || want == nil || Same(want, value) && lastKey(followed) == lastKey(path) {
		return operation
	}
	newPath := path[:len(path)-1].Child(lastKey(followed))
	return withPath(operation, "path", path, newPath).Set("value", step.respelled(value, want))
}

// baseWith makes up a resource with a value at a path. Each list on the way has one item, so the second result
// leads to the value.
func (b Blind) baseWith(path yamltree.Path, value *yamltree.Node) (*yamltree.Node, yamltree.Path) {
	at := slices.Clone(path)
	for i := len(path) - 1; i > 0; i-- {
		if isItem(path[i]) {
			at[i] = yamltree.Step{InList: true}
			value = yamltree.NewSequence(value)
		} else {
			value = yamltree.NewMapping().Set(path[i].Key, value)
		}
	}
	return b.Header.Set(path[0].Key, value), at
}

func isItem(step yamltree.Step) bool { return step.InList || step.Key == EndOfList }
