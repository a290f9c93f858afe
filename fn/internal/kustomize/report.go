package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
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
	all := &outcomes{byResource: map[*workspace.Resource]*workspace.Outcome{}}
	for _, s := range r.sources {
		switch {
		case !s.file.writable:
		case isUndeployed(s):
			*all.of(s.document) = s.outcome
		default:
			reportPods(all.of(s.document), s.deployed)
			all.of(s.document).Others = s.outcome.Others
		}
	}
	for _, pod := range r.pods() {
		if pod.isDeployed && !pod.hasWritableSource() {
			reportPods(all.of(pod.build.kustomization.document), []*builtPod{pod})
		}
	}
	r.reportEdits(all, changes)
	for _, d := range withoutRepeats(differences) {
		f := d.finding()
		f.Resource = d.resource
		if len(d.changes) > 0 {
			f.Field = d.changes[0].Path.String()
		}
		outcome := all.of(d.build.kustomization.document)
		outcome.Findings = append(outcome.Findings, workspace.At[finding.Finding]{Value: f})
	}
	var list []workspace.Outcome
	for _, outcome := range all.all {
		list = append(list, *outcome)
	}
	return list, r.notVerified(changes)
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
	inSource := pods[0].hasWritableSource()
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
			explained.Path = pathOf(explained.Path)
			outcome.Pods = append(outcome.Pods, explained)
		}
		for _, group := range pod.outcome.PodGroups {
			group.Value.Build = name
			group.Path = pathOf(group.Path)
			outcome.PodGroups = append(outcome.PodGroups, group)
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

func (p *builtPod) hasWritableSource() bool { return p.source != nil && p.source.file.writable }

func (p *builtPod) willChange() bool {
	return !p.isAsWanted() || len(p.outcome.Others) > 0
}

func (p *builtPod) wasPatched() bool {
	return slices.ContainsFunc(p.steps, func(s step) bool { return s.patch != nil })
}

// reportEdits gives each changed document its new data, and says that it has changed.
func (r *run) reportEdits(all *outcomes, changes *edits) {
	for _, f := range r.opened {
		if !f.writable {
			continue
		}
		for _, s := range f.sources {
			if root := changes.roots[s.document]; root != nil {
				r.reportSource(all.of(s.document), root)
			}
		}
		for _, d := range f.documents {
			r.reportPatches(all, d, changes)
			root, err := changes.wanted(d)
			if err != nil {
				all.of(d).Report(d.resource.ID(), nil, workspace.Unreadable(err))
			} else if root != d.root {
				all.of(d).Root = root
			}
		}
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
	if guess, isGuessed := changes.guesses[d]; isGuessed {
		r.reportGuess(all.of(d), d.at, guess)
	} else if changes.roots[d] != nil || changes.dropped[d] != nil {
		what := "the patch"
		if r.patches[d] == nil {
			what = "the kustomization's patches"
		}
		r.reportChange(all.of(d), d.at, what)
	}
	for _, inner := range d.nested {
		for _, child := range inner.documents {
			r.reportPatches(all, child, changes)
		}
	}
}
