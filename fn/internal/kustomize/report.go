package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// outcomes collects what becomes of each document that stands in a file.
type outcomes struct {
	all        []*workspace.Outcome
	byResource map[*workspace.Resource]*workspace.Outcome
}

func (o *outcomes) of(d *document) *workspace.Outcome {
	if o.byResource[d.resource] == nil {
		o.byResource[d.resource] = &workspace.Outcome{Resource: d.resource}
		o.all = append(o.all, o.byResource[d.resource])
	}
	return o.byResource[d.resource]
}

// report returns the outcomes of the tree's documents, and the findings that have no resource to stand on.
func (r *run) report(changes *edits, differences []difference) ([]workspace.Outcome, []finding.Finding) {
	differences = r.leaveOut(differences)
	all := &outcomes{byResource: map[*workspace.Resource]*workspace.Outcome{}}
	for _, s := range r.sources {
		switch {
		case !s.file.isGiven:
		case isUndeployed(s):
			*all.of(s.document) = s.outcome
		default:
			reportPods(all.of(s.document), s.deployed)
			all.of(s.document).Others = s.outcome.Others
		}
	}
	for _, pod := range r.pods() {
		if pod.isDeployed && !pod.hasGivenSource() {
			reportPods(all.of(pod.build.kustomization.document), []*builtPod{pod})
		}
	}
	r.reportEdits(all, changes)
	for _, d := range withoutRepeats(differences) {
		outcome := all.of(d.build.kustomization.document)
		outcome.Findings = append(outcome.Findings, workspace.At[finding.Finding]{Value: d.finding()})
	}
	r.reportNested(all)
	return r.withDeployers(all), r.notVerified(changes)
}

// withDeployers lists the outcomes. Those of Flux and Argo CD resources come last, and after what the run makes of
// the rest of each, as an Application may also have a chart among its sources.
func (r *run) withDeployers(all *outcomes) []workspace.Outcome {
	isDeployer := map[*workspace.Resource]bool{}
	for _, k := range r.deployers {
		isDeployer[k.document.resource] = true
	}
	var list, last []workspace.Outcome
	for _, outcome := range all.all {
		if isDeployer[outcome.Resource] {
			last = append(last, *outcome)
		} else {
			list = append(list, *outcome)
		}
	}
	view := r.ahead.With(list...)
	for _, outcome := range last {
		if !view.HasOutcome(outcome.Resource) {
			list = append(list, r.Edit(outcome.Resource))
		}
	}
	return append(list, last...)
}

// leaveOut warns of each pod that is left as it is, since its kustomization cannot get a patch.
// It returns the differences without those pods.
func (r *run) leaveOut(differences []difference) []difference {
	differences = slices.DeleteFunc(differences, func(d difference) bool {
		if d.pod == nil || d.build.kustomization.takesPatches() || !patch.Same(d.got, d.pod.resource.Root) {
			return false
		}
		d.pod.isLeft = true
		return true
	})
	for _, pod := range r.pods() {
		if pod.isLeft && pod.isDeployed {
			why := "it needs a patch, and " + pod.build.kustomization.label() + " cannot get one of its own"
			pod.outcome = new(pod.resource.Left(*pod.outcome, why, "give each environment an overlay of its own to deploy"))
		}
	}
	return differences
}

// reportNested warns of the Flux and Argo CD resources that a root deploys from outside the given paths.
func (r *run) reportNested(all *outcomes) {
	for _, root := range r.roots {
		var names []string
		for _, k := range root.parts {
			for _, f := range k.resources {
				if !f.isGiven && len(deployersIn(f.File)) > 0 {
					names = append(names, f.Name)
				}
			}
		}
		if d := root.kustomization.document; len(names) > 0 && r.Decider.HasConstraints() {
			all.of(d).Report(d.resource.ID(), d.at, finding.New(finding.Unreached,
				"the pods that it deploys through %s got no constraints, as that lies outside the given paths; add it to them", schedule.List(names)))
		}
	}
}

