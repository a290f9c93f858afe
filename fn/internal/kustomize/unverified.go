package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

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
