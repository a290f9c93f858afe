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

// NamesAt lists the scalars at a dotted path. A "*" at its end stands for the keys of a map,
// and all that follows "metadata.labels." is one key.
func NamesAt(root *yamltree.Node, pattern string) []*yamltree.Node {
	steps := stepsOf(pattern)
	if label, isLabel := strings.CutPrefix(pattern, "metadata.labels."); isLabel {
		steps = []string{"metadata", "labels", label}
	}
	var names []*yamltree.Node
	new(Search).walk(root, nil, steps, "", func(n *yamltree.Node, _ yamltree.Path, key string) {
		if strings.HasSuffix(pattern, "*") {
			n = yamltree.String(key)
		}
		if !n.IsEmpty() && n.Text() != "" {
			names = append(names, n)
		}
	})
	return names
}

// Narrow follows a dotted path for as long as it goes through the lists that the pod is in, so that each such "[]"
// means the pod's own item. It returns the node there, and the rest of the path.
func (s Site) Narrow(root *yamltree.Node, pattern string) (*yamltree.Node, string) {
	from, rest, walked := root, pattern, ""
	for i, step := range s.Base {
		if !step.InList {
			walked += "." + step.Key
			continue
		}
		walked += "[]"
		if below, shared := strings.CutPrefix("."+pattern, walked+"."); shared {
			from, rest = root.At(s.Base[:i+1]), below
		}
	}
	return from, rest
}

// visitor gets a node, its path, and the key that the last "*" on the way stood for.
type visitor func(n *yamltree.Node, path yamltree.Path, wildcard string)

// walk visits each node at the steps below n.
func (s *Search) walk(n *yamltree.Node, path yamltree.Path, steps []string, wildcard string, visit visitor) {
	if len(steps) == 0 {
		visit(n, path, wildcard)
		return
	}
	if s.intoText && n.Type() == yamltree.Text {
		// A string that is no YAML has nothing below it.
		if document, err := yamltree.Parse(n.Text()); err == nil {
			n = document.Root
		}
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
