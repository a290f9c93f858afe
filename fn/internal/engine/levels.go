package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// hasOtherLevels reports whether the operator puts the pod together from several places of the resource.
func (p *pod) hasOtherLevels() bool {
	entry := p.site.Pod
	return entry.Shadows && p.widest != nil || entry.Inherits != "" || len(entry.Exclusive) > 0
}

// effective is the pod as the operator would make it from root.
func (p *pod) effective(root *yamltree.Node) schedule.Placement {
	placement := p.read(root)
	if p.site.Pod.Shadows && p.widest != nil {
		wider := p.widest.read(root)
		placement.Take(&wider, ^p.filledUnits(root))
	}
	if selector := p.widerSelector(root); selector != nil {
		placement.NodeSelector = selector
	}
	return placement
}

// withOtherLevels adds the node constraints that the pod gets from other levels, so that conflicts with them show.
func (p *pod) withOtherLevels(own schedule.Placement) schedule.Placement {
	if !p.hasOtherLevels() || p.site.Pod.Shadows && p.filledUnits(p.root)&schedule.NodeConstraints == 0 {
		return own
	}
	others := schedule.NodeConstraints &^ p.filledUnits(p.root)
	if p.site.Pod.Inherits == "" || p.widerSelector(p.root) != nil {
		current := p.effective(p.root)
		own.Take(&current, others&^own.Filled())
	}
	if !own.Satisfiable() {
		// The other level has the config's side by now. Without that, the contradiction is a conflict to settle.
		earlier := p.migrate(p.effective(p.undone)).Placement
		own.Take(&earlier, others)
	}
	return own
}

// checkLevels fails a change that is right for each level, and leaves no node for the pod that they make together.
func (p *pod) checkLevels() {
	if !p.hasOtherLevels() || p.inConflict() || p.root == p.input {
		return
	}
	if before, after := p.effective(p.undone), p.effective(p.root); before.Satisfiable() && !after.Satisfiable() {
		p.notes = append(p.notes, schedule.Note{Code: finding.Conflict, Message: "no node could meet both the pod's own node constraints and " +
			"those that it now gets from a wider level; give it both a nodeSelector and node affinity of its own, or exclude the resource"})
	}
}

// filledUnits are the fields that the pod sets itself, or that belong to something that it does.
func (p *pod) filledUnits(root *yamltree.Node) schedule.Fields {
	var filled schedule.Fields
	object := root.At(p.site.Object)
	for f, at := range p.layout.places {
		if !object.Get(at.keys[:at.unit]...).IsEmpty() {
			filled |= f.Set()
		}
	}
	return filled
}

// widerSelector is the nodeSelector of a wider level that forbids one here, or nil.
func (p *pod) widerSelector(root *yamltree.Node) map[string]string {
	path := p.site.Pod.Exclusive[schedule.NodeSelector.Part()]
	if path == "" {
		return nil
	}
	var selector map[string]string
	for key, value := range root.Get(sites.Keys(path)...).Entries() {
		if selector == nil {
			selector = map[string]string{}
		}
		selector[key.Value] = value.Text()
	}
	return selector
}
