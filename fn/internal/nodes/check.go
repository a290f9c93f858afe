package nodes

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// faultf says what is wrong with a field. The caller adds the object's name.
func faultf(field, format string, args ...any) error {
	return fmt.Errorf("%s: %s", field, fmt.Sprintf(format, args...))
}

// decodeInto ignores the many fields that say nothing of where a pod fits.
func decodeInto[T any](root *yamltree.Node, target *T) error {
	if faults := decode.Into(root, target, decode.Lenient); len(faults) > 0 {
		return faultf(faults[0].Path.String(), "%s", faults[0].Message)
	}
	return nil
}

func checkOneOf(field, what, value string, known []string) error {
	switch {
	case slices.Contains(known, value):
		return nil
	case value == "":
		return faultf(field, "the %s is missing; give one of %s", what, strings.Join(known, ", "))
	default:
		return faultf(field, "%q is no %s; %s", value, what, decode.Suggest(value, known))
	}
}

const labelAdvice = "use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"

func checkKey(field, key string) error {
	if key == "" {
		return faultf(field, "the key is missing; give one")
	}
	if len(content.IsLabelKey(key)) > 0 {
		return faultf(field, "%q is no valid key; %s, after an optional lower-case prefix such as example.com/", key, labelAdvice)
	}
	return nil
}

func checkValue(field, value string) error {
	if !isPlaceholder(value) && len(content.IsLabelValue(value)) > 0 {
		return faultf(field, "%q is no valid value; %s", value, labelAdvice)
	}
	return nil
}

func checkLabels(field string, labels map[string]string) error {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		if err := checkKey(field, key); err != nil {
			return err
		}
		if err := checkValue(field+"."+key, labels[key]); err != nil {
			return err
		}
	}
	return nil
}

var nodeOperators = []string{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}

func checkRequirement(field string, r corev1.NodeSelectorRequirement, operators []string) error {
	if err := checkKey(field+".key", r.Key); err != nil {
		return err
	}
	if err := checkOneOf(field+".operator", "operator", string(r.Operator), operators); err != nil {
		return err
	}
	switch r.Operator {
	case corev1.NodeSelectorOpIn:
		if len(r.Values) == 0 {
			return faultf(field+".values", "In needs a value; give one")
		}
	case corev1.NodeSelectorOpGt, corev1.NodeSelectorOpLt, operatorGte, operatorLte:
		if len(r.Values) != 1 || !isBound(r.Values[0]) && !isPlaceholder(r.Values[0]) {
			return faultf(field+".values", "%s needs exactly one whole number that is not negative; give one", r.Operator)
		}
	}
	for i, value := range r.Values {
		if err := checkValue(fmt.Sprintf("%s.values[%d]", field, i), value); err != nil {
			return err
		}
	}
	return nil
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

func (t writtenTaint) read(field string) (corev1.Taint, error) {
	if t.Key == "" {
		return corev1.Taint{}, faultf(field+".key", "the key is missing; give one")
	}
	// A misspelt effect would pass for one that keeps no pod off.
	if err := checkOneOf(field+".effect", "effect", t.Effect, Effects); err != nil {
		return corev1.Taint{}, err
	}
	return corev1.Taint{Key: t.Key, Value: t.Value, Effect: corev1.TaintEffect(t.Effect)}, nil
}

func readTaints(field string, written []writtenTaint) ([]corev1.Taint, error) {
	var taints []corev1.Taint
	for i, t := range written {
		taint, err := t.read(field + "[" + strconv.Itoa(i) + "]")
		if err != nil {
			return nil, err
		}
		taints = append(taints, taint)
	}
	return taints, nil
}
