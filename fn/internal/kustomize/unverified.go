package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// notVerified warns of each kustomization that could not be built whole, if the run had anything to do in it.
func (r *run) notVerified(changes *edits, guesses map[*document]guess) []finding.Finding {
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
		if !r.hadWorkIn(root, changes, guesses) {
			continue
		}
		for _, k := range root.parts {
			if len(k.obstacles) > 0 {
				warn(k, k.whyNotBuilt())
			}
		}
		guessed := slices.ContainsFunc(root.uses, guessedIn(guesses))
		switch k := root.kustomization; {
		case root.isPartial():
		case k.isComponent && (root.err != nil || guessed):
			warn(k, "no kustomization among the inputs uses this component")
		case root.err != nil:
			warn(k, "it did not build before the run: "+root.err.Error())
		case guessed:
			warn(k, "it has no workload for its patches")
		}
	}
	return findings
}

func (k *kustomization) whyNotBuilt() string {
	var reasons []string
	for _, o := range k.obstacles {
		reasons = append(reasons, o.why)
	}
	return schedule.List(slices.Compact(reasons))
}

func guessedIn(guesses map[*document]guess) func(*patchUse) bool {
	return func(use *patchUse) bool {
		return slices.ContainsFunc(use.documents, func(d *patchDocument) bool { return guesses[d.document].changed })
	}
}

// hadWorkIn reports whether the run changes something in a build, or should have.
func (r *run) hadWorkIn(b *build, changes *edits, guesses map[*document]guess) bool {
	if changes.touch(b) {
		return true
	}
	// A source that no build has is edited by itself. A chart's values are edited before the tree is.
	editedAlone := slices.ContainsFunc(b.sources, func(s *source) bool {
		return isUnbuilt(s) && (s.alone.Root != nil || s.alone.EditsOthers)
	})
	editedValues := slices.ContainsFunc(b.parts, func(k *kustomization) bool {
		return k.document.resource != nil && k.document.root != k.document.resource.Root
	})
	if editedAlone || editedValues {
		return true
	}
	// The pods of a part that is out of reach go without their constraints.
	patchesPod := slices.ContainsFunc(b.uses, func(use *patchUse) bool {
		return slices.ContainsFunc(use.documents, func(d *patchDocument) bool { return guesses[d.document].isForPod })
	})
	return r.HasConstraints && slices.ContainsFunc(b.obstacles, func(o obstacle) bool { return o.hasPods || o.foreign && patchesPod })
}
