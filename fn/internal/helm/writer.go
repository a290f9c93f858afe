package helm

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// valuesWriter writes the values that take the pods of a release to their migrated or their final placements.
// What cannot be had is given up part by part, with all that would do harm without it.
type valuesWriter struct {
	*carrierEdit
	release     *release
	entry       *chart.Entry
	installed   *chart.Installation
	pods        []*releasePod
	isMigration bool
	// wanted has the spec that each pod is to get.
	wanted []*yamltree.Node
}

func (w *valuesWriter) run() error {
	if err := w.findWanted(); err != nil {
		return err
	}
	writes, misses := w.installed.Solve(w.wanted, w.veto)
	for round := 0; len(misses) > 0; round++ {
		// Each round gives up a part of a pod, or half of one.
		if round > 2*len(parts)*len(w.pods) {
			return target.Invalid(w.release.valuesPath(), "no values give %s of the pod %s, not even as it is now; write that value plainly, or exclude the release",
				misses[0].Field, w.pods[misses[0].Pod].described.Component)
		}
		for _, miss := range misses {
			w.askForLess(miss)
		}
		writes, misses = w.installed.Solve(w.wanted, w.veto)
	}
	for _, write := range writes {
		if err := w.write(write); err != nil {
			return err
		}
	}
	w.installed.Update(chart.Coalesce(w.entry.Defaults, w.release.layers.values()))
	return nil
}

// findWanted works out the wanted specs, less the parts that the chart has no value for.
func (w *valuesWriter) findWanted() error {
	w.wanted = make([]*yamltree.Node, len(w.pods))
	for i, p := range w.pods {
		goal := &p.decision.Placement
		if w.isMigration {
			goal = &p.decision.Migrated
		}
		current, _ := w.editor.readSpec(p.described.Spec) // The faults are in fields that stay as they are.
		var err error
		w.wanted[i], err = w.editor.writeSpec(p.described.Spec, &current, goal)
		if err != nil {
			return err
		}
		// The final placement includes the migration, so its run finds again all that the migration lacked.
		clear(p.lacks)
		for _, part := range parts {
			if why := p.described.Obstacle(part); why != "" {
				w.giveUp(i, part, why)
			}
		}
		if !w.isMigration && p.needsHiddenTolerations() {
			w.giveUpNodes(i)
		}
	}
	return nil
}

// needsHiddenTolerations reports whether the config has tolerations for a pod whose own cannot be edited.
func (p *releasePod) needsHiddenTolerations() bool {
	plan := p.decision.Plan
	hidden := &p.pod.Abilities.Hidden
	if plan == nil || !plan.Adds().Has(schedule.Tolerations) {
		return false
	}
	return hidden.Fields.Has(schedule.Tolerations) || slices.ContainsFunc(hidden.Taints, plan.ConcernsTaint)
}

// askForLess gives up a field. If tolerations were to be both added and removed, it first gives up only the removal.
func (w *valuesWriter) askForLess(miss chart.Miss) {
	p := w.pods[miss.Pod]
	has := p.described.Spec.Get(chart.Tolerations)
	wanted := w.wanted[miss.Pod].Get(chart.Tolerations)
	if miss.Field == chart.Tolerations && chart.Subtract(has, wanted) != nil && chart.Subtract(wanted, has) != nil {
		p.lacks[miss.Field] = miss.Reason
		w.keepTolerations(miss.Pod)
		return
	}
	w.giveUp(miss.Pod, miss.Field, miss.Reason)
}

// giveUp leaves a field of a pod as it is, if it was to change.
func (w *valuesWriter) giveUp(index int, field, why string) {
	p := w.pods[index]
	wanted := w.wanted[index]
	path := chart.SpecPath(field)
	has := p.described.Spec.At(path)
	if chart.Same(has, wanted.At(path)) {
		return
	}
	w.wanted[index] = wanted.With(path, has)
	if field == chart.Tolerations && w.toleratesAlready(p.described.Spec, wanted) {
		return
	}
	p.lacks[field] = why

	lacksTolerations := field == chart.Tolerations && chart.Subtract(wanted.At(path), has) != nil
	isNodeConstraint := !chart.Same(nodeConstraints(wanted), nodeConstraints(w.wanted[index]))
	// An entry that was to go, and stays, may contradict what the other node constraint was to gain.
	keepsOldEntry := isNodeConstraint && chart.Subtract(has, wanted.At(path)) != nil
	if lacksTolerations || keepsOldEntry {
		w.giveUpNodes(index)
	}
	if isNodeConstraint {
		w.keepTolerations(index)
	}
}

// giveUpNodes keeps a pod from being sent to nodes that it might not be able to run on.
func (w *valuesWriter) giveUpNodes(index int) {
	w.giveUp(index, chart.NodeSelector, heldBack)
	if !chart.Same(w.pods[index].described.Spec.At(requiredNodes), w.wanted[index].At(requiredNodes)) {
		w.giveUp(index, chart.NodeAffinity, heldBack)
	}
}

// keepTolerations leaves a pod that stays on its nodes the tolerations that it has for them.
func (w *valuesWriter) keepTolerations(index int) {
	has := w.pods[index].described.Spec.Get(chart.Tolerations)
	wanted := w.wanted[index].Get(chart.Tolerations)
	if chart.Subtract(has, wanted) != nil {
		both := slices.Concat(has.Items(), chart.Subtract(wanted, has).Items())
		w.wanted[index] = w.wanted[index].Set(chart.Tolerations, yamltree.NewSequence(both...))
	}
}

// requiredNodes leads to the part of a node affinity that keeps a pod off nodes.
var requiredNodes = chart.SpecPath(chart.NodeAffinity).Child(schedule.RequiredNodes.Below()...)

func nodeConstraints(spec *yamltree.Node) *yamltree.Node {
	return yamltree.NewMapping().Set("selector", spec.Get(chart.NodeSelector)).Set("required", spec.At(requiredNodes))
}

// toleratesAlready reports whether a spec only lacks tolerations for taints that it tolerates anyway.
func (w *valuesWriter) toleratesAlready(spec, wanted *yamltree.Node) bool {
	// A field with a fault never changes, so the faults play no part here.
	has, _ := w.editor.readSpec(spec)
	wants, _ := w.editor.readSpec(wanted)
	if chart.Subtract(spec.Get(chart.Tolerations), wanted.Get(chart.Tolerations)) != nil {
		return false
	}
	for _, toleration := range wants.Tolerations {
		if !slices.ContainsFunc(has.Tolerations, func(own corev1.Toleration) bool { return schedule.Covers(own, toleration) }) {
			return false
		}
	}
	return true
}

func (w *valuesWriter) veto(write chart.Write) string {
	layers := w.release.layers
	// What can be seen is migrated where it stands, whatever lies above or below it.
	deciding := layers.deciding(write.Path)
	staysInPlace := w.isMigration && deciding >= 0 && deciding == layers.destination(write.Path)
	if why := layers.whyUnsure(write, w.installed.Pods); why != "" && !staysInPlace {
		return why
	}
	_, why := layers.with(write, w.entry.Defaults)
	return why
}

func (w *valuesWriter) write(write chart.Write) error {
	layers := w.release.layers
	edited, why := layers.with(write, w.entry.Defaults)
	if why != "" {
		return fmt.Errorf("%s cannot be written: %s", write.Path, why)
	}
	if !w.isMigration {
		inherited := chart.Coalesce(w.entry.Defaults, layers.values()).At(write.Path)
		if err := w.remember(w.release, layers, edited, write, inherited); err != nil {
			return err
		}
	}
	layers.take(edited)
	return nil
}
