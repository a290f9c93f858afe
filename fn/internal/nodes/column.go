package nodes

import (
	"cmp"
	"slices"
	"sort"
	"strconv"
)

// column indexes the nodes by the value of one label, or by their name.
type column struct {
	// holders has the indexes of the nodes with each value.
	holders map[string][]int
	// values are the keys of holders, in the order of the nodes.
	values []string
	// numbers are the values that are whole numbers, one for each node, in ascending order.
	numbers         []number
	present, absent Set
	size            int
}

type number struct {
	text  string
	value int64
	node  int
}

func newColumn(nodes []Node, read func(*Node) (string, bool)) *column {
	c := &column{holders: map[string][]int{}, present: newSet(len(nodes)), absent: newSet(len(nodes)), size: len(nodes)}
	for i := range nodes {
		value, found := read(&nodes[i])
		if !found {
			c.absent.put(i, true)
			continue
		}
		if c.holders[value] == nil {
			c.values = append(c.values, value)
		}
		c.present.put(i, true)
		c.holders[value] = append(c.holders[value], i)
	}
	for _, text := range c.values {
		if value, err := strconv.ParseInt(text, 10, 64); err == nil {
			for _, node := range c.holders[text] {
				c.numbers = append(c.numbers, number{text, value, node})
			}
		}
	}
	slices.SortFunc(c.numbers, func(a, b number) int { return cmp.Compare(a.value, b.value) })
	return c
}

// valueTest reports whether a node with this value, or with none, matches.
type valueTest func(value string, present bool) bool

// byEquality gives the nodes that match a requirement such as In or Exists. That treats all values
// which it does not name alike, so one of them is tested for all.
func (c *column) byEquality(named []string, matches valueTest) Set {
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
func (c *column) byOrder(matches valueTest) Set {
	set := newSet(c.size)
	if len(c.numbers) == 0 {
		return set
	}
	lowMatch := matches(c.numbers[0].text, true)
	bound := sort.Search(len(c.numbers), func(i int) bool { return matches(c.numbers[i].text, true) != lowMatch })
	side := c.numbers[bound:]
	if lowMatch {
		side = c.numbers[:bound]
	}
	for i := range side {
		set.put(side[i].node, true)
	}
	return set
}
