package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// checkShape says where the kind's entry does not lead to a pod.
func (r *resource) checkShape(search sites.Search) {
	if r.entry == nil || r.patch || len(search.Absent)+len(search.Misfits) == 0 || r.excludedAt(nil) {
		return
	}
	builtIn := isBuiltIn(r.entry)
	for _, misfit := range search.Misfits {
		code, found := finding.NoPodSpec, r.input.At(misfit.Path)
		if found.Kind == yamltree.Scalar && r.template.Opaque(found) {
			r.reportTemplatedPod(misfit.Path)
			continue
		}
		if builtIn {
			code = finding.InvalidInput
		}
		r.report(finding.New(code, "%s must be %s to hold a pod, not %s; correct it, or the kind's entry in customResources", misfit.Path, misfit.Want, found.Type()), misfit.Path)
	}
	missing := len(search.Sites)+len(search.Misfits) == 0 && (builtIn || r.selection.hasConstraints && !r.entry.Optional)
	for _, path := range search.Absent {
		// What a masked template seems to lack may be in its output.
		if r.template.Decides(r.input, path, len(path)) || missing && r.template.Masked() {
			r.reportTemplatedPod(path)
			return
		}
	}
	if missing {
		r.report(finding.New(finding.NoPodSpec, "there is no pod spec at %s, so nothing was set; add one, or exclude the resource", r.entry.Pods[0].Path), search.Absent[0])
	}
}

func (r *resource) reportTemplatedPod(path yamltree.Path) {
	if r.selection.hasConstraints {
		r.report(finding.New(finding.Templated, "%s: left alone, as the template does not show a pod spec there; edit it by hand, or run on its output", path), path)
	}
}

// excludedAt reports whether the config's top level leaves out a pod of which only the path is known.
func (r *resource) excludedAt(path yamltree.Path) bool {
	p := r.newPod(sites.Site{Pod: &sites.Pod{}, Object: path})
	subject := p.subject()
	subject.OS = p.in.OS("")
	return r.selection.excludes(subject)
}
