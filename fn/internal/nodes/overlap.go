package nodes

import (
	"cmp"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	k8slabels "k8s.io/apimachinery/pkg/labels"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// PodGroup is the pods of one pod spec, as the selectors of others see them.
type PodGroup struct {
	Resource  finding.Resource
	Component string
	Labels    map[string]string
	// Build names the kustomization that builds them, if one does. Two overlays are seldom in one cluster.
	Build string
	// Filled are the required anti-affinity terms that the run adds with a selector that is meant for these pods alone.
	Filled []corev1.PodAffinityTerm
	// Field, File and Line are where such terms go.
	Field, File string
	Line        int
}

func (g *PodGroup) namespace() string { return cmp.Or(g.Resource.Namespace, metav1.NamespaceDefault) }

// hasSameResource also holds for two copies of a resource, such as those of two overlays.
func (g *PodGroup) hasSameResource(other *PodGroup) bool {
	return g.Resource.Kind == other.Resource.Kind && g.Resource.Name == other.Resource.Name && g.namespace() == other.namespace()
}

// maxOverlaps is how many other workloads a message names.
const maxOverlaps = 3

// Overlaps warns of each filled selector that also matches the pods of another workload.
func Overlaps(groups []PodGroup) []finding.Finding {
	index := newGroupIndex(groups)
	var findings []finding.Finding
	for _, own := range index.all {
		for _, term := range own.Filled {
			others := index.matchedBy(term, own)
			if len(others) == 0 {
				continue
			}
			warning := finding.New(finding.SelectorOverlap,
				"the workload's selector %s, filled into required anti-affinity, also matches the pods of %s, so they cannot share a %s with its own; "+
					"give the term a labelSelector, or matchLabelKeys with a label that tells them apart, or make it preferred",
				clip(metav1.FormatLabelSelector(term.LabelSelector)), listSome(others, maxOverlaps), term.TopologyKey)
			warning.Resource = own.Resource
			warning.Component = own.Component
			warning.Field = own.Field
			warning.File = own.File
			warning.Line = own.Line
			findings = append(findings, warning)
		}
	}
	return findings
}

// groupIndex finds groups by their labels, so that a selector is not tried on each.
type groupIndex struct {
	all      []*PodGroup
	labelled map[label][]*PodGroup
}

func newGroupIndex(groups []PodGroup) groupIndex {
	index := groupIndex{labelled: map[label][]*PodGroup{}}
	for i := range groups {
		group := &groups[i]
		index.all = append(index.all, group)
		for key, value := range group.Labels {
			index.labelled[label{key, value}] = append(index.labelled[label{key, value}], group)
		}
	}
	return index
}

// matchedBy names the other workloads whose pods a term matches. It stops once it has more than a message names.
func (index groupIndex) matchedBy(term corev1.PodAffinityTerm, own *PodGroup) []string {
	selector, err := metav1.LabelSelectorAsSelector(term.LabelSelector)
	if err != nil {
		// Such a selector matches no pod: the API server refuses the workload that it came from.
		return nil
	}
	var names []string
	for _, other := range index.candidates(term.LabelSelector) {
		if len(names) > maxOverlaps {
			break
		}
		inOtherBuild := own.Build != "" && other.Build != "" && own.Build != other.Build
		if inOtherBuild || own.hasSameResource(other) || !coversNamespace(term, own, other) {
			continue
		}
		matches := selector.Matches(k8slabels.Set(other.Labels)) && meetsLabelKeys(term, own, other)
		if matches && !slices.Contains(names, other.Resource.String()) {
			names = append(names, other.Resource.String())
		}
	}
	return names
}

// candidates are the groups that have the rarest of the selector's labels.
func (index groupIndex) candidates(selector *metav1.LabelSelector) []*PodGroup {
	candidates := index.all
	for key, value := range selector.MatchLabels {
		if holders := index.labelled[label{key, value}]; len(holders) < len(candidates) {
			candidates = holders
		}
	}
	return candidates
}

// coversNamespace judges a namespaceSelector by the one label that every namespace has, its name.
func coversNamespace(term corev1.PodAffinityTerm, own, other *PodGroup) bool {
	if slices.Contains(term.Namespaces, other.namespace()) {
		return true
	}
	if term.NamespaceSelector == nil {
		return len(term.Namespaces) == 0 && own.namespace() == other.namespace()
	}
	selector, err := metav1.LabelSelectorAsSelector(term.NamespaceSelector)
	return err == nil && selector.Matches(k8slabels.Set{corev1.LabelMetadataName: other.namespace()})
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
func meetsLabelKeys(term corev1.PodAffinityTerm, own, other *PodGroup) bool {
	sharesValue := func(key string) bool {
		value, found := other.Labels[key]
		return found && value == own.Labels[key]
	}
	for _, key := range term.MatchLabelKeys {
		if slices.Contains(controllerLabels[own.Resource.Kind], key) {
			return false
		}
		if _, has := own.Labels[key]; has && !sharesValue(key) {
			return false
		}
	}
	for _, key := range term.MismatchLabelKeys {
		if _, has := own.Labels[key]; has && sharesValue(key) {
			return false
		}
	}
	return true
}
