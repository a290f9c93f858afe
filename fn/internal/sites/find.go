package sites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// UsualTemplate is the entry for a kind that has none, but has containers where a Deployment does.
var UsualTemplate = &Entry{Pods: []PodEntry{{Path: "spec.template.spec"}}}

// Site is one pod of one resource.
type Site struct {
	Pod       *PodEntry
	Component string
	// Base leads to an object that exists, and Object to the one with the fields, which may not yet.
	Base, Object yamltree.Path
}

// Misfit is a place where a resource has another shape than its entry says.
type Misfit struct {
	Path yamltree.Path
	Want yamltree.Type
}

// Search is the outcome of Entry.Find.
type Search struct {
	Sites   []Site
	Misfits []Misfit
	// Absent are the paths that lead nowhere, as far as the first missing key.
	Absent []yamltree.Path

	// intoText is set to follow a path into the YAML in a string.
	intoText bool
}

// Find lists a resource's pods in the order of the entry.
func (e *Entry) Find(root *yamltree.Node) Search {
	var search Search
	type identity struct{ object, component string }
	reached := map[identity]bool{}
	for i := range e.Pods {
		pod := &e.Pods[i]
		if pod.isOff(root) {
			continue
		}
		search.walk(root, nil, stepsOf(pod.Path), "", func(object *yamltree.Node, base yamltree.Path, wildcard string) {
			if !search.fits(object, base, yamltree.Map) {
				return
			}
			site := Site{Pod: pod, Component: cmp.Or(pod.Component, wildcard), Base: base, Object: base.Child(catalog.Keys(pod.Create)...)}
			if len(e.Pods) > 1 {
				// Where two pods of one component lead to the same object, the first counts.
				id := identity{site.Object.String(), site.Component}
				if reached[id] {
					return
				}
				reached[id] = true
			}
			search.Sites = append(search.Sites, site)
		})
	}
	return search
}

// Metadata is the path of the metadata of the pod's template, or nil if its object is no template's spec.
func (s Site) Metadata() yamltree.Path {
	if last := len(s.Object) - 1; last > 0 && s.Object[last].Key == "spec" {
		return s.Object[:last].Child("metadata")
	}
	return nil
}

// IsPathKey reports whether a key can be a step of a dotted path.
func IsPathKey(key string) bool {
	return key != "" && !strings.ContainsAny(key, ".[]*$ \t\r\n")
}

// stepsOf splits a dotted path into keys, "[]" and "*".
func stepsOf(pattern string) []string { return catalog.Keys(strings.ReplaceAll(pattern, "[]", ".[]")) }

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
		for key, value := range n.UniqueEntries() {
			s.walk(value, path.Child(key.Value), steps[1:], key.Value, visit)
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

// always stands in Computed in place of a path.
const always = "always"

// isOff reports whether the resource's settings mean that there is no such pod.
func (p *PodEntry) isOff(root *yamltree.Node) bool {
	isOn := func(condition string) bool { return IsOn(root, condition) }
	isOff := func(condition string) bool { return !IsOn(root, condition) }
	return slices.ContainsFunc(p.WhenSet, isOff) || slices.ContainsFunc(p.UnlessSet, isOn) || anyMatches(root, p.Unless)
}

// IsDaemon reports whether one such pod of the resource runs on each node.
func (p *PodEntry) IsDaemon(root *yamltree.Node) bool {
	return p.Daemon || anyMatches(root, p.DaemonWhen)
}

// Computes reports whether the operator makes a default for a field of the resource that cannot be written out.
func (p *PodEntry) Computes(root *yamltree.Node, name string) bool {
	condition := ForField(p.Computed, name)
	return condition == always || condition != "" && IsOn(root, condition)
}

// IsSet reports whether any node at a pattern is not empty.
func IsSet(root *yamltree.Node, pattern string) bool {
	return anyAt(root, pattern, func(n *yamltree.Node) bool { return !n.IsEmpty() })
}

// IsOn reports whether any node at a pattern is there and not false. Operators take {} for "on, with the defaults".
// After "=" the condition lists the values that count, with "|" between them.
func IsOn(root *yamltree.Node, condition string) bool {
	pattern, values, hasValues := strings.Cut(condition, "=")
	return anyAt(root, pattern, func(n *yamltree.Node) bool {
		if hasValues {
			return slices.Contains(strings.Split(values, "|"), n.Text())
		}
		isFalse := n.Type() == yamltree.Boolean && !n.Bool()
		return !n.IsNull() && !isFalse
	})
}

// When is one condition of a Case.
type When struct {
	Negated bool
	// Kind is set if the condition is about any input of that kind, and not about the pod's resource.
	Kind      string
	Condition string
}

// ParseWhen reads a condition with its optional "!" and "Kind:".
func ParseWhen(text string) When {
	condition, negated := strings.CutPrefix(text, "!")
	if kind, rest, hasKind := strings.Cut(condition, ":"); hasKind && !strings.ContainsAny(kind, ".=") {
		return When{Negated: negated, Kind: kind, Condition: rest}
	}
	return When{Negated: negated, Condition: condition}
}

func anyAt(root *yamltree.Node, pattern string, holds func(*yamltree.Node) bool) bool {
	found := false
	search := Search{intoText: true}
	search.walk(root, nil, stepsOf(pattern), "", func(n *yamltree.Node, _ yamltree.Path, _ string) {
		found = found || holds(n)
	})
	return found
}

// anyMatches reports whether one of the paths leads to its value.
func anyMatches(root *yamltree.Node, values map[string]string) bool {
	for path, value := range values {
		n := root.Get(catalog.Keys(path)...)
		if n != nil && n.Text() == value {
			return true
		}
	}
	return false
}
