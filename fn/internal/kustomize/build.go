package kustomize

import (
	"cmp"
	"slices"
	"strconv"

	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// source is a resource in a file that holds a pod.
type source struct {
	*document
	// alone is what the run would make of it without a build.
	alone manifest.Outcome
	// pods are what the builds make of it, and deployed those of them that count as deployed.
	pods, deployed []*builtPod
	// first is its stage before any patch.
	first *stage
}

// build is a kustomization as kustomize builds it.
type build struct {
	kustomization *kustomization
	// parts are the kustomizations that it is built from, files their files, and sources the workloads in those.
	parts   []*kustomization
	files   map[*file]bool
	sources []*source
	// uses and obstacles are those of all parts.
	uses      []*patchUse
	obstacles []obstacle
	needed    kindFilter

	// isBuilt is set once the tree has built as it came, and err if that has failed.
	isBuilt bool
	err     error
	pods    []*builtPod
	// others are the resources without a pod, and othersMarks the marks that were on them.
	others      []*yamltree.Node
	othersMarks map[string]bool
}

// builtPod is a resource of a build that holds a pod.
type builtPod struct {
	build *build
	// resource is as it was built before the edit, and outcome what the run makes of that.
	resource *manifest.Resource
	outcome  manifest.Outcome
	// source is nil if the resource has lost its mark. It then has no steps.
	source *source
	steps  []step
	// isDeployed is false in a base that is only built for its overlays' sake.
	isDeployed bool
	// last is its stage at the end of the build's kustomization.
	last *stage
}

// wanted is what the pod is to build to.
func (p *builtPod) wanted() *yamltree.Node { return cmp.Or(p.outcome.Root, p.resource.Root) }

func (p *builtPod) isAsWanted() bool { return patch.Same(p.resource.Root, p.wanted()) }

func (p *builtPod) hasError() bool {
	return slices.ContainsFunc(p.outcome.Findings, func(f manifest.At[finding.Finding]) bool {
		return f.Value.Severity == finding.Error && f.Value.Code != finding.PendingChange
	})
}

func newBuild(k *kustomization) *build {
	b := &build{kustomization: k, parts: k.closure(), files: map[*file]bool{}}
	for _, part := range b.parts {
		b.files[part.document.file] = true
		b.err = cmp.Or(b.err, part.fault)
		b.uses = append(b.uses, part.uses...)
		b.obstacles = append(b.obstacles, part.obstacles...)
		for _, f := range slices.Concat(part.resources, part.configFiles) {
			if !b.files[f] {
				b.sources = append(b.sources, f.sources...)
			}
			b.files[f] = true
		}
		for _, use := range part.uses {
			for _, d := range use.documents {
				b.files[d.file] = true
			}
		}
	}
	return b
}

// isPartial reports whether the build has to do without some part.
func (b *build) isPartial() bool { return len(b.obstacles) > 0 }

func (r *run) viewOf(b *build, changes *edits) *view {
	return &view{FileSystem: filesys.MakeFsOnDisk(), tree: r.Tree, build: b, edits: changes}
}

// buildBefore builds the tree as it came, and has the editor say what each pod should become.
func (r *run) buildBefore(b *build) error {
	if b.err != nil {
		return b.err
	}
	b.needed = b.neededKinds(r.AlsoKinds)
	marks, err := b.marked()
	if err != nil {
		return err
	}
	v := r.viewOf(b, marks)
	built, err := runKustomize(v)
	if err != nil && !b.needed.all {
		// Something may refer to a resource that was left out.
		b.needed.all = true
		built, err = runKustomize(v)
	}
	if err == nil && repeatsSource(built) {
		v.marksKustomizations = true
		built, err = runKustomize(v)
	}
	if err != nil {
		return err
	}
	return r.readBuilt(b, built, v.marksKustomizations)
}

// repeatsSource reports whether a build has one source twice, as with two overlays that give it different names.
func repeatsSource(built []*yamltree.Node) bool {
	seen := map[string]bool{}
	for _, resource := range built {
		mark := resource.Get(sourceMark).Text()
		if mark != "" && seen[mark] {
			return true
		}
		seen[mark] = true
	}
	return false
}

// readBuilt sorts the built resources into pods and others, and edits the pods.
func (r *run) readBuilt(b *build, built []*yamltree.Node, byKustomization bool) error {
	resources := make([]*manifest.Resource, len(built))
	marks := make([]map[string]string, len(built))
	for i, marked := range built {
		root, found := takeMarks(marked)
		origin := b.kustomization.document
		if s := b.sourceOf(found); s != nil {
			origin = s.document
		}
		resource, err := origin.resource.With(root)
		if err != nil {
			return err
		}
		resource.Choices = policy.Choices{}
		resources[i] = resource
		marks[i] = found
	}

	editor := r.EditorFor(resources)
	b.othersMarks = map[string]bool{}
	for i, resource := range resources {
		pod := &builtPod{build: b, resource: resource, source: b.sourceOf(marks[i])}
		if editor.Concerns(resource.Header, resource.Template.Source) {
			pod.outcome = editor.Edit(resource)
		}
		if pod.source == nil && !holdsPod(pod.outcome) {
			b.others = append(b.others, resource.Root)
			for mark := range marks[i] {
				b.othersMarks[mark] = true
			}
			continue
		}
		if pod.source != nil {
			trace := tracer{source: pod.source, marks: marks[i], byKustomization: byKustomization}
			trace.through(b.kustomization)
			pod.steps = trace.steps
		}
		b.pods = append(b.pods, pod)
	}
	return nil
}

// holdsPod reports whether a resource is a workload, or has the record of a tracked run to take back.
func holdsPod(outcome manifest.Outcome) bool { return outcome.Workloads > 0 || outcome.Root != nil }

func (b *build) sourceOf(marks map[string]string) *source {
	index, err := strconv.Atoi(marks[sourceMark])
	if err != nil || index < 0 || index >= len(b.sources) {
		return nil
	}
	return b.sources[index]
}
