package workload

import (
	"cmp"
	"errors"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Edit implements manifest.Editor.
func (e *Editor) Edit(input *manifest.Resource) manifest.Outcome {
	report := e.NewReport(input)
	resource := e.resourceOf(input)
	if resource.Entry != nil {
		report.Workloads = 1
	}
	root, err := e.edit(resource, report)
	return report.Finish(root, err)
}

func (e *Editor) resourceOf(input *manifest.Resource) *target.Resource {
	resource := &target.Resource{Header: input.Header, Input: input.Root, Template: input.Template, Others: e.Inputs, Bases: e.Bases}
	resource.Entry = e.entryFor(resource)
	if e.Config.Track && input.Fragment == nil {
		resource.RecordKey = track.AnnotationPrefix + e.Config.Name
	}
	return resource
}

// edit returns the wanted data of a resource. After an error the resource is to stay as it is.
func (e *Editor) edit(resource *target.Resource, report *Report) (*yamltree.Node, error) {
	input := resource.Input
	if e.kindsDiffer(resource) {
		report.Workloads = 1
		report.Add(nil, finding.New(finding.Templated,
			"left alone, as a condition decides between kinds that keep their pods in different places; edit it by hand, or run on its output"))
		return input, nil
	}
	if resource.Entry == nil && hasPodOfUnknownKind(resource) {
		e.reportPrintedKind(resource, report)
		return input, nil
	}
	if resource.Header.Kind == "" {
		return input, nil
	}
	var search sites.Search
	if resource.Entry != nil {
		if int(input.End-input.Start) > krm.MaxWorkload {
			report.Add(nil, manifest.TooLarge())
			return input, nil
		}
		search = resource.Entry.Find(input)
	}
	if why := resource.OptOut(); why != "" {
		for _, site := range search.Sites {
			e.skip(e.podAt(resource, site, target.Siblings{Resource: resource, Unedited: input}), why, report)
		}
		return input, nil
	}
	if err := e.checkShape(resource, search, report); err != nil {
		return nil, err
	}
	e.pointOutUnknownPods(resource, report)
	return e.editPods(resource, search.Sites, report)
}

// editPods takes back the last tracked run, and edits the pods in the order of the kind's entry.
func (e *Editor) editPods(resource *target.Resource, all []sites.Site, report *Report) (*yamltree.Node, error) {
	record, root, err := OpenRecord(resource, all, report)
	if err != nil {
		return nil, err
	}
	siblings := target.Siblings{Resource: resource, Unedited: root}
	var draft yamltree.Draft
	for _, site := range all {
		pod := e.podAt(resource, site, siblings)
		if why := pod.facts.OptOut(); why != "" {
			e.skip(pod, why, report)
			continue
		}
		var plan *schedule.Plan
		root, plan, err = e.editPod(pod, root, &draft, record, report)
		if err != nil {
			return nil, err
		}
		if siblings.Main == nil && !site.Pod.Shadows {
			siblings.Main = pod.place
			siblings.MainPlan = plan
		}
	}
	return record.Store(root), nil
}

// Finish returns the outcome for the wanted data, or for the error that keeps the resource as it is.
func (r *Report) Finish(root *yamltree.Node, err error) manifest.Outcome {
	if err != nil {
		r.addError(err)
		return r.Outcome
	}
	if yamltree.Equal(root, r.resource.Root) {
		return r.Outcome
	}
	if r.resource.Fragment == nil && !r.resource.MayBecome(root) {
		return r.resource.LeftEncrypted(r.Outcome)
	}
	r.Root = root
	r.Edited = 1
	if r.editor.Config.Check {
		what := cmp.Or(schedule.List(r.changedFields), "its record")
		r.Add(nil, finding.Pending(what))
	}
	return r.Outcome
}

func (r *Report) addError(err error) {
	fault, placed := errors.AsType[*target.Fault](err)
	if !placed {
		fault = target.Invalid(nil, "%v", err)
	}
	f := finding.New(fault.Code, "%s", fault.Message)
	f.Component = fault.Component
	r.Add(fault.Path, f)
}
