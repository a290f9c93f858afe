package helm

import (
	"cmp"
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
	// placed are the pods so far, and unknown the given charts that it would warn of.
	placed  []*chartPods
	unknown []givenChart
	// renderings are those of placed whose charts are at hand.
	renderings []*renderedPods
}

// Find implements place.Source.
func (s *Source) Find(job *place.Job) place.Workload {
	h := s.holderOf(job.Resource)
	if h == nil {
		return nil
	}
	return s.newWorkload(job, h)
}

func (s *Source) newWorkload(job *place.Job, h *holder) *workload {
	resource := job.Resource
	w := &workload{Source: s, holder: h, job: job, root: resource.Root, isPatch: job.Patch == nil && job.Inputs.IsPatch(resource)}
	w.object = &target.Resource{Header: resource.Header, Input: resource.Root, Template: resource.Template, RecordKey: job.RecordKey}
	if !h.isResource() {
		// Keys such as kind and metadata mean something else among values.
		job.ID = finding.Resource{Kind: "values"}
		if h.isHelmfile {
			job.ID.Kind = "helmfile"
		}
		w.object = &target.Resource{Input: yamltree.NewMapping(), Template: plainTemplate}
	}
	if slices.ContainsFunc(h.releases, w.isDeployed) {
		job.Workloads = 1
		job.IsRelease = true
	}
	if h.isHelmfile {
		job.Workloads = len(h.releases)
	}
	// A kustomization is never applied itself, so local-config on it says nothing of its pods.
	if !h.isKustomization || w.object.Skips() == policy.Yes {
		w.optOut = w.object.OptOut()
	}
	uses := map[layerID]int{}
	layers := slices.DeleteFunc(h.layers(), func(l *layer) bool { return l.resource == nil })
	for _, l := range layers {
		uses[l.id()]++
	}
	for _, l := range layers {
		w.protect(l, uses[l.id()])
	}
	return w
}

// isDeployed is false for what only looks like a release.
func (w *workload) isDeployed(r *release) bool {
	return !w.isUninstalled(w.resource) && !w.isUnlistedPatch(r) && (!r.hasNoPods || len(r.dependencies) > 0)
}

// isUnlistedPatch reports whether a release is a patch that no kustomization among the inputs lists.
func (w *workload) isUnlistedPatch(r *release) bool {
	return r.isFragment && w.job.Patch == nil && !w.isPatch && !w.resource.IsBuilt
}

// protect ties a layer to its agreement, or makes it read-only if it is not this holder's to edit.
// uses counts the holder's releases that have the layer.
func (w *workload) protect(l *layer, uses int) {
	id := l.id()
	switch a := w.agreements[id]; {
	case w.isUninstalled(w.resource):
		l.isReadOnly = true
	case a != nil && (a.layer.resource == l.resource || yamltree.Equal(a.layer.input, l.input)): // A patch may have changed it.
		l.agreement = a
		l.agreed = a.values
		// A record takes back only what is in its own holder.
		l.takesOnlyMigrations = w.Config.Track
	case w.owns(l):
		l.isReadOnly = l.isReadOnly || uses > 1
	case w.job.KeepsOthers || !w.isPrivate[id]:
		l.isReadOnly = true
		l.takeFrom(w.job.Inputs.DataOf(l.resource))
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
			if !w.groupsOf(r, r.folder, yield) {
				return
			}
		}
	}
}