// withoutRepeats drops a difference that an overlay only has from a base which is reported itself.
func withoutRepeats(differences []difference) []difference {
	return slices.DeleteFunc(slices.Clone(differences), func(d difference) bool {
		return slices.ContainsFunc(differences, func(other difference) bool {
			return d.mayInherit(other) && slices.Equal(other.changes[0].Path, d.changes[0].Path)
		})
	})
}

// reportPods adds what was found for one workload in each of its builds. The outcome is that of the workload's
// own document if that is among the inputs. Else it is a kustomization's, where the workload's paths lead nowhere.
func reportPods(outcome *workspace.Outcome, pods []*builtPod) {
	inSource := pods[0].hasGivenSource()
	pathOf := func(path yamltree.Path) yamltree.Path {
		if inSource {
			return path
		}
		return nil
	}
	workloads := 0
	for _, pod := range pods {
		workloads = max(workloads, pod.outcome.Workloads)
		outcome.IsRelease = outcome.IsRelease || pod.outcome.IsRelease
		name := pod.build.kustomization.label()
		for _, explained := range pod.outcome.Pods {
			explained.Value.Kustomization = name
			explained.Value.Through = []string{pod.build.kustomization.document.file.Name, pod.build.kustomization.name}
			explained.Path = pathOf(explained.Path)
			outcome.Pods = append(outcome.Pods, explained)
		}
	}
	outcome.Workloads += workloads
	if slices.ContainsFunc(pods, (*builtPod).willChange) {
		outcome.Edited++
	}
	for _, f := range mergeFindings(pods) {
		f.Path = pathOf(f.Path)
		if inSource { // Each build may have another name for it.
			f.Value.Resource = pods[0].source.resource.ID()
		}
		outcome.Findings = append(outcome.Findings, f)
	}
}

// mergeFindings gives each finding once. One that does not hold in every build names those in which it does.
func mergeFindings(pods []*builtPod) []workspace.At[finding.Finding] {
	type identity struct {
		severity                  finding.Severity
		component, field, message string
	}
	var merged []workspace.At[finding.Finding]
	builds := map[identity][]string{}
	identify := func(f finding.Finding) identity { return identity{f.Severity, f.Component, f.Field, f.Message} }
	for _, pod := range pods {
		for _, f := range pod.outcome.Findings {
			if f.Value.Code == finding.PendingChange && !pod.willChange() {
				continue // Only the order of entries would change.
			}
			id := identify(f.Value)
			if builds[id] == nil {
				merged = append(merged, f)
			}
			builds[id] = append(builds[id], pod.build.kustomization.label())
		}
	}
	for i := range merged {
		f := &merged[i].Value
		names := builds[identify(*f)]
		if len(names) < len(pods) || len(pods) == 1 && pods[0].wasPatched() {
			f.Message = "in " + schedule.List(slices.Compact(names)) + ": " + f.Message
		}
	}
	return merged
}

func (p *builtPod) hasGivenSource() bool { return p.source != nil && p.source.file.isGiven }

func (p *builtPod) willChange() bool {
	return !p.isAsWanted() || len(p.outcome.Others) > 0
}

func (p *builtPod) wasPatched() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.patch != nil })
}

// reportEdits gives each changed document its new data, and says that it has changed.
func (r *run) reportEdits(all *outcomes, changes *edits) {
	for _, input := range r.Inputs.Files {
		f := r.files[input.Path]
		if !f.writable {
			continue
		}
		for _, s := range f.sources {
			if root := changes.roots[s.document]; root != nil {
				r.reportSource(all.of(s.document), root)
			}
		}
		for _, d := range f.documents {
			r.reportDocument(all, d, changes)
		}
	}
	isDone := map[*document]bool{}
	for _, k := range r.deployers {
		if d := k.document; d.file.writable && !isDone[d] {
			isDone[d] = true
			r.reportDocument(all, d, changes)
		}
	}
}

// reportDocument gives a document its new data. That of a Flux or Argo CD resource is only the mapping with its
// patches, and is deleted once it is empty.
func (r *run) reportDocument(all *outcomes, d *document, changes *edits) {
	r.reportPatches(all, d, changes)
	root, err := changes.wanted(d)
	switch {
	case err != nil:
		all.of(d).Report(d.resource.ID(), d.at, workspace.Unreadable(err))
	case root == d.root:
	case d.at == nil:
		all.of(d).Root = root
	case root.IsEmpty():
		all.of(d).Others = append(all.of(d).Others, workspace.Edit{Resource: d.resource, Path: d.at})
	default:
		all.of(d).Others = append(all.of(d).Others, workspace.Edit{Resource: d.resource, Path: d.at, Value: root})
	}
}

