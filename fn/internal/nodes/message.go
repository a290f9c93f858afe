package nodes

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
)

// These bounds keep a message on a few lines of a terminal.
const (
	maxTextLength = 160
	maxValues     = 4
)

func (r requirement) String() string {
	text := r.Key + " " + string(r.Operator)
	switch {
	case len(r.Values) > maxValues:
		return fmt.Sprintf("%s [%s and %d more]", text, strings.Join(r.Values[:maxValues], " "), len(r.Values)-maxValues)
	case len(r.Values) > 0:
		return text + " [" + strings.Join(r.Values, " ") + "]"
	default:
		return text
	}
}

func spellTerms(terms []corev1.NodeSelectorTerm) string {
	var alternatives []string
	for _, term := range terms {
		var parts []string
		for _, r := range requirementsOf(term) {
			parts = append(parts, r.String())
		}
		if len(parts) > 0 {
			alternatives = append(alternatives, "("+strings.Join(parts, " and ")+")")
		}
	}
	if len(alternatives) == 0 {
		return "(it has no requirement, so it matches no node)"
	}
	return strings.Join(alternatives, " or ")
}

// listSome joins up to limit names, and says so if there are more.
func listSome(names []string, limit int) string {
	if len(names) > limit {
		return clip(strings.Join(names[:limit], ", ")) + " and more"
	}
	return clip(strings.Join(names, ", "))
}

func countPods(count int32) string {
	if count == 1 {
		return "1 pod"
	}
	return fmt.Sprintf("%d pods", count)
}

func clip(text string) string {
	if len(text) <= maxTextLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextLength], "") + "..."
}
