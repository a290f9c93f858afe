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
	renames map[string]string
	sources []*source
	// roots has a build for each kustomization that no other lists, and builds those that were made.
	roots, builds []*build

	edits *edits
	// corrections are the changes that a check has added for a pod, and tries counts those checks.
	corrections map[*builtPod][]patch.Change
	tries       map[*builtPod]int

	progressLock      sync.Mutex
	buildsDone, total int
}

// Settle works out the edits to the tree's sources, patches and kustomizations, and settles them on the inputs.
// It returns the findings that are about no single resource.
func (t *Tree) Settle(options Options) []finding.Finding {
	if len(t.kustomizations) == 0 {
		return nil
	}
	r := &run{Tree: t, Options: options, renames: options.Editor.renames}
	r.corrections = map[*builtPod][]patch.Change{}
	r.tries = map[*builtPod]int{}
	var findings []finding.Finding
	if err := quietly(func() { findings = r.run() }); err != nil {
		findings = append(findings, finding.New(finding.InvalidInput, "kustomize cannot be run: %v", err))
	}
	return findings
}

func (r *run) run() []finding.Finding {
	for _, k := range r.kustomizations {
		if k.document.resource != nil {
			k.document.root = k.document.resource.Wanted() // The values of its charts may have been edited.
		}
	}
	r.findSources()
	r.buildRoots()
	r.buildBases(r.selectedOtherwise())
	planned := r.plan()
	guessed := r.mendUnbuilt(planned)
	changes := r.withOwnPatches(planned)
	if slices.ContainsFunc(r.pods(), func(pod *builtPod) bool { return pod.isDeployed && pod.hasError() }) {
		return r.report(changes, guessed, nil) // The run fails, so there is nothing to check.
	}

	differences := r.check(changes)
	// The fault may lie in a base, and is then to be corrected there.
	if r.buildBases(podsOf(differences)) {
		planned = r.plan()
		guessed = r.mendUnbuilt(planned)
		changes = r.withOwnPatches(planned)
		differences = r.check(changes)
	}
	for r.correct(differences) {
		corrected := r.withOwnPatches(planned)
		left := r.check(corrected)
		if breaks(left) && !breaks(differences) {
			break // The differences name the cause better than an error about the correction would.
		}
		changes = corrected
		differences = left
	}
	return r.report(changes, guessed, differences)
}

func breaks(differences []difference) bool {
	return slices.ContainsFunc(differences, func(d difference) bool { return d.err != nil })
}

func podsOf(differences []difference) []*builtPod {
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
			if alone := r.Editor.Edit(resource); holdsPod(alone) {
				f.sources = append(f.sources, &source{document: newDocument(f, resource), alone: alone})
			}
		}
	})
	for _, f := range files {
		r.sources = append(r.sources, f.sources...)
	}
}

// buildRoots builds each root that holds a pod. A base counts as deployed itself for the pods that none of
// them has, as an overlay deletes them or does not build.
func (r *run) buildRoots() {
	for _, k := range r.kustomizations {
		if len(k.users) == 0 && k.document.file.writable {
			r.roots = append(r.roots, newBuild(k))
		}
	}
	for level, isRoot := r.roots, true; len(level) > 0; isRoot = false {
		level = slices.DeleteFunc(slices.Clone(level), func(b *build) bool { return !slices.ContainsFunc(b.sources, isUnbuilt) })
		r.build(level)
		var deployed []*builtPod
		var below []*kustomization
		for _, b := range level {
			for _, pod := range b.pods {
				if isRoot || pod.source != nil && isUnbuilt(pod.source) {
					deployed = append(deployed, pod)
				}
			}
			below = append(below, b.kustomization.bases...)
		}
		for _, pod := range deployed {
			pod.isDeployed = true
			if pod.source != nil {
				pod.source.deployed = append(pod.source.deployed, pod)
			}
		}
		level = r.newBuilds(below)
	}
}

func isUnbuilt(s *source) bool { return len(s.deployed) == 0 }

// selectedOtherwise are the pods that get other rules in a build than their source would by itself.
// Their bases have to be built too, to tell where the rules part.
func (r *run) selectedOtherwise() []*builtPod {
	return slices.DeleteFunc(r.pods(), func(pod *builtPod) bool {
		return pod.source == nil || pod.source.alone.Choices.NeedNamespace() || pod.source.alone.Choices.AgreeWith(pod.outcome.Choices)
	})
}

// buildBases builds the kustomizations that some pods have gone through. It reports whether any was new.
func (r *run) buildBases(pods []*builtPod) bool {
	var bases []*kustomization
	for _, pod := range pods {
		for _, step := range pod.steps {
			if step.end != nil {
				bases = append(bases, step.end)
			}
		}
	}
	builds := r.newBuilds(bases)
	r.build(builds)
	return len(builds) > 0
}

// newBuilds returns a build for each kustomization in the given paths that has none yet.
func (r *run) newBuilds(kustomizations []*kustomization) []*build {
	seen := map[*kustomization]bool{}
	for _, b := range r.builds {
		seen[b.kustomization] = true
	}
	var builds []*build
	for _, k := range kustomizations {
		if !seen[k] && k.document.file.writable {
			builds = append(builds, newBuild(k))
		}
		seen[k] = true
	}
	return builds
}

func (r *run) build(builds []*build) {
	r.forEachBuild(builds, func(i int) {
		b := builds[i]
		b.err = r.buildBefore(b)
		b.isBuilt = b.err == nil
	})
	r.builds = append(r.builds, builds...)
	for _, b := range builds {
		for _, use := range b.uses {
			for i, d := range use.documents {
				d.hitsOthers = d.hitsOthers || b.othersMarks[use.mark(i)]
			}
		}
	}
}

func (r *run) forEachBuild(builds []*build, work func(i int)) {
	if len(builds) > 1 && slices.ContainsFunc(builds, (*build).hasMergePatch) {
		loadSchema()
	}
	r.total += len(builds)
	parallel.For(len(builds), func(i int) {
		work(i)
		if r.Progress != nil {
			r.progressLock.Lock()
			defer r.progressLock.Unlock()
			r.buildsDone++
			r.Progress(r.buildsDone, r.total)
		}
	})
}

func (b *build) hasMergePatch() bool {
	return slices.ContainsFunc(b.uses, func(use *patchUse) bool { return len(use.documents) != 1 || !use.documents[0].root.IsSequence() })
}

func (r *run) forEachSource(work func(*source)) {
	parallel.For(len(r.sources), func(i int) { work(r.sources[i]) })
}

// pods are those of all builds.
func (r *run) pods() []*builtPod {
	var pods []*builtPod
	for _, b := range r.builds {
		pods = append(pods, b.pods...)
	}
	return pods
}
