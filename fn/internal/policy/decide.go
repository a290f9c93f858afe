package policy

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Decision is what becomes of one pod.
type Decision struct {
	// Skipped is why the pod was left out, if it was. Excluded says that an exclude did it.
	Skipped  string
	Excluded bool
	// Choice is what the selectors made of the pod, and Rules names the rules that matched.
	Choice Choice
	Rules  []string
	// Plan is what the config asks of the pod. It is nil for one that was left out.
	Plan *schedule.Plan
	// Migrated is the pod after the migrations alone. A tracked run records only what follows.
	Migrated  schedule.Placement
	Placement schedule.Placement
	// Notes say what the place could not take, and then what the migration and the merge met.
	Notes []schedule.Note

	// IsPartial is set if the pod goes without a part of the plan, and LacksTolerations if that is a toleration.
	IsPartial, LacksTolerations bool

	// baseline is the migrated input, which tells what a migration changed from what the constraints did.
	baseline schedule.Placement
	// limits are those of that migration.
	limits schedule.Limits
	// frozen are the fields that were left alone because something in them is hidden.
	frozen schedule.Fields
}

// InConflict reports whether the decision fails the run.
func (d *Decision) InConflict() bool { return hasConflict(d.Notes) }

func hasConflict(notes []schedule.Note) bool {
	return slices.ContainsFunc(notes, func(n schedule.Note) bool { return n.Code == finding.Conflict })
}

// Leave is the decision for a pod that is left as it is.
func Leave(pod *Pod, why string) Decision {
	return Decision{
		Skipped:   why,
		Migrated:  pod.Current,
		Placement: pod.Current,
		baseline:  pod.Input,
		frozen:    pod.Abilities.Hidden.Fields,
	}
}

// Decide selects, migrates and merges one pod. The error is schedule.ErrTooManyTerms, or one of the pod's Facts.
func (d *Decider) Decide(pod *Pod) (Decision, error) {
	subject := d.subjectIfNeeded(pod)
	choice := d.choose(subject)
	decision, err := d.DecideAs(pod, choice)
	if err != nil {
		return decision, err
	}
	if selector := choice.needsNamespace; selector != nil {
		note := podNote(finding.NoNamespace, "%s names a namespace, but the workload has none and counts as in default; "+
			"set the namespace before this function runs", selector.Field)
		decision.Notes = slices.Insert(decision.Notes, 0, note)
	}
	if !d.selectsByNodes || decision.Skipped != "" || schedule.Differences(&pod.Current, &decision.Placement)&schedule.NodeConstraints == 0 {
		return decision, nil
	}
	return d.redecide(pod, subject, decision)
}

// Choose tells which rules match a pod. Only selectors by os or runsOn need a decision for that.
func (d *Decider) Choose(pod *Pod) Choice {
	if !d.selectsByNodes {
		return d.choose(d.subjectIfNeeded(pod))
	}
	decision, _ := d.Decide(pod) // The error comes again when the pod is decided for good.
	return decision.Choice
}

func (d *Decider) subjectIfNeeded(pod *Pod) *Subject {
	if d.hasSelectors {
		return d.SubjectOf(pod)
	}
	return &Subject{}
}

// DecideAs is Decide for a pod that the selectors have seen elsewhere, such as in the build that it is a part of.
func (d *Decider) DecideAs(pod *Pod, choice Choice) (Decision, error) {
	decision, err := d.decideFrom(pod.Current, pod, choice)
	decision.Choice = choice
	if decision.Skipped == "" && schedule.Differences(&pod.Input, &pod.Current) != 0 {
		decision.baseline = d.migrateWithin(pod.Input, decision.frozen, decision.limits).Placement
	}
	return decision, err
}

