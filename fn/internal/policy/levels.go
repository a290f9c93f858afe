package policy

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Levels is what a pod gets from the other places that it is put together from.
type Levels struct {
	// Fields are the node constraints that the place leaves to the others.
	Fields schedule.Fields
	// Given has their values by now, and Before is the whole pod as it was before any level was edited.
	Given, Before schedule.Placement
	// Selector is the nodeSelector of a wider level that stands in for one here.
	Selector map[string]string
	// SharePlan is set if other levels get the node constraints that this place has no room for.
	// Those can still conflict with what it has.
	SharePlan bool
	// Overrides is set if the place only replaces single fields of a wider level.
	Overrides bool
	// JoinedTerms counts the wider level's required terms, if the operator joins only the first of each level.
	JoinedTerms        int
	JoinedTermsChanged bool
}

// withOtherLevels adds the node constraints that the pod gets from other levels, so that conflicts with them show.
func (d *Decider) withOtherLevels(own schedule.Placement, levels *Levels, frozen schedule.Fields) schedule.Placement {
	if levels == nil || levels.Fields == 0 {
		return own
	}
	own.Take(&levels.Given, levels.Fields&^own.Filled())
	if own.Satisfiable() {
		return own
	}
	// The other levels were edited first, so the contradiction may be one between the pod and the config.
	// The merge resolves such a conflict only if the config's side is not in the pod yet.
	before := d.migrate(levels.Before, frozen).Placement
	own.Take(&before, levels.Fields)
	return own
}

// reviewLevels finds a change that is right for each level, and wrong for the pod that they make together.
func reviewLevels(pod *Pod, result Result) []schedule.Note {
	levels := pod.Abilities.Levels
	if levels == nil || result.Whole == nil {
		return nil
	}
	if levels.Before.Satisfiable() && !result.Whole.Satisfiable() {
		const message = "no node could meet both the pod's own node constraints and those that it now gets from a wider level; " +
			"make the two agree, or exclude the resource"
		return []schedule.Note{{Code: finding.Conflict, Message: message}}
	}
	own, wider := len(result.Placement.Required), levels.JoinedTerms
	changed := levels.JoinedTermsChanged || schedule.Differences(&pod.Input, &result.Placement).Has(schedule.RequiredNodes)
	if changed && min(own, wider) > 0 && max(own, wider) > 1 {
		const message = "the operator joins only the first node selector term here with the first of the wider level, " +
			"so the pod goes without the other terms; require node affinity at one level, or use one term at each"
		return []schedule.Note{{Code: finding.UnsupportedField, Field: schedule.RequiredNodes, Message: message}}
	}
	return nil
}
