package policy

import "github.com/setscheduling/set-scheduling/fn/internal/schedule"

// maxRounds bounds settle. A removal can clear the way for a migration, and that can give a rule more to do.
const maxRounds = 4

// settle merges a plan into a migrated placement, until a second run would find nothing to do.
func (d *Decider) settle(own schedule.Placement, fitted fittedPlan, levels *Levels) (schedule.Placement, []schedule.Note, error) {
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
		own = d.migrate(result, fitted.frozen).Placement
		if schedule.Differences(&result, &own) == 0 {
			break
		}
	}
	return result, notes, nil
}

// migrate converts old labels and taints in all but the frozen fields.
func (d *Decider) migrate(placement schedule.Placement, frozen schedule.Fields) schedule.Migrated {
	if frozen == 0 {
		return d.policy.Migrations.Apply(placement)
	}
	editable := placement
	editable.Take(&schedule.Placement{}, frozen)
	migrated := d.policy.Migrations.Apply(editable)
	migrated.Placement.Take(&placement, frozen)
	return migrated
}
