package patch

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// UnseenBase stands in for a resource that a patch applies to, where that cannot be built. To adapt the patch,
// it makes up the smallest resource that the patch fits.
type UnseenBase struct {
	// Header is a resource with nothing but what is known of the base: its kind, and perhaps its name.
	Header *yamltree.Node
	// Edit returns what the config makes of a resource.
	Edit    func(resource *yamltree.Node) *yamltree.Node
	Renames map[string]string
	// IsEdited is false for a base that the run does not reach, such as a remote one. It keeps its old labels,
	// and may lack the tolerations that a new selector needs. So the patch is only migrated, and its lists gain entries.
	IsEdited bool
}

// Adapt returns the patch changed so that it does not undo the constraints that its base gets.
func (b UnseenBase) Adapt(patch *yamltree.Node) *yamltree.Node {
	if patch.IsMapping() {
		return b.adaptMerge(patch)
	}
	var operations []*yamltree.Node
	for _, operation := range patch.Items() {
		adapted := b.adaptOperation(operation)
		operations = append(operations, adapted[0])
		operations = append(operations, without(adapted[1:], patch.Content)...)
	}
	if slices.Equal(operations, patch.Items()) {
		return patch
	}
	return yamltree.NewSequence(operations...)
}

func (b UnseenBase) adaptMerge(patch *yamltree.Node) *yamltree.Node {
	spec := patch.Get("spec")
	if !spec.IsMapping() || discardsBase(patch) {
		return patch
	}
	// A patch may opt out by its annotations.
	header := b.Header.With(yamltree.Path{}.Child("metadata", "annotations"), patch.Get("metadata", "annotations"))
	before := header.Set("spec", shapeOf(spec))
	if b.IsEdited {
		before = b.Edit(before)
		before = before.Set("spec", b.withDeletedLabels(before.Get("spec"), spec))
	}
	step := Step{Before: before, After: b.editSafely(header.Set("spec", valuesOf(spec))), Renames: b.Renames}
	adapted := step.adaptMerge(header.Set("spec", spec))
	return patch.Set("spec", adapted.Get("spec"))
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
	if patch.IsSequence() {
		return yamltree.NewSequence(slices.DeleteFunc(slices.Clone(patch.Content), hasDirective)...)
	}
	values := patch
	for key, value := range patch.Entries() {
		if key.Value == directive || value.IsNull() {
			values = values.Set(key.Value, nil)
		} else {
			values = values.Set(key.Value, valuesOf(value))
		}
	}
	return values
}

