package workload

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// fillsAntiAffinity reports whether a run of the config can make one workload's pods shun another's by mistake.
func fillsAntiAffinity(c *config.Config) bool {
	return c.Base.FillsAntiAffinity() || slices.ContainsFunc(c.Rules, func(rule policy.Rule) bool { return rule.Layer.FillsAntiAffinity() })
}

// addPodGroup keeps what nodes.Overlaps needs of a pod once all resources are done.
func (r *Report) addPodGroup(account *Account) {
	// A patch is a part of a workload, and a ReplicaSet or Pod in a cluster's dump is a copy of its owner.
	if account.Pod.Abilities.Fragment || hasController(r.resource.Root) {
		return
	}
	group := nodes.PodGroup{
		Resource:  r.id,
		Component: account.Spot.Component,
		Labels:    account.Pod.Facts.Subject().PodLabels,
	}
	if plan := account.Decision.Plan; plan != nil && !r.isStranded(group.Component) {
		group.Filled = plan.FilledAntiAffinity(&account.Review.Migrated, &account.Review.Output)
	}
	path := account.Spot.Path(schedule.RequiredAntiPods)
	group.Field = path.String()
	r.PodGroups = append(r.PodGroups, manifest.At[nodes.PodGroup]{Value: group, Path: path})
}

// isStranded reports whether a pod has that error, to which no warning is added.
func (r *Report) isStranded(component string) bool {
	return slices.ContainsFunc(r.Findings, func(f manifest.At[finding.Finding]) bool {
		return f.Value.Code == finding.Stranded && f.Value.Component == component
	})
}

func hasController(resource *yamltree.Node) bool {
	owners := resource.Get("metadata", "ownerReferences").Items()
	return slices.ContainsFunc(owners, func(owner *yamltree.Node) bool { return owner.Get("controller").Bool() })
}
