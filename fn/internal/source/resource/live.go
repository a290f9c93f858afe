package resource

import (
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// livePlace is a Pod of a dump that is given as input. Its nodeName says where it runs, and is no pin.
type livePlace struct{ target.Place }

// Read implements target.Place.
func (l livePlace) Read(root *yamltree.Node) (schedule.Placement, []target.Fault) {
	placement, faults := l.Place.Read(root)
	placement.NodeName = ""
	return placement, faults
}

// Whole implements target.Place.
func (l livePlace) Whole(root *yamltree.Node) schedule.Placement {
	placement, _ := l.Read(root) // The faults are reported where the pod is first read.
	return placement
}

// whyBound says why a live pod belongs to its one node, or returns "".
func whyBound(pod *yamltree.Node) string {
	switch template := (live.Template{Object: *live.ReadSharedMetadata(pod)}); {
	case template.IsStatic():
		return "its node runs it from a file"
	case template.IsDaemon():
		return "it is the pod of " + template.Controller.String() + " for one node"
	default:
		return ""
	}
}

// showRemovedNodeName lets remove.fields take the nodeName from a live pod, as when a manifest is made of it.
func (p *sitePod) showRemovedNodeName() {
	place, isLive := p.place.(livePlace)
	if isLive && p.Decision.Plan != nil && p.Decision.Plan.Reach().Has(schedule.NodeName) {
		p.Has.NodeName = place.Place.Whole(p.workload.root).NodeName
		p.Input.NodeName = p.Has.NodeName
	}
}
