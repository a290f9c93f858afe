package place

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Job is the work on one resource.
type Job struct {
	*Placer
	Setting
	Result
	// ID is what findings call the resource.
	ID finding.Resource
	// RecordKey is the annotation in which this run keeps its record, or "" if it keeps none.
	RecordKey string

	workload Workload
	record   record
	pods     []*Pod
	// changedFields names what has changed, for a run that only checks.
	changedFields []string
}

func (p *Placer) newJob(resource *workspace.Resource, setting Setting) *Job {
	job := &Job{Placer: p, Setting: setting, ID: resource.ID()}
	job.Resource = resource
	if p.Config.Track && setting.Patch == nil {
		job.RecordKey = track.AnnotationPrefix + p.Config.Name
	}
	for i := 0; job.workload == nil; i++ {
		job.workload = p.Sources[i].Find(job)
	}
	return job
}

// Place returns what is to become of a resource. After an error finding, it is to stay as it is.
func (p *Placer) Place(resource *workspace.Resource, setting Setting) Result {
	job := p.newJob(resource, setting)
	if err := job.run(); err != nil {
		job.addError(err)
	} else if stranded := job.strandedLevel(); stranded != nil && setting.NoNodeConstraints == nil {
		text := fmt.Sprintf("gave it no node constraints, as %s could not get the tolerations that go with them; "+
			"add those by hand, or exempt the resource with a rule", cmp.Or(stranded.Component, "the pod"))
		setting.NoNodeConstraints = &policy.Reason{Code: finding.UnsupportedField, Text: text}
		return p.Place(resource, setting)
	}
	if job.Root != nil && setting.Patch == nil && !resource.MayBecome(job.Root) {
		job.Result = Result{Outcome: resource.LeftEncrypted(job.Outcome), States: PlacedInPart}
	}
	job.accept()
	return job.Result
}

func (job *Job) run() error {
	undone, err := job.undo()
	if err != nil {
		return err
	}
	for group, err := range job.workload.Groups(undone) {
		if err == nil {
			err = job.placeGroup(group)
		}
		if err != nil {
			return err
		}
	}
	for _, pod := range job.pods {
		job.addRow(pod)
	}
	root, others, err := job.workload.Edits()
	if err != nil {
		return err
	}
	job.finish(job.record.store(root), others)
	return nil
}

func (job *Job) placeGroup(group Group) error {
	for _, pod := range group.Pods {
		if err := job.decide(pod); err != nil {
			return pod.fault(err)
		}
	}
	if group.Write != nil {
		for _, isMigration := range []bool{true, false} {
			if err := write(group, isMigration); err != nil {
				return err
			}
		}
	}
	for _, pod := range group.Pods {
		if pod.Decision.Excluded && !pod.Abilities.Fragment {
			job.addAt(pod, schedule.WholePod, finding.New(finding.Skipped, "left alone, as %s", pod.Decision.Skipped))
		}
		if pod.isSeen = group.Write != nil; pod.isSeen {
			job.review(pod)
		} else {
			job.account(pod, &policy.Review{})
		}
		job.States |= pod.state(group.Write != nil)
	}
	job.pods = append(job.pods, group.Pods...)
	return nil
}

// prepare adds to a pod what the job knows, and its source does not.
func (job *Job) prepare(pod *Pod) {
	pod.running, _ = pod.Facts.(target.Running)
	pod.Abilities.NoNodeConstraints = job.NoNodeConstraints
	if job.record.isHidden {
		pod.Abilities.MigrationOnly = cmp.Or(pod.Abilities.MigrationOnly, policy.TemplateDecides("the annotations, where the record would go"))
	}
	if job.Patch != nil {
		pod.Facts = target.OfFragment(pod.Facts, job.Patch.KindIsUnknown)
		pod.Abilities.Fragment = true
	} else if job.Cluster != nil {
		pod.HasNode = func(placement *schedule.Placement) bool { return job.judge(pod, placement, placement).After.Len() > 0 }
	}
	if job.Decider.Lookups() != (policy.Lookups{}) {
		pod.Facts = job.Surroundings().Around(pod.Facts)
	}
}

// Surroundings looks up what the selectors ask about the job's resource.
func (job *Job) Surroundings() target.Surroundings {
	return target.Surroundings{
		Lookups: job.Decider.Lookups(), Inputs: job.Inputs, Resource: job.Resource, Through: job.Through, IsPatch: job.Patch != nil,
	}
}

func (job *Job) decide(pod *Pod) (err error) {
	job.prepare(pod)
	pod.Has = pod.Current
	switch choice, isChosen := job.choiceFor(pod); {
	case pod.OptOut != "":
		pod.Decision = policy.Leave(&pod.Pod, pod.OptOut)
		pod.Decision.Excluded = true
	case isChosen:
		pod.Decision, err = job.Decider.DecideAs(&pod.Pod, choice)
	default:
		pod.Decision, err = job.Decider.Decide(&pod.Pod)
	}
	return err
}

