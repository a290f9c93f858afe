package policy

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// maxRounds bounds merge. A removal can clear the way for a migration, and that can give a rule more to do.
const maxRounds = 4

// merge brings a plan into a migrated placement, until a second run would find nothing to do.
func (d *Decider) merge(own schedule.Placement, fitted fittedPlan, levels *Levels, limits schedule.Limits) (schedule.Placement, []schedule.Note, error) {
	var result schedule.Placement
	var notes []schedule.Note
	for round := range maxRounds {
		whole := d.withOtherLevels(own, levels, fitted.frozen)
		merged, mergeNotes, err := fitted.plan.Apply(whole, fitted.traits, d.policy.OnConflict)
		if err != nil {
			return own, notes, err
		}
		merged.Take(&own, ^fitted.editable)
		notes = append(notes, mergeNotes...)

		repeated := round > 0 && schedule.Differences(&result, &merged) == 0
		result = merged
		if repeated || hasConflict(mergeNotes) {
			break
		}
		own = d.migrateWithin(result, fitted.frozen, limits).Placement
		if schedule.Differences(&result, &own) == 0 {
			break
		}
	}
	return result, notes, nil
}

// limitsOf says what the migrations must mind in a pod that is to get a plan.
func limitsOf(pod *Pod, plan *schedule.Plan) schedule.Limits {
	abilities := &pod.Abilities
	lacksRoom := slices.ContainsFunc(abilities.Gaps, func(gap Gap) bool { return gap.Fields&schedule.NodeConstraints != 0 })
	seenInPart := abilities.Levels != nil || abilities.Fragment || abilities.MigrationOnly != nil
	limits := plan.Limits()
	limits.KeepSelector = abilities.KeepSelector || lacksRoom || seenInPart
	return limits
}

// migrate is migrateWithin for the fields of other levels, which all stay where they are.
func (d *Decider) migrate(placement schedule.Placement, frozen schedule.Fields) schedule.Migrated {
	return d.migrateWithin(placement, frozen, schedule.Limits{KeepSelector: true})
}

// migrateWithin converts old labels and taints in all but the frozen fields.
func (d *Decider) migrateWithin(placement schedule.Placement, frozen schedule.Fields, limits schedule.Limits) schedule.Migrated {
	if frozen == 0 {
		return d.policy.Migrations.ApplyWithin(placement, limits)
	}
	limits.KeepSelector = limits.KeepSelector || frozen.Has(schedule.RequiredNodes)
	editable := placement
	editable.Take(&schedule.Placement{}, frozen)
	migrated := d.policy.Migrations.ApplyWithin(editable, limits)
	migrated.Placement.Take(&placement, frozen)
	return migrated
}
