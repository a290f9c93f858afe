//go:build e2e

package e2e

import (
	"maps"
	"slices"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// someNodeMatches reports whether any node could meet c. It asks the scheduler's matcher about one
// node of each kind that c can tell apart, and so shares no reasoning with the product.
func someNodeMatches(c constraints) bool {
	names := []string{"another"}
	values := map[string][]string{}
	for key, value := range c.NodeSelector {
		values[key] = []string{value}
	}
	if a := c.Affinity; a != nil && a.NodeAffinity != nil && a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution != nil {
		for _, term := range a.NodeAffinity.RequiredDuringSchedulingIgnoredDuringExecution.NodeSelectorTerms {
			for _, r := range term.MatchFields {
				names = append(names, r.Values...)
			}
			for _, r := range term.MatchExpressions {
				values[r.Key] = append(values[r.Key], valuesAround(r.Values)...)
			}
		}
	}

	labelSets := []map[string]string{{}}
	for key, candidates := range values {
		slices.Sort(candidates)
		for _, without := range slices.Clone(labelSets) {
			for _, value := range slices.Compact(slices.Clone(candidates)) {
				with := maps.Clone(without)
				with[key] = value
				labelSets = append(labelSets, with)
			}
		}
	}

	required := nodeaffinity.GetRequiredNodeAffinity(new(c.pod("pod")))
	for _, name := range names {
		for _, labels := range labelSets {
			// An error is a term that the scheduler cannot parse, which matches no node.
			if ok, err := required.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: labels}}); ok && err == nil {
				return true
			}
		}
	}
	return false
}

// valuesAround adds a value that is none of these, and each number's neighbours. Those have a leading
// zero, so that Gt and Lt read them as numbers and no NotIn names them.
func valuesAround(values []string) []string {
	around := append([]string{"another"}, values...)
	for _, value := range values {
		if n, err := strconv.Atoi(value); err == nil {
			around = append(around, "0"+strconv.Itoa(max(n-1, 0)), "0"+strconv.Itoa(n+1))
		}
	}
	return around
}