func (r *run) reportSource(outcome *workspace.Outcome, root *yamltree.Node) {
	outcome.Root = root
	if outcome.Edited == 0 {
		// No build changes, as its overlays set the same fields.
		outcome.Edited = 1
		r.reportChange(outcome, nil, "the base")
	}
}

// reportPatches says which patches in a document have changed, the document itself included.
func (r *run) reportPatches(all *outcomes, d *document, changes *edits) {
	switch {
	case d.guess != nil:
		r.reportGuess(all.of(d), d.at, *d.guess)
	case changes.roots[d] != nil && r.patches[d]:
		r.reportChange(all.of(d), d.at, "the patch")
	case changes.roots[d] != nil:
		r.reportChange(all.of(d), d.at, "the kustomization's patches")
	}
	for _, inner := range d.nested {
		for _, child := range inner.documents {
			r.reportPatches(all, child, changes)
		}
	}
}

// notVerified warns of each kustomization that could not be built whole, if the run had anything to do in it.
func (r *run) notVerified(changes *edits) []finding.Finding {
	var findings []finding.Finding
	warned := map[*kustomization]bool{}
	warn := func(k *kustomization, why string) {
		if !warned[k] {
			warned[k] = true
			f := finding.New(finding.NotVerified, "the build of %s was not checked, as %s; "+
				"look at its output, or run set-scheduling as a transformer of the build", k.label(), why)
			findings = append(findings, f.In(k.document.file.Name))
		}
	}
	for _, root := range r.roots {
		if !r.hadWorkIn(root, changes) {
			continue
		}
		for _, k := range root.parts {
			if len(k.omissions) > 0 {
				warn(k, k.whyNotBuilt())
			}
		}
		guessed := root.hasGuess(func(g *guess) bool { return g.changed })
		switch k := root.kustomization; {
		case root.isPartial(): // Its parts have been warned of.
		case len(k.users) > 0: // It may be meant only as a base.
		case k.isComponent && (root.err != nil || guessed):
			warn(k, "no kustomization among the inputs uses this component")
		case root.err != nil:
			warn(k, "it did not build before the run: "+root.quote(root.err.Error()))
		case guessed:
			warn(k, "it has no workload for its patches")
		}
	}
	return findings
}

func (k *kustomization) whyNotBuilt() string {
	var reasons []string
	for _, o := range k.omissions {
		reasons = append(reasons, o.why)
	}
	return schedule.List(slices.Compact(reasons))
}

// hasGuess reports whether the guess at any patch of a build meets a condition.
func (b *build) hasGuess(condition func(*guess) bool) bool {
	return slices.ContainsFunc(b.uses, func(use *patchUse) bool {
		return slices.ContainsFunc(use.documents, func(d *document) bool { return d.guess != nil && condition(d.guess) })
	})
}

// hadWorkIn reports whether the run changes something in a build, or should have.
func (r *run) hadWorkIn(b *build, changes *edits) bool {
	if changes.touch(b) {
		return true
	}
	// A source that no build has is edited by itself. A chart's values are edited before the tree is.
	editedAlone := slices.ContainsFunc(b.sources, func(s *source) bool {
		return isUndeployed(s) && s.outcome.Changes()
	})
	editedValues := slices.ContainsFunc(b.parts, func(k *kustomization) bool {
		return k.deployer == nil && k.document.resource != nil && k.document.root != k.document.resource.Root
	})
	if editedAlone || editedValues {
		return true
	}
	// The pods of a part that is out of reach go without their constraints.
	patchesPod := b.hasGuess(func(g *guess) bool { return g.states != 0 })
	hidesPods := func(o omission) bool { return o.hasPods || o.bringsResources && patchesPod }
	return r.Decider.HasConstraints() && slices.ContainsFunc(b.omissions, hidesPods)
}
