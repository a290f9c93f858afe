package kustomize

import (
	"math"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

type mendState uint8

const (
	notMended mendState = iota
	beingMended
	mended
)

// plan returns the edits that should give every stage what it wants.
func (r *run) plan() *edits {
	r.layStages()
	r.edits = newEdits()
	for _, s := range r.sources {
		if len(s.deployed) > 0 {
			s.first.all(func(at *stage) { r.now(at) })
		}
	}
	return r.edits
}

// now is the resource at a stage of the edited tree. It mends the patches on the way there.
func (r *run) now(s *stage) *yamltree.Node {
	if s.now != nil || s.want == nil {
		return s.now
	}
	if s.parent == nil {
		r.editSource(s)
		return s.now
	}
	before := r.now(s.parent)
	s.blockedBy = s.parent.blockedBy
	if s.end != nil {
		s.finishKustomization(before)
		return s.now
	}
	if s.patch.mending == beingMended {
		// Overlays apply two patches in opposite orders, so each needs the other. One goes by what it should get.
		return s.want
	}
	r.mend(s.patch)
	s.now = before
	if root := r.edits.rootOf(s.patch.document); !root.IsEmpty() {
		if patched, err := patch.Apply(root, before); err == nil { // Else the check finds that the build breaks.
			s.now = patched
		}
	}
	if !s.patch.file.writable && s.blockedBy == nil && !patch.Same(s.now, s.want) {
		s.blockedBy = s.patch.file
	}
	return s.now
}

func (r *run) editSource(first *stage) {
	s := first.source
	switch {
	case first.want == first.old:
		first.now = first.old
	case s.file.writable:
		r.edits.roots[s.document] = first.want
		first.now = first.want
	default:
		first.now = first.old
		first.blockedBy = s.file
	}
}

// finishKustomization leaves to the kustomization's own patch what its other patches have not done.
func (s *stage) finishKustomization(before *yamltree.Node) {
	if !s.end.document.file.writable || s.blockedBy != nil {
		s.now = before
		return
	}
	s.missing = patch.Diff(before, s.want)
	s.now = s.want
}

// maxCandidates bounds the work for a patch that is to do something else for each of many pods.
const maxCandidates = 8

// mend gives a patch the content that leaves its pods closest to what they want.
func (r *run) mend(d *patchDocument) {
	if d.mending != notMended {
		return
	}
	d.mending = beingMended
	defer func() { d.mending = mended }()
	if !d.file.writable || d.hitsOthers {
		return
	}
	steps := r.stepsOf(d)
	best, bestDistance := d.root, distance(d.root, steps)
	if len(steps) == 1 && d.stages[0].use.isOwn() {
		r.rewriteOwn(d, steps[0], bestDistance)
		return
	}
	tried := []*yamltree.Node{d.root}
	for _, step := range candidatesFor(steps) {
		if bestDistance == 0 || len(tried) > maxCandidates {
			break
		}
		candidate := patch.ApplicableTo(step.Mend(d.root), steps)
		if slices.ContainsFunc(tried, func(other *yamltree.Node) bool { return yamltree.Equal(candidate, other) }) {
			continue
		}
		tried = append(tried, candidate)
		away := distance(candidate, steps)
		// A patch for several pods gains a field only if that is right for them all.
		suitsSome := step.MayExtend && len(steps) > 1 && away > 0
		if away < bestDistance && !suitsSome {
			best = candidate
			bestDistance = away
		}
	}
	if best != d.root {
		r.edits.roots[d.document] = best
	}
}

func (r *run) stepsOf(d *patchDocument) []patch.Step {
	var steps []patch.Step
	for _, s := range d.stages {
		if s.want == nil {
			continue
		}
		steps = append(steps, patch.Step{
			OldBefore: s.parent.old,
			OldAfter:  s.old,
			Before:    r.now(s.parent),
			After:     s.want,
			Renames:   r.renames,
			// A rule for one overlay is no business of a patch that is about something else.
			MayExtend: !s.lags && s.parent.blockedBy == nil,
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
