package engine

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// pod is the work on one pod spec.
type pod struct {
	*resource
	site   sites.Site
	layout *layout
	facts  schedule.Pod
	// frozen are the fields that a template decides, which are left alone.
	frozen schedule.Fields

	// in is the pod as it came, and out as it goes.
	in, out schedule.Placement
	// start is the pod once it is migrated. What follows is what a tracked run records.
	start *schedule.Placement
	plan  *folded
	notes []schedule.Note
}

func (r *resource) newPod(site sites.Site) *pod {
	return &pod{resource: r, site: site, layout: layoutOf(site.Pod), facts: schedule.Pod{Daemon: site.Pod.Daemon && !r.undecided(r.input, "kind")}}
}

func (p *pod) report(f finding.Finding, path yamltree.Path) {
	f.Component = p.site.Component
	p.resource.report(f, path)
}

func (p *pod) edit() {
	if reason := p.optOut(); reason != "" {
		p.skip(reason)
		return
	}
	if name := p.input.At(p.site.Object).Get("os", "name"); p.layout == podSpecLayout && !p.template.Opaque(name) {
		p.facts.OS = name.Text()
	}
	p.findFrozen()
	if p.in = p.readChecked(p.input); p.failed {
		return
	}
	if p.out = p.in; p.root != p.input {
		if p.out = p.readChecked(p.root); p.failed {
			return
		}
	}
	skipped := p.selectAndApply()
	if p.start != nil && !p.failed {
		if changes := p.write(p.start, &p.out, p.record.path != nil); len(changes) > 0 {
			p.remember(changes)
		}
	}
	if p.site.Pod.Implied != nil || p.site.Pod.Inherits != "" {
		p.out = p.read(p.root)
	}
	if p.widest == nil && !p.site.Pod.Shadows {
		p.widest = p
	}
	if !p.failed {
		p.conclude(skipped)
	}
}

// selectAndApply returns why the pod was left out, if it was.
func (p *pod) selectAndApply() string {
	subject := p.subject()
	for pass := 0; ; pass++ {
		subject.OS = p.operatingSystem()
		chosen := p.selection.choose(subject)
		if selector := chosen.needsNamespace; selector != nil && pass == 0 {
			p.report(finding.New(finding.NoNamespace, "%s names a namespace, but the workload has none and counts as in default; set the namespace before this function runs", selector.Field), metadataPath)
		}
		switch {
		case chosen.verdict == config.No && pass > 0:
			return ""
		case chosen.verdict == config.No && chosen.excluded:
			p.noteSkipped("an exclude matches it")
			return "an exclude matches it"
		case chosen.verdict == config.No:
			return "no include matches it"
		}
		if doubt := p.doubt(chosen); doubt != "" {
			p.report(finding.New(finding.Templated, "gave it no constraints, as a template expression decides %s; run on the template's output", doubt), p.site.Object)
			if chosen.inScope == config.Maybe || p.skipIsTemplated() {
				return "a template expression decides " + doubt
			}
			chosen.folded = &folded{}
		} else if p.patch {
			chosen.folded = &folded{}
		}
		p.apply(chosen.folded)

		// A run on the output would select by the new OS, so this one does too.
		if p.failed || p.inConflict() || !p.selection.selective || p.operatingSystem() == subject.OS {
			return ""
		}
		if pass > 0 {
			p.report(finding.New(finding.Conflict, "the rules move the pod from %s back to %s; make those that select by os agree", subject.OS, p.operatingSystem()), p.site.Object)
			return ""
		}
	}
}

// maxRounds bounds apply. A removal can clear the way for a migration, and that can give a rule more to do.
const maxRounds = 4

// apply migrates the pod and gives it the plan's constraints, until a second run would find nothing to do.
func (p *pod) apply(f *folded) {
	p.plan = f
	migrated := p.migrate(p.out)
	if p.start == nil {
		p.write(&p.out, &migrated.Placement, false)
		p.start = new(migrated.Placement)
	}
	if p.notes = append(p.notes, migrated.Notes...); p.inConflict() {
		return
	}
	plan, editable := p.adapt(f.plan)
	for round := range maxRounds {
		result, notes, err := plan.Apply(p.withOtherLevels(migrated.Placement), p.facts, p.config.OnConflict)
		if err = cmp.Or(f.err, err); err != nil {
			p.report(finding.New(finding.Limit, "%v", err), p.pathOf(schedule.RequiredNodes))
			return
		}
		result.Take(&migrated.Placement, ^editable)
		settled := round > 0 && schedule.Differences(&p.out, &result) == 0
		if p.out, p.notes = result, append(p.notes, notes...); settled || p.inConflict() {
			return
		}
		if migrated = p.migrate(result); schedule.Differences(&result, &migrated.Placement) == 0 {
			return
		}
	}
}

func (p *pod) inConflict() bool {
	return slices.ContainsFunc(p.notes, func(n schedule.Note) bool { return n.Code == finding.Conflict })
}

func (p *pod) migrate(placement schedule.Placement) schedule.Migrated {
	if p.frozen == 0 {
		return p.config.Migrations.Apply(placement)
	}
	editable := placement
	editable.Take(&schedule.Placement{}, p.frozen)
	migrated := p.config.Migrations.Apply(editable)
	migrated.Placement.Take(&placement, p.frozen)
	return migrated
}
