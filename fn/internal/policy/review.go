package policy

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Result is a pod once its decision has been carried out.
type Result struct {
	// Placement is what the place holds. It differs from the decision's where a default fills a field that was emptied.
	Placement schedule.Placement
	// Whole is the pod that all levels make together. It is nil if there is one level, or none has changed.
	Whole *schedule.Placement
}

// Review is all there is to say of a pod. It compares the input with the output, so a run that
// changes nothing repeats no warning about a change.
type Review struct {
	// Input is the pod as it came, Migrated the same after the migrations, and Output the pod as it goes.
	Input, Migrated, Output schedule.Placement
	// Changed are the fields in which Input and Output differ.
	Changed schedule.Fields
	Notes   []schedule.Note
	// InConflict is set if the run fails. Nothing is written then, so Output is Input.
	InConflict bool
	// NodesKnown is set if nothing that decides the pod's nodes is hidden.
	NodesKnown bool
}

// Review judges the result of the decision.
func (d *Decision) Review(pod *Pod, result Result) Review {
	notes := d.Notes
	if !hasConflict(notes) {
		notes = append(slices.Clip(notes), reviewLevels(pod, result)...)
	}
	review := Review{Input: pod.Input, InConflict: hasConflict(notes), NodesKnown: d.nodesKnown(pod)}
	// Pointers into review itself would move all of it to the heap, for each pod.
	migrated := &pod.Input
	output := &result.Placement
	if review.InConflict {
		output = &pod.Input
	}
	review.Changed = schedule.Differences(&pod.Input, output)
	if review.Changed != 0 {
		migrated = &d.baseline
	}
	review.Migrated = *migrated
	review.Output = *output

	notes = schedule.Relevant(notes, migrated, output)
	if review.Changed != 0 {
		traits := schedule.Traits{OS: pod.Facts.OSName(), Daemon: pod.Facts.IsDaemon()}
		notes = append(notes, schedule.Harms(&d.baseline, output, traits, pod.Facts.Host)...)
	}
	for _, note := range notes {
		repeated := slices.ContainsFunc(review.Notes, func(earlier schedule.Note) bool { return earlier.Message == note.Message })
		// Only a pod that is seen whole can be said to match no node.
		unfounded := note.Code == finding.Unsatisfiable && (review.InConflict || !review.NodesKnown)
		if !repeated && !unfounded {
			review.Notes = append(review.Notes, note)
		}
	}
	return review
}

func (d *Decision) nodesKnown(pod *Pod) bool {
	hidden := &pod.Abilities.Hidden
	deciding := schedule.NodeConstraints | schedule.Tolerations.Set() | schedule.NodeName.Set()
	return !pod.Abilities.Fragment && d.frozen&deciding == 0 && len(hidden.Labels)+len(hidden.Taints) == 0
}
