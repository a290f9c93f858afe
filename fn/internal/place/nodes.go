package place

import (
	"cmp"
	"reflect"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// judgeFit finds the pod's nodes before and after the edit, and reports what is wrong with them.
func (job *Job) judgeFit(pod *Pod, review *policy.Review) {
	if pod.Abilities.Partial || !review.NodesKnown {
		return
	}
	before, after := wholePod(pod, review)
	verdict := job.judge(pod, &before, &after)
	if pod.row != nil {
		pod.row.Judged = true
		pod.row.Before = verdict.Before
		pod.row.After = verdict.After
	}
	if fitMatters(pod, review) {
		for _, f := range verdict.Findings {
			job.addAt(pod, schedule.WholePod, f)
		}
	}
}

// wholePod is the pod of all levels, before and after the edit.
func wholePod(pod *Pod, review *policy.Review) (before, after schedule.Placement) {
	before, after = review.Input, review.Output
	if pod.Levels != nil {
		before, after = pod.Levels()
	}
	// A topologyKey or a class that a template prints cannot be looked up, so it rules no node out.
	before.Take(&schedule.Placement{}, pod.Abilities.Hidden.Fields)
	after.Take(&schedule.Placement{}, pod.Abilities.Hidden.Fields)
	return before, after
}

func (job *Job) judge(pod *Pod, before, after *schedule.Placement) nodes.Verdict {
	return job.Cluster.Judge(nodes.Edit{
		Before:     before,
		After:      after,
		Claims:     job.claimsOf(pod),
		Namespace:  job.selectorOf(pod),
		IsDaemon:   pod.Facts.IsDaemon(),
		Migrations: job.Config.Migrations.Labels,
	})
}

func (job *Job) claimsOf(pod *Pod) nodes.Claims {
	if pod.running == nil {
		return nodes.Claims{}
	}
	return pod.running.Claims(job.namespaceOf(pod))
}

// namespaceOf is "" if the namespace is set when the pod is deployed.
func (job *Job) namespaceOf(pod *Pod) string {
	if pod.Release == "" {
		return job.ID.Namespace
	}
	return cmp.Or(pod.Object.Get("metadata", "namespace").Text(), pod.Facts.Subject().Namespace)
}

// selectorOf is nil unless the pod's Namespace is known to have a selector. The inputs win over --nodes.
func (job *Job) selectorOf(pod *Pod) *nodes.Namespace {
	name := cmp.Or(job.namespaceOf(pod), metav1.NamespaceDefault)
	var described []*nodes.Namespace
	for _, annotations := range job.Surroundings().NamespaceAnnotations(name) {
		described = append(described, nodes.NewNamespace(name, annotations))
	}
	switch {
	case slices.ContainsFunc(described, func(other *nodes.Namespace) bool { return !reflect.DeepEqual(other, described[0]) }):
		return nil // The inputs leave open which holds.
	case len(described) > 0 && described[0] != nil:
		return described[0]
	default:
		return job.Cluster.Namespace(name)
	}
}

// judgeNamespace needs no nodes.
func (job *Job) judgeNamespace(pod *Pod, review *policy.Review) {
	if review.Changed&schedule.NodeConstraints == 0 || pod.Abilities.Partial || !review.NodesKnown || job.isStranded(pod.Component) {
		return
	}
	namespace := job.selectorOf(pod)
	if namespace == nil {
		return
	}
	before, after := wholePod(pod, review)
	for _, f := range namespace.Contradiction(&before, &after) {
		job.addAt(pod, schedule.WholePod, f)
	}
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

// describePods keeps in a pod's row what the checks of all pods together need.
func (job *Job) describePods(pod *Pod, review *policy.Review) {
	// A patch is a part of a workload, and a ReplicaSet or Pod in a cluster's dump is a copy of its owner.
	if pod.Abilities.Fragment || hasController(job.Resource.Root) {
		return
	}
	pods := &explain.Pods{
		Scale:             nodes.Scale{IsOpen: true},
		IsDaemon:          pod.Facts.IsDaemon(),
		Labels:            pod.Facts.Subject().PodLabels,
		Field:             pod.Path(schedule.WholePod).String(),
		AntiAffinityField: pod.Path(schedule.RequiredAntiPods).String(),
	}
	if plan := pod.Decision.Plan; plan != nil && !job.isStranded(pod.Component) {
		pods.Filled = plan.FilledAntiAffinity(&review.Migrated, &review.Output)
	}
	pods.Before, pods.After = wholePod(pod, review)
	if pod.row.Judged && pod.running != nil {
		pods.Needs = pod.running.Needs()
		pods.Drivers = append(pods.Drivers, job.Cluster.DriversOf(job.claimsOf(pod))...)
		pods.Scale = pod.running.Scale()
	}
	pod.row.Pods = pods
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
