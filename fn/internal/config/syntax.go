package config

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

// These checks take their verdicts from apimachinery, whose own messages spell out regular expressions.

const labelAdvice = "use up to 63 letters, digits, '-', '_' and '.', with a letter or digit at each end"

// checkKey checks a label key, or another that has the same syntax.
func (c cursor) checkKey(what, key string) {
	switch {
	case key == "":
		c.fault("the %s is missing; give one", what)
	case len(content.IsLabelKey(key)) > 0:
		c.fault("%q is no valid %s; %s, after an optional lower-case prefix such as example.com/", key, what, labelAdvice)
	}
}

// checkValue checks a label value, or another that has the same syntax.
func (c cursor) checkValue(what, value string) {
	if !isLabelValue(value) {
		c.fault("%q is no valid %s; %s", value, what, labelAdvice)
	}
}

func isLabelValue(value string) bool { return len(content.IsLabelValue(value)) == 0 }

func (c cursor) checkLabels(labels map[string]string) {
	for _, key := range sortedKeys(labels) {
		c.child(key).checkKey("label key", key)
		c.child(key).checkValue("label value", labels[key])
	}
}

// checkName checks the name of an object, which is a DNS subdomain.
func (c cursor) checkName(what, name string) {
	if len(content.IsDNS1123Subdomain(name)) > 0 {
		c.fault("%q is no valid %s; use up to 253 lower-case letters, digits, '-' and '.', "+
			"with a letter or digit at each end and around each '.'", name, what)
	}
}

func (c cursor) checkNamespace(name string) {
	if len(content.IsDNS1123Label(name)) > 0 {
		c.fault("%q is no valid namespace; use up to 63 lower-case letters, digits and '-', with a letter or digit at each end", name)
	}
}

// checkOneOf reports whether the value is among the known ones.
func (c cursor) checkOneOf(what, value string, known []string) bool {
	switch {
	case slices.Contains(known, value):
		return true
	case value == "":
		c.fault("the %s is missing; give one of %s", what, strings.Join(known, ", "))
	default:
		c.fault("%q is no %s; %s", value, what, decode.Suggest(value, known))
	}
	return false
}

func sortedKeys[V any](values map[string]V) []string { return slices.Sorted(maps.Keys(values)) }
