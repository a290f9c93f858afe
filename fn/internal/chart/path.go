package chart

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// resolvePath reads a dotted path. A "*" stands for the last step of member.
func resolvePath(dotted string, member yamltree.Path) yamltree.Path {
	var path yamltree.Path
	for key := range strings.SplitSeq(dotted, ".") {
		if key == "*" && len(member) > 0 {
			path = append(path, member[len(member)-1])
		} else {
			path = append(path, yamltree.Step{Key: key})
		}
	}
	return path
}

// IsPrivate reports whether a path has a key that starts with "_". A chart's users are not meant to set such a value.
func IsPrivate(path yamltree.Path) bool {
	return slices.ContainsFunc(path, func(step yamltree.Step) bool { return strings.HasPrefix(step.Key, "_") })
}

// HasPrefix reports whether a path leads to prefix or below it.
func HasPrefix(path, prefix yamltree.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func isItem(member yamltree.Path) bool { return len(member) > 0 && member[len(member)-1].InList }

// IndexOfPath is the index of a path in a list, or -1.
func IndexOfPath(paths []yamltree.Path, path yamltree.Path) int {
	return slices.IndexFunc(paths, func(other yamltree.Path) bool { return slices.Equal(other, path) })
}

// Overlaps reports whether two paths lead to the same value, or one leads into the value of the other.
func Overlaps(a, b yamltree.Path) bool { return HasPrefix(a, b) || HasPrefix(b, a) }
