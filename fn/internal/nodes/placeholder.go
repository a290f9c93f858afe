package nodes

import (
	"regexp"
	"slices"
	"sync"

	corev1 "k8s.io/api/core/v1"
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
