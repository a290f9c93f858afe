package nodes

import (
	"cmp"
	"slices"
	"sort"
	"strconv"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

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

// askMatcher gives the nodes that the scheduler's matcher accepts for one requirement.
func (c *Cluster) askMatcher(r requirement) Set {
	matches := termMatcher(r.term())
	var probe corev1.Node
	probe.Labels = map[string]string{}
	test := func(value string, present bool) bool {
		clear(probe.Labels)
		if r.onField {
			probe.Name = value
		} else if present {
			probe.Labels[r.Key] = value
		}
		return matches(&probe)
	}
	switch {
	case r.onField:
		return c.names().byEquality(r.Values, test)
	case r.Operator == corev1.NodeSelectorOpGt || r.Operator == corev1.NodeSelectorOpLt:
		return c.label(r.Key).byOrder(test)
	default:
		return c.label(r.Key).byEquality(r.Values, test)
	}
}

// termMatcher returns the scheduler's test of a term. An invalid term matches no node.
func termMatcher(term corev1.NodeSelectorTerm) func(*corev1.Node) bool {
	selector := nodeaffinity.NewLazyErrorNodeSelector(&corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{term}})
	return func(node *corev1.Node) bool {
		matched, err := selector.Match(node)
		return matched && err == nil
	}
}

// labelIndex finds the nodes by the value of one label, or by their name.
type labelIndex struct {
	// holders has the indexes of the nodes with each value.
	holders map[string][]int
	// values are the keys of holders, in the order of the nodes.
	values          []string
	present, absent Set
	size            int
	// numbers are the values that are whole numbers, one for each node, in ascending order.
	numbers []number
}

type number struct {
	text  string
	value int64
	node  int
}

func newLabelIndex(nodes []Node, read func(*Node) (string, bool)) *labelIndex {
	c := &labelIndex{holders: map[string][]int{}, present: newSet(len(nodes)), absent: newSet(len(nodes)), size: len(nodes)}
	for i := range nodes {
		value, found := read(&nodes[i])
		c.present.put(i, found)
		c.absent.put(i, !found)
		if !found {
			continue
		}
		if c.holders[value] == nil {
			c.values = append(c.values, value)
		}
		c.holders[value] = append(c.holders[value], i)
		if parsed, err := strconv.ParseInt(value, 10, 64); err == nil {
			c.numbers = append(c.numbers, number{value, parsed, i})
		}
	}
	slices.SortFunc(c.numbers, func(a, b number) int { return cmp.Compare(a.value, b.value) })
	return c
}

// holding gives the nodes that have a value.
func (c *labelIndex) holding(value string) Set {
	set := newSet(c.size)
	set.putAll(c.holders[value], true)
	return set
}

// valueTest reports whether a node with this value, or with none, matches.
type valueTest func(value string, present bool) bool

// byEquality gives the nodes that match a requirement such as In or Exists. That treats all values
// which it does not name alike, so one of them is tested for all.
func (c *labelIndex) byEquality(named []string, matches valueTest) Set {
	set := newSet(c.size)
	if matches("", false) {
		set.unite(c.absent)
	}
	other := slices.IndexFunc(c.values, func(value string) bool { return !slices.Contains(named, value) })
	if other >= 0 && matches(c.values[other], true) {
		set.unite(c.present)
	}
	for _, value := range named {
		if holders := c.holders[value]; holders != nil {
			set.putAll(holders, matches(value, true))
		}
	}
	return set
}

// byOrder gives the nodes that match a Gt or Lt requirement: those on one side of a bound.
func (c *labelIndex) byOrder(matches valueTest) Set {
	set := newSet(c.size)
	numbers := c.numbers
	if len(numbers) == 0 {
		return set
	}
	lowMatch := matches(numbers[0].text, true)
	bound := sort.Search(len(numbers), func(i int) bool { return matches(numbers[i].text, true) != lowMatch })
	side := numbers[bound:]
	if lowMatch {
		side = numbers[:bound]
	}
	for i := range side {
		set.put(side[i].node, true)
	}
	return set
}
