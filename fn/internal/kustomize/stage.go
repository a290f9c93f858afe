package kustomize

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// stage is a source after some patches and kustomizations. The stages of a source form a tree: the first is the
// resource in its file, and each overlay adds a branch.
//
//	web.yaml - end of base -+- prod/patch.yaml - end of prod
//	                        +- end of dev
type stage struct {
	step
	source *source
	parent *stage
	next   []*stage
	// pods are those of the builds that go through the stage.
	pods []*builtPod
	// choices are the rules that all those builds share, and so the ones that apply here.
	choices policy.Choices
	// isShared is set if an edit here also reaches a build that does not go through the stage. No new rule applies here then.
	isShared bool

	// old is the resource here in the tree as it came, and want what the config makes of that.
	// Both are nil where a patch could not be retraced.
	old, want *yamltree.Node
	// awaitsOwnPatch is set if a rule applies here that did not apply to the base. The kustomization's own patch brings it.
	awaitsOwnPatch bool

	// edited is the resource here in the edited tree. The adapter works it out.
	edited *yamltree.Node
	// isBehind is set if an earlier file or patch could not be edited, and no kustomization has a patch for that yet.
	isBehind bool
	// missing is set at the end of a kustomization, and is what its own patch has to do.
	missing []patch.Change
}

// findStages works out, for each source and step, what the resource was and what it is to be.
func (r *run) findStages() {
	for d := range r.patches {
		d.stages = nil
		d.guess = nil
	}
	for _, s := range r.sources {
		s.first = &stage{source: s}
	}
	for _, pod := range r.pods() {
		if pod.source != nil {
			pod.last = pod.source.first.add(pod)
		}
	}
	for _, pod := range r.pods() {
		if pod.source != nil {
			pod.source.first.share(pod.folderSteps)
		}
	}
	parallel.For(len(r.sources), func(i int) {
		if s := r.sources[i]; !isUndeployed(s) {
			r.decideSource(s)
		} else if s.file.isGiven {
			s.outcome = r.Edit(s.resource)
		}
	})
}

// add follows a pod's steps from the first stage, and returns its last.
func (s *stage) add(pod *builtPod) *stage {
	s.pods = append(s.pods, pod)
	for _, step := range pod.steps {
		s = s.after(step)
		s.pods = append(s.pods, pod)
	}
	return s
}

// share sets isShared on the stages that a series of steps leads through.
func (s *stage) share(steps []step) {
	for _, next := range s.next {
		if len(steps) > 0 && next.step == steps[0] {
			next.isShared = true
			next.share(steps[1:])
		}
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

// decideSource works out what a source is to be in its file, at each later stage, and in each build.
func (r *run) decideSource(s *source) {
	first := s.first
	first.leaveUnpatchable()
	first.choices = first.sharedChoices()
	first.old = s.root
	setting := r.Setting
	setting.Choices = first.choices
	setting.KeepsOthers = !s.file.writable
	// The source itself is edited, and not a copy of its data, so that the edit knows how it is written.
	s.outcome = r.edit(s.resource, setting).Outcome
	first.want = cmp.Or(s.outcome.Root, s.root)
	later := first.withFollowing()[1:]
	for _, at := range later {
		at.retrace()
	}
	// If every build is right already, no patch changes, even where the resource is wrong between two of them.
	staysAsItIs := first.want == first.old
	for _, pod := range first.pods {
		if pod.isChecked() && (pod.outcome == nil || len(pod.outcome.Others)+len(s.outcome.Others) > 0) {
			pod.outcome = new(r.placeBuilt(pod.resource, pod.setting(), &s.outcome))
		}
		staysAsItIs = staysAsItIs && (!pod.isChecked() || pod.isAsWanted())
	}
	for _, at := range later {
		at.want = at.old
		if !staysAsItIs {
			at.want = r.wantedAt(at)
		}
	}
}

// retrace works out the stage's rules and its old resource from those of its parent.
func (s *stage) retrace() {
	parent := s.parent
	s.choices = s.sharedChoices()
	parentAwaits := parent.awaitsOwnPatch && parent.end == nil
	s.awaitsOwnPatch = parentAwaits || !s.choices.AgreeWith(parent.choices)
	s.old = parent.old
	if s.patch != nil && parent.old != nil {
		s.old, _ = patch.Apply(s.patch.root, parent.old) // If it fails, only the check can tell what the build needs.
	}
}

// sharedChoices are the rules that apply at the stage. Where a deployed build ends, they are that build's own.
func (s *stage) sharedChoices() policy.Choices {
	if s.isShared {
		return s.parent.sharedChoices()
	}
	var all []policy.Choices
	for _, pod := range s.pods {
		if pod.last == s && pod.isDeployed {
			return pod.choices
		}
		// A base without a namespace is not deployed as it is, so a selector for one says nothing about it.
		if pod.isDeployed || !pod.choices.NeedNamespace() {
			all = append(all, pod.choices)
		}
	}
	return policy.Shared(all)
}

// leaveUnpatchable leaves out each pod that needs other rules than it would get, and can have no patch for them.
// The files that it shares with other pods then stay as they are, which may leave those out too.
func (s *stage) leaveUnpatchable() {
	for range s.pods {
		i := slices.IndexFunc(s.pods, func(pod *builtPod) bool {
			// The last place that can give the pod anything is a kustomization that takes patches, or else its file.
			at := pod.last
			for at.parent != nil && (at.end == nil || !at.end.takesPatches()) {
				at = at.parent
			}
			return pod.isDeployed && !pod.choices.AgreeWith(at.sharedChoices())
		})
		if i < 0 {
			return
		}
		s.pods[i].isLeft = true
		s.pods[i].choices = s.pods[i].choices.LeftOut()
		s.pods[i].outcome = nil
	}
}

// wantedAt returns what a stage's rules make of its old resource.
func (r *run) wantedAt(s *stage) *yamltree.Node {
	if s.old == nil {
		return nil
	}
	if s.old == s.parent.old && s.choices.AgreeWith(s.parent.choices) {
		return s.parent.want
	}
	resource, err := s.source.resource.Built(s.old)
	if err != nil {
		return s.old // The build has the same fault, and reports it.
	}
	setting := r.Setting
	setting.Choices = s.choices
	return cmp.Or(r.placeBuilt(resource, setting, &s.source.outcome).Root, s.old)
}

// withFollowing lists the stage and all after it, each before the ones that follow it.
func (s *stage) withFollowing() []*stage {
	all := []*stage{s}
	for _, next := range s.next {
		all = append(all, next.withFollowing()...)
	}
	return all
}
