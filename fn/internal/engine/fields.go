package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// layout is where one sort of pod keeps its fields.
type layout struct {
	// taken are the fields that it has a place for.
	taken  schedule.Fields
	places map[schedule.Field]place
}

type place struct {
	// keys lead from the pod's object to the field, and the first unit of them to what the operator takes whole.
	keys []string
	unit int
	// inPodSpec is the keys of the field in a PodSpec. The last len(keys)-unit are the same as in keys.
	inPodSpec []string
}

var podSpecLayout = newLayout(&sites.Pod{})

func layoutOf(pod *sites.Pod) *layout {
	if len(pod.Fields)+len(pod.Moved) == 0 {
		return podSpecLayout
	}
	return newLayout(pod)
}

func newLayout(pod *sites.Pod) *layout {
	l := &layout{places: map[schedule.Field]place{}}
	for f := range schedule.AllFields.All() {
		here, taken := pod.Place(f.Part())
		usual, _ := (&sites.Pod{}).Place(f.Part())
		if taken {
			l.taken |= f.Set()
			l.places[f] = place{keys: append(here.Keys, f.Below()...), unit: here.Unit, inPodSpec: append(usual.Keys, f.Below()...)}
		}
	}
	return l
}

// pathOf leads to a field, or to the pod's object if it has no place for it.
func (p *pod) pathOf(f schedule.Field) yamltree.Path {
	return p.site.Object.Child(p.layout.places[f].keys...)
}

// fallback is what the operator applies while the unit that holds a field is empty in the pod itself, or nil.
func (p *pod) fallback(root, object *yamltree.Node, f schedule.Field) *yamltree.Node {
	entry := p.site.Pod
	if entry.Inherits == "" && entry.Implied == nil {
		return nil
	}
	at := p.layout.places[f]
	if !object.Get(at.keys[:at.unit]...).IsEmpty() {
		return nil
	}
	unit := at.inPodSpec[:len(at.inPodSpec)-(len(at.keys)-at.unit)]
	if inherited := root.Get(sites.Keys(entry.Inherits)...).Get(unit...); entry.Inherits != "" && !inherited.IsEmpty() {
		return inherited
	}
	return entry.Implied.Get(unit...)
}

// read decodes the pod's fields as they are in root, leaving out what is of the wrong type.
func (p *pod) read(root *yamltree.Node) schedule.Placement {
	return p.decodeFields(root, func(schedule.Field, []decode.Fault) {})
}

// readChecked is read that reports the first fault.
func (p *pod) readChecked(root *yamltree.Node) schedule.Placement {
	return p.decodeFields(root, func(f schedule.Field, faults []decode.Fault) {
		if path := p.pathOf(f); !p.frozen.Has(f) && !p.failed {
			p.checkPath(root, path)
			p.reportFaults(path, faults)
		}
	})
}

func (p *pod) decodeFields(root *yamltree.Node, check func(schedule.Field, []decode.Fault)) schedule.Placement {
	var placement schedule.Placement
	object := root.At(p.site.Object)
	for f := range p.layout.taken.All() {
		at := p.layout.places[f]
		unit := p.fallback(root, object, f)
		if unit == nil && object.Get(at.keys[0]) == nil {
			continue
		}
		value := object.Get(at.keys...)
		if unit != nil {
			value = unit.Get(at.keys[at.unit:]...)
		}
		var faults []decode.Fault
		if !value.IsEmpty() {
			faults = decode.Into(value, placement.Pointer(f), decode.Lenient)
		}
		check(f, faults)
	}
	return placement
}

// checkPath reports a key on the way to a field that is given twice, or holds no mapping.
func (p *pod) checkPath(root *yamltree.Node, path yamltree.Path) {
	n := root.At(p.site.Base)
	for i := len(p.site.Base); i < len(path) && !n.IsEmpty(); i++ {
		switch {
		case !n.IsMapping():
			p.report(finding.New(finding.InvalidInput, "%s must be a mapping, not %s", path[:i], n.Type()), path[:i])
			return
		case n.Count(path[i].Key) > 1:
			p.report(finding.New(finding.InvalidInput, "%s is given twice; merge the two", path[:i+1]), path[:i+1])
			return
		}
		n = n.Get(path[i].Key)
	}
}

// reportFaults reports the first fault that is not about a template expression.
func (p *pod) reportFaults(path yamltree.Path, faults []decode.Fault) {
	for _, fault := range faults {
		if !p.template.Opaque(fault.Node) {
			full := append(path.Child(), fault.Path...)
			p.report(finding.New(finding.InvalidInput, "%s: %s", full, fault.Message), full)
			return
		}
	}
}
