package helm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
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

// placeOnTrial places a holder with the agreements as they stand. It edits nothing.
func (s *Source) placeOnTrial(resource *workspace.Resource) *workload {
	t := &trial{Source: s}
	placer := *s.Placer
	placer.Sources = []place.Source{t}
	placer.Place(resource, s.setting)
	return t.found
}

// mayDifferInBuild reports whether a build may change what selectors see of a holder, so that its trial tells nothing.
// Argo CD, helmfile and helmCharts say themselves where a release goes.
func (s *Source) mayDifferInBuild(resource *workspace.Resource) bool {
	kind := s.kindOf(resource.Header)
	return kind != nil && kind.group != "argoproj.io" && s.Decider.HasSelectors() && s.hasBuilds()
}

// isRefused reports whether a pod goes without a change that it wants.
func (w *workload) isRefused() bool {
	return slices.ContainsFunc(w.placed, func(c *chartPods) bool {
		return slices.ContainsFunc(c.all, func(pod *place.Pod) bool { return len(pod.Refused) > 0 })
	})
}

// harm is a value that has been agreed, and that gives a pod a part of its placement that it must not have alone.
type harm struct {
	agreement *agreement
	path      yamltree.Path
}

// anyValue leads to the top of the values.
var anyValue = []yamltree.Path{nil}

// harms compares a trial with the one in which the holder had all layers to itself.
func (w *workload) harms(alone *workload) []harm {
	var harms []harm
	for i, c := range w.placed {
		if c.isBroken {
			harms = append(harms, c.release.layers.agreedAt(anyValue)...)
		}
		for j, pod := range c.all {
			if i < len(alone.placed) && j < len(alone.placed[i].all) && schedule.Differences(&pod.Has, &alone.placed[i].all[j].Has) == 0 {
				continue
			}
			for _, part := range (c.moved[pod] & harmfulFields(pod)).Parts() {
				field, _ := c.installed.Pods[j].Field(part)
				if len(field.Paths) == 0 {
					field.Paths = anyValue // Only the rendering has shown it.
				}
				harms = append(harms, c.release.layers.agreedAt(field.Paths)...)
			}
		}
	}
	return harms
}

// harmfulFields are those that a pod has got, but must not have without what it lacks: a nodeSelector without its toleration.
func harmfulFields(pod *place.Pod) schedule.Fields {
	had, wanted := pod.Current, pod.Decision.Placement
	for {
		asked := wanted
		pod.GiveUp(&had, &wanted, schedule.Differences(&pod.Has, &wanted))
		if schedule.Differences(&asked, &wanted) == 0 {
			return schedule.Differences(&pod.Has, &wanted)
		}
	}
}

// agreedAt lists the agreements that change one of some values.
func (s stack) agreedAt(paths []yamltree.Path) []harm {
	var shared, single []harm
	for _, l := range s {
		for _, path := range paths {
			if l.agreement == nil || yamltree.Equal(l.input.At(path), l.agreed.At(path)) {
				continue
			}
			found := harm{l.agreement, slices.Concat(l.path[len(l.outermost().path):], path)}
			if len(l.agreement.users) > 1 {
				shared = append(shared, found)
			} else {
				single = append(single, found)
			}
		}
	}
	// The shared layers are taken back first, as a layer that only this release uses may then do no harm.
	if len(shared) > 0 {
		return shared
	}
	return single
}

// freezeHarmful takes back the agreed values that have given a pod a part of its placement. It reports whether there were any.
func freezeHarmful(deployers []*deployer) bool {
	isAnyNew := false
	for _, d := range deployers {
		for _, h := range d.last.harms(d.alone) {
			if chart.IndexOfPath(h.agreement.frozen, h.path) < 0 {
				h.agreement.frozen = append(h.agreement.frozen, h.path)
				isAnyNew = true
			}
		}
	}
	return isAnyNew
}
