package fleet

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// blockedReplicas warns of each workload whose own required anti-affinity allows one pod to a domain, and that has too few.
func (v *view) blockedReplicas() []finding.Finding {
	var findings []finding.Finding
	for _, row := range v.rows {
		if !changes(row) || row.Pods.IsDaemon || row.Pods.Ends || v.mayGrow(row.After) {
			continue
		}
		for _, key := range keysApart(row, &row.Pods.After) {
			if f := v.blockedBy(key, row); f != nil {
				f.Field = row.Pods.AntiAffinityField
				findings = append(findings, *f)
				break
			}
		}
	}
	return findings
}

func (v *view) blockedBy(key string, row *explain.Explanation) *finding.Finding {
	replicas := row.Pods.Replicas
	domains, isComplete := v.Domains(&row.Pods.After, row.After, key, replicas)
	switch {
	case !isComplete:
		return nil
	case int64(len(domains)) < replicas && !v.wasBlocked(row):
		return new(warnAt(row, finding.ReplicasBlocked,
			"its anti-affinity allows one pod to each %s, and its nodes have %d (%s) for %d replicas; add nodes first, or make the term preferred",
			key, len(domains), aFew(domains), replicas))
	case int64(len(domains)) == replicas && v.rolloutNeedsSpare(row, key, domains):
		return new(warnAt(row, finding.ReplicasBlocked,
			"its anti-affinity allows one pod to each %s, and its nodes have one for each replica (%s), so the rollout waits for ever for a spare; "+
				"set maxUnavailable: 1 in its strategy, or give the term matchLabelKeys: [%s]", key, aFew(domains), appsv1.DefaultDeploymentUniqueLabelKey))
	default:
		return nil
	}
}

// wasBlocked reports whether the workload had too few domains before the edit.
func (v *view) wasBlocked(row *explain.Explanation) bool {
	return slices.ContainsFunc(keysApart(row, &row.Pods.Before), func(key string) bool {
		_, isComplete := v.Domains(&row.Pods.Before, row.Before, key, row.Pods.Replicas-1)
		return isComplete
	})
}

// rolloutNeedsSpare reports whether the last new pod would have to share one of the domains with the last old pod.
func (v *view) rolloutNeedsSpare(row *explain.Explanation, key string, domains []string) bool {
	shunsOldPods := func(term corev1.PodAffinityTerm) bool {
		return term.TopologyKey == key && keepsApart(term, row) && !slices.Contains(term.MatchLabelKeys, appsv1.DefaultDeploymentUniqueLabelKey)
	}
	// An old pod's own term keeps a new pod away too.
	terms := slices.Concat(row.Pods.After.PodAntiAffinity.Required, row.Pods.Before.PodAntiAffinity.Required)
	if row.Restart != explain.Rolls || !row.Pods.NeedsSpare || !slices.ContainsFunc(terms, shunsOldPods) {
		return false
	}
	placement, oldNodes := v.oldPods(row)
	oldDomains, isComplete := v.Domains(placement, oldNodes, key, row.Pods.Replicas)
	isSpare := func(domain string) bool { return !slices.Contains(domains, domain) }
	return isComplete && !slices.ContainsFunc(oldDomains, isSpare)
}

// oldPods says where the pods are that a rollout replaces, or else where they can be.
func (v *view) oldPods(row *explain.Explanation) (*schedule.Placement, nodes.Set) {
	if !v.knowsLivePods {
		return &row.Pods.Before, row.Before
	}
	return &schedule.Placement{}, v.nodesOf(v.owners[row])
}

// keysApart are the topologyKeys over which a placement keeps the replicas of a row apart.
func keysApart(row *explain.Explanation, placement *schedule.Placement) []string {
	if placement.NodeName != "" {
		return nil // The pods bypass the scheduler, and the kubelet knows nothing of anti-affinity.
	}
	var keys []string
	for _, term := range placement.PodAntiAffinity.Required {
		if keepsApart(term, row) {
			keys = append(keys, term.TopologyKey)
		}
	}
	return keys
}

// keepsApart reports whether a term is sure to select all pods of the row's own workload.
func keepsApart(term corev1.PodAffinityTerm, row *explain.Explanation) bool {
	differsByPod := func(key string) bool { return key == appsv1.StatefulSetPodNameLabel || key == appsv1.PodIndexLabel }
	if len(term.MismatchLabelKeys) > 0 || slices.ContainsFunc(term.MatchLabelKeys, differsByPod) {
		return false
	}
	// Of a namespace's labels only its name is known here.
	isUnknown := func(r metav1.LabelSelectorRequirement) bool { return r.Key != corev1.LabelMetadataName }
	if term.NamespaceSelector != nil && slices.ContainsFunc(term.NamespaceSelector.MatchExpressions, isUnknown) {
		return false
	}
	return selects(term, row, row)
}
