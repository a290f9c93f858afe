package patch

import (
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// endOfList is the last step of a JSON pointer that appends.
const endOfList = "-"

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1")
	unescaper = strings.NewReplacer("~1", "/", "~0", "~")
)

// parsePointer reads a JSON pointer. A number is an index, unless the resource has a mapping there.
func parsePointer(pointer string, resource *yamltree.Node) yamltree.Path {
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

// pointerTo writes a path as a JSON pointer.
func pointerTo(path yamltree.Path) string {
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

// Operations writes changes as a JSON patch.
func Operations(changes []Change) []*yamltree.Node {
	operations := make([]*yamltree.Node, len(changes))
	for i, change := range changes {
		// Under a key, add also replaces. In a list it would insert.
		op := "add"
		path := change.Path
		switch {
		case change.Value == nil:
			op = "remove"
		case change.Appended:
			path = path.Child(endOfList)
		case len(path) > 0 && path[len(path)-1].InList:
			op = "replace"
		}
		operations[i] = yamltree.Strings("op", op).Set("path", pointerNode(path)).Set("value", change.Value)
	}
	return operations
}

// pointerNode is a path as the value of an operation's path or from.
func pointerNode(path yamltree.Path) *yamltree.Node { return yamltree.Bare(pointerTo(path)) }

// lastKey is "" for a path that is empty, or that ends in an index.
func lastKey(path yamltree.Path) string {
	if len(path) == 0 {
		return ""
	}
	return path[len(path)-1].Key
}

func parentOf(path yamltree.Path) yamltree.Path { return path[:len(path)-1] }

func leadsToItem(path yamltree.Path) bool { return len(path) > 0 && isItem(path[len(path)-1]) }

func isItem(step yamltree.Step) bool { return step.InList || step.Key == endOfList }
