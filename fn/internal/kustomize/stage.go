package kustomize

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// stage is a source after some steps. The stages of a source form a tree, which branches where its overlays part.
type stage struct {
	step
	source *source
	parent *stage
	next   []*stage
	// votes are the rules that the pod gets in each build that goes through the stage, and choices those that all share.
	votes   []policy.Choices
	choices policy.Choices

	// old is the resource here in the tree as it came, and want what the config makes of that.
	// Both are nil where a patch could not be retraced.
	old, want *yamltree.Node
	// lags is set if the stage has rules that its files do not give it, and that wait for the kustomization's own patch.
	lags bool

	// now is the resource here in the edited tree. It is worked out on demand.
	now *yamltree.Node
	// blockedBy is a file on the way here that would have to change, and lies outside the given paths.
	blockedBy *file
	// missing is what the kustomization's own patch has to do, at the end of one.
	missing []patch.Change
}

// layStages works out, for each source and step, what the resource was and what it is to be.
func (r *run) layStages() {
	for _, d := range r.patches {
		d.stages = nil
		d.mending = notMended
	}
	for _, s := range r.sources {
		s.first = &stage{source: s}
		s.pods = nil
	}
	for _, pod := range r.pods() {
		if pod.source != nil {
			pod.source.pods = append(pod.source.pods, pod)
			pod.last = pod.source.first.add(pod)
		}
	}
	r.forEachSource(func(s *source) {
		if len(s.deployed) > 0 {
			r.layFirst(s)
		}
	})
}

// add follows a pod's steps from the first stage, and returns its last.
func (s *stage) add(pod *builtPod) *stage {
	// A base without a namespace is not deployed as it is, so a selector for one says nothing about it.
	votes := pod.isDeployed || !pod.outcome.Choices.NeedNamespace()
	for i := 0; ; i++ {
		if votes {
			s.votes = append(s.votes, pod.outcome.Choices)
		}
		if i == len(pod.steps) {
			return s
		}
		s = s.after(pod.steps[i])
	}
}

func (s *stage) after(step step) *stage {
	if i := slices.IndexFunc(s.next, func(next *stage) bool { return next.step == step }); i >= 0 {
		return s.next[i]
	}
	next := &stage{step: step, source: s.source, parent: s}
	s.next = append(s.next, next)
	if step.patch != nil {
		step.patch.stages = append(step.patch.stages, next)
	}
	return next
}

func (r *run) layFirst(s *source) {
	first := s.first
	first.shareVotes()
	first.old = s.root
	first.want = s.root

	// The source itself is edited, and not a copy of its data, so that the edit knows how it is written.
	resource := *s.resource
	resource.Choices = first.choices
	if edited := r.Editor.Edit(&resource).Root; edited != nil {
		first.want = edited
	}
	// Patches that give every build what it should have are left as they are, whatever lies between them.
	settled := first.want == first.old && !slices.ContainsFunc(s.pods, func(pod *builtPod) bool {
		return !pod.isAsWanted() && (pod.isDeployed || pod.outcome.Choices.AgreeWith(first.choices))
	})
	for _, next := range first.next {
		r.lay(next, settled)
	}
}

func (r *run) lay(s *stage, settled bool) {
	parent := s.parent
	s.shareVotes()
	s.lags = parent.lags && parent.end == nil || !s.choices.AgreeWith(parent.choices)
	s.old = parent.old
	if s.patch != nil && parent.old != nil {
		s.old, _ = patch.Apply(s.patch.root, parent.old) // If it fails, only the check can tell what the build needs.
	}
	switch {
	case s.old == nil:
	case settled:
		s.want = s.old
	case s.old == parent.old && s.choices.AgreeWith(parent.choices):
		s.want = parent.want
	default:
		s.want = r.edit(s)
	}
	for _, next := range s.next {
		r.lay(next, settled)
	}
}

func (s *stage) shareVotes() {
	votes := s.votes
	if !s.document().file.writable {
		// A base outside the given paths may have other overlays, so it is held only to its own rules.
		votes = append(slices.Clip(votes), s.source.alone.Choices)
	}
	s.choices = policy.Shared(votes)
}

// document is what would have to change for the stage to be as it should.
func (s *stage) document() *document {
	switch {
	case s.patch != nil:
		return s.patch.document
	case s.end != nil:
		return s.end.document
	default:
		return s.source.document
	}
}

// edit returns what the stage's rules make of its old resource.
func (r *run) edit(s *stage) *yamltree.Node {
	resource, err := s.source.resource.With(s.old)
	if err != nil {
		return s.old // The build has the same fault, and reports it.
	}
	resource.Choices = s.choices
	if edited := r.Editor.Edit(resource).Root; edited != nil {
		return edited
	}
	return s.old
}

// all yields the stage and those after it, each before the ones that follow it.
func (s *stage) all(yield func(*stage)) {
	yield(s)
	for _, next := range s.next {
		next.all(yield)
	}
}
