package workload

import (
	"errors"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// sitePod is one pod of a resource, and the place that holds its fields.
type sitePod struct {
	resource *target.Resource
	site     sites.Site
	facts    *target.Facts
	place    target.Place
}

// podAt puts the place together. Each wrapper adds what it cannot take to the abilities of the one inside.
func (e *Editor) podAt(resource *target.Resource, site sites.Site, siblings target.Siblings) sitePod {
	facts := resource.Facts(site)
	place := target.AmongLevels(target.NewObject(site, e.Spellings), siblings)
	place = target.InTemplate(place, facts, e.Config.Migrations)
	return sitePod{resource: resource, site: site, facts: facts, place: place}
}

// editPod returns the resource with one pod edited, and what the config asked of that pod.
func (e *Editor) editPod(p sitePod, root *yamltree.Node, draft *yamltree.Draft, record *Record, report *Report) (*yamltree.Node, *schedule.Plan, error) {
	pod, err := p.read(root)
	if err != nil {
		return nil, nil, p.fault(err)
	}
	if record.Hidden {
		pod.Abilities.MigrationOnly = policy.TemplateDecides("the annotations, where the record would go")
	}
	decision, err := report.Decide(pod, p.name)
	if err != nil {
		return nil, nil, p.fault(err)
	}

	// The migration is written by itself, as a tracked run does not take it back.
	migration, err := p.place.Write(root, &pod.Current, &decision.Migrated)
	if err != nil {
		return nil, nil, p.fault(err)
	}
	root = migration.ApplyTo(root, draft)
	constraints, err := p.place.Write(root, &decision.Migrated, &decision.Placement)
	if err != nil {
		return nil, nil, p.fault(err)
	}
	root = constraints.ApplyTo(root, draft)
	if err := record.Add(&constraints); err != nil {
		return nil, nil, p.fault(err)
	}

	if decision.Excluded {
		report.Skipped(p.spot(), decision.Skipped)
	}
	p.report(pod, &decision, constraints.Placement, root, report)
	return root, decision.Plan, nil
}

// read returns the pod as it came and as it is in root, and the first fault in either.
func (p sitePod) read(root *yamltree.Node) (*policy.Pod, error) {
	input, faults := p.place.Read(p.resource.Input)
	pod := &policy.Pod{Facts: p.facts, Input: input, Current: input, Abilities: p.place.Abilities(root)}
	pod.Abilities.KeepSelector = hasLevelsOrDefaults(p.resource.Entry)
	if len(faults) == 0 && root != p.resource.Input {
		pod.Current, faults = p.place.Read(root)
	}
	if len(faults) > 0 {
		return pod, &faults[0]
	}
	return pod, nil
}

// fault says which pod an error is about.
func (p sitePod) fault(err error) error {
	fault, placed := errors.AsType[*target.Fault](err)
	if !placed { // Only a merge with too many terms has no place yet.
		fault = &target.Fault{Code: finding.Limit, Message: err.Error(), Path: p.place.Path(schedule.RequiredNodes)}
	}
	fault.Component = p.site.Component
	return fault
}

// skip accounts for a pod that has opted out.
func (e *Editor) skip(p sitePod, why string, report *Report) {
	report.Skipped(p.spot(), why)
	if !e.Explain && !e.keepsPodGroups {
		return
	}
	pod, _ := p.read(p.resource.Input) // A pod that has opted out is not checked.
	decision := policy.Leave(pod, why)
	p.report(pod, &decision, pod.Input, p.resource.Input, report)
}

// report reviews a decision that has left the place with a placement, and the resource as root.
func (p sitePod) report(pod *policy.Pod, decision *policy.Decision, placement schedule.Placement, root *yamltree.Node, report *Report) {
	result := policy.Result{Placement: placement}
	account := Account{Spot: p.spot(), Pod: pod, Decision: decision, FeatureFlags: p.site.Pod.FeatureFlags}
	if pod.Abilities.Levels != nil {
		account.WholeBefore = new(p.place.Whole(p.resource.Input))
		account.WholeAfter = new(p.place.Whole(root))
		if root != p.resource.Input {
			result.Whole = account.WholeAfter
		}
	}
	account.Review = decision.Review(pod, result)
	report.Pod(&account)
}

// name tells the pod from the others of its resource, also after a patch has reordered a list of them.
func (p sitePod) name() string {
	return track.Pointer(p.resource.Input, p.site.Base) + " " + p.site.Component
}

func (p sitePod) spot() Spot { return Spot{Component: p.site.Component, Path: p.place.Path} }

// Decide decides one pod of the resource. In a kustomize build, the pod's name finds the rules that were chosen for it.
func (r *Report) Decide(pod *policy.Pod, name func() string) (decision policy.Decision, err error) {
	if fragment := r.resource.Fragment; fragment != nil {
		pod.Facts = target.OfFragment(pod.Facts, fragment.KindIsUnknown)
		pod.Abilities.Fragment = true
	}
	if r.resource.Choices == nil {
		return r.editor.Decider.Decide(pod)
	}
	if choice, chosen := r.resource.Choices[name()]; chosen {
		decision, err = r.editor.Decider.DecideAs(pod, choice)
	} else {
		decision, err = r.editor.Decider.Decide(pod)
	}
	if r.Choices == nil {
		r.Choices = policy.Choices{}
	}
	r.Choices[name()] = decision.Choice
	return decision, err
}
