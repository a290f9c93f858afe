package nodes

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

func (c *Cluster) named(name string) Set {
	set := newSet(len(c.nodes))
	set.putAll(c.names().holders[name], true)
	return set
}

func (c *Cluster) selectedBy(wanted label) Set {
	selector := nodeaffinity.NewRequiredNodeAffinity(map[string]string{wanted.key: wanted.value}, nil)
	return c.label(wanted.key).byEquality([]string{wanted.value}, labelTest(wanted.key, selector))
}

// matchingAny gives the nodes that meet all the requirements of some term.
func (c *Cluster) matchingAny(terms []corev1.NodeSelectorTerm, meeting func(requirement) Set) Set {
	matching := newSet(len(c.nodes))
	for _, term := range terms {
		// An empty term matches no node.
		if requirements := requirementsOf(term); len(requirements) > 0 {
			set := c.all.clone()
			for _, r := range requirements {
				set.intersect(meeting(r))
			}
			matching.unite(set)
		}
	}
	return matching
}

// requirement is an entry of matchExpressions or, with onField, of matchFields.
type requirement struct {
	corev1.NodeSelectorRequirement
	onField bool
}

func requirementsOf(term corev1.NodeSelectorTerm) []requirement {
	requirements := make([]requirement, 0, len(term.MatchExpressions)+len(term.MatchFields))
	for _, expression := range term.MatchExpressions {
		requirements = append(requirements, requirement{expression, false})
	}
	for _, field := range term.MatchFields {
		requirements = append(requirements, requirement{field, true})
	}
	return requirements
}

func (r requirement) term() corev1.NodeSelectorTerm {
	if r.onField {
		return corev1.NodeSelectorTerm{MatchFields: []corev1.NodeSelectorRequirement{r.NodeSelectorRequirement}}
	}
	return term(r.NodeSelectorRequirement)
}

func term(expressions ...corev1.NodeSelectorRequirement) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchExpressions: expressions}
}

func expression(key string, operator corev1.NodeSelectorOperator, values ...string) corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: key, Operator: operator, Values: values}
}

// identity is equal only for equal requirements. Each string follows its length, so it may hold any character.
func (r requirement) identity() string {
	text := strconv.AppendBool(make([]byte, 0, 128), r.onField)
	for _, part := range append([]string{r.Key, string(r.Operator)}, r.Values...) {
		text = append(text, ' ')
		text = strconv.AppendInt(text, int64(len(part)), 10)
		text = append(text, ':')
		text = append(text, part...)
	}
	return string(text)
}

// askMatcher gives the nodes that the scheduler's matcher accepts for one requirement.
func (c *Cluster) askMatcher(r requirement) Set {
	match := termMatcher(r.term())
	switch {
	case r.onField:
		return c.names().byEquality(r.Values, nameTest(match))
	case r.Operator == corev1.NodeSelectorOpGt || r.Operator == corev1.NodeSelectorOpLt:
		return c.label(r.Key).byOrder(labelTest(r.Key, match))
	default:
		return c.label(r.Key).byEquality(r.Values, labelTest(r.Key, match))
	}
}

// matcher is one of the scheduler's. Its error means an invalid term, which for the scheduler matches no node.
type matcher interface {
	Match(*corev1.Node) (bool, error)
}

func accepts(m matcher, node *corev1.Node) bool {
	matched, err := m.Match(node)
	return matched && err == nil
}

func termMatcher(term corev1.NodeSelectorTerm) matcher {
	return nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
}

func labelTest(key string, match matcher) valueTest {
	var probe corev1.Node
	return func(value string, present bool) bool {
		probe.Labels = nil
		if present {
			probe.Labels = map[string]string{key: value}
		}
		return accepts(match, &probe)
	}
}

func nameTest(match matcher) valueTest {
	var probe corev1.Node
	return func(name string, _ bool) bool {
		probe.Name = name
		return accepts(match, &probe)
	}
}
