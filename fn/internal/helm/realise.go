package helm

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// realisation writes the values that take the pods of a release to their migrated or their final placements.
// What cannot be had is given up part by part, with all that would do harm without it.
type realisation struct {
	*carrierEdit
	release     *release
	entry       *chart.Entry
	installed   *chart.Installation
	pods        []*releasePod
	isMigration bool
	// wanted has the spec that each pod is to get.
	wanted []*yamltree.Node
}

func (s *realisation) run() error {
	if err := s.aim(); err != nil {
		return err
	}
	writes, misses := s.installed.Solve(s.wanted, s.veto)
	for len(misses) > 0 {
		for _, miss := range misses {
			s.askForLess(miss)
		}
		writes, misses = s.installed.Solve(s.wanted, s.veto)
	}
	for _, write := range writes {
		if err := s.write(write); err != nil {
			return err
		}
	}
	s.installed.Update(chart.Coalesce(s.entry.Defaults, s.release.layers.values()))
	return nil
}

// aim works out the wanted specs, less the parts that the chart has no value for.
func (s *realisation) aim() error {
	s.wanted = make([]*yamltree.Node, len(s.pods))
	for i, p := range s.pods {
		goal := &p.decision.Placement
		if s.isMigration {
			goal = &p.decision.Migrated
		}
		current, _ := s.editor.readSpec(p.described.Spec) // The faults are in fields that stay as they are.
		var err error
		s.wanted[i], err = s.editor.writeSpec(p.described.Spec, &current, goal)
		if err != nil {
			return err
		}
		// The final placement includes the migration, so that one says all that the pod lacks.
		clear(p.lacks)
		for _, part := range parts {
			if why := p.described.Obstacle(part); why != "" {
				s.giveUp(i, part, why)
			}
		}
		if !s.isMigration && p.needsHiddenTolerations() {
			s.giveUpNodes(i)
		}
	}
	return nil
}

// needsHiddenTolerations reports whether the config has tolerations for a pod whose own cannot be edited.
func (p *releasePod) needsHiddenTolerations() bool {
	plan, hidden := p.decision.Plan, &p.pod.Abilities.Hidden
	if plan == nil || !plan.Adds().Has(schedule.Tolerations) {
		return false
	}
	return hidden.Fields.Has(schedule.Tolerations) || slices.ContainsFunc(hidden.Taints, plan.ConcernsTaint)
}

// askForLess gives up a field. Of tolerations that were both to go and to come, it first gives up only the going.
func (s *realisation) askForLess(miss chart.Miss) {
	p := s.pods[miss.Pod]
	has := p.described.Spec.Get(chart.Tolerations)
	wanted := s.wanted[miss.Pod].Get(chart.Tolerations)
	if miss.Field == chart.Tolerations && chart.Subtract(has, wanted) != nil && chart.Subtract(wanted, has) != nil {
		p.lacks[miss.Field] = miss.Reason
		s.keepTolerations(miss.Pod)
		return
	}
	s.giveUp(miss.Pod, miss.Field, miss.Reason)
}

// giveUp leaves a field of a pod as it is, if it was to change.
func (s *realisation) giveUp(index int, field, why string) {
	p, wanted := s.pods[index], s.wanted[index]
	path := chart.SpecPath(field)
	has := p.described.Spec.At(path)
	if chart.Same(has, wanted.At(path)) {
		return
	}
	s.wanted[index] = wanted.With(path, has)
	if field == chart.Tolerations && s.toleratesAlready(p.described.Spec, wanted) {
		return
	}
	p.lacks[field] = why

	nodesStay := !chart.Same(nodeConstraints(wanted), nodeConstraints(s.wanted[index]))
	switch {
	case field == chart.Tolerations && chart.Subtract(wanted.At(path), has) != nil:
		s.giveUpNodes(index)
	case nodesStay && chart.Subtract(has, wanted.At(path)) != nil:
		// What was to go may contradict what the other node constraint was to gain.
		s.giveUpNodes(index)
	}
	if nodesStay {
		s.keepTolerations(index)
	}
}

// giveUpNodes keeps a pod from being sent to nodes that it might not be able to run on.
func (s *realisation) giveUpNodes(index int) {
	s.giveUp(index, chart.NodeSelector, harmfulAlone)
	if required := requiredPath(); !chart.Same(s.pods[index].described.Spec.At(required), s.wanted[index].At(required)) {
		s.giveUp(index, chart.NodeAffinity, harmfulAlone)
	}
}

// keepTolerations leaves a pod that stays on its nodes the tolerations that it has for them.
func (s *realisation) keepTolerations(index int) {
	has := s.pods[index].described.Spec.Get(chart.Tolerations)
	wanted := s.wanted[index].Get(chart.Tolerations)
	if chart.Subtract(has, wanted) != nil {
		both := slices.Concat(has.Items(), chart.Subtract(wanted, has).Items())
		s.wanted[index] = s.wanted[index].Set(chart.Tolerations, yamltree.NewSequence(both...))
	}
}

func requiredPath() yamltree.Path {
	return chart.SpecPath(chart.NodeAffinity).Child(schedule.RequiredNodes.Below()...)
}

func nodeConstraints(spec *yamltree.Node) *yamltree.Node {
	return yamltree.NewMapping().Set("selector", spec.Get(chart.NodeSelector)).Set("required", spec.At(requiredPath()))
}

// toleratesAlready reports whether a spec only lacks tolerations for taints that it tolerates anyway.
func (s *realisation) toleratesAlready(spec, wanted *yamltree.Node) bool {
	has, _ := s.editor.readSpec(spec)     // A field with a fault is never to change.
	wants, _ := s.editor.readSpec(wanted) // So this has no other faults.
	if chart.Subtract(spec.Get(chart.Tolerations), wanted.Get(chart.Tolerations)) != nil {
		return false
	}
	for _, toleration := range wants.Tolerations {
		if !slices.ContainsFunc(has.Tolerations, func(own corev1.Toleration) bool { return covers(own, toleration) }) {
			return false
		}
	}
	return true
}

// covers reports whether one toleration allows all that another does.
func covers(wide, narrow corev1.Toleration) bool {
	anyValue := wide.Operator == corev1.TolerationOpExists
	sameValue := narrow.Operator != corev1.TolerationOpExists && wide.Value == narrow.Value
	forLongEnough := wide.TolerationSeconds == nil || narrow.TolerationSeconds != nil && *wide.TolerationSeconds >= *narrow.TolerationSeconds
	return (wide.Key == narrow.Key || wide.Key == "" && anyValue) && (anyValue || sameValue) &&
		(wide.Effect == "" || wide.Effect == narrow.Effect) && forLongEnough
}

func (s *realisation) veto(write chart.Write) string {
	layers := s.release.layers
	// What can be seen is migrated where it stands, whatever lies above or below it.
	staysInPlace := s.isMigration && layers.deciding(write.Path) >= 0 && layers.deciding(write.Path) == layers.destination(write.Path)
	if why := layers.whyUnsure(write, s.installed.Pods); why != "" && !staysInPlace {
		return why
	}
	_, why := layers.with(write, s.entry.Defaults)
	return why
}

func (s *realisation) write(write chart.Write) error {
	layers := s.release.layers
	edited, why := layers.with(write, s.entry.Defaults)
	if why != "" {
		return fmt.Errorf("%s cannot be written: %s", write.Path, why)
	}
	if !s.isMigration {
		inherited := chart.Coalesce(s.entry.Defaults, layers.values()).At(write.Path)
		if err := s.remember(s.release, layers, edited, write, inherited); err != nil {
			return err
		}
	}
	layers.take(edited)
	return nil
}
