package workload

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// checkShape says where the kind's entry does not lead to a pod. For one of Kubernetes' own kinds
// the entry is surely right, so another shape is an error.
func (e *Editor) checkShape(resource *target.Resource, search sites.Search, report *Report) error {
	if len(search.Absent)+len(search.Misfits) == 0 || e.excludes(resource, nil) {
		return nil
	}
	entry, input, template := resource.Entry, resource.Input, resource.Template
	for _, misfit := range search.Misfits {
		found := input.At(misfit.Path)
		if found.Kind == yamltree.Scalar && template.Opaque(found) {
			e.reportTemplatedPod(misfit.Path, report)
			continue
		}
		fault := target.Invalid(misfit.Path, "%s must be %s to hold a pod, not %s; correct it, or the kind's entry in customResources",
			misfit.Path, misfit.Want, found.Type())
		if entry.IsBuiltIn() {
			return fault
		}
		report.Add(misfit.Path, finding.New(finding.NoPodSpec, "%s", fault.Message))
	}

	expectsPod := entry.IsBuiltIn() || e.Decider.HasConstraints() && !entry.Optional
	missing := expectsPod && len(search.Sites)+len(search.Misfits) == 0
	for _, path := range search.Absent {
		// What a masked template seems to lack may be in its output.
		if template.Decides(input, path, len(path)) || missing && template.Masked() {
			e.reportTemplatedPod(path, report)
			return nil
		}
	}
	if missing {
		report.Add(search.Absent[0], finding.New(finding.NoPodSpec,
			"there is no pod spec at %s, so nothing was set; add one, or exclude the resource", entry.Pods[0].Path))
	}
	return nil
}

func (e *Editor) reportTemplatedPod(path yamltree.Path, report *Report) {
	if e.Decider.HasConstraints() {
		report.Add(path, finding.New(finding.Templated,
			"%s: left alone, as the template does not show a pod spec there; edit it by hand, or run on its output", path))
	}
}

// excludes reports whether the config's top level leaves out a pod of which only the path is known.
func (e *Editor) excludes(resource *target.Resource, path yamltree.Path) bool {
	subject := resource.Facts(sites.Site{Pod: &sites.Pod{}, Object: path}).Subject()
	subject.OS = new(schedule.Placement).OS("")
	return e.Decider.Excludes(subject)
}
