package nodes

import (
	"cmp"
	"iter"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// provisioner is what Karpenter asks of a pod before it makes a node of one pool for it, beyond matching labels.
type provisioner struct {
	version version
	// provider is the zero value if it is not known.
	provider provider
	// minimums are the pool's minValues.
	minimums []minimum
	// triesPreferences is set if a preference counts as a requirement at first.
	triesPreferences bool
}

// refusal is why Karpenter makes no node for a pod, and what to do about it.
type refusal struct{ reason, advice string }

// refusals yields Karpenter's pools that make no node for the pod, among some nodes that suit it otherwise.
func (c *Cluster) refusals(pod PodRequirements, conditions []condition, among Set) iter.Seq2[int, refusal] {
	return func(yield func(int, refusal) bool) {
		// Most pools have one version and one provider, and those alone decide which pods are ignored.
		var last *provisioner
		var ignored string
		for i := range c.pools.Members() {
			p := c.nodes[i].pool
			if !pod.asksForNode || !among.Has(i) || p.provisioner == nil {
				continue
			}
			if last == nil || last.version.APIVersion != p.provisioner.version.APIVersion || last.provider.Group != p.provisioner.provider.Group {
				last = p.provisioner
				ignored = last.ignores(pod)
			}
			if r := p.refusalOf(pod, conditions, ignored); r != (refusal{}) && !yield(i, r) {
				return
			}
		}
	}
}

// refusalOf is the zero value if Karpenter makes a node.
func (p *pool) refusalOf(pod PodRequirements, conditions []condition, ignored string) refusal {
	if ignored != "" {
		return refusal{"had Karpenter ignore the pod, as it " + ignored, "take that out, or exclude the workload"}
	}
	if p.provisioner.triesPreferences && len(pod.preferred) > 0 && pod.Required != nil && len(pod.Required.NodeSelectorTerms) > 1 {
		conditions = append(slices.Clip(conditions), condition{terms: termsTried(pod)})
		if !p.couldMeet(conditions) {
			return refusal{
				"had Karpenter give up each term but the last, as it did not go with the heaviest preference",
				"put the term for the pool last; if Karpenter ignores preferences, annotate the pool with " + preferenceAnnotation + ": Ignore",
			}
		}
	}
	if shortfall := p.shortfall(pod, conditions); shortfall != "" {
		return refusal{shortfall, "allow more values; if Karpenter relaxes minValues, annotate the pool with " + minValuesAnnotation + ": BestEffort"}
	}
	return refusal{}
}

// termsTried are the pod's required terms as Karpenter tries them. It drops terms before it drops
// preferences, and never goes back, so only the last term is ever tried without the heaviest preference.
func termsTried(pod PodRequirements) []corev1.NodeSelectorTerm {
	terms := slices.Clone(pod.Required.NodeSelectorTerms)
	for i := range len(terms) - 1 {
		terms[i] = term(slices.Concat(terms[i].MatchExpressions, pod.heaviestPreference())...)
	}
	return terms
}

// heaviestPreference is the first of those with the greatest weight.
func (p PodRequirements) heaviestPreference() []corev1.NodeSelectorRequirement {
	if len(p.preferred) == 0 {
		return nil
	}
	byWeight := func(a, b corev1.PreferredSchedulingTerm) int { return cmp.Compare(a.Weight, b.Weight) }
	return slices.MaxFunc(p.preferred, byWeight).Preference.MatchExpressions
}

// ignores says what makes Karpenter pass over a pod, or "". One term is enough, even if another would do.
// The topology of volumes and the keys of spread constraints are not checked.
func (v *provisioner) ignores(pod PodRequirements) string {
	selector := pod.admittedSelector()
	required := []corev1.NodeSelectorTerm{term(selector...)}
	if pod.Required != nil {
		required = append(required, pod.Required.NodeSelectorTerms...)
	}
	for _, t := range required {
		if fault := v.faultIn(t); fault != "" {
			return "has a requirement with " + fault
		}
	}
	for _, preferred := range pod.preferred {
		if fault := v.faultIn(preferred.Preference); fault != "" && v.version.ChecksPreferences {
			return "has a preference with " + fault
		}
	}

	// Karpenter's first try is the selector, the first term and the heaviest preference, as if all were required.
	firstTry := slices.Concat(selector, pod.heaviestPreference())
	if len(required) > 1 {
		firstTry = append(firstTry, required[1].MatchExpressions...)
	}
	onPool := slices.DeleteFunc(firstTry, func(r corev1.NodeSelectorRequirement) bool { return r.Key != nodePoolLabel })
	if !schedule.Possible(append(onPool, expression(nodePoolLabel, corev1.NodeSelectorOpExists))) {
		return "leaves " + nodePoolLabel + " no value in its selector, first term and heaviest preference"
	}
	return ""
}

// admittedSelector is the nodeSelector with all that admission adds to it.
func (p PodRequirements) admittedSelector() []corev1.NodeSelectorRequirement {
	var requirements []corev1.NodeSelectorRequirement
	for _, selector := range p.selectors() {
		for _, key := range slices.Sorted(maps.Keys(selector.labels)) {
			requirements = append(requirements, expression(key, corev1.NodeSelectorOpIn, selector.labels[key]))
		}
	}
	return requirements
}

// faultIn names the part of a term that Karpenter does not accept, or is "".
func (v *provisioner) faultIn(t corev1.NodeSelectorTerm) string {
	if len(t.MatchFields) > 0 {
		return "matchFields"
	}
	for _, r := range t.MatchExpressions {
		known := v.provider.KnownValues[r.Key]
		isKnown := func(value string) bool { return slices.Contains(known, value) }
		switch {
		case v.isRestricted(r.Key):
			return "the restricted label " + r.Key
		case v.version.ChecksValues && r.Operator == corev1.NodeSelectorOpIn && known != nil && !slices.ContainsFunc(r.Values, isKnown):
			return "an unknown value of " + r.Key
		case (r.Operator == corev1.NodeSelectorOpGt || r.Operator == corev1.NodeSelectorOpLt) && (len(r.Values) != 1 || !isBound(r.Values[0])):
			return "a bound for " + r.Key + " that is no whole number"
		}
	}
	return ""
}

func (v *provisioner) isRestricted(key string) bool {
	key = canonicalKey(key, nil)
	prefix, name, hasPrefix := strings.Cut(key, "/")
	isUnder := func(domain string) bool { return prefix == domain || strings.HasSuffix(prefix, "."+domain) }
	switch {
	case key == corev1.LabelHostname:
		return true
	case !hasPrefix, slices.Contains(v.version.WellKnown, key), slices.Contains(v.provider.WellKnown[prefix], name):
		return false
	case slices.ContainsFunc(v.version.FreeDomains, isUnder):
		return false
	default:
		return slices.ContainsFunc(v.version.ReservedDomains, isUnder) || v.provider.ReservesGroup && isUnder(v.provider.Group)
	}
}

// karpenterAdvice is "" unless Karpenter alone keeps the pod from some pool.
func (c *Cluster) karpenterAdvice(pod PodRequirements) string {
	conditions := c.conditions(pod)
	for _, r := range c.refusals(pod, conditions, c.meeting(conditions, c.admitting(pod))) {
		return r.advice
	}
	return ""
}
