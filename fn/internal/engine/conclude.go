package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// conclude reports on the pod. All that it says about a change compares the input with the output.
func (p *pod) conclude(skipped string) {
	p.checkLevels()
	if p.inConflict() { // Nothing is written, so there is no result to judge.
		p.out = p.in
	}
	changed := schedule.Differences(&p.in, &p.out)
	migrated := schedule.Migrated{Placement: p.in}
	if changed != 0 && skipped == "" {
		migrated = p.migrate(p.in)
	}
	notes := schedule.Relevant(p.notes, &migrated.Placement, &p.out)
	if changed != 0 {
		notes = append(notes, schedule.Harms(&migrated, &p.out, p.facts, p.hostAccess)...)
	}
	for i, note := range notes {
		repeated := slices.ContainsFunc(notes[:i], func(n schedule.Note) bool { return n.Message == note.Message })
		// A patch, or a template with a field frozen, is not all of the pod.
		unfounded := note.Code == finding.Unsatisfiable && (p.patch || p.inConflict() || !p.nodesAreKnown())
		if !repeated && !unfounded && (p.details || note.Code.Severity() != finding.Info) {
			p.report(finding.New(note.Code, "%s", note.Message), p.pathOf(note.Field))
		}
	}
	if changed != 0 {
		p.reportChanges(&migrated.Placement, changed)
		p.reportFeatureFlags(changed & p.out.Filled())
	}

	explained := Pod{Resource: p.id, Component: p.site.Component, File: cmp.Or(p.file, p.source.Name), Skipped: skipped}
	if concerned := skipped == "" || changed != 0; p.cluster != nil && (concerned || p.explain) {
		p.judgeFit(&explained, &migrated.Placement, concerned && !p.inConflict())
	}
	if !p.explain {
		return
	}
	if p.plan != nil {
		explained.Rules = p.plan.rules
	}
	for _, change := range schedule.Changes(&p.in, &p.out) {
		explained.Changes = append(explained.Changes, Change{Field: change.Field.String(), Removed: change.Removed, Added: change.Added})
	}
	p.pods = append(p.pods, placed[Pod]{explained, p.offsetOf(p.site.Object)})
}

func (p *pod) reportChanges(migrated *schedule.Placement, changed schedule.Fields) {
	if p.config.Check {
		for f := range changed.All() {
			p.pending = append(p.pending, strings.TrimSpace(p.site.Component+" "+f.String()))
		}
	}
	if !p.details {
		return
	}
	report := func(code finding.Code, change schedule.Change) {
		if !changed.Has(change.Field) {
			return
		}
		message := "replaced " + schedule.List(change.Removed) + " with " + schedule.List(change.Added)
		switch {
		case len(change.Removed) == 0:
			message = "added " + schedule.List(change.Added)
		case len(change.Added) == 0:
			if message = "removed " + schedule.List(change.Removed); code == finding.Changed {
				code = finding.Removed
			}
		}
		p.report(finding.New(code, "%s: %s", change.Field, message), p.pathOf(change.Field))
	}
	for _, change := range schedule.Changes(&p.in, migrated) {
		report(finding.Migrated, change)
	}
	for _, change := range schedule.Changes(migrated, &p.out) {
		report(finding.Changed, change)
	}
}
