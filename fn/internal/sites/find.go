package sites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// UsualTemplate is the entry for a kind that has none, but has containers where a Deployment does.
var UsualTemplate = &Entry{Pods: []Pod{{Path: "spec.template.spec"}}}

// Site is one pod of one resource.
type Site struct {
	Pod       *Pod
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
			site := Site{Pod: pod, Component: cmp.Or(pod.Component, wildcard), Base: base, Object: base.Child(Keys(pod.Create)...)}
			if len(e.Pods) > 1 {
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

// Keys splits a dotted path that has no "[]" or "*".
func Keys(path string) []string {
	if path == "" {
		return nil
	}
	return strings.Split(path, ".")
}

func stepsOf(pattern string) []string { return Keys(strings.ReplaceAll(pattern, "[]", ".[]")) }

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

// walk visits each node at the steps below n, with the key that the last "*" stood for.
func (s *Search) walk(n *yamltree.Node, path yamltree.Path, steps []string, wildcard string, visit func(*yamltree.Node, yamltree.Path, string)) {
	switch {
	case len(steps) == 0:
		visit(n, path, wildcard)
	case steps[0] == "[]":
		if s.fits(n, path, yamltree.List) {
			for i, item := range n.Content {
				s.walk(item, path.Item(i), steps[1:], wildcard, visit)
			}
		}
	case !s.fits(n, path, yamltree.Map):
	case steps[0] == "*":
		last := n.Lookup()
		for key, value := range n.Entries() {
			if last(key.Value) == value {
				s.walk(value, path.Child(key.Value), steps[1:], key.Value, visit)
			}
		}
	default:
		s.walk(n.Get(steps[0]), path.Child(steps[0]), steps[1:], wildcard, visit)
	}
}

// Place is where a pod keeps one field of a PodSpec, or one part of its affinity.
type Place struct {
	// Keys lead to it from the pod's object.
	Keys []string
	// Unit is how many of them lead to what the operator takes or replaces as a whole.
	Unit int
}

// Place reports false if the pod does not take the field. Only a whole PodSpec has fields beyond the seven.
func (p *Pod) Place(name string) (Place, bool) {
	isPart := slices.Contains(affinityPartNames, name)
	if !p.lists(name) {
		return Place{}, false
	}
	if moved := Keys(p.Moved[name]); moved != nil {
		return Place{moved, len(moved)}, true
	}
	if !isPart {
		return Place{[]string{name}, 1}, true
	}
	place := Place{Keys: append(Keys(cmp.Or(p.Moved["affinity"], "affinity")), name)}
	if place.Unit = len(place.Keys); !slices.Contains(p.Fields, name) {
		place.Unit--
	}
	return place, true
}

// ForField looks a field up in one of a pod's maps by field, where "affinity" stands for its parts.
func ForField(byField map[string]string, name string) string {
	if slices.Contains(affinityPartNames, name) {
		return cmp.Or(byField[name], byField["affinity"])
	}
	return byField[name]
}

// Names reports whether one of a pod's lists of fields has a field, or the affinity that it is a part of.
func Names(list []string, name string) bool {
	return slices.Contains(list, name) || slices.Contains(affinityPartNames, name) && slices.Contains(list, "affinity")
}

// NeedsSeed reports whether SeedFor names a field.
func (p *Pod) NeedsSeed(name string) bool { return Names(p.SeedFor, name) }

// Metadata is the path of the metadata of the pod's template, or nil if its object is no template's spec.
func (s Site) Metadata() yamltree.Path {
	if last := len(s.Object) - 1; last > 0 && s.Object[last].Key == "spec" {
		return s.Object[:last].Child("metadata")
	}
	return nil
}

// IsBuiltIn reports whether the entry is for one of Kubernetes' own kinds, whose groups have no dot.
func (e *Entry) IsBuiltIn() bool { return e.Kind != "" && !strings.Contains(e.Group, ".") }

// Paths lists the places in a resource that a dotted path leads to.
func Paths(root *yamltree.Node, pattern string) []yamltree.Path {
	var paths []yamltree.Path
	new(Search).walk(root, nil, stepsOf(pattern), "", func(_ *yamltree.Node, path yamltree.Path, _ string) { paths = append(paths, path) })
	return paths
}
