package workload

import (
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// judgeFit finds the pod's nodes before and after the edit, and reports a pod that has none.
func (r *Report) judgeFit(account *Account, explained *explain.Pod) {
	review, cluster := &account.Review, r.editor.Cluster
	matters := fitMatters(account)
	if account.Pod.Abilities.Partial || !review.NodesKnown || !matters && !r.editor.Explain {
		return
	}
	before, after := toFit(&review.Input), toFit(&review.Output)
	if account.WholeAfter != nil {
		before = toFit(account.WholeBefore)
		after = toFit(account.WholeAfter)
	}
	explained.Judged = true
	explained.Before = cluster.Fit(before)
	explained.After = cluster.Fit(after)
	if !matters || explained.After.Len() > 0 {
		return
	}
	if explained.Before.Len() == 0 {
		r.addAt(account.Spot, schedule.WholePod, finding.New(finding.NoFit, "the pod fits no node, and fitted none before: %s", cluster.WhyNot(after)))
		return
	}
	advice := "give it the toleration or selector for other nodes, or exclude it"
	if schedule.Differences(&review.Input, &review.Migrated)&schedule.NodeConstraints != 0 {
		if commands := cluster.Relabel(after, r.editor.Config.Migrations.Labels); commands != "" {
			advice = "label the nodes first: " + commands
		}
	}
	r.addAt(account.Spot, schedule.WholePod, finding.New(finding.Stranded, "the pod would lose its last node: %s; %s", cluster.WhyNot(after), advice))
}

// fitMatters reports whether a pod without a node is worth a finding.
func fitMatters(account *Account) bool {
	review, levels := &account.Review, account.Pod.Abilities.Levels
	leftAlone := account.Decision.Skipped != "" && review.Changed == 0
	// Of an override that sets nothing, all is said at the wider level.
	emptyOverride := levels != nil && levels.Overrides && review.Input.Filled()|review.Output.Filled() == 0
	return !leftAlone && !emptyOverride && !review.InConflict
}

func toFit(p *schedule.Placement) nodes.Pod {
	return nodes.Pod{NodeName: p.NodeName, NodeSelector: p.NodeSelector, Required: p.RequiredSelector(), Tolerations: p.Tolerations}
}
