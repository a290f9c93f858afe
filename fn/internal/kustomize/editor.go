package kustomize

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Editor adds the patches that cannot be built to what another editor does: those that a resource carries,
// and those that a host passes in.
type Editor struct {
	manifest.Editor
	catalogue *sites.Catalogue
	// renames has the new key of each node label that is migrated.
	renames map[string]string
	// check and details are set if the run only checks, and if it asks for info findings.
	check, details bool
	loose          *loosePatches
}

// NewEditor wraps the editor of a run's workloads.
func NewEditor(inner manifest.Editor, c *config.Config, inputs manifest.Files, details bool) *Editor {
	e := &Editor{Editor: inner, catalogue: c.Catalogue, renames: map[string]string{}, check: c.Check, details: details}
	e.loose = &loosePatches{inputs: inputs, catalogue: c.Catalogue}
	for _, migration := range c.Migrations.Labels {
		e.renames[migration.From] = migration.To
	}
	return e
}

// Around returns the editor with another inside it.
func (e Editor) Around(inner manifest.Editor) *Editor {
	e.Editor = inner
	return &e
}

// Concerns implements manifest.Editor.
func (e *Editor) Concerns(header krm.Header, text string) bool {
	return e.Editor.Concerns(header, text) || len(inlineKustomizations(header)) > 0 && strings.Contains(text, "patches")
}

// Edit implements manifest.Editor.
func (e *Editor) Edit(resource *manifest.Resource) manifest.Outcome {
	switch {
	case resource.Fragment != nil: // It is the made-up base of a patch, and is edited like a workload.
	case resource.File.Patch:
		return manifest.Outcome{} // Tree.Settle has dealt with it.
	case resource.IsPatch():
		return e.editHostPatch(resource)
	case e.loose.isPatch(resource):
		outcome := e.editHostPatch(resource)
		if e.details {
			note := finding.New(finding.Skipped, "taken for a kustomize patch, so it gains no field that it does not set")
			outcome.Report(resource.ID(), nil, note)
		}
		return outcome
	}
	outcome := e.Editor.Edit(resource)
	group, _ := resource.Header.GroupVersion()
	isInTree := group == krm.KustomizeGroup && len(resource.File.Kustomizes) > 0
	if !isInTree {
		e.editCarried(resource, &outcome)
	}
	return outcome
}

func (e *Editor) editHostPatch(resource *manifest.Resource) manifest.Outcome {
	var outcome manifest.Outcome
	guess := e.guess(resource, resource.Root, guessedBase{isEdited: true})
	e.reportGuess(&outcome, resource.ID(), nil, guess)
	if guess.changed {
		outcome.Root = guess.root
	}
	return outcome
}

// reportGuess adds the findings about one patch, which stands at a path in the resource.
func (e *Editor) reportGuess(outcome *manifest.Outcome, id finding.Resource, at yamltree.Path, g guess) {
	for _, f := range g.findings {
		outcome.Report(id, at, f)
	}
	for _, pod := range g.pods {
		outcome.Pods = append(outcome.Pods, manifest.At[explain.Pod]{Value: pod, Path: at})
	}
	if g.isForPod {
		// The patch counts as a workload, as the run sees nothing else of that.
		outcome.Workloads = 1
	}
	if g.changed {
		outcome.Edited = 1
		e.reportChange(outcome, id, at, "the patch")
	}
}

// reportChange says that a patch, or a file that stands for one, has changed.
func (e *Editor) reportChange(outcome *manifest.Outcome, id finding.Resource, at yamltree.Path, what string) {
	if e.details {
		outcome.Report(id, at, finding.New(finding.Changed, "changed %s, so that the pod is built as the config asks", what))
	}
	if e.check {
		outcome.Report(id, at, finding.Pending(what))
	}
}
