package target

import (
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// patchList is the place of an operator's pods that can be reached only through a list of kustomize patches.
// It gathers a PodSpec from the patches, edits that, and puts each key back where it came from.
type patchList struct {
	site    sites.Site
	podSpec *Object
}

// patchedPods is what a list of patches says of its pods.
type patchedPods struct {
	podSpec *yamltree.Node
	setters map[string][]setter
	// contested are the fields for which no one value holds for every pod.
	contested schedule.Fields
}

func (p *patchList) gather(root *yamltree.Node) patchedPods {
	found := patchedPods{podSpec: yamltree.NewMapping(), setters: findSetters(root.At(p.site.Object).Items(), p.site.Pod.Patches)}
	for field := range schedule.AllFields.All() {
		key := field.Key()
		switch setters := found.setters[key]; {
		case len(setters) == 1 && setters[0].value != nil:
			found.podSpec = found.podSpec.Set(key, setters[0].value)
		case len(setters) > 0:
			found.contested |= field.Set()
		}
	}
	return found
}

// Path implements Place. The fields are inside text, so the list is the nearest that a path comes.
func (p *patchList) Path(field schedule.Field) yamltree.Path {
	if field == schedule.WholePod {
		return p.site.Base
	}
	return p.site.Object
}

// Read implements Place.
func (p *patchList) Read(root *yamltree.Node) (schedule.Placement, []Fault) {
	path := p.site.Object
	placement, faults := p.podSpec.Read(p.gather(root).podSpec)
	for i := range faults {
		faults[i].Path = path
		faults[i].Message = fmt.Sprintf("%s: in a patch, %s", path, faults[i].Message)
	}
	if fault := checkPath(root.At(p.site.Base), path, len(p.site.Base)); fault != nil {
		faults = append(faults, *fault)
	}
	if list := root.At(path); !list.IsEmpty() && !list.IsSequence() {
		faults = append(faults, *Invalid(path, "%s must be a list, not %s", path, list.Type()))
	}
	return placement, faults
}

// Whole implements Place.
func (p *patchList) Whole(root *yamltree.Node) schedule.Placement {
	return p.podSpec.Whole(p.gather(root).podSpec)
}

// Abilities implements Place.
func (p *patchList) Abilities(root *yamltree.Node) policy.Abilities {
	abilities := p.podSpec.Abilities(nil)
	contested := p.gather(root).contested
	if contested&schedule.NodeConstraints != 0 {
		// The one could contradict the other, where that cannot be seen.
		contested |= schedule.NodeConstraints
	}
	why := "no one patch decides that for every " + p.site.Pod.Patches +
		"; move the scheduling fields into one patch for all, or exempt the resource with a rule"
	abilities.Gaps = append(abilities.Gaps, leftAlone(finding.UnsupportedField, contested, why))
	abilities.Partial = contested&(schedule.NodeConstraints|schedule.Tolerations.Set()) != 0
	return abilities
}

// Write implements Place.
func (p *patchList) Write(root *yamltree.Node, before, after *schedule.Placement) (Edit, error) {
	found := p.gather(root)
	if schedule.Differences(before, after)&found.contested != 0 {
		// No constraint is planned for such a field, but a migration may move a label into it.
		return Edit{}, Invalid(p.site.Object, "%s: no one patch holds the field that the old label would move to; migrate it by hand", p.site.Object)
	}
	inPodSpec := p.podSpec.write(found.podSpec, before, after, 0)
	if inPodSpec.Value == nil {
		return inPodSpec, nil
	}
	was := root.At(p.site.Object)
	patches := slices.Clone(was.Items())
	for _, key := range schedulingKeys {
		value := inPodSpec.Value.Get(key)
		if yamltree.Equal(value, found.podSpec.Get(key)) {
			continue
		}
		var err error
		patches, err = p.set(patches, key, value)
		if err != nil {
			return Edit{}, Invalid(p.site.Object, "%s: the patch for %s %v", p.site.Object, key, err)
		}
	}

	path := p.site.Object[len(p.site.Base):]
	now := yamltree.NewSequence(patches...)
	base := root.At(p.site.Base).With(path, now)
	if now.IsEmpty() {
		base = base.Prune(path, 0)
	}
	return Edit{Path: p.site.Base, Value: base, Placement: inPodSpec.Placement, fields: []fieldWrite{{path: path, was: was, now: now}}}, nil
}

// set gives a key of the PodSpec a value, or with nil takes it out. It may modify patches.
func (p *patchList) set(patches []*yamltree.Node, key string, value *yamltree.Node) ([]*yamltree.Node, error) {
	at, exists := p.patchFor(patches, key)
	if !exists {
		return append(patches, p.newPatch(key, value)), nil
	}
	emptied := false
	text, err := document.EditString(patches[at.index].Get("patch"), func(parsed *mask.Template) *yamltree.Node {
		wanted := at.with(parsed.Root, value)
		emptied = wanted.IsEmpty() || yamltree.Equal(wanted, p.emptyPatch())
		return wanted
	})
	if emptied {
		return slices.Delete(patches, at.index, at.index+1), nil
	}
	patches[at.index] = patches[at.index].Set("patch", text)
	return patches, err
}

// patchFor finds the patch that sets a key or, failing that, a strategic merge patch that schedules all the pods.
func (p *patchList) patchFor(patches []*yamltree.Node, key string) (setter, bool) {
	setters := findSetters(patches, p.site.Pod.Patches)
	if own := setters[key]; len(own) > 0 {
		return own[0], true
	}
	for _, other := range schedulingKeys {
		for _, neighbour := range setters[other] {
			if neighbour.value != nil && !neighbour.isOperation() {
				return setter{index: neighbour.index, path: podSpecInWorkload.Child(key)}, true
			}
		}
	}
	return setter{}, false
}

// with returns a patch's data with another value for the setter's key, or with nil without that key.
func (s setter) with(patch, value *yamltree.Node) *yamltree.Node {
	switch {
	case value != nil:
		return patch.With(s.path, value)
	case s.isOperation():
		index := s.path[0].Index
		return yamltree.NewSequence(slices.Delete(slices.Clone(patch.Items()), index, index+1)...)
	default:
		return patch.Prune(s.path, 0)
	}
}

func (p *patchList) newPatch(key string, value *yamltree.Node) *yamltree.Node {
	text := yamledit.Format(p.emptyPatch().With(podSpecInWorkload.Child(key), value))
	target := yamltree.NewMapping().Set("kind", yamltree.String(p.site.Pod.Patches))
	return yamltree.NewMapping().Set("target", target).Set("patch", yamltree.Literal(text))
}

// emptyPatch has what kustomize asks of every strategic merge patch. Beside a target, the name is not used.
func (p *patchList) emptyPatch() *yamltree.Node {
	return yamltree.NewMapping().
		Set("apiVersion", yamltree.String("apps/v1")).
		Set("kind", yamltree.String(p.site.Pod.Patches)).
		Set("metadata", yamltree.NewMapping().Set("name", yamltree.String("all")))
}

// setter is where one patch of a list touches one key of a PodSpec.
type setter struct {
	// index is that of the patch, and path leads to the value inside its text.
	index int
	path  yamltree.Path
	// value is nil unless the patch gives the whole of it, to every workload.
	value *yamltree.Node
}

// isOperation reports whether the setter is in a JSON patch.
func (s setter) isOperation() bool { return s.path[0].InList }

var podSpecInWorkload = yamltree.Path{}.Child("spec", "template", "spec")

// schedulingKeys are the keys of a PodSpec that hold the fields.
var schedulingKeys = schedule.AllFields.Keys()

// findSetters lists, for each scheduling key, the patches that touch it.
func findSetters(patches []*yamltree.Node, kind string) map[string][]setter {
	setters := map[string][]setter{}
	for index, patch := range patches {
		text := patch.Get("patch").Text()
		parsed, fault := mask.Parse(text)
		for _, key := range schedulingKeys {
			var found []setter
			switch {
			case fault != nil && strings.Contains(text, key):
				found = []setter{{}}
			case fault != nil:
			case parsed.Root.IsSequence():
				found = operationsOn(parsed.Root, key)
			default:
				found = mergesInto(parsed.Root, key)
			}
			for _, one := range found {
				one.index = index
				if !targetsAll(patch.Get("target"), kind) {
					one.value = nil
				}
				setters[key] = append(setters[key], one)
			}
		}
	}
	return setters
}

func targetsAll(target *yamltree.Node, kind string) bool {
	narrows := func(key string) bool { return target.Get(key).Text() != "" }
	return target.Get("kind").Text() == kind && !slices.ContainsFunc([]string{"name", "labelSelector", "annotationSelector"}, narrows)
}

// operationsOn finds the operations of a JSON patch on a key, on a part of it, or on something that holds it.
func operationsOn(operations *yamltree.Node, key string) []setter {
	var found []setter
	pointer := "/spec/template/spec/" + key
	for i, operation := range operations.Items() {
		path, verb := operation.Get("path").Text(), operation.Get("op").Text()
		if !strings.HasPrefix(path+"/", pointer+"/") && !strings.HasPrefix(pointer, path+"/") {
			continue
		}
		one := setter{path: yamltree.Path{}.Item(i).Child("value")}
		if path == pointer && (verb == "add" || verb == "replace") {
			one.value = operation.Get("value")
		}
		found = append(found, one)
	}
	return found
}

// mergesInto finds the key in a strategic merge patch.
func mergesInto(patch *yamltree.Node, key string) []setter {
	podSpec := patch.At(podSpecInWorkload)
	value := podSpec.Get(key)
	switch {
	case podSpec.Get("$patch") != nil || deletes(value):
		return []setter{{}}
	case value != nil:
		return []setter{{path: podSpecInWorkload.Child(key), value: value}}
	default:
		return nil
	}
}

// deletes reports whether a value of a strategic merge patch has a null or a directive in it.
func deletes(n *yamltree.Node) bool {
	return n != nil && (n.IsNull() || n.Get("$patch") != nil || slices.ContainsFunc(n.Content, deletes))
}
