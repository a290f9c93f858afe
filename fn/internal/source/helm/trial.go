package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// trial is a Source that keeps the workload that it finds, so that its layers can be looked at afterwards.
type trial struct {
	*Source
	found *workload
}

func (t *trial) Find(job *place.Job) place.Workload {
	t.found = t.newWorkload(job, t.holderOf(job.Resource))
	return t.found
}

// placeOnTrial places a holder with the agreements as they stand. Nothing comes of it but what the caller takes.
func (s *Source) placeOnTrial(resource *workspace.Resource) *workload {
	t := &trial{Source: s}
	placer := *s.Placer
	placer.Sources = []place.Source{t}
	placer.Place(resource, s.setting)
	return t.found
}

// mayBeSeenOtherwise reports whether a build may change what selectors see of a holder, so that its trial tells nothing.
// Argo CD, helmfile and helmCharts say themselves where a release goes.
func (s *Source) mayBeSeenOtherwise(resource *workspace.Resource) bool {
	kind := s.kindOf(resource.Header)
	return kind != nil && kind.group != "argoproj.io" && s.Decider.HasSelectors() && s.hasBuilds()
}

// isRefused reports whether a pod goes without a change that it wants.
func (w *workload) isRefused() bool {
	return slices.ContainsFunc(w.placed, func(c *chartPods) bool {
		return slices.ContainsFunc(c.all, func(pod *place.Pod) bool { return len(pod.Refused) > 0 })
	})
}

// harmed lists the releases with a pod that the agreed values have moved, and that has come neither to what it wants
// nor to what it would have got alone.
func (w *workload) harmed(alone *workload) []*release {
	var harmed []*release
	for i, c := range w.placed {
		for j, pod := range c.all {
			isAsAlone := i < len(alone.placed) && j < len(alone.placed[i].all) && schedule.Differences(&pod.Has, &alone.placed[i].all[j].Has) == 0
			if c.isMoved[pod] && !isAsAlone && schedule.Differences(&pod.Has, &pod.Decision.Placement) != 0 {
				harmed = append(harmed, c.release)
				break
			}
		}
	}
	return harmed
}
