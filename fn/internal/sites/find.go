package sites

import (
	"cmp"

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
			site := Site{Pod: pod, Component: cmp.Or(pod.Component, wildcard), Base: base, Object: base.Child(Keys(pod.Create)...)}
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
