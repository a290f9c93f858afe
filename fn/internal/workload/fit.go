package workload

import (
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// judgeFit finds the pod's nodes before and after the edit, and reports what is wrong with them.
func (r *Report) judgeFit(account *Account, explained *explain.Pod) {
	review := &account.Review
	matters := fitMatters(account)
	if account.Pod.Abilities.Partial || !review.NodesKnown || !matters && !r.editor.Explain {
		return
	}
	before, after := review.Input, review.Output
	if account.WholeAfter != nil {
		before = *account.WholeBefore
		after = *account.WholeAfter
	}
	// A topologyKey or a class that a template prints cannot be looked up, so it rules no node out.
	before.Take(&schedule.Placement{}, account.Pod.Abilities.Hidden.Fields)
	after.Take(&schedule.Placement{}, account.Pod.Abilities.Hidden.Fields)

	root := r.resource.Root
	verdict := r.editor.Cluster.Judge(nodes.Edit{
		Before:     &before,
		After:      &after,
		Claims:     nodes.ClaimsOf(r.resource.Header.Kind, root, root.At(account.Spot.Path(schedule.WholePod))),
		Migrations: r.editor.Config.Migrations.Labels,
	})
	explained.Judged = true
	explained.Before = verdict.Before
	explained.After = verdict.After
	if matters {
		for _, f := range verdict.Findings {
			r.addAt(account.Spot, schedule.WholePod, f)
		}
	}
}

// fitMatters reports whether a pod without a node is worth a finding.
func fitMatters(account *Account) bool {
	review, levels := &account.Review, account.Pod.Abilities.Levels
	leftAlone := account.Decision.Skipped != "" && review.Changed == 0
	// Of an override that sets nothing, all is said at the wider level.
	emptyOverride := levels != nil && levels.Overrides && review.Input.Filled()|review.Output.Filled() == 0
	return !leftAlone && !emptyOverride && !review.InConflict
}
