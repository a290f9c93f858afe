package schedule

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// entryKind is how the entries of one sort of list compare and read.
type entryKind[T any] struct {
	// identity is the same for entries that cannot both be in the list.
	identity func(T) string
	// content is the same for entries that mean the same.
	content  func(T) string
	describe func(T) string
}

var (
	tolerationKind = entryKind[corev1.Toleration]{TolerationIdentity, describeToleration, describeToleration}

	termKind = entryKind[corev1.NodeSelectorTerm]{TermIdentity, TermIdentity, describeTerm}

	requirementKind = entryKind[corev1.NodeSelectorRequirement]{requirementIdentity, requirementIdentity, describeRequirement}

	preferredKind = entryKind[corev1.PreferredSchedulingTerm]{
		identity: func(t corev1.PreferredSchedulingTerm) string { return TermIdentity(t.Preference) },
		content:  func(t corev1.PreferredSchedulingTerm) string { return weighted(TermIdentity(t.Preference), t.Weight) },
		describe: func(t corev1.PreferredSchedulingTerm) string { return weighted(describeTerm(t.Preference), t.Weight) },
	}

	podTermKind = entryKind[corev1.PodAffinityTerm]{PodTermIdentity, PodTermIdentity, describePodTerm}

	weightedPodTermKind = entryKind[corev1.WeightedPodAffinityTerm]{
		identity: func(t corev1.WeightedPodAffinityTerm) string { return PodTermIdentity(t.PodAffinityTerm) },
		content: func(t corev1.WeightedPodAffinityTerm) string {
			return weighted(PodTermIdentity(t.PodAffinityTerm), t.Weight)
		},
		describe: func(t corev1.WeightedPodAffinityTerm) string {
			return weighted(describePodTerm(t.PodAffinityTerm), t.Weight)
		},
	}

	spreadKind = entryKind[corev1.TopologySpreadConstraint]{
		identity: func(s corev1.TopologySpreadConstraint) string {
			return s.TopologyKey + " " + string(s.WhenUnsatisfiable)
		},
		content:  spreadContent,
		describe: describeSpread,
	}
)

// contents is the set of the entries' contents.
func (k entryKind[T]) contents(lists ...[]T) map[string]bool {
	set := map[string]bool{}
	for _, list := range lists {
		for _, entry := range list {
			set[k.content(entry)] = true
		}
	}
	return set
}

// TolerationIdentity is the same for tolerations of the same taint, of which a pod needs only one.
// It is spelled as for kubectl taint, where no value means Exists.
func TolerationIdentity(t corev1.Toleration) string {
	text := cmp.Or(t.Key, "*")
	switch t.Operator {
	case corev1.TolerationOpExists:
	case "", corev1.TolerationOpEqual:
		text += "=" + t.Value
	default:
		text += " " + string(t.Operator) + " " + t.Value
	}
	if t.Effect != "" {
		text += ":" + string(t.Effect)
	}
	return text
}

func describeToleration(t corev1.Toleration) string {
	if t.TolerationSeconds == nil {
		return TolerationIdentity(t)
	}
	return fmt.Sprintf("%s for %ds", TolerationIdentity(t), *t.TolerationSeconds)
}

// describeRequirement uses the syntax of kubectl -l.
func describeRequirement(r corev1.NodeSelectorRequirement) string {
	values := strings.Join(r.Values, ",")
	switch {
	case r.Operator == corev1.NodeSelectorOpIn && len(r.Values) == 1:
		return r.Key + "=" + values
	case r.Operator == corev1.NodeSelectorOpExists:
		return r.Key
	case r.Operator == corev1.NodeSelectorOpDoesNotExist:
		return "!" + r.Key
	case r.Operator == corev1.NodeSelectorOpGt:
		return r.Key + ">" + values
	case r.Operator == corev1.NodeSelectorOpLt:
		return r.Key + "<" + values
	default:
		return r.Key + " " + strings.ToLower(string(r.Operator)) + " (" + values + ")"
	}
}

