package validate

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

// These checks take their verdicts from apimachinery, whose own messages spell out regular expressions.

// LabelAdvice says what a label value may be.
const LabelAdvice = "use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"

// The values that the API server takes for a taint's effect, and for the operator of a node selector requirement.
var (
	Effects       = []string{"NoSchedule", "PreferNoSchedule", "NoExecute"}
	NodeOperators = []string{"In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"}
)

// CheckKey checks a label key, or another that has the same syntax.
func (c Cursor) CheckKey(what, key string) {
	switch {
	case key == "":
		c.Fault("the %s is missing; give one", what)
	case len(content.IsLabelKey(key)) > 0:
		c.Fault("%q is no valid %s; %s, after an optional lower-case prefix such as example.com/", key, what, LabelAdvice)
	}
}

// CheckValue checks a label value, or another that has the same syntax.
func (c Cursor) CheckValue(what, value string) {
	if !IsLabelValue(value) {
		c.Fault("%q is no valid %s; %s", value, what, LabelAdvice)
	}
}

// IsLabelValue reports whether CheckValue takes a value.
func IsLabelValue(value string) bool { return len(content.IsLabelValue(value)) == 0 }

// CheckLabels checks the keys and values of the mapping at this place.
func (c Cursor) CheckLabels(labels map[string]string) {
	for _, key := range slices.Sorted(maps.Keys(labels)) {
		c.Child(key).CheckKey("label key", key)
		c.Child(key).CheckValue("label value", labels[key])
	}
}

// CheckName checks the name of an object, which is a DNS subdomain.
func (c Cursor) CheckName(what, name string) {
	if len(content.IsDNS1123Subdomain(name)) > 0 {
		c.Fault("%q is no valid %s; use up to 253 lower-case letters, digits, '-' and '.', "+
			"with a letter or digit at each end and around each '.'", name, what)
	}
}

// CheckNamespace checks the name of a namespace.
func (c Cursor) CheckNamespace(name string) {
	if len(content.IsDNS1123Label(name)) > 0 {
		c.Fault("%q is no valid namespace; use up to 63 lower-case letters, digits and '-', with a letter or digit at each end", name)
	}
}

// CheckOneOf reports whether the value is among the known ones.
func (c Cursor) CheckOneOf(what, value string, known []string) bool {
	switch {
	case slices.Contains(known, value):
		return true
	case value == "":
		c.Fault("the %s is missing; give one of %s", what, strings.Join(known, ", "))
	default:
		c.Fault("%q is no %s; %s", value, what, decode.Suggest(value, known))
	}
	return false
}