// decideFrom applies what one choice of rules asks for to a placement.
func (d *Decider) decideFrom(start schedule.Placement, pod *Pod, choice Choice) (Decision, error) {
	a := attempt{Decider: d, pod: pod, choice: choice, start: start}
	if left, isLeft := leaveOut(pod, choice); isLeft {
		// Only taking back a tracked run changes such a pod.
		a.decision = left
		err := a.holdData()
		a.decision.Notes = append(a.decision.Notes, a.notes...)
		return a.decision, err
	}
	chosen, notes := d.planOrNothing(pod, choice)
	a.plan = chosen.plan
	err := cmp.Or(chosen.err, a.decide())
	a.decision.Rules = chosen.ruleNames
	a.decision.Plan = &chosen.plan
	a.decision.IsPartial = a.decision.IsPartial || len(notes) > 0
	a.decision.Notes = slices.Concat(notes, a.decision.Notes)
	return a.decision, err
}

// apply migrates a placement, and merges as much of a plan into it as the pod's place can take.
func (d *Decider) apply(start schedule.Placement, pod *Pod, plan schedule.Plan) (Decision, error) {
	limits := limitsOf(pod, &plan)
	migrated := d.migrateWithin(start, pod.Abilities.Hidden.Fields, limits)
	decision := Decision{
		Migrated:  start,
		Placement: start,
		baseline:  migrated.Placement,
		limits:    limits,
		frozen:    pod.Abilities.Hidden.Fields,
	}
	if hasConflict(migrated.Notes) {
		decision.Notes = migrated.Notes
		return decision, nil
	}

	fitted, err := fit(plan, pod, &start)
	if err != nil {
		return decision, err
	}
	placement, mergeNotes, err := d.merge(migrated.Placement, fitted, pod.Abilities.Levels, limits)
	decision.Migrated = migrated.Placement
	decision.Placement = placement
	decision.Notes = slices.Concat(fitted.keepWhole(pod, &decision.Migrated, &decision.Placement), migrated.Notes, mergeNotes)
	decision.frozen = fitted.frozen
	decision.LacksTolerations = fitted.lacksTolerations
	decision.IsPartial = len(fitted.notes) > 0
	return decision, err
}

// leaveOut reports true for a pod that is not even migrated, as the config is not surely meant for it.
func leaveOut(pod *Pod, choice Choice) (Decision, bool) {
	var unknown *Reason
	switch {
	case choice.excluded:
		left := Leave(pod, "an exclude matches it")
		left.Excluded = true
		return left, true
	case choice.inScope == No:
		return Leave(pod, "no include matches it"), true
	case pod.Abilities.Hidden.OptOut:
		unknown = TemplateDecides("whether it opts out")
	case choice.inScope == Maybe:
		unknown = pod.whyUnselectable(choice)
	default:
		return Decision{}, false
	}
	left := Leave(pod, "it is not known whether the config is meant for it")
	left.Notes = []schedule.Note{podNote(unknown.Code, "%s", unknown.Text)}
	left.IsPartial = true
	return left, true
}

// whyUnselectable is the reason for a pod of which it is open whether a selector matches it.
func (p *Pod) whyUnselectable(choice Choice) *Reason {
	return cmp.Or(choice.failedLookup, p.Abilities.Hidden.Subject, TemplateDecides("whether a selector matches it"))
}

// TemplateDecides is the reason for a pod that gets no constraints, as a template leaves something open.
func TemplateDecides(what string) *Reason {
	return &Reason{finding.Templated, "gave it no constraints, as a template expression decides " + what + "; run on the template's output"}
}

// planOrNothing returns the chosen plan, or an empty one and the reason for a pod that can only be migrated.
func (d *Decider) planOrNothing(pod *Pod, choice Choice) (*rulePlan, []schedule.Note) {
	refusal := pod.Abilities.MigrationOnly
	switch {
	case choice.ruleUnknown:
		refusal = pod.whyUnselectable(choice)
	case refusal == nil:
		return d.planFor(choice.layers), nil
	case refusal.Code == "" || !d.hasConstraints:
		return &rulePlan{}, nil
	}
	return &rulePlan{}, []schedule.Note{podNote(refusal.Code, "%s", refusal.Text)}
}

func podNote(code finding.Code, format string, args ...any) schedule.Note {
	return schedule.Note{Code: code, Field: schedule.WholePod, Message: fmt.Sprintf(format, args...)}
}
