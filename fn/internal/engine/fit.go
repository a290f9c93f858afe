package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// judgeFit finds the pod's nodes, and if report is set, says when it has none.
func (p *pod) judgeFit(explained *Pod, migrated *schedule.Placement, report bool) {
	entry := p.site.Pod
	if p.patch || entry.Partial || entry.Shadows && p.widest == nil || !p.nodesAreKnown() {
		return
	}
	in, out := p.in, p.out
	if p.hasOtherLevels() {
		in, out = p.effective(p.input), p.effective(p.root)
	}
	if entry.Shadows && p.in.Filled()|p.out.Filled() == 0 {
		report = false // All is said of the wider level.
	}
	after := toFit(&out)
	explained.Judged, explained.Before, explained.After = true, p.cluster.Fit(toFit(&in)), p.cluster.Fit(after)
	if !report || explained.After.Len() > 0 {
		return
	}
	if explained.Before.Len() == 0 {
		p.report(finding.New(finding.NoFit, "the pod fits no node, and fitted none before: %s", p.cluster.WhyNot(after)), p.site.Object)
		return
	}
	advice := "give it the toleration or selector for other nodes, or exclude it"
	if schedule.Differences(&p.in, migrated)&schedule.NodeConstraints != 0 {
		if commands := p.cluster.Relabel(after, p.config.Migrations.Labels); commands != "" {
			advice = "label the nodes first: " + commands
		}
	}
	p.report(finding.New(finding.Stranded, "the pod would lose its last node: %s; %s", p.cluster.WhyNot(after), advice), p.site.Object)
}

func toFit(p *schedule.Placement) nodes.Pod {
	return nodes.Pod{NodeName: p.NodeName, NodeSelector: p.NodeSelector, Required: p.RequiredSelector(), Tolerations: p.Tolerations}
}
