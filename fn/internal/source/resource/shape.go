package resource

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// checkShape says where the kind's entry does not lead to a pod. For one of Kubernetes' own kinds
// the entry is surely right, so another shape is an error.
func (w *workload) checkShape() error {
	resource, search := w.resource, &w.search
	if len(search.Absent)+len(search.Misfits) == 0 || w.audit.Excludes(w.job.Surroundings(), resource, nil) {
		return nil
	}
	entry, input, template := resource.Entry, resource.Input, resource.Template
	for _, misfit := range search.Misfits {
		found := input.At(misfit.Path)
		if found.Kind == yamltree.Scalar && template.Opaque(found) {
			w.reportTemplatedPod(misfit.Path)
			continue
		}
		fault := target.Invalid(misfit.Path, "%s must be %s to hold a pod, not %s; correct it, or the kind's entry in customResources",
			misfit.Path, misfit.Want, found.Type())
		if entry.IsBuiltIn() {
			return fault
		}
		w.job.Add(misfit.Path, finding.New(finding.NoPodSpec, "%s", fault.Message))
	}

	expectsPod := entry.IsBuiltIn() || w.Decider.HasConstraints() && !entry.Optional
	missing := expectsPod && len(search.Sites)+len(search.Misfits) == 0
	for _, path := range search.Absent {
		// What a masked template seems to lack may be in its output.
		if template.Decides(input, path, len(path)) || missing && template.Masked() {
			w.reportTemplatedPod(path)
			return nil
		}
	}
	if missing {
		w.job.Add(search.Absent[0], finding.New(finding.NoPodSpec,
			"there is no pod spec at %s, so nothing was set; add one, or exclude the resource", entry.Pods[0].Path))
	}
	return nil
}

func (w *workload) reportTemplatedPod(path yamltree.Path) {
	if w.Decider.HasConstraints() {
		w.job.Add(path, finding.New(finding.Templated,
			"%s: left alone, as the template does not show a pod spec there; edit it by hand, or run on its output", path))
	}
}
