package kustomize

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// CheckOutside fails a run whose edits would break what the rest of the work tree deploys, or give it half a placement.
// There, each pod must come out as the config asks, or as it was. There is an output for each input.
// valuesOf maps the real path of each file with releases to those of the other files that hold their values.
func (s *Solver) CheckOutside(outputs []*krm.Stream, valuesOf map[string][]string) []finding.Finding {
	inputs := s.Setting.Inputs
	texts := map[string]string{}
	for i, output := range outputs {
		if path := inputs.Files[i].Path; path != "" && output != nil && output.Changed() && inputs.Repository.Outside != nil {
			texts[path] = yamledit.Apply(output.Source(), output.Splices())
		}
	}
	if len(texts) == 0 || len(inputs.Outside().Files) == 0 {
		return nil
	}
	r := s.newRun(Load(inputs.WithTree(inputs.Outside().Files, workspace.Patches{}), s.Decider.SelectsByPath()))
	isEdited := func(path string) bool { return texts[path] != "" }
	hasNewValues := func(f *file) bool { return slices.ContainsFunc(valuesOf[f.Path], isEdited) }
	roots := r.outsideRootsOf(func(f *file) bool { return isEdited(f.Path) || hasNewValues(f) })
	found := make([][]difference, len(roots))
	quietly(func() {
		r.build(roots)
		r.forEachBuild(roots, func(i int) { found[i] = r.checkOutside(roots[i], texts, hasNewValues) })
	})
	var findings []finding.Finding
	for _, d := range slices.Concat(found...) {
		findings = append(findings, d.finding().In(d.build.kustomization.document.file.Name))
	}
	return findings
}

// outsideRootsOf returns the roots outside the given paths that are built from a file which an edit affects.
func (r *run) outsideRootsOf(isAffected func(*file) bool) []*build {
	var roots, parts []*kustomization
	for _, k := range r.kustomizations {
		if !k.document.file.IsOutside || !k.isRoot() || k.isComponent {
			continue
		}
		for f := range newBuild(k).files {
			if isAffected(f) {
				roots = append(roots, k)
				parts = append(parts, k.closure()...)
				break
			}
		}
	}
	r.findSources(listedFiles(parts))
	return r.newBuilds(roots)
}

// checkOutside has nothing to say of a root that did not build before.
func (r *run) checkOutside(b *build, texts map[string]string, hasNewValues func(*file) bool) []difference {
	if !b.isBuilt {
		return nil
	}
	v := r.viewOf(b, newEdits())
	v.texts = texts
	built, err := runShards(v)
	if err != nil {
		return []difference{{build: b, err: err}}
	}
	byID := indexByID(built)
	var differences []difference
	for _, pod := range b.pods {
		old := pod.resource.Root
		// A release may stay as it is, and yet render other pods.
		overridesNewValues := pod.source != nil && hasNewValues(pod.source.file) && slices.ContainsFunc(pod.steps, step.schedules)
		if !patch.Same(byID[idOf(old)], old) || overridesNewValues {
			want := cmp.Or(r.edit(pod.resource, pod.setting()).Root, old)
			differences = append(differences, b.compare(pod, byID, want)...)
		}
	}
	return differences
}

// schedules reports whether a step is a patch that names a scheduling field.
func (s step) schedules() bool { return s.use != nil && mentions(s.use.text, schedule.Constrainable) }

// pathToAdd is the path with which a kustomization would be among the inputs.
func (k *kustomization) pathToAdd() string {
	if k.deployer != nil {
		return k.document.file.Name
	}
	return k.name
}
