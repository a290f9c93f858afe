package kustomize

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// source is a resource in a file that holds a pod.
type source struct {
	*document
	// choices are the rules that match it without a build.
	choices policy.Choices
	// outcome is what the run makes of it in its file.
	outcome workspace.Outcome
	// deployed are what the builds make of it, as far as those count as deployed.
	deployed []*builtPod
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
	// uses and omissions are those of all parts.
	uses      []*patchUse
	omissions []omission
	needs     needs
	// shards is nil if it is built whole.
	shards *shards
	// setting is that of its pods.
	setting place.Setting

	// isBuilt is set once it has built without edits, and err if that has failed.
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
	// resource is as it was built before the edit, and choices are the rules that match it.
	resource *workspace.Resource
	choices  policy.Choices
	// outcome is what the run makes of it. It is worked out only for a pod that is checked.
	outcome *workspace.Outcome
	// source is nil if the resource has lost its mark. It then has no steps.
	source *source
	// steps are the patches and kustomizations that it goes through. folderSteps is set if Flux or Argo CD puts its
	// own steps between those of its folder, and has the folder's alone. An edit to those reaches the pod too.
	steps, folderSteps []step
	// isDeployed is false in a base that is only built for its overlays' sake.
	isDeployed bool
	// isLeft is set if it needs a patch that its deployer cannot have. It is then left as it is.
	isLeft bool
	// last is its stage at the end of the build's kustomization.
	last *stage
	// corrections are the changes that checks have found it to lack, and tries counts those checks.
	corrections []patch.Change
	tries       int
}

// wanted is what the pod is to build to.
func (p *builtPod) wanted() *yamltree.Node { return cmp.Or(p.outcome.Root, p.resource.Root) }

// isChecked reports whether the pod has to come out as the config asks. One in a base that is not deployed need not,
// if it is given the rules of its overlays in place of its own.
func (p *builtPod) isChecked() bool {
	return p.isDeployed || p.last != nil && p.choices.AgreeWith(p.last.choices)
}

func (p *builtPod) setting() place.Setting {
	setting := p.build.setting
	setting.Through = p.build.kustomization.paths()
	if d := p.build.kustomization.deployer; d != nil && d.base != nil {
		setting.Through = append(setting.Through, d.base.paths()...)
	}
	for _, step := range p.steps {
		if step.end != nil {
			setting.Through = append(setting.Through, step.end.paths()...)
		} else {
			setting.Through = append(setting.Through, step.patch.file.Name)
		}
	}
	if p.isLeft {
		setting.Choices = p.choices
	}
	return setting
}

func (p *builtPod) isAsWanted() bool { return patch.Same(p.resource.Root, p.wanted()) }

func (p *builtPod) hasError() bool {
	return slices.ContainsFunc(p.outcome.Findings, func(f workspace.At[finding.Finding]) bool {
		return f.Value.Severity == finding.Error && f.Value.Code != finding.PendingChange
	})
}

func newBuild(k *kustomization) *build {
	b := &build{kustomization: k, parts: k.closure(), files: map[*file]bool{}}
	for _, part := range b.parts {
		b.files[part.document.file] = true
		b.err = cmp.Or(b.err, part.fault)
		b.uses = append(b.uses, part.uses...)
		b.omissions = append(b.omissions, part.omissions...)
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
func (b *build) isPartial() bool { return len(b.omissions) > 0 }

// buildBefore builds the tree as it came, and finds its pods.
func (r *run) buildBefore(b *build) error {
	if b.err != nil {
		return b.err
	}
	b.needs = needsOf(b, slices.Concat(nodes.Kinds(false), r.Decider.KindsToSee()))
	marks, err := b.marked()
	if err != nil {
		return err
	}
	v := r.viewOf(b, marks)
	built, err := runFirst(v)
	if err == nil && repeatsSource(built) {
		v.marksKustomizations = true
		built, err = runShards(v)
	}
	if err != nil {
		return err
	}
	return r.readBuilt(b, built, v.marksKustomizations)
}

// runFirst chooses the shards and the resources to build. Later builds keep that choice, so that they can be compared.
func runFirst(v *view) ([]*yamltree.Node, error) {
	b := v.build
	b.shards = b.split()
	built, err := runShards(v)
	if b.shards != nil && (err != nil || b.mayMissReference(built)) {
		b.shards = nil
		built, err = runKustomize(v)
	}
	if err != nil {
		// Something may refer to a resource or a schema that was left out.
		b.needs.everything = true
		built, err = runKustomize(v)
	}
	return built, err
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

// readBuilt sorts the built resources into pods and others.
func (r *run) readBuilt(b *build, built []*yamltree.Node, byKustomization bool) error {
	resources := make([]*workspace.Resource, len(built))
	marks := make([]map[string]string, len(built))
	for i, marked := range built {
		root, found := takeMarks(marked)
		origin := b.kustomization.document
		if s := b.sourceOf(found); s != nil {
			origin = s.document
		}
		resource, err := origin.resource.Built(root)
		if err != nil {
			return err
		}
		resources[i] = resource
		marks[i] = found
	}

	b.setting = place.Setting{Inputs: r.Setting.Inputs.OfBuild(resources)}
	b.setting.Cluster = r.ClusterOf(b.setting.Inputs)
	b.othersMarks = map[string]bool{}
	for i, resource := range resources {
		pod := &builtPod{build: b, resource: resource, source: b.sourceOf(marks[i])}
		if pod.source == nil && (!r.Concerns(resource.Header, resource.Template.Source) || !r.holdsPod(resource, b.setting)) {
			if !isDeployer(resource.Header) { // Its patches may change, and its own build checks those.
				b.others = append(b.others, resource.Root)
			}
			for mark := range marks[i] {
				b.othersMarks[mark] = true
			}
			continue
		}
		if pod.source != nil {
			trace := tracer{source: pod.source, marks: marks[i], byKustomization: byKustomization}
			trace.through(b.kustomization)
			pod.steps, pod.folderSteps = trace.steps, trace.folderSteps
		}
		pod.choices = r.Choose(resource, pod.setting())
		if pod.source == nil {
			pod.outcome = new(r.placeBuilt(resource, pod.setting(), nil))
		}
		b.pods = append(b.pods, pod)
	}
	return nil
}

// placeBuilt returns what the run makes of a built resource. A release may keep its values in another resource, such as
// a ConfigMap. All builds share that, so only the source edits it. A build that needs other values gets them in the release.
func (r *run) placeBuilt(resource *workspace.Resource, setting place.Setting, source *workspace.Outcome) workspace.Outcome {
	outcome := r.edit(resource, setting).Outcome
	if len(outcome.Others) == 0 {
		return outcome
	}
	if source != nil {
		setting.Inputs = setting.Inputs.With(workspace.Outcome{Resource: source.Resource, Others: source.Others})
	}
	if setting.Inputs.Has(outcome.Others) {
		return outcome
	}
	setting.KeepsOthers = true
	return r.edit(resource, setting).Outcome
}

func (b *build) sourceOf(marks map[string]string) *source {
	index, err := strconv.Atoi(marks[sourceMark])
	if err != nil || index < 0 || index >= len(b.sources) {
		return nil
	}
	return b.sources[index]
}
