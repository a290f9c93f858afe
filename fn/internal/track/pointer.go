package track

import (
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var (
	escaper   = strings.NewReplacer("~", "~0", "/", "~1", "[", "~2")
	unescaper = strings.NewReplacer("~0", "~", "~1", "/", "~2", "[")
)

// nameKeys are the keys by which operators tell the items of a list apart.
var nameKeys = []string{"name", "groupName"}

// Pointer writes a path with "/" between its steps. An item of a list is [name=x] where it is the first of that name,
// so that it is found again after the list was reordered, and else [index].
func Pointer(root *yamltree.Node, path yamltree.Path) string {
	steps := make([]string, len(path))
	for i, step := range path {
		if step.InList {
			steps[i] = itemStep(root.At(path[:i]).Items(), step.Index)
		} else {
			steps[i] = escaper.Replace(step.Key)
		}
	}
	return strings.Join(steps, "/")
}

func itemStep(items []*yamltree.Node, index int) string {
	for _, key := range nameKeys {
		if name := items[index].Get(key).Text(); name != "" && indexByName(items, key, name) == index {
			return "[" + key + "=" + escaper.Replace(name) + "]"
		}
	}
	return "[" + strconv.Itoa(index) + "]"
}

func indexByName(items []*yamltree.Node, key, name string) int {
	return slices.IndexFunc(items, func(item *yamltree.Node) bool { return item.Get(key).Text() == name })
}

// resolve returns nil if the pointer leads to no mapping.
func resolve(root *yamltree.Node, pointer string) yamltree.Path {
	var path yamltree.Path
	for step := range strings.SplitSeq(pointer, "/") {
		inside, isItem := strings.CutPrefix(step, "[")
		if !isItem {
			path = path.Child(unescaper.Replace(step))
			continue
		}
		inside = strings.TrimSuffix(inside, "]")
		index, err := strconv.Atoi(inside)
		if err != nil {
			key, name, _ := strings.Cut(inside, "=")
			index = indexByName(root.At(path).Items(), key, unescaper.Replace(name))
		}
		if index < 0 {
			return nil
		}
		path = path.Item(index)
	}
	if !root.At(path).IsMapping() {
		return nil
	}
	return path
}
