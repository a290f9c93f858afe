package kustomize

import (
	"math"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// adapter edits the sources and the patches of a tree, so that the resource at each stage is as the config asks, or close to it.
type adapter struct {
	edits   *edits
	renames map[string]string
	// isUnderWay has each patch that has been taken up. It is true until that is adapted.
	isUnderWay map[*document]bool
}

// resourceAt is the resource at a stage of the edited tree. It adapts the patches on the way there.
func (a adapter) resourceAt(s *stage) *yamltree.Node {
	if s.edited != nil || s.want == nil {
		return s.edited
	}
	if s.parent == nil {
		a.editSource(s)
		return s.edited
	}
	before := a.resourceAt(s.parent)
	s.isBehind = s.parent.isBehind
	if s.end != nil {
		s.finishKustomization(before)
		return s.edited
	}
	if a.isUnderWay[s.patch] {
		// Two overlays apply the same two patches in opposite orders, so adapting each needs the other's result.
		// Taking this one to succeed ends the cycle.
		return s.want
	}
	a.adapt(s.patch)
	s.edited = before
	if root := a.edits.rootOf(s.patch); !root.IsEmpty() {
		// If the patch fails, the check finds that the build breaks.
		if patched, err := patch.Apply(root, before); err == nil {
			s.edited = patched
		}
	}
	s.isBehind = s.isBehind || !s.patch.file.writable && !patch.Same(s.edited, s.want)
	return s.edited
}

func (a adapter) editSource(first *stage) {
	s := first.source
	switch {
	case first.want == first.old:
		first.edited = first.old
	case s.file.writable:
		a.edits.roots[s.document] = first.want
		first.edited = first.want
	default:
		first.edited = first.old
		first.isBehind = true
	}
}

// finishKustomization leaves to the kustomization's own patch what its other patches have not done.
func (s *stage) finishKustomization(before *yamltree.Node) {
	if !s.end.takesPatches() {
		s.edited = before
		s.isBehind = s.isBehind || !patch.Same(before, s.want)
		return
	}
	s.isBehind = false
	s.missing = patch.Diff(before, s.want)
	s.edited = s.want
}

// maxCandidates bounds the work for a patch that is to do something else for each of many pods.
const maxCandidates = 8

// adapt gives a patch the content that leaves its pods closest to what they want.
func (a adapter) adapt(d *document) {
	if _, isTakenUp := a.isUnderWay[d]; isTakenUp {
		return
	}
	a.isUnderWay[d] = true
	defer func() { a.isUnderWay[d] = false }()
	if !d.file.writable || d.hitsOthers || d.resource.IsEncrypted() {
		return
	}
	steps := a.stepsOf(d)
	var best *yamltree.Node
	if len(steps) == 1 && d.stages[0].use.isOwn() {
		best = rewriteOwn(d.root, steps[0])
	} else {
		best = closestPatch(d.root, steps)
	}
	if best != d.root {
		a.edits.roots[d] = best
	}
}

// closestPatch adapts a patch for each of its pods in turn, and returns the version that suits all of them best.
func closestPatch(written *yamltree.Node, steps []patch.Step) *yamltree.Node {
	best := written
	bestDistance := distance(written, steps)
	tried := []*yamltree.Node{written}
	for _, step := range candidatesFor(steps) {
		if bestDistance == 0 || len(tried) > maxCandidates {
			break
		}
		candidate := patch.ApplicableTo(step.Adapt(written), steps)
		if yamltree.Contains(tried, candidate) {
			continue
		}
		tried = append(tried, candidate)
		candidateDistance := distance(candidate, steps)
		// A patch for several pods gains a field only if that is right for them all.
		suitsOnlySome := step.MayExtend && len(steps) > 1 && candidateDistance > 0
		if candidateDistance < bestDistance && !suitsOnlySome {
			best = candidate
			bestDistance = candidateDistance
		}
	}
	return best
}

func (a adapter) stepsOf(d *document) []patch.Step {
	var steps []patch.Step
	for _, s := range d.stages {
		if s.want == nil {
			continue
		}
		steps = append(steps, patch.Step{
			OldBefore: s.parent.old,
			OldAfter:  s.old,
			Before:    a.resourceAt(s.parent),
			After:     s.want,
			Renames:   a.renames,
			// What a rule adds for one overlay goes into the overlay's own patch, and not into one about other fields.
			MayExtend: !s.awaitsOwnPatch && !s.parent.isBehind,
		})
	}
	return steps
}

// candidatesFor tries the least change first: only in the fields that the patch has.
func candidatesFor(steps []patch.Step) []patch.Step {
	var candidates []patch.Step
	for _, step := range steps {
		narrow := step
		narrow.MayExtend = false
		candidates = append(candidates, narrow)
		if step.MayExtend {
			candidates = append(candidates, step)
		}
	}
	return candidates
}

// distance measures what a patch leaves to do. One that fails for a pod is worse than any other.
func distance(root *yamltree.Node, steps []patch.Step) int {
	total := 0
	for _, step := range steps {
		got, err := patch.Apply(root, step.Before)
		if err != nil {
			return math.MaxInt
		}
		for _, change := range patch.Diff(got, step.After) {
			total += 1 + countScalars(change.Value)
		}
	}
	return total
}

func countScalars(n *yamltree.Node) int {
	if n == nil {
		return 0
	}
	if n.Kind == yamltree.Scalar {
		return 1
	}
	count := 0
	for _, child := range n.Content {
		count += countScalars(child)
	}
	return count
}
