// Package resource finds the pods that stand in a resource itself: in a Deployment, or at an operator's many places.
package resource

import (
	"cmp"
	"iter"

	"github.com/setscheduling/set-scheduling/fn/internal/audit"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/live"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Source implements place.Source. It finds a workload in any resource, if only one without pods.
type Source struct {
	*place.Placer
	audit *audit.Auditor
}

// NewSource prepares a run.
func NewSource(placer *place.Placer) *Source {
	return &Source{Placer: placer, audit: audit.New(placer)}
}

// workload is the pods of one resource, in the order of its kind's entry.
type workload struct {
	*Source
	job      *place.Job
	resource *target.Resource
	search   sites.Search
	// isUnreadable is set if a template or a limit keeps the pods from being found.
	isUnreadable bool
	// root is the resource with the edits so far.
	root  *yamltree.Node
	draft yamltree.Draft
}

// Find implements place.Source.
func (s *Source) Find(job *place.Job) place.Workload {
	input := job.Resource
	resource := &target.Resource{Header: input.Header, Input: input.Root, Template: input.Template, Others: job.Inputs, RecordKey: job.RecordKey}
	resource.Entry = s.entryFor(resource)
	w := &workload{Source: s, job: job, resource: resource, root: input.Root, isUnreadable: true}
	resource.FindBases = w.findBases
	switch {
	case s.kindsDiffer(resource):
		job.Add(nil, finding.New(finding.Templated,
			"left alone, as a condition decides between kinds that keep their pods in different places; edit it by hand, or run on its output"))
	case resource.Entry == nil && hasPodOfUnknownKind(resource):
		w.reportPrintedKind()
	case resource.Entry == nil:
		w.isUnreadable = resource.Header.Kind == ""
		return w
	case int(input.Root.End-input.Root.Start) > krm.MaxWorkload:
		job.Add(nil, workspace.TooLarge())
	default:
		w.isUnreadable = false
		w.search = resource.Entry.Find(input.Root)
	}
	job.Workloads = 1
	return w
}

func (w *workload) Subject() *policy.Subject { return w.resource.Subject() }

func (w *workload) Tracked() (*yamltree.Node, []yamltree.Path) {
	var optedOut []yamltree.Path
	for _, site := range w.search.Sites {
		if w.resource.Facts(site).OptOut() != "" {
			optedOut = append(optedOut, site.Base)
		}
	}
	// A resource without pods may still have the record of a pod that is gone.
	hasNoPod := len(optedOut) == len(w.search.Sites) && (len(optedOut) > 0 || w.job.StoredRecord() == nil)
	if w.isUnreadable || hasNoPod || w.resource.OptOut() != "" {
		return nil, nil
	}
	return w.resource.Input, optedOut
}

// Groups yields one pod at a time, as a level is read with the edits to those before it.
func (w *workload) Groups(undone *yamltree.Node) iter.Seq2[place.Group, error] {
	return func(yield func(place.Group, error) bool) {
		if !w.isUnreadable && w.resource.OptOut() == "" {
			if err := w.checkShape(); err != nil {
				yield(place.Group{}, err)
				return
			}
			w.audit.UnknownPods(w.job, w.resource)
		}
		w.root = cmp.Or(undone, w.root)
		siblings := target.Siblings{Resource: w.resource, Unedited: w.root}
		for _, site := range w.search.Sites {
			pod, err := w.podAt(site, siblings)
			if !yield(place.Group{Pods: []*place.Pod{&pod.Pod}, Write: pod.write}, err) {
				return
			}
			if siblings.Main == nil && !site.Pod.Shadows && pod.OptOut == "" {
				siblings.Main = pod.place
				siblings.MainPlan = pod.Decision.Plan
			}
		}
	}
}

func (w *workload) Edits() (*yamltree.Node, []workspace.Edit, error) { return w.root, nil, nil }

// sitePod is one pod of a resource, and the place that holds its fields.
type sitePod struct {
	place.Pod
	workload *workload
	place    target.Place
}

// podAt returns the pod as it came and as it is by now, and the first fault in either.
func (w *workload) podAt(site sites.Site, siblings target.Siblings) (*sitePod, error) {
	input := w.resource.Input
	facts := w.resource.Facts(site)
	// Each wrapper adds what it cannot take to the abilities of the place inside.
	at := target.InTemplate(target.AmongLevels(target.NewObject(site, w.Spellings), siblings), facts, w.Config.Migrations)
	isLive := live.IsPod(input)
	if isLive {
		at = livePlace{at}
	}
	pod := &sitePod{workload: w, place: at}
	pod.Spot = place.Spot{
		Component: site.Component,
		Name:      func() string { return track.Pointer(input, site.Base) + " " + site.Component },
		Path:      at.Path,
	}
	pod.OptOut = cmp.Or(w.resource.OptOut(), facts.OptOut())
	pod.ResourceOptsOut = w.resource.OptOut() != ""
	pod.FeatureFlags = site.Pod.FeatureFlags
	pod.Facts = facts
	pod.Abilities = at.Abilities(w.root)
	if isLive && isForOneNode(input) {
		// Which nodes get such a pod is decided by its DaemonSet or its kubelet, so it cannot be stranded.
		pod.Abilities.Partial = true
	}
	pod.Abilities.KeepSelector = hasLevelsOrDefaults(w.resource.Entry)
	if pod.Abilities.Levels != nil {
		pod.Levels = func() (before, after schedule.Placement) { return at.Whole(input), at.Whole(w.root) }
	}
	var faults []target.Fault
	pod.Input, faults = at.Read(input)
	pod.Current = pod.Input
	if pod.OptOut != "" {
		return pod, nil // A pod that has opted out is not checked.
	}
	if len(faults) == 0 && w.root != input {
		pod.Current, faults = at.Read(w.root)
	}
	if len(faults) > 0 {
		faults[0].Component = site.Component
		return pod, &faults[0]
	}
	return pod, nil
}

func (p *sitePod) write(isMigration bool) ([]place.Refusal, error) {
	w := p.workload
	if !isMigration {
		p.showRemovedNodeName()
	}
	edit, err := p.place.Write(w.root, &p.Has, &p.Want)
	if err != nil {
		return nil, err
	}
	w.root = edit.ApplyTo(w.root, &w.draft)
	p.Has = edit.Placement
	if isMigration || !w.job.IsTracked() {
		return nil, nil
	}
	return nil, w.job.Record(edit.Path, edit.Changes())
}