// choiceFor reports false if the selectors are to be asked as usual.
func (job *Job) choiceFor(pod *Pod) (policy.Choice, bool) {
	if job.Patch != nil && pod.OptOut == "" {
		choice, isComplete := job.Decider.Choose(&pod.Pod).OfPatch()
		if !isComplete {
			job.States |= Unsure
		}
		return choice, true
	}
	if len(job.Choices) == 0 {
		return policy.Choice{}, false
	}
	choice, isChosen := job.Choices[pod.Name()]
	return choice, isChosen
}

// write brings a group to its migrated or its final placements. What cannot be had is given up, part by part.
func write(group Group, isMigration bool) error {
	for _, pod := range group.Pods {
		pod.Want = pod.Decision.Placement
		if isMigration {
			pod.Want = pod.Decision.Migrated
		}
		// The final placement includes the migration, so all that the migration lacked is found again.
		pod.Refused = nil
		pod.HeldBack = 0
	}
	for {
		refusals, err := group.Write(isMigration)
		if err != nil || len(refusals) == 0 {
			return err
		}
		// Each round leaves less to change, so they come to an end.
		asksForLess := false
		for _, refusal := range refusals {
			asksForLess = refusal.Pod.giveUp(refusal) || asksForLess
		}
		if first := refusals[0]; !asksForLess {
			return first.Pod.fault(target.Invalid(first.Pod.Path(schedule.WholePod),
				"%s cannot be written, not even as it is now: %s; write it plainly, or exclude the workload", schedule.List(first.Fields.Parts()), first.Why))
		}
	}
}

// giveUp reports whether the pod now wants less.
func (pod *Pod) giveUp(refusal Refusal) bool {
	wanted := pod.Want
	lost, heldBack := pod.GiveUp(&pod.Has, &pod.Want, refusal.Fields)
	if lost != 0 {
		refusal.Fields = lost
		pod.Refused = append(pod.Refused, refusal)
	}
	pod.HeldBack |= heldBack
	return schedule.Differences(&wanted, &pod.Want) != 0
}

func (pod *Pod) state(isWritten bool) States {
	switch {
	case pod.Decision.IsPartial || len(pod.Refused) > 0:
		return PlacedInPart
	case pod.Decision.Skipped != "":
		return Skipped
	case isWritten:
		return Placed
	default:
		return PlacedInPart
	}
}

// fault says which pod an error is about.
func (pod *Pod) fault(err error) error {
	fault, isPlaced := errors.AsType[*target.Fault](err)
	if !isPlaced { // Only a merge with too many terms has no place yet.
		fault = &target.Fault{Code: finding.Limit, Message: err.Error(), Path: pod.Path(schedule.RequiredNodes)}
	}
	fault.Component = pod.Component
	return fault
}

// strandedLevel finds a pod that has got node constraints from one level, and could not get tolerations from another.
func (job *Job) strandedLevel() *Pod {
	for _, pod := range job.pods {
		if pod.Levels == nil || pod.Decision.InConflict() {
			continue
		}
		before, after := pod.Levels()
		lacks := func(other *Pod) bool { return other.Component == pod.Component && other.Decision.LacksTolerations }
		switch hides := pod.Abilities.Hidden.Fields.Has(schedule.Tolerations); {
		case hides:
			after.Tolerations = nil
		case pod.Abilities.Partial && !slices.ContainsFunc(job.pods, lacks):
			continue // The tolerations stand in another place.
		}
		if job.Decider.IsStranded(&pod.Pod, pod.Decision.Plan, &before, &after) {
			return pod
		}
	}
	return nil
}

// survey finds the pods of a resource as they are after the undo. It neither decides nor writes.
func (p *Placer) survey(resource *workspace.Resource, setting Setting) *Job {
	job := p.newJob(resource, setting)
	// Place reports the faults.
	undone, _ := job.undo()
	for group, err := range job.workload.Groups(undone) {
		if err != nil {
			break
		}
		for _, pod := range group.Pods {
			job.prepare(pod)
		}
		job.pods = append(job.pods, group.Pods...)
	}
	return job
}

// Choose tells which rules match each pod of a resource. It is nil if the config has no selectors.
func (p *Placer) Choose(resource *workspace.Resource, setting Setting) policy.Choices {
	if !p.Decider.HasSelectors() {
		return nil
	}
	choices := policy.Choices{}
	for _, pod := range p.survey(resource, setting).pods {
		if pod.OptOut == "" {
			choices[pod.Name()] = p.Decider.Choose(&pod.Pod)
		}
	}
	return choices
}

// Holds reports whether a resource is a workload, or has the record of a tracked run to take back.
func (p *Placer) Holds(resource *workspace.Resource, setting Setting) bool {
	job := p.newJob(resource, setting)
	return job.Workloads > 0 || job.StoredRecord() != nil
}
