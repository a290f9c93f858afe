package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// EndOfList is the last step of a JSON pointer that appends.
const EndOfList = "-"

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// ParsePointer reads a JSON pointer. A number is an index, unless the resource has a mapping there.
func ParsePointer(pointer string, resource *yamltree.Node) yamltree.Path {
	var path yamltree.Path
	for _, step := range strings.Split(pointer, "/")[1:] {
		index, err := strconv.Atoi(step)
		parent := resource.At(path)
		if index < 0 { // kustomize counts these from the end.
			index += len(parent.Items())
		}
		if err == nil && index >= 0 && !parent.IsMapping() {
			path = path.Item(index)
		} else {
			path = path.Child(unescaper.Replace(step))
		}
	}
	return path
}

// Pointer spells a path as a JSON pointer.
func Pointer(path yamltree.Path) string {
	var pointer strings.Builder
	for _, step := range path {
		if step.InList {
			pointer.WriteString("/" + strconv.Itoa(step.Index))
		} else {
			pointer.WriteString("/" + escaper.Replace(step.Key))
		}
	}
	return pointer.String()
}

// Operations spells changes as a JSON patch.
func Operations(changes []Change) []*yamltree.Node {
	operations := make([]*yamltree.Node, len(changes))
	for i, change := range changes {
		// Under a key, add also replaces. In a list it would insert.
		op, path := "add", change.Path
		switch {
		case change.Value == nil:
			op = "remove"
		case change.Appended:
			path = path.Child(EndOfList)
		case len(path) > 0 && path[len(path)-1].InList:
			op = "replace"
		}
		operations[i] = yamltree.NewMapping().Set("op", yamltree.String(op)).Set("path", PointerNode(path)).Set("value", change.Value)
	}
	return operations
}

// PointerNode is a path as the value of an operation's path or from.
func PointerNode(path yamltree.Path) *yamltree.Node { return yamltree.Bare(Pointer(path)) }

// Reaches reports whether a patch sets or removes something below the keys.
func Reaches(patch *yamltree.Node, keys ...string) bool {
	prefix := Pointer(yamltree.Path{}.Child(keys...)) + "/"
	return patch.Get(keys...) != nil || slices.ContainsFunc(patch.Items(), func(operation *yamltree.Node) bool {
		return strings.HasPrefix(operation.Get("path").Text(), prefix)
	})
}

// Replaces reports whether a patch takes the place of a whole scheduling field of its base.
func Replaces(patch *yamltree.Node) bool {
	if patch.IsSequence() {
		return slices.ContainsFunc(patch.Content, func(operation *yamltree.Node) bool {
			key := lastKey(ParsePointer(operation.Get("path").Text(), nil))
			return isSchedulingField(key) && operation.Get("op").Text() != "test"
		})
	}
	for key, value := range patch.Entries() {
		if isSchedulingField(key.Value) && (value.IsSequence() || wipes(value)) || value.IsMapping() && Replaces(value) {
			return true
		}
	}
	return false
}
