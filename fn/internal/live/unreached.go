package live

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Unreached names once each owner that no row describes, and that the config would change or that needs an old label.
// Those that the config accepts are information.
func Unreached(owners []*Owner, config *policy.Policy, cluster *nodes.Cluster) []finding.Finding {
	// The run's own Decider would count a rule as used that only selects a live pod.
	decider := policy.NewDecider(config)
	byID := lists.GroupBy(owners, func(owner *Owner) finding.Resource { return owner.ID })
	return slices.Concat(parallel.Map(byID, func(owners []*Owner) []finding.Finding {
		w := workload{config: config, decider: decider, cluster: cluster, owners: owners}
		for _, owner := range owners {
			w.replicas += len(owner.Nodes)
		}
		return w.judge()
	})...)
}

// workload is the Owners with one ID.
type workload struct {
	config   *policy.Policy
	decider  *policy.Decider
	cluster  *nodes.Cluster
	owners   []*Owner
	replicas int
}

// judge returns at most one finding.
func (w *workload) judge() []finding.Finding {
	if slices.ContainsFunc(w.owners, func(owner *Owner) bool { return len(owner.Rows) > 0 }) {
		return nil
	}
	var findings []finding.Finding
	for _, owner := range w.owners {
		if owner.IsStatic() || owner.annotation(skipAnnotation) == "true" {
			continue
		}
		f, isUnreached := w.judgeOwner(owner)
		if !isUnreached {
			continue
		}
		f.Resource, f.File = owner.ID, owner.File
		findings = []finding.Finding{f}
		if !w.accepts(owner) {
			break
		}
		findings[0].Severity = finding.Info
	}
	return findings
}

func (w *workload) judgeOwner(owner *Owner) (finding.Finding, bool) {
	var changed schedule.Fields
	for _, selector := range owner.possibleSelectors() {
		decision, err := w.decider.Decide(w.podOf(owner, selector))
		if decision.Skipped != "" {
			return finding.Finding{}, false
		}
		changed = w.changedBy(&decision, owner)
		if err != nil {
			changed |= schedule.RequiredNodes.Set() // The merge has too many terms.
		}
		if changed == 0 {
			break
		}
	}

	namespace := owner.Namespace()
	if old := oldLabelsIn(owner.Placement, w.config.Migrations); len(old) > 0 {
		return finding.New(finding.Unreached, "it runs in the namespace %s and still needs the old label %s, but no input describes it; "+
			"add its source to the inputs, or change it by hand before the label comes off the nodes", namespace, schedule.List(old)), true
	}
	if changed == 0 {
		return finding.Finding{}, false
	}
	return finding.New(finding.Unreached, "it runs in the namespace %s, and the config would change its %s, but no input describes it; "+
		"add its source to the inputs, or exclude it", namespace, schedule.List(changed.Parts())), true
}

// changedBy is the fields in which the pods would differ, once they are made from a manifest that is edited.
func (w *workload) changedBy(decision *policy.Decision, owner *Owner) schedule.Fields {
	wanted := AsWritten(decision.Placement, owner.IsDaemon())
	changed := schedule.Differences(&owner.Placement, &wanted)
	for _, note := range decision.Notes {
		changed |= note.Field.If(note.Code == finding.Conflict)
	}
	// A DaemonSet's pods do not show its required node affinity, but their nodes show what it lacks.
	if owner.IsDaemon() && len(owner.Placement.Required) == 0 {
		changed &^= schedule.RequiredNodes.Set()
		changed |= schedule.RequiredNodes.If(w.runsOutside(owner, decision.Placement.RequiredSelector()))
	}
	return changed
}

// runsOutside reports whether a pod of the owner is on a known node that some node affinity rules out.
func (w *workload) runsOutside(owner *Owner, required *corev1.NodeSelector) bool {
	if required == nil {
		return false
	}
	everyTaint := []corev1.Toleration{{Operator: corev1.TolerationOpExists}}
	return slices.ContainsFunc(owner.Nodes, func(node string) bool {
		fits := func(required *corev1.NodeSelector) bool {
			return w.cluster.Fit(nodes.PodRequirements{NodeName: node, Required: required, Tolerations: everyTaint}).Len() > 0
		}
		return node != "" && !fits(required) && fits(nil)
	})
}

