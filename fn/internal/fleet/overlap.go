package fleet

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// overlaps warns of each filled selector that also matches the pods of another workload. It needs no nodes.
func overlaps(rows []*explain.Explanation) []finding.Finding {
	if !slices.ContainsFunc(rows, func(row *explain.Explanation) bool { return row.Pods != nil && len(row.Pods.Filled) > 0 }) {
		return nil
	}
	index := newLabelIndex(rows)
	var findings []finding.Finding
	for _, own := range index.all {
		for _, term := range own.Pods.Filled {
			others := index.matchedBy(term, own)
			if len(others) == 0 {
				continue
			}
			warning := warnAt(own, finding.SelectorOverlap,
				"the workload's selector %s, filled into required anti-affinity, also matches the pods of %s, so they cannot share a %s with its own; "+
					"give the term a labelSelector, or matchLabelKeys with a label that tells them apart, or make it preferred",
				metav1.FormatLabelSelector(term.LabelSelector), aFew(others), term.TopologyKey)
			warning.Field = own.Pods.AntiAffinityField
			findings = append(findings, warning)
		}
	}
	return findings
}

type label struct{ key, value string }

// labelIndex finds rows by their pods' labels, so that a selector is not tried on each.
type labelIndex struct {
	all      []*explain.Explanation
	labelled map[label][]*explain.Explanation
}

func newLabelIndex(rows []*explain.Explanation) labelIndex {
	index := labelIndex{labelled: map[label][]*explain.Explanation{}}
	for _, row := range rows {
		if row.Pods == nil {
			continue
		}
		index.all = append(index.all, row)
		for key, value := range row.Pods.Labels {
			index.labelled[label{key, value}] = append(index.labelled[label{key, value}], row)
		}
	}
	return index
}

// matchedBy names the other workloads whose pods a term matches. It stops once it has more than a message names.
func (index labelIndex) matchedBy(term corev1.PodAffinityTerm, own *explain.Explanation) []string {
	var names []string
	for _, other := range index.candidates(term.LabelSelector) {
		if len(names) > maxNames {
			break
		}
		// Two overlays are seldom in one cluster.
		inOtherBuild := own.Kustomization != "" && other.Kustomization != "" && own.Kustomization != other.Kustomization
		name := other.Resource.String()
		isCopy := name == own.Resource.String() && namespaceOf(own) == namespaceOf(other)
		if !inOtherBuild && !isCopy && selects(term, own, other) && meetsLabelKeys(term, own, other) && !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

// candidates are the rows that have the rarest of the selector's labels.
func (index labelIndex) candidates(selector *metav1.LabelSelector) []*explain.Explanation {
	candidates := index.all
	for key, value := range selector.MatchLabels {
		if holders := index.labelled[label{key, value}]; len(holders) < len(candidates) {
			candidates = holders
		}
	}
	return candidates
}

// selects reports whether the namespaces and the labelSelector of a row's term take in the pods of another.
func selects(term corev1.PodAffinityTerm, own, other *explain.Explanation) bool {
	namespace := namespaceOf(other)
	isOwnNamespace := term.NamespaceSelector == nil && len(term.Namespaces) == 0 && namespace == namespaceOf(own)
	// A namespaceSelector is judged by the one label that every namespace has, its name.
	isNamed := slices.Contains(term.Namespaces, namespace) || matches(term.NamespaceSelector, labels.Set{corev1.LabelMetadataName: namespace})
	return (isOwnNamespace || isNamed) && matches(term.LabelSelector, other.Pods.Labels)
}

// matches is false without a selector, and for one that the API server would refuse.
func matches(written *metav1.LabelSelector, set labels.Set) bool {
	selector, err := metav1.LabelSelectorAsSelector(written)
	return err == nil && selector.Matches(set)
}

// controllerLabels are those that each kind's controller gives its pods, with a value that no other workload's have.
var controllerLabels = map[string][]string{
	"Deployment":  {appsv1.DefaultDeploymentUniqueLabelKey},
	"StatefulSet": {appsv1.ControllerRevisionHashLabelKey, appsv1.StatefulSetPodNameLabel},
	"DaemonSet":   {appsv1.ControllerRevisionHashLabelKey},
	"Job":         jobLabels,
	"CronJob":     jobLabels,
}

var jobLabels = []string{batchv1.JobNameLabel, batchv1.ControllerUidLabel, "job-name", "controller-uid"}

// meetsLabelKeys applies what the API server adds to the selector from the pod's own labels. It ignores a key that the pod lacks.
func meetsLabelKeys(term corev1.PodAffinityTerm, own, other *explain.Explanation) bool {
	sharesValue := func(key string) bool {
		value, found := other.Pods.Labels[key]
		return found && value == own.Pods.Labels[key]
	}
	for _, key := range term.MatchLabelKeys {
		if slices.Contains(controllerLabels[own.Resource.Kind], key) {
			return false
		}
		if _, has := own.Pods.Labels[key]; has && !sharesValue(key) {
			return false
		}
	}
	for _, key := range term.MismatchLabelKeys {
		if _, has := own.Pods.Labels[key]; has && sharesValue(key) {
			return false
		}
	}
	return true
}
