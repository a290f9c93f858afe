package helm

import (
	"iter"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// workload is the releases of one holder. The layers of their values keep the edits so far.
type workload struct {
	*Source
	*holder
	job *place.Job
	// object is the holder as selectors and opt-outs see it.
	object *target.Resource
	// optOut says how the holder opts out, if it does.
	optOut string
	// isPatch is set for a kustomize patch of a holder. The layers that it names are only migrated.
	isPatch bool
	// root is the holder's data after the undo.
	root *yamltree.Node
}

// Find implements place.Source.
func (s *Source) Find(job *place.Job) place.Workload {
	resource := job.Resource
	h := s.holderOf(resource)
	if h == nil {
		return nil
	}
	w := &workload{Source: s, holder: h, job: job, root: resource.Root, isPatch: job.Patch == nil && job.Inputs.IsPatch(resource)}
	w.object = &target.Resource{Header: resource.Header, Input: resource.Root, Template: resource.Template, RecordKey: job.RecordKey}
	if h.isValues {
		// Keys such as kind and metadata mean something else among values.
		job.ID = finding.Resource{Kind: "values"}
		w.object = &target.Resource{Input: yamltree.NewMapping(), Template: plainTemplate}
	}
	if len(h.releases) > 0 {
		job.Workloads = 1
		job.IsRelease = true
	}
	// A kustomization is never applied itself, so local-config on it says nothing of its pods.
	if !h.isKustomization || w.object.Skips() == policy.Yes {
		w.optOut = w.object.OptOut()
	}
	for _, l := range h.layers() {
		w.protect(l)
	}
	return w
}

// protect makes a layer read-only if it is not this holder's to edit.
func (w *workload) protect(l *layer) {
	isElsewhere := l.resource != w.resource
	switch {
	case l.resource == nil:
	case l.resource.IsSealed() || isElsewhere && l.resource.IsEncrypted():
		l.isReadOnly = true
		l.name = "an encrypted file"
	case !isElsewhere || w.isValues:
	case w.job.KeepsOthers:
		l.isReadOnly = true
		l.takeFrom(w.job.Inputs.DataOf(l.resource))
	case w.users[l.id()] != 1 || w.Config.Track:
		// Another release may need other values there. And a record takes back only what is in its own holder.
		l.isReadOnly = true
	}
}

func (w *workload) Subject() *policy.Subject { return w.object.Subject() }

func (w *workload) Groups(undone *yamltree.Node) iter.Seq2[place.Group, error] {
	return func(yield func(place.Group, error) bool) {
		if err := w.checkLayers(); err != nil {
			yield(place.Group{}, err)
			return
		}
		w.takeUndone(undone)
		for _, r := range w.releases {
			if !w.groupsOf(r, yield) {
				return
			}
		}
	}
}

// checkLayers finds the first fault in the values.
func (w *workload) checkLayers() error {
	for _, r := range w.releases {
		for _, l := range r.layers {
			switch {
			case l.fault == nil || w.optOut != "":
			case l.resource != w.resource:
				return target.Invalid(r.at, "%s: %s", l.name, l.fault.Message)
			default:
				return l.fault
			}
		}
	}
	return nil
}

// groupsOf yields the pods of a release's chart, and then its other values that look like scheduling fields.
func (w *workload) groupsOf(r *release, yield func(place.Group, error) bool) bool {
	entry, err := w.lookUp(r.chartID)
	switch {
	case err != nil:
		return yield(place.Group{}, err)
	case w.isPatch:
		return w.strayFields(r, nil, yield)
	case entry == nil:
		return w.strayFields(r, nil, yield) && w.unknownPods(r, yield)
	case r.folder != nil:
		entry = r.folder.ownEntry(entry)
	}
	pods := w.podsOf(r, entry)
	if !yield(place.Group{Pods: pods.all, Write: pods.write}, nil) {
		return false
	}
	pods.reportRefusals()
	return w.strayFields(r, pods.installed.Pods, yield)
}

// newPod starts a pod of a release. valueFor leads from the top of the values to one of its fields.
func (w *workload) newPod(r *release, name string, valueFor func(schedule.Field) yamltree.Path) *place.Pod {
	pod := &place.Pod{OptOut: w.optOut}
	pod.Name = func() string { return r.at.String() + " " + r.name + " " + name }
	pod.Path = func(field schedule.Field) yamltree.Path { return slices.Concat(r.valuesPath(), valueFor(field)) }
	pod.Facts = &facts{workload: w, release: r}
	pod.Abilities.Hidden.Subject = unknownSubject
	return pod
}

var unknownSubject = &policy.Reason{
	Code: finding.Unreached,
	Text: "gave it no constraints, as a selector asks for what the values do not tell, such as an image or the pod's labels; " +
		"narrow that selector by kind or chart",
}

// unknownPods has one pod stand for all of a chart without an entry, and warns if the config may have constraints for it.
func (w *workload) unknownPods(r *release, yield func(place.Group, error) bool) bool {
	if !w.Decider.HasConstraints() {
		return true
	}
	pod := w.newPod(r, "", func(schedule.Field) yamltree.Path { return nil })
	if !yield(place.Group{Pods: []*place.Pod{pod}}, nil) {
		return false
	}
	if decision := &pod.Decision; decision.IsPartial || decision.Plan != nil && decision.Plan.Reach() != 0 {
		w.job.Add(r.at, r.unknownChart())
	}
	return true
}

func (r *release) unknownChart() finding.Finding {
	if r.chart == "" {
		return finding.New(finding.UnknownChart,
			"its pods got no constraints, as %s; name the chart in the annotation %s", r.whyUnnamed, chartAnnotation)
	}
	what := "the chart " + r.chart
	isBuiltIn := chart.IsBuiltIn(r.chart)
	if isBuiltIn && r.isRepackaged() {
		what = "Bitnami's chart " + r.chart
	} else if isBuiltIn {
		what += " in version " + r.version
	}
	return finding.New(finding.UnknownChart,
		`its pods got no constraints, as the values of %s are not known; run "set-scheduling sites CHART" on its folder or archive, `+
			"and paste the entry under charts", what)
}

func (w *workload) Edits() (root *yamltree.Node, others []workspace.Edit, err error) {
	root = w.root
	for _, l := range w.layers() {
		switch {
		case l.resource == w.resource:
			root, err = l.storeIn(root)
		case l.resource != nil && l.isEditable() && l.hasChanged():
			var edited *yamltree.Node
			edited, err = l.storeIn(l.resource.Root)
			others = append(others, workspace.Edit{Name: l.name, Resource: l.resource, Path: l.path, Value: edited.At(l.path)})
		}
		if err != nil {
			return nil, nil, err
		}
	}
	return root, others, nil
}