// oldLabelsIn lists the labels that a migration would convert, or cannot. A pod that is held back still needs its label.
func oldLabelsIn(placement schedule.Placement, all schedule.Migrations) []string {
	var old []string
	for i, migration := range all.Labels {
		migrated := schedule.Migrations{Labels: all.Labels[i : i+1], Either: all.Either}.Apply(placement)
		if len(migrated.Notes) > 0 || schedule.Differences(&placement, &migrated.Placement) != 0 {
			old = append(old, migration.From)
		}
	}
	return old
}

func (w *workload) accepts(owner *Owner) bool {
	return slices.ContainsFunc(w.config.Accept, func(acceptance policy.Acceptance) bool {
		return acceptance.Code == finding.Unreached && acceptance.Covers(w.decider.SubjectOf(w.podOf(owner, nil))) == policy.Yes
	})
}

// possibleSelectors guesses the workload's selector, which a spread or affinity term of the config gets if it has none.
// Pods do not show it. But if they have such a term already, it is among the selectors that match their own labels.
func (o *Owner) possibleSelectors() []*metav1.LabelSelector {
	var selectors []*metav1.LabelSelector
	add := func(written *metav1.LabelSelector) {
		selector, err := metav1.LabelSelectorAsSelector(written)
		if err == nil && !selector.Empty() && selector.Matches(labels.Set(o.Labels)) {
			selectors = append(selectors, written)
		}
	}
	for _, spread := range o.Placement.Spread {
		add(spread.LabelSelector)
	}
	for _, terms := range []schedule.PodTerms{o.Placement.PodAffinity, o.Placement.PodAntiAffinity} {
		for _, term := range terms.Required {
			add(term.LabelSelector)
		}
		for _, term := range terms.Preferred {
			add(term.PodAffinityTerm.LabelSelector)
		}
	}
	if len(selectors) == 0 {
		return []*metav1.LabelSelector{{MatchLabels: o.Labels}}
	}
	return selectors
}

func (w *workload) podOf(owner *Owner, selector *metav1.LabelSelector) *policy.Pod {
	return &policy.Pod{Facts: facts{owner, selector, w.replicas}, Input: owner.Placement, Current: owner.Placement}
}

// facts implements policy.Facts for the manifest that an owner would have.
type facts struct {
	owner    *Owner
	selector *metav1.LabelSelector
	replicas int
}

// Subject implements policy.Facts.
func (f facts) Subject() *policy.Subject {
	owner := f.owner
	outermost := owner.chain[len(owner.chain)-1]
	subject := &policy.Subject{
		Kind: owner.ID.Kind, Name: owner.ID.Name, Namespace: owner.Namespace(), Chart: owner.chart(),
		Labels: outermost.Labels, Annotations: outermost.Annotations, PodLabels: owner.Labels,
		Images: owner.Images, Requests: owner.Requests,
		// It is deployed through no file of the repository, and no glob matches "".
		Paths:           []string{""},
		NamespaceLabels: []map[string]string{owner.namespaceLabels()},
		Replicas:        []policy.Count{policy.Count(cmp.Or(f.replicas, 1))},
	}
	subject.Group, subject.Version = krm.Header{APIVersion: owner.ID.APIVersion}.GroupVersion()
	if owner.IsDaemon() {
		subject.Replicas[0] = policy.NoCount
	}
	return subject
}

func (o *Owner) namespaceLabels() map[string]string {
	all := map[string]string{corev1.LabelMetadataName: o.Namespace()}
	if o.namespaceObject == nil {
		all[policy.Unknown] = policy.Unknown
	} else {
		maps.Copy(all, o.namespaceObject.Labels)
	}
	return all
}

// OSName implements policy.Facts.
func (f facts) OSName() string { return f.owner.OSName }

// IsDaemon implements policy.Facts.
func (f facts) IsDaemon() bool { return f.owner.IsDaemon() }

// OwnPods implements policy.Facts.
func (f facts) OwnPods() (*metav1.LabelSelector, error) { return f.selector, nil }

// Host implements policy.Facts.
func (f facts) Host() schedule.Host { return f.owner.Host }
