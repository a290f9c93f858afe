package kustomize

import (
	"slices"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
)

// Options say how a tree is edited.
type Options struct {
	// Editor says what a resource should hold.
	Editor *Editor
	// EditorFor returns the editor for the pods of one build, which may depend on its resources of AlsoKinds.
	EditorFor func(built []*manifest.Resource) manifest.Editor
	AlsoKinds []string
	// HasConstraints is false for a config that only migrates.
	HasConstraints bool
	// Progress, if set, is told how many builds are done. It is called by one goroutine at a time.
	Progress func(done, total int)
}

// run is the work on one tree.
type run struct {
	*Tree
	Options
	sources []*source
	// roots has a build for each kustomization that no other lists.
	roots []*build
	// builds are those that have been tried, of roots and of bases.
	builds []*build

	// corrections are the changes that a check has added for a pod, and tries counts those checks.
	corrections map[*builtPod][]patch.Change
	tries       map[*builtPod]int

	progressLock            sync.Mutex
	buildsDone, buildsTotal int
}

// Settle works out the edits to the tree's sources, patches and kustomizations, and settles them on the inputs.
// It returns the findings that are about no single resource.
func (t *Tree) Settle(options Options) []finding.Finding {
	if len(t.kustomizations) == 0 {
		return nil
	}
	r := &run{Tree: t, Options: options}
	r.corrections = map[*builtPod][]patch.Change{}
	r.tries = map[*builtPod]int{}
	var findings []finding.Finding
	if err := quietly(func() { findings = r.editTree() }); err != nil {
		findings = append(findings, finding.New(finding.InvalidInput, "kustomize cannot be run: %v", err))
	}
	return findings
}

func (r *run) editTree() []finding.Finding {
	for _, k := range r.kustomizations {
		if k.document.resource != nil {
			k.document.root = k.document.resource.Wanted() // The values of its charts may have been edited.
		}
	}
	r.findSources()
	r.buildRoots()
	r.buildBases(r.podsWithOtherRules())
	planned := r.plan()
	changes := r.withOwnPatches(planned)
	if slices.ContainsFunc(r.pods(), func(pod *builtPod) bool { return pod.isDeployed && pod.hasError() }) {
		return r.report(changes, nil) // The run fails, so there is nothing to check.
	}

	differences := r.check(changes)
	// The cause of a difference may lie in a base, and is then to be corrected there.
	hasNewBases := r.buildBases(unblockedPods(differences))
	if hasNewBases {
		planned = r.plan()
		changes = r.withOwnPatches(planned)
		differences = r.check(changes)
	}
	for r.addCorrections(differences) {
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
	m := mender{edits: newEdits(), renames: r.Editor.renames}
	for _, s := range r.sources {
		for _, at := range s.first.withFollowing() {
			m.resourceAt(at)
		}
	}
	r.guessUnbuiltPatches(m.edits)
	return m.edits
}

func breaksBuild(differences []difference) bool {
	return slices.ContainsFunc(differences, func(d difference) bool { return d.err != nil })
}

// unblockedPods are the pods that differ, less those that a file outside the given paths keeps from being right.
func unblockedPods(differences []difference) []*builtPod {
	var pods []*builtPod
	for _, d := range differences {
		if d.pod != nil && d.blockedBy() == nil {
			pods = append(pods, d.pod)
		}
	}
	return pods
}

// findSources finds the workloads in the files that kustomizations list as resources.
func (r *run) findSources() {
	var files []*file
	seen := map[*file]bool{}
	for _, k := range r.kustomizations {
		for _, f := range k.resources {
			if !seen[f] && f.documents == nil { // A file that has been parsed is a patch, or a plugin's config.
				files = append(files, f)
			}
			seen[f] = true
		}
	}
	parallel.For(len(files), func(i int) {
		f := files[i]
		for _, resource := range f.Concerning(r.Editor) {
			if resource.Header.Kind == "" || !resource.Root.IsMapping() {
				continue
			}
			resource.Choices = policy.Choices{}
			alone := r.Editor.Edit(resource)
			if holdsPod(alone) {
				f.sources = append(f.sources, &source{document: newDocument(f, resource), alone: alone})
			}
		}
	})
	for _, f := range files {
		r.sources = append(r.sources, f.sources...)
	}
}

// pods are those of all builds.
func (r *run) pods() []*builtPod {
	var pods []*builtPod
	for _, b := range r.builds {
		pods = append(pods, b.pods...)
	}
	return pods
}
