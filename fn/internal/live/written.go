package live

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// AsWritten takes from a pod's placement what the API server, the scheduler and the DaemonSet controller add.
func AsWritten(p schedule.Placement, isDaemon bool) schedule.Placement {
	added := schedule.NodeName.Set() | schedule.Priority.Set() | schedule.PreemptionPolicy.Set() | schedule.Overhead.Set() |
		schedule.SchedulerName.If(p.SchedulerName == corev1.DefaultSchedulerName)
	p.Take(&schedule.Placement{}, added)
	if isDaemon {
		p.Required = withoutPin(p.Required)
	}

	p.Tolerations = slices.DeleteFunc(slices.Clone(p.Tolerations), func(t corev1.Toleration) bool {
		return isDefaultToleration(t) || isDaemon && isDaemonToleration(t)
	})
	p.Spread = slices.Clone(p.Spread)
	for i := range p.Spread {
		spread := &p.Spread[i]
		spread.LabelSelector = withoutKeys(spread.LabelSelector, spread.MatchLabelKeys)
	}
	p.PodAffinity = termsAsWritten(p.PodAffinity)
	p.PodAntiAffinity = termsAsWritten(p.PodAntiAffinity)
	return p
}

// withoutPin takes away the node's name. The controller has put that in place of the DaemonSet's own terms,
// so only those are left that a webhook has added.
func withoutPin(terms []corev1.NodeSelectorTerm) []corev1.NodeSelectorTerm {
	var left []corev1.NodeSelectorTerm
	for _, term := range terms {
		if len(term.MatchExpressions) > 0 {
			left = append(left, corev1.NodeSelectorTerm{MatchExpressions: term.MatchExpressions})
		}
	}
	return left
}

// defaultSeconds is how long a pod stays on a node that is not ready, unless it says otherwise.
const defaultSeconds = 300

func isDefaultToleration(t corev1.Toleration) bool {
	return toleratesLostNode(t) && t.TolerationSeconds != nil && *t.TolerationSeconds == defaultSeconds
}

func toleratesLostNode(t corev1.Toleration) bool {
	isOfLostNode := t.Key == corev1.TaintNodeNotReady || t.Key == corev1.TaintNodeUnreachable
	return isOfLostNode && t.Operator == corev1.TolerationOpExists && t.Effect == corev1.TaintEffectNoExecute
}

var daemonTaints = []string{
	corev1.TaintNodeDiskPressure, corev1.TaintNodeMemoryPressure, corev1.TaintNodePIDPressure,
	corev1.TaintNodeUnschedulable, corev1.TaintNodeNetworkUnavailable,
}

// isDaemonToleration is true whatever the seconds, as the controller writes over them.
func isDaemonToleration(t corev1.Toleration) bool {
	isOfCondition := slices.Contains(daemonTaints, t.Key) && t.Operator == corev1.TolerationOpExists && t.Effect == corev1.TaintEffectNoSchedule
	return isOfCondition || toleratesLostNode(t)
}

func termsAsWritten(terms schedule.PodTerms) schedule.PodTerms {
	restore := func(term *corev1.PodAffinityTerm) {
		term.LabelSelector = withoutKeys(term.LabelSelector, slices.Concat(term.MatchLabelKeys, term.MismatchLabelKeys))
	}
	terms = schedule.PodTerms{Required: slices.Clone(terms.Required), Preferred: slices.Clone(terms.Preferred)}
	for i := range terms.Required {
		restore(&terms.Required[i])
	}
	for i := range terms.Preferred {
		restore(&terms.Preferred[i].PodAffinityTerm)
	}
	return terms
}

// withoutKeys drops the requirements that the API server makes of matchLabelKeys and mismatchLabelKeys.
func withoutKeys(selector *metav1.LabelSelector, keys []string) *metav1.LabelSelector {
	if selector == nil || len(keys) == 0 {
		return selector
	}
	isWritten := func(r metav1.LabelSelectorRequirement) bool { return !slices.Contains(keys, r.Key) }
	return &metav1.LabelSelector{MatchLabels: selector.MatchLabels, MatchExpressions: lists.Filter(selector.MatchExpressions, isWritten)}
}
