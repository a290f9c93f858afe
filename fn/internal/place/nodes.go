package place

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// judgeFit finds the pod's nodes before and after the edit, and reports what is wrong with them.
func (job *Job) judgeFit(pod *Pod, review *policy.Review) {
	matters := fitMatters(pod, review)
	if pod.Abilities.Partial || !review.NodesKnown || !matters && !job.Explain {
		return
	}
	before, after := review.Input, review.Output
	if pod.Levels != nil {
		before, after = pod.Levels()
	}
	// A topologyKey or a class that a template prints cannot be looked up, so it rules no node out.
	before.Take(&schedule.Placement{}, pod.Abilities.Hidden.Fields)
	after.Take(&schedule.Placement{}, pod.Abilities.Hidden.Fields)

	verdict := job.judge(pod, &before, &after)
	if job.Explain {
		pod.row.Judged = true
		pod.row.Before = verdict.Before
		pod.row.After = verdict.After
	}
	if matters {
		for _, f := range verdict.Findings {
			job.addAt(pod, schedule.WholePod, f)
		}
	}
}

func (job *Job) judge(pod *Pod, before, after *schedule.Placement) nodes.Verdict {
	root := job.Resource.Root
	return job.Cluster.Judge(nodes.Edit{
		Before:     before,
		After:      after,
		Claims:     nodes.ClaimsOf(job.Resource.Header.Kind, root, root.At(pod.Path(schedule.WholePod))),
		IsDaemon:   pod.Facts.IsDaemon(),
		Migrations: job.Config.Migrations.Labels,
	})
}

// fitMatters reports whether a pod without a node is worth a finding.
func fitMatters(pod *Pod, review *policy.Review) bool {
	levels := pod.Abilities.Levels
	leftAlone := pod.Decision.Skipped != "" && review.Changed == 0
	// Of an override that sets nothing, all is said at the wider level.
	emptyOverride := levels != nil && levels.Overrides && review.Input.Filled()|review.Output.Filled() == 0
	return !leftAlone && !emptyOverride && !review.InConflict
}

// fillsAntiAffinity reports whether a run of the config can make one workload's pods shun another's by mistake.
func fillsAntiAffinity(c *config.Config) bool {
	return c.Base.FillsAntiAffinity() || slices.ContainsFunc(c.Rules, func(rule policy.Rule) bool { return rule.Layer.FillsAntiAffinity() })
}

// addPodGroup keeps what nodes.Overlaps needs of a pod once all resources are done.
func (job *Job) addPodGroup(pod *Pod, review *policy.Review) {
	// A patch is a part of a workload, and a ReplicaSet or Pod in a cluster's dump is a copy of its owner.
	if pod.Abilities.Fragment || hasController(job.Resource.Root) {
		return
	}
	group := nodes.PodGroup{
		Resource:  job.ID,
		Component: pod.Component,
		Labels:    pod.Facts.Subject().PodLabels,
	}
	if plan := pod.Decision.Plan; plan != nil && !job.isStranded(group.Component) {
		group.Filled = plan.FilledAntiAffinity(&review.Migrated, &review.Output)
	}
	path := pod.Path(schedule.RequiredAntiPods)
	group.Field = path.String()
	job.PodGroups = append(job.PodGroups, workspace.At[nodes.PodGroup]{Value: group, Path: path})
}

// isStranded reports whether a pod has that error, to which no warning is added.
func (job *Job) isStranded(component string) bool {
	return slices.ContainsFunc(job.Findings, func(f workspace.At[finding.Finding]) bool {
		return f.Value.Code == finding.Stranded && f.Value.Component == component
	})
}

func hasController(resource *yamltree.Node) bool {
	owners := resource.Get("metadata", "ownerReferences").Items()
	return slices.ContainsFunc(owners, func(owner *yamltree.Node) bool { return owner.Get("controller").Bool() })
}