func requirementIdentity(r corev1.NodeSelectorRequirement) string {
	return r.Key + " " + string(r.Operator) + " " + strings.Join(asSet(r.Values), ",")
}

// TermIdentity is equal for node selector terms that differ in no more than the order of their requirements and values.
func TermIdentity(term corev1.NodeSelectorTerm) string {
	identities := make([]string, 0, len(term.MatchExpressions)+len(term.MatchFields))
	for _, r := range term.MatchExpressions {
		identities = append(identities, requirementIdentity(r))
	}
	for _, r := range term.MatchFields {
		identities = append(identities, fieldPrefix+requirementIdentity(r))
	}
	slices.Sort(identities)
	return strings.Join(identities, ";")
}

func describeTerm(term corev1.NodeSelectorTerm) string {
	texts := lists.Map(slices.Concat(term.MatchExpressions, term.MatchFields), describeRequirement)
	return cmp.Or(strings.Join(texts, " and "), "an empty term")
}

func weighted(text string, weight int32) string { return fmt.Sprintf("%s (weight %d)", text, weight) }

// PodTermIdentity is TermIdentity for the terms of pod affinity.
func PodTermIdentity(t corev1.PodAffinityTerm) string {
	t.LabelSelector = inOrder(t.LabelSelector)
	t.NamespaceSelector = inOrder(t.NamespaceSelector)
	t.Namespaces = asSet(t.Namespaces)
	t.MatchLabelKeys = asSet(t.MatchLabelKeys)
	t.MismatchLabelKeys = asSet(t.MismatchLabelKeys)
	return t.String()
}

func spreadContent(s corev1.TopologySpreadConstraint) string {
	s.LabelSelector = inOrder(s.LabelSelector)
	s.MatchLabelKeys = asSet(s.MatchLabelKeys)
	return s.String()
}

// inOrder returns a selector with its requirements and their values sorted, as their order means nothing.
func inOrder(selector *metav1.LabelSelector) *metav1.LabelSelector {
	if selector == nil || len(selector.MatchExpressions) == 0 {
		return selector
	}
	sorted := &metav1.LabelSelector{MatchLabels: selector.MatchLabels}
	for _, r := range selector.MatchExpressions {
		r.Values = asSet(r.Values)
		sorted.MatchExpressions = append(sorted.MatchExpressions, r)
	}
	slices.SortFunc(sorted.MatchExpressions, func(a, b metav1.LabelSelectorRequirement) int { return cmp.Compare(a.String(), b.String()) })
	return sorted
}

func asSet(values []string) []string { return slices.Compact(slices.Sorted(slices.Values(values))) }

func describePodTerm(t corev1.PodAffinityTerm) string {
	return describePods(t.LabelSelector) + " by " + t.TopologyKey
}

func describeSpread(s corev1.TopologySpreadConstraint) string {
	text := fmt.Sprintf("%s over %s (maxSkew %d, %s", describePods(s.LabelSelector), s.TopologyKey, s.MaxSkew, s.WhenUnsatisfiable)
	if s.MinDomains != nil {
		text += fmt.Sprintf(", minDomains %d", *s.MinDomains)
	}
	if s.NodeAffinityPolicy != nil {
		text += ", nodeAffinityPolicy " + string(*s.NodeAffinityPolicy)
	}
	if s.NodeTaintsPolicy != nil {
		text += ", nodeTaintsPolicy " + string(*s.NodeTaintsPolicy)
	}
	if len(s.MatchLabelKeys) > 0 {
		text += ", matchLabelKeys " + strings.Join(s.MatchLabelKeys, ",")
	}
	return text + ")"
}

func describePods(selector *metav1.LabelSelector) string {
	switch {
	case selector == nil:
		return "pods"
	case len(selector.MatchLabels) == 0 && len(selector.MatchExpressions) == 0:
		return "all pods"
	default:
		return "pods " + metav1.FormatLabelSelector(selector)
	}
}
