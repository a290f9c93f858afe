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

// isForOneNode reports whether a live pod is a DaemonSet's, or one that its node runs from a file.
func isForOneNode(pod *yamltree.Node) bool {
	template := live.Template{Object: *live.ReadSharedMetadata(pod)}
	return template.IsStatic() || template.IsDaemon()
}

// showRemovedNodeName lets remove.fields take the nodeName from a live pod, as when a manifest is made of it.
func (p *sitePod) showRemovedNodeName() {
	place, isLive := p.place.(livePlace)
	if isLive && p.Decision.Plan != nil && p.Decision.Plan.Reach().Has(schedule.NodeName) {
		p.Has.NodeName = place.Place.Whole(p.workload.root).NodeName
		p.Input.NodeName = p.Has.NodeName
	}
}
