package policy

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// fittedPlan is a plan that was cut down to what one place can take.
type fittedPlan struct {
	plan   schedule.Plan
	traits schedule.Traits
	// editable are the fields that may change, and frozen those that may not even be migrated.
	editable, frozen schedule.Fields
	// notes say what was cut.
	notes []schedule.Note
	// lacksNodes is set if a node constraint was cut, and lacksTolerations if a toleration was that the pod may need.
	// tolerationsNote is then the index of the note that says so.
	lacksNodes, lacksTolerations bool
	tolerationsNote              int
}

// cut notes that the pod goes without some fields.
func (f *fittedPlan) cut(fields schedule.Fields, note schedule.Note) {
	f.lacksNodes = f.lacksNodes || fields&schedule.NodeConstraints != 0
	if fields.Has(schedule.Tolerations) {
		f.lacksTolerations = true
		f.tolerationsNote = len(f.notes)
	}
	f.notes = append(f.notes, note)
}

func fit(plan schedule.Plan, pod *Pod, own *schedule.Placement) (fittedPlan, error) {
	fitted := fittedPlan{plan: plan, traits: schedule.Traits{OS: pod.Facts.OSName(), Daemon: pod.Facts.IsDaemon()}}
	fitted.avoidGaps(&pod.Abilities)
	fitted.lacksTolerations = fitted.lacksTolerations && !schedule.TolerateAll(own.Tolerations, plan.TolerationsFor(own))

	hidden := &pod.Abilities.Hidden
	var err error
	if fitted.plan.NeedsOwnPods() != 0 && !hidden.OwnPods {
		fitted.traits.OwnPods, err = pod.Facts.OwnPods()
	}
	fitted.avoidHidden(hidden, own)
	return fitted, err
}

// avoidGaps takes out of the plan what the place has no room for.
func (f *fittedPlan) avoidGaps(abilities *Abilities) {
	if abilities.SelectorAsAffinity && f.plan.Adds().Has(schedule.NodeSelector) {
		f.plan = f.plan.SelectorAsAffinity()
	}
	whole := f.plan
	levels := abilities.Levels
	if levels != nil && levels.Selector != nil {
		f.plan = f.plan.WithoutSelector(levels.Selector)
	}

	f.editable = schedule.AllFields
	for _, gap := range abilities.Gaps {
		closed := gap.Fields
		lacking := gap.Fields & f.plan.Adds() & f.applicable()
		if gap.Supplied != nil {
			lacking &= notSupplied(&whole, *gap.Supplied, abilities.SelectorAsAffinity)
			closed &^= gap.Addable & withWholeNodeAffinity(lacking)
			lacking &= closed
		}
		f.editable &^= closed
		if lacking != 0 && gap.Reason.Code != "" {
			message := strings.Replace(gap.Reason.Text, FieldNames, strings.Join(lacking.Parts(), ", "), 1)
			f.cut(lacking, schedule.Note{Code: gap.Reason.Code, Field: gap.At, Message: message})
		}
	}
	f.plan = f.plan.Only(f.editable)
	if levels != nil && levels.SharePlan && f.editable&schedule.NodeConstraints != 0 {
		f.plan = f.plan.WithNodeConstraintsOf(&whole)
	}
}

// notSupplied are the fields in which a pod's plan asks for something else than a wider level's.
func notSupplied(plan *schedule.Plan, supplied schedule.Plan, selectorAsAffinity bool) schedule.Fields {
	if selectorAsAffinity && supplied.Adds().Has(schedule.NodeSelector) {
		supplied = supplied.SelectorAsAffinity()
	}
	return plan.Differences(&supplied)
}

// withWholeNodeAffinity adds the other half of node affinity to a set that has one. Once one half is written,
// a second run finds both open.
func withWholeNodeAffinity(fields schedule.Fields) schedule.Fields {
	if fields&schedule.NodeAffinity != 0 {
		return fields | schedule.NodeAffinity
	}
	return fields
}

// avoidHidden freezes each field whose result would depend on something that cannot be seen.
func (f *fittedPlan) avoidHidden(hidden *Hidden, own *schedule.Placement) {
	frozen := hidden.Fields
	if hidden.OwnPods {
		frozen |= f.plan.NeedsOwnPods()
	}
	// A workload of unknown kind may be a DaemonSet, which gets no spread constraint.
	if hidden.Kind && f.plan.Adds().Has(schedule.Spread) {
		frozen |= schedule.Spread.Set()
	}
	if slices.ContainsFunc(hidden.Labels, f.plan.ConcernsLabel) {
		frozen |= schedule.NodeSelector.Set()
	}
	if slices.ContainsFunc(hidden.Taints, f.plan.ConcernsTaint) {
		frozen |= schedule.Tolerations.Set()
	}
	if hidden.OS && f.plan.ConcernsLabel(corev1.LabelOSStable) {
		frozen |= schedule.NodeConstraints
	}
	// A conflict with a frozen nodeSelector cannot be resolved, so node affinity must not gain the config's
	// side of it. The same holds the other way round.
	if frozen&schedule.NodeConstraints != 0 && f.plan.ConflictsWith(own, f.traits) {
		frozen |= schedule.NodeConstraints
	}
	if frozen == 0 {
		return
	}

	wouldChange := f.plan.Reach()&f.applicable() | hidden.OldKeys
	for field := range (frozen & wouldChange).All() {
		f.cut(field.Set()&f.plan.Adds(), schedule.Note{Code: hidden.Reason.Code, Field: field, Message: field.String() + ": " + hidden.Reason.Text})
	}
	f.plan = f.plan.Only(^frozen)
	f.editable &^= frozen
	f.frozen = frozen
}

// applicable are the fields that make sense for the pod. A DaemonSet's pods are not spread.
func (f *fittedPlan) applicable() schedule.Fields {
	return schedule.AllFields &^ schedule.Spread.If(f.traits.Daemon)
}