// withDeletedLabels gives a base the new key of each old label that the patch deletes.
func (b UnseenBase) withDeletedLabels(base, patch *yamltree.Node) *yamltree.Node {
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

// editSafely is Edit. For a base that the run does not edit, it takes back all but the migrations and the changes to lists.
func (b UnseenBase) editSafely(resource *yamltree.Node) *yamltree.Node {
	edited := b.Edit(resource)
	if b.IsEdited {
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
func (b UnseenBase) isMigration(path yamltree.Path, resource *yamltree.Node) bool {
	for old := range resource.At(parentOf(path)).Entries() {
		to, migrated := b.Renames[old.Value]
		if migrated && (lastKey(path) == old.Value || lastKey(path) == to) {
			return true
		}
	}
	return false
}

// adaptOperation returns what takes the place of an operation, and any that have to follow it.
func (b UnseenBase) adaptOperation(operation *yamltree.Node) []*yamltree.Node {
	path := parsePointer(operation.Get("path").Text(), nil)
	if len(path) < 2 || path[0].Key != "spec" {
		return []*yamltree.Node{operation}
	}
	op := operation.Get("op").Text()
	// A replace or a test fails unless its path exists, and a base that is not edited keeps its old labels.
	isOldLabel := b.Renames[lastKey(path)] != ""
	switch {
	case op == "remove" && b.IsEdited:
		operation = b.adaptRemove(operation, path)
	case (op == "add" || op == "replace") && leadsToItem(path):
		return b.adaptItem(operation, path)
	case op == "add",
		op == "replace" && (b.IsEdited || !isOldLabel),
		op == "test" && b.IsEdited && isOldLabel:
		operation = b.adaptValue(operation, path)
	}
	return []*yamltree.Node{operation}
}

func (b UnseenBase) adaptRemove(operation *yamltree.Node, path yamltree.Path) *yamltree.Node {
	parent := parentOf(path)
	if to, migrated := b.Renames[lastKey(path)]; migrated && lastKey(parent) == nodeSelector {
		return operation.Set("path", pointerNode(parent.Child(to)))
	}
	if leadsToItem(path) {
		return operation
	}
	base, at := b.baseWith(parent, yamltree.NewMapping())
	fromConfig := b.Edit(base).At(at).Get(lastKey(path))
	if !fromConfig.IsEmpty() {
		return operation.Set("op", yamltree.String("add")).Set("value", fromConfig)
	}
	return operation
}

// adaptItem migrates an item that is put into a list. The config's own entries are in the base's list already.
func (b UnseenBase) adaptItem(operation *yamltree.Node, path yamltree.Path) []*yamltree.Node {
	list := parentOf(path)
	value := operation.Get("value")
	if value == nil {
		return []*yamltree.Node{operation}
	}
	editedList := func(items ...*yamltree.Node) []*yamltree.Node {
		base, at := b.baseWith(list, yamltree.NewSequence(items...))
		return b.editSafely(base).At(at).Items()
	}
	withItem := editedList(value)
	items := without(withItem, editedList())
	if len(items) == 0 {
		return []*yamltree.Node{operation}
	}
	if !Same(items[0], value) {
		operation = operation.Set("value", Step{Renames: b.Renames}.inWrittenOrder(value, items[0]))
	}
	var more []Change
	for _, item := range items[1:] {
		more = append(more, Change{Path: list, Value: item, Appended: true})
	}
	return append([]*yamltree.Node{operation}, Operations(more)...)
}

func (b UnseenBase) adaptValue(operation *yamltree.Node, path yamltree.Path) *yamltree.Node {
	value := operation.Get("value")
	if value == nil {
		return operation
	}
	base, at := b.baseWith(path, value)
	edited := b.editSafely(base)
	step := Step{Renames: b.Renames}
	followed, found := step.follow(at, base, edited)
	want := edited.At(followed)
	if !found || want == nil || Same(want, value) && lastKey(followed) == lastKey(path) {
		return operation
	}
	newPath := parentOf(path).Child(lastKey(followed))
	return withPath(operation, "path", path, newPath).Set("value", step.inWrittenOrder(value, want))
}

// baseWith makes up a resource with a value at a path. Each list on the way has one item, so the second result
// leads to the value.
func (b UnseenBase) baseWith(path yamltree.Path, value *yamltree.Node) (*yamltree.Node, yamltree.Path) {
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

// Reaches reports whether a patch sets or removes something below the keys.
func Reaches(patch *yamltree.Node, keys ...string) bool {
	prefix := pointerTo(yamltree.Path{}.Child(keys...)) + "/"
	return patch.Get(keys...) != nil || slices.ContainsFunc(patch.Items(), func(operation *yamltree.Node) bool {
		return strings.HasPrefix(operation.Get("path").Text(), prefix)
	})
}

// Replaces reports whether a patch takes the place of a whole scheduling field of its base.
func Replaces(patch *yamltree.Node) bool {
	if patch.IsSequence() {
		return slices.ContainsFunc(patch.Content, func(operation *yamltree.Node) bool {
			key := lastKey(parsePointer(operation.Get("path").Text(), nil))
			return schedulingKeys[key] && operation.Get("op").Text() != "test"
		})
	}
	for key, value := range patch.Entries() {
		replacesField := schedulingKeys[key.Value] && (value.IsSequence() || discardsBase(value))
		if replacesField || value.IsMapping() && Replaces(value) {
			return true
		}
	}
	return false
}
