package nodes

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"sync"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

// placeholder matches what a later step fills in: $ZONE, ${ZONE}, {{ zone }} or <ZONE>. No label value has these signs.
var placeholder = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$[{A-Za-z_]|\{\{.*\}\}|<.+>`) })

func isPlaceholder(value string) bool { return placeholder().MatchString(value) }

// withoutPlaceholders widens a requirement, so that it holds whatever is filled in.
func withoutPlaceholders(r corev1.NodeSelectorRequirement) corev1.NodeSelectorRequirement {
	if !slices.ContainsFunc(r.Values, isPlaceholder) {
		return r
	}
	if r.Operator != corev1.NodeSelectorOpNotIn {
		return expression(r.Key, corev1.NodeSelectorOpExists)
	}
	// NotIn needs a value, so each placeholder gives way to one that no node has in practice.
	values := slices.Clone(r.Values)
	for i, value := range values {
		if isPlaceholder(value) {
			values[i] = "not-filled-in"
		}
	}
	return expression(r.Key, r.Operator, values...)
}

func checkValue(at validate.Cursor, value string) {
	if !isPlaceholder(value) {
		at.CheckValue("value", value)
	}
}

func checkLabels(at validate.Cursor, labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		at.CheckKey("key", key)
		checkValue(at.Child(key), labels[key])
	}
}

// checkRequirement is more lenient than the check of a config, as Karpenter is than the API server.
func checkRequirement(at validate.Cursor, r corev1.NodeSelectorRequirement, operators []string) {
	at.Child("key").CheckKey("key", r.Key)
	at.Child("operator").CheckOneOf("operator", string(r.Operator), operators)
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		if len(r.Values) == 0 {
			at.Child("values").Fault("In needs a value; give one")
		}
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt, operatorGte, operatorLte:
		if len(r.Values) != 1 || !isBound(r.Values[0]) && !isPlaceholder(r.Values[0]) {
			at.Child("values").Fault("%s needs exactly one whole number that is not negative; give one", r.Operator)
		}
	}
	for i, value := range r.Values {
		checkValue(at.Child("values").Item(i), value)
	}
}

func isBound(text string) bool {
	number, err := strconv.ParseInt(text, 10, 64)
	return err == nil && number >= 0 && number < math.MaxInt64
}

// writtenTaint is a taint without the time at which it was added.
type writtenTaint struct {
	Key    string `json:"key"`
	Value  string `json:"value"`
	Effect string `json:"effect"`
}

func readTaints(at validate.Cursor, written []writtenTaint) []corev1.Taint {
	var taints []corev1.Taint
	for i, t := range written {
		taints = append(taints, newTaint(at.Item(i), t.Key, t.Value, t.Effect))
	}
	return taints
}

func newTaint(at validate.Cursor, key, value, effect string) corev1.Taint {
	if key == "" {
		at.Child("key").CheckKey("key", key)
	}
	// A misspelt effect would pass for one that keeps no pod off.
	at.Child("effect").CheckOneOf("effect", effect, validate.Effects)
	return corev1.Taint{Key: key, Value: value, Effect: corev1.TaintEffect(effect)}
}
