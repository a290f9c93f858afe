package nodes

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// These bounds keep a message on a few lines of a terminal.
const (
	maxTextLength = 160
	maxValues     = 4
	maxReasons    = 6
)

// whyNot says what rules out the nodes that the pod does not fit, in the manner of the scheduler's events.
func (c *Cluster) whyNot(pod PodRequirements) string {
	summary := fmt.Sprintf("%d/%d nodes are available", c.Fit(pod).Len(), len(c.nodes))
	return strings.TrimSuffix(summary+": "+c.reasonsAgainst(pod, c.all), ": ")
}

// reasonsAgainst counts each of some nodes once: for the first of the pod's conditions that it fails,
// or else for a taint, or else for Karpenter's refusal.
func (c *Cluster) reasonsAgainst(pod PodRequirements, among Set) string {
	left := among.without(c.contradictory)
	var reasons []string
	others := 0
	count := func(nodes int, reason string) {
		if len(reasons) == maxReasons {
			others += nodes
		} else if nodes > 0 {
			reasons = append(reasons, fmt.Sprintf("%d %s", nodes, clip(reason)))
		}
	}
	count(among.Len()-left.Len(), "had requirements that contradict each other")
	conditions := c.conditions(pod)
	for i, last := range conditions {
		// A pool may be able to meet each of two conditions, and not both.
		meeting := c.meeting(conditions[:i+1], left)
		count(left.Len()-meeting.Len(), last.reason())
		left = meeting
	}
	tolerated := c.taintsTolerated(pod)
	for i, taint := range c.taints() {
		if !tolerated.Has(i) && slices.ContainsFunc(taint.holders, left.Has) {
			before := left.Len()
			left.putAll(taint.holders, false)
			count(before-left.Len(), "had untolerated taint "+taint.ToString())
		}
	}
	refusals := map[string]int{}
	for _, r := range c.refusals(pod, conditions, left) {
		refusals[r.reason]++
	}
	for _, reason := range slices.Sorted(maps.Keys(refusals)) {
		count(refusals[reason], reason)
	}

	if others > 0 {
		reasons = append(reasons, fmt.Sprintf("%d had other reasons", others))
	}
	return strings.Join(reasons, ", ")
}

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

func describeTerms(terms []corev1.NodeSelectorTerm) string {
	var alternatives []string
	for _, term := range terms {
		parts := lists.Map(requirementsOf(term), requirement.String)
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

func clip(text string) string {
	if len(text) <= maxTextLength {
		return text
	}
	return strings.ToValidUTF8(text[:maxTextLength], "") + "..."
}
