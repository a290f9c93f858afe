package config

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
	maxWeight = 100
)

var (
	requiredPath = []string{"affinity", "nodeAffinity", required}

	fieldOperators = []string{"In", "NotIn"}
	labelOperators = []string{"In", "NotIn", "Exists", "DoesNotExist"}
)

// checkAffinity checks the affinity in the mapping at the cursor.
func checkAffinity(at cursor, affinity *corev1.Affinity) {
	if node := affinity.NodeAffinity; node != nil {
		checkRequiredNodes(at.Child(requiredPath...), node.RequiredDuringSchedulingIgnoredDuringExecution)
		checkPreferredNodes(at.Child("affinity", "nodeAffinity", preferred), node.PreferredDuringSchedulingIgnoredDuringExecution)
	}
	if pod := affinity.PodAffinity; pod != nil {
		checkPodAffinity(at.Child("affinity", "podAffinity"), *pod)
	}
	if pod := affinity.PodAntiAffinity; pod != nil {
		checkPodAffinity(at.Child("affinity", "podAntiAffinity"), corev1.PodAffinity(*pod))
	}
}

func checkRequiredNodes(at cursor, selector *corev1.NodeSelector) {
	if selector == nil {
		return
	}
	at = at.Child("nodeSelectorTerms")
	if len(selector.NodeSelectorTerms) == 0 {
		at.Fault("has no term; give one, or remove %s", required)
	}
	for i, term := range selector.NodeSelectorTerms {
		checkNodeTerm(at.Item(i), term)
		// The API server checks the syntax of values only in required terms.
		for j, expression := range term.MatchExpressions {
			checkLabelValues(at.Item(i).Child("matchExpressions").Item(j), expression.Values)
		}
	}
}

func checkPreferredNodes(at cursor, terms []corev1.PreferredSchedulingTerm) {
	var preferences []preference
	for i, term := range terms {
		checkNodeTerm(at.Item(i).Child("preference"), term.Preference)
		preferences = append(preferences, preference{term.Weight, schedule.TermIdentity(term.Preference)})
	}
	checkWeights(at, preferences)
}

// preference is the weight and the identity of a preferred term.
type preference struct {
	weight int32
	term   string
}

func checkWeights(at cursor, preferences []preference) {
	// earlier has the indexes of each term so far.
	earlier := map[string][]int{}
	for i, p := range preferences {
		same := earlier[p.term]
		earlier[p.term] = append(same, i)
		if p.weight < 1 || p.weight > maxWeight {
			at.Item(i).Child("weight").Fault("must be given, and be from 1 to %d", maxWeight)
			continue
		}
		other := slices.IndexFunc(same, func(j int) bool { return preferences[j].weight != p.weight })
		if other >= 0 && !at.Item(i).HasFault() && !at.Item(same[other]).HasFault() {
			at.Item(i).Child("weight").Fault("differs from that of entry %d, which is the same term; keep one", same[other])
		}
	}
}

func checkNodeTerm(at cursor, term corev1.NodeSelectorTerm) {
	for i, expression := range term.MatchExpressions {
		checkExpression(at.Child("matchExpressions").Item(i), expression.Key, string(expression.Operator), expression.Values, validate.NodeOperators)
	}
	for i, field := range term.MatchFields {
		at := at.Child("matchFields").Item(i)
		knownOperator := at.Child("operator").CheckOneOf("operator for a field", string(field.Operator), fieldOperators)
		if knownOperator && len(field.Values) != 1 {
			at.Child("values").Fault("a field takes exactly one value, but there are %d; use a term for each node", len(field.Values))
		}
		if at.Child("key").CheckOneOf("field that nodes can be selected by", field.Key, []string{metav1.ObjectNameField}) {
			for j, name := range field.Values {
				at.Child("values").Item(j).CheckName("node name", name)
			}
		}
	}
}

func checkExpression(at cursor, key, operator string, values, operators []string) {
	at.Child("key").CheckKey("label key", key)
	if !at.Child("operator").CheckOneOf("operator", operator, operators) {
		return
	}
	switch {
	case (operator == "In" || operator == "NotIn") && len(values) == 0:
		at.Child("values").Fault("the operator %s needs values; give at least one", operator)
	case (operator == "Exists" || operator == "DoesNotExist") && len(values) > 0:
		at.Child("values").Fault("the operator %s takes no values; remove them", operator)
	case (operator == "Gt" || operator == "Lt") && len(values) != 1:
		at.Child("values").Fault("the operator %s takes exactly one value, but there are %d", operator, len(values))
	}
}

func checkLabelValues(expression cursor, values []string) {
	for i, value := range values {
		expression.Child("values").Item(i).CheckValue("label value", value)
	}
}

func checkPodAffinity(at cursor, affinity corev1.PodAffinity) {
	for i, term := range affinity.RequiredDuringSchedulingIgnoredDuringExecution {
		checkPodTerm(at.Child(required).Item(i), term)
	}
	var preferences []preference
	for i, term := range affinity.PreferredDuringSchedulingIgnoredDuringExecution {
		checkPodTerm(at.Child(preferred).Item(i).Child("podAffinityTerm"), term.PodAffinityTerm)
		preferences = append(preferences, preference{term.Weight, schedule.PodTermIdentity(term.PodAffinityTerm)})
	}
	checkWeights(at.Child(preferred), preferences)
}

func checkPodTerm(at cursor, term corev1.PodAffinityTerm) {
	at.Child("topologyKey").CheckKey("label key", term.TopologyKey)
	checkLabelSelector(at.Child("labelSelector"), term.LabelSelector)
	checkLabelSelector(at.Child("namespaceSelector"), term.NamespaceSelector)
	for i, name := range term.Namespaces {
		at.Child("namespaces").Item(i).CheckNamespace(name)
	}
	checkLabelKeys(at, term.MatchLabelKeys, term.MismatchLabelKeys, term.LabelSelector)
}

func checkLabelSelector(at cursor, selector *metav1.LabelSelector) {
	if selector == nil {
		return
	}
	at.Child("matchLabels").CheckLabels(selector.MatchLabels)
	for i, expression := range selector.MatchExpressions {
		at := at.Child("matchExpressions").Item(i)
		checkExpression(at, expression.Key, string(expression.Operator), expression.Values, labelOperators)
		checkLabelValues(at, expression.Values)
	}
}

// checkLabelKeys checks matchLabelKeys and mismatchLabelKeys as for a pod that has all these labels. The API server adds
// each key to the selector, and then refuses a key of matchLabelKeys that the selector has twice. It also wants a
// selector beside the keys. That is not checked, as the workload's own selector is filled in.
func checkLabelKeys(at cursor, match, mismatch []string, selector *metav1.LabelSelector) {
	for i, key := range match {
		at := at.Child("matchLabelKeys").Item(i)
		at.CheckKey("label key", key)
		switch {
		case slices.Contains(match[:i], key):
			at.Fault("%q is given twice; keep one", key)
		case slices.Contains(mismatch, key):
			at.Fault("%q is also in mismatchLabelKeys; keep one", key)
		case selectsBy(selector, key):
			at.Fault("%q is also in labelSelector; keep one", key)
		}
	}
	for i, key := range mismatch {
		at.Child("mismatchLabelKeys").Item(i).CheckKey("label key", key)
	}
}

func selectsBy(selector *metav1.LabelSelector, key string) bool {
	if selector == nil {
		return false
	}
	_, found := selector.MatchLabels[key]
	return found || slices.ContainsFunc(selector.MatchExpressions, func(e metav1.LabelSelectorRequirement) bool { return e.Key == key })
}
