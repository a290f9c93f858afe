package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// run is the work on one tree.
type run struct {
	*Tree
	*Solver
	// ahead is the inputs with the outcomes that placeAhead has worked out.
	ahead   *workspace.Workspace
	sources []*source
	// roots has a build for each kustomization that no other lists.
	roots []*build
	// builds are those that have been tried, of roots and of bases.
	builds   []*build
	progress parallel.Progress
}

func (s *Solver) newRun(tree *Tree) *run {
	return &run{Tree: tree, Solver: s, ahead: s.Setting.Inputs, progress: parallel.Progress{Tell: s.Progress}}
}

func (r *run) editTree(listed []*file) ([]workspace.Outcome, []finding.Finding) {
	for _, k := range r.kustomizations {
		if k.document.resource != nil && k.deployer == nil {
			k.document.root = r.ahead.DataOf(k.document.resource) // The values of its charts may have been edited.
		}
	}
	r.findSources(listed)
	r.buildRoots()
	r.buildBases(r.podsWithOtherRules())
	planned := r.plan()
	changes := r.withOwnPatches(planned)
	if slices.ContainsFunc(r.pods(), func(pod *builtPod) bool { return pod.isDeployed && pod.hasError() }) {
		return r.report(changes, nil) // The run fails, so there is nothing to check.
	}

	differences := r.check(changes)
	// The cause of a difference may lie in a base, and is then to be corrected there.
	hasNewBases := r.buildBases(podsOf(differences))
	if hasNewBases {
		planned = r.plan()
		changes = r.withOwnPatches(planned)
		differences = r.check(changes)
	}
	for addCorrections(differences) {
		corrected := r.withOwnPatches(planned)
		remaining := r.check(corrected)
		if breaksBuild(remaining) && !breaksBuild(differences) {
			break // The differences name the cause better than an error about the correction would.
		}
		changes = corrected
		differences = remaining
	}
	return r.report(changes, differences)
}

// plan returns the edits to the sources, and to the patches that the tree has already.
func (r *run) plan() *edits {
	r.findStages()
	a := adapter{edits: newEdits(), renames: r.renames(), isUnderWay: map[*document]bool{}}
	for _, s := range r.sources {
		for _, at := range s.first.withFollowing() {
			a.resourceAt(at)
		}
	}
	r.guessUnbuiltPatches(a.edits)
	return a.edits
}

func breaksBuild(differences []difference) bool {
	return slices.ContainsFunc(differences, func(d difference) bool { return d.err != nil })
}

func podsOf(differences []difference) []*builtPod {
	var pods []*builtPod
	for _, d := range differences {
		if d.pod != nil {
			pods = append(pods, d.pod)
		}
	}
	return pods
}

// listedFiles are those that kustomizations list as resources.
func listedFiles(kustomizations []*kustomization) []*file {
	var files []*file
	for _, k := range kustomizations {
		files = append(files, k.resources...)
	}
	// A file that has been parsed is a patch, or a plugin's config.
	return lists.Filter(lists.Unique(files), func(f *file) bool { return f.documents == nil })
}

// findSources finds the workloads in the listed files.
func (r *run) findSources(files []*file) {
	parallel.For(len(files), func(i int) {
		f := files[i]
		// What does not parse is reported with the files that no build has.
		resources, _ := f.Parse(func(header krm.Header, sure bool, text string) bool { return !sure || r.Concerns(header, text) })
		for _, resource := range resources {
			if resource.Header.Kind != "" && resource.Root.IsMapping() && !r.ahead.IsSpared(f.File) && r.holdsPod(resource, r.Setting) {
				f.sources = append(f.sources, &source{document: newDocument(f, resource), choices: r.Choose(resource, r.Setting)})
			}
		}
	})
	for _, f := range files {
		r.sources = append(r.sources, f.sources...)
	}
}

// holdsPod reports whether a resource is a workload, or stands for one by its patches.
func (r *run) holdsPod(resource *workspace.Resource, setting place.Setting) bool {
	return r.Holds(resource, setting) || len(patch.InResource(resource.Header, resource.Root)) > 0 && r.edit(resource, setting).Workloads > 0
}

// pods are those of all builds.
func (r *run) pods() []*builtPod {
	var pods []*builtPod
	for _, b := range r.builds {
		pods = append(pods, b.pods...)
	}
	return pods
}
