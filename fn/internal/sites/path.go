package sites

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// IsPathKey reports whether a key can be a step of a dotted path.
func IsPathKey(key string) bool {
	return key != "" && !strings.ContainsAny(key, ".[]*$ \t\r\n")
}

// Keys splits a dotted path that has no "[]" or "*".
func Keys(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(path, ".")
}

// stepsOf splits a dotted path into keys, "[]" and "*".
func stepsOf(pattern string) []string { return Keys(strings.ReplaceAll(pattern, "[]", ".[]")) }

// Paths lists the places in a resource that a dotted path leads to.
func Paths(root *yamltree.Node, pattern string) []yamltree.Path {
	var paths []yamltree.Path
	new(Search).walk(root, nil, stepsOf(pattern), "", func(_ *yamltree.Node, path yamltree.Path, _ string) {
		paths = append(paths, path)
	})
	return paths
}

// visitor gets a node, its path, and the key that the last "*" on the way stood for.
type visitor func(n *yamltree.Node, path yamltree.Path, wildcard string)

// walk visits each node at the steps below n.
func (s *Search) walk(n *yamltree.Node, path yamltree.Path, steps []string, wildcard string, visit visitor) {
	if len(steps) == 0 {
		visit(n, path, wildcard)
		return
	}
	want := yamltree.Map
	if steps[0] == "[]" {
		want = yamltree.List
	}
	if !s.fits(n, path, want) {
		return
	}
	switch step := steps[0]; step {
	case "[]":
		for i, item := range n.Content {
			s.walk(item, path.Item(i), steps[1:], wildcard, visit)
		}
	case "*":
		// Of two entries with one key, the last counts.
		last := n.Lookup()
		for key, value := range n.Entries() {
			if last.Get(key.Value) == value {
				s.walk(value, path.Child(key.Value), steps[1:], key.Value, visit)
			}
		}
	default:
		s.walk(n.Get(step), path.Child(step), steps[1:], wildcard, visit)
	}
}

// fits reports whether a node has the wanted type, and else notes it as absent or as a misfit.
func (s *Search) fits(n *yamltree.Node, path yamltree.Path, want yamltree.Type) bool {
	switch {
	case n.Type() == want:
		return true
	case n.IsEmpty():
		s.Absent = append(s.Absent, path)
	default:
		s.Misfits = append(s.Misfits, Misfit{path, want})
	}
	return false
}
