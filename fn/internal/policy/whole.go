package policy

import (
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// This file keeps a pod whole: it gets its node constraints with the config's tolerations, or it gets neither
// those nor the removal of its own tolerations. With a selector alone, it would stay pending on a tainted pool.

// keepWhole is for a plan that its place could take only in part. It returns the notes on what was cut.
func (f *fittedPlan) keepWhole(pod *Pod, has, want *schedule.Placement) []schedule.Note {
	notes := f.notes
	switch refusal := pod.Abilities.NoNodeConstraints; {
	case refusal != nil:
		if holdNodes(has, want) != 0 && refusal.Code != "" {
			notes = append(notes, podNote(refusal.Code, "%s", refusal.Text))
		}
	case f.lacksTolerations && !pod.fits(want, f.frozen):
		if holdNodes(has, want) != 0 {
			notes[f.tolerationsNote].Message += "; " + neitherNodes
		}
	}
	if f.lacksNodes {
		keepTolerations(has, want)
	}
	return notes
}

// neitherNodes ends a message about tolerations that a pod goes without.
const neitherNodes = "it gets no node constraints either, as without the tolerations they could strand it"

// GiveUp takes out of a wanted placement the changes to fields that have proved impossible to write.
// It returns those that the pod goes without, and those that it has held back because of them.
func (p *Pod) GiveUp(has, want *schedule.Placement, fields schedule.Fields) (lost, heldBack schedule.Fields) {
	lost = schedule.Differences(has, want) & fields
	asked := *want
	removes := schedule.Removes(has, want) & lost
	if removes.Has(schedule.Tolerations) && schedule.Removes(want, has).Has(schedule.Tolerations) {
		// Perhaps only the removal is impossible.
		keepTolerations(has, want)
		return schedule.Tolerations.Set(), 0
	}
	want.Take(has, lost)
	lacksTolerations := lost.Has(schedule.Tolerations) && !schedule.CoverAll(has.Tolerations, asked.Tolerations)
	if !lacksTolerations && !removes.Has(schedule.Tolerations) {
		lost &^= schedule.Tolerations.Set()
	}
	// An entry that was to go, and stays, may contradict what the other node constraint was to gain.
	if lacksTolerations && !p.fits(want, p.Abilities.Hidden.Fields) || removes&schedule.NodeConstraints != 0 {
		heldBack = holdNodes(has, want)
	}
	if lost&schedule.NodeConstraints != 0 {
		keepTolerations(has, want)
	}
	return lost, heldBack
}

// IsStranded reports whether a pod that levels make up has gained node constraints without the plan's tolerations.
func (d *Decider) IsStranded(pod *Pod, plan *schedule.Plan, before, after *schedule.Placement) bool {
	if plan == nil || !schedule.AllowsFewerNodes(new(d.migrate(*before, 0).Placement), after) {
		return false
	}
	return !schedule.TolerateAll(after.Tolerations, plan.TolerationsFor(before)) && !pod.fits(after, 0)
}

// holdNodes leaves a pod on the nodes that it has, and returns the fields that this has changed back.
func holdNodes(has, want *schedule.Placement) schedule.Fields {
	if !schedule.AllowsFewerNodes(has, want) {
		return 0
	}
	held := schedule.Differences(has, want) & schedule.NodeConstraints
	want.Take(has, held)
	keepTolerations(has, want)
	return held
}

func keepTolerations(has, want *schedule.Placement) {
	want.Tolerations = schedule.WithTolerations(has.Tolerations, want.Tolerations)
}

// fits reports whether the given nodes show that a placement has a node to run on, whatever its hidden fields hold.
func (p *Pod) fits(placement *schedule.Placement, hidden schedule.Fields) bool {
	if p.HasNode == nil || hidden&schedule.NodeConstraints != 0 {
		return false
	}
	visible := *placement
	visible.Take(&schedule.Placement{}, hidden)
	return p.HasNode(&visible)
}