// checkLayers finds the first fault in the values.
func (w *workload) checkLayers() error {
	for _, r := range w.allReleases() {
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

// groupsOf yields the pods of a release's chart, its other values that look like scheduling fields,
// and then the same for its dependencies. outermost is the chart that the holder names, if that is a folder.
func (w *workload) groupsOf(r *release, outermost *chartFolder, yield func(place.Group, error) bool) bool {
	if r.folder.isGiven() && !outermost.isGiven() {
		outermost = r.folder
	}
	// A rendering must show what has been migrated in the values of its subcharts, so those come first.
	if r.rendered == nil && !w.ownGroupsOf(r, outermost, yield) {
		return false
	}
	for _, inner := range r.dependencies {
		inner.readFromParent()
		if !w.groupsOf(inner, outermost, yield) {
			return false
		}
		inner.writeToParent()
	}
	return r.rendered == nil || w.ownGroupsOf(r, outermost, yield)
}

func (w *workload) ownGroupsOf(r *release, outermost *chartFolder, yield func(place.Group, error) bool) bool {
	if w.isPatch || w.isUnlistedPatch(r) {
		return w.unreadFields(r, nil, yield)
	}
	if r.renderedBy != nil {
		return w.controllerGroups(r, nil, yield)
	}
	if r.rendered != nil && w.isUninstalled(w.resource) {
		return true
	}
	entry, err := w.entryFor(r)
	if r.whyNotRendered != "" && (entry != nil || r.hasNoPods || r.rendered != nil) && w.optOut == "" && !w.isUninstalled(w.resource) {
		w.job.Add(r.at, finding.New(finding.UnknownChart, "went by what is known of it already, as %s; correct that to have the result confirmed", r.whyNotRendered))
	}
	switch {
	case r.rendered != nil:
		return w.renderedGroups(r, yield)
	case r.hasNoPods:
		return w.unreadFields(r, nil, yield)
	case err != nil:
		return yield(place.Group{}, err)
	case entry == nil:
		return w.unreadFields(r, nil, yield) && (r.isWarnedOf || w.unknownPods(r, givenChart{outermost, r.chart}, yield))
	case w.isUninstalled(w.resource):
		return true
	case r.folder != nil:
		entry = r.folder.ownEntry(entry)
	}
	for _, l := range r.layers {
		if l.isFromEntry {
			l.input, l.values = entry.Defaults, entry.Defaults
		}
	}
	r.pods = w.podsOf(r, entry)
	return r.pods.yieldTo(yield, r.pods.write) && w.unreadFields(r, r.pods.installed.Pods, yield)
}

// newPod starts a pod of a release with as much as is known of it. The name tells it from the release's others.
func (w *workload) newPod(r *release, name string, described *chart.Pod) *place.Pod {
	pod := &place.Pod{OptOut: w.optOut, ResourceOptsOut: w.optOut != ""}
	pod.Component = described.Component
	pod.Owner = finding.Resource{APIVersion: described.APIVersion, Kind: described.Kind}
	pod.Name = func() string { return r.at.String() + r.variant + " " + r.name + " " + name }
	pod.Path = func(field schedule.Field) yamltree.Path {
		return slices.Concat(r.valuesPath(), valueFor(described, field))
	}
	pod.Release = cmp.Or(r.helmName, r.name, w.job.ID.Name, r.chart, "values")
	if pod.Release == policy.Unknown {
		// A template prints the name, so the release goes by the resource that makes it.
		pod.Release = "<" + w.job.ID.Name + ">"
	}
	pod.ValuesFiles = []string{w.resource.File.Name}
	for _, l := range slices.Backward(r.layers) {
		if l.resource != nil {
			pod.ValuesFiles = append(pod.ValuesFiles, l.resource.File.Name)
		}
	}
	pod.Facts = &facts{workload: w, release: r}
	pod.Abilities.Hidden.Subject = unknownSubject
	return pod
}

var unknownSubject = &policy.Reason{
	Code: finding.Unreached,
	Text: "gave it no constraints, as a selector asks for what the values do not tell, such as an image or the pod's labels; " +
		"narrow that selector by kind or chart",
}

func (w *workload) Edits() (root *yamltree.Node, others []workspace.Edit, err error) {
	root = w.root
	w.job.HasConfirmedPatches = slices.ContainsFunc(w.renderings, func(c *renderedPods) bool { return len(c.all) > 0 })
	isMoved := slices.ContainsFunc(w.placed, func(c *chartPods) bool { return len(c.moved) > 0 })
	for _, proposed := range w.layers() {
		l := proposed.asAgreed()
		// The run has the agreed values already. They count as a change of the releases that they bear on.
		isOurs := l.isEditable() || l != proposed && !w.job.KeepsOthers && (isMoved || proposed.hasChanged())
		switch {
		case l.resource == w.resource:
			root, err = l.storeIn(root)
		case l.resource != nil && isOurs && l.hasChanged():
			var edit workspace.Edit
			edit, err = l.asEdit()
			others = append(others, edit)
		}
		if err != nil {
			return nil, nil, err
		}
	}
	if w.isHelmfile {
		isUnchanged := func(r *release) bool {
			return !slices.ContainsFunc(r.layers, func(l *layer) bool { return l.asAgreed().hasChanged() })
		}
		w.job.Edited = len(slices.DeleteFunc(slices.Clone(w.releases), isUnchanged))
	}
	return root, others, nil
}
