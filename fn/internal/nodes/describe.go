package nodes

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

const maxGroups = 3

// Describe is a short account of a set, such as "3 of 12: pool=general (2), gpu-1".
// A group with one node in the set goes by that node's name.
func (c *Cluster) Describe(set Set) string {
	count := set.Len()
	summary := fmt.Sprintf("%d of %d", count, len(c.nodes))
	if count == 0 {
		return summary
	}

	// The first groups that the set meets are shown, so that they stand in the nodes' order.
	type share struct{ group, firstNode, nodes int }
	groups := c.groups()
	shares := make([]share, 0, maxGroups)
	for node := range set.Members() {
		group := groups.ofNode[node]
		if i := slices.IndexFunc(shares, func(s share) bool { return s.group == group }); i >= 0 {
			shares[i].nodes++
		} else if len(shares) < maxGroups {
			shares = append(shares, share{group, node, 1})
		}
	}

	var parts []string
	for _, s := range shares {
		count -= s.nodes
		if s.nodes == 1 {
			parts = append(parts, clip(c.nodes[s.firstNode].Name))
		} else {
			parts = append(parts, fmt.Sprintf("%s (%d)", clip(groups.names[s.group]), s.nodes))
		}
	}
	if count > 0 {
		parts = append(parts, fmt.Sprintf("%d more", count))
	}
	return summary + ": " + strings.Join(parts, ", ")
}

// groups sorts like nodes by the most telling label that each has. A pool, or a node without one, is a group of its own.
type groups struct {
	names  []string
	ofNode []int
}

func newGroups(nodes []Node) *groups {
	ranks := rankKeys(slices.DeleteFunc(slices.Clone(nodes), Node.isPool))
	g := &groups{ofNode: make([]int, len(nodes))}
	indexes := map[string]int{}
	for i, node := range nodes {
		name := groupName(node, ranks)
		if _, known := indexes[name]; !known {
			indexes[name] = len(g.names)
			g.names = append(g.names, name)
		}
		g.ofNode[i] = indexes[name]
	}
	return g
}

func groupName(node Node, ranks map[string]int) string {
	name := node.Name
	best := len(ranks)
	for key, value := range node.Labels {
		if rank, telling := ranks[key]; telling && rank < best {
			best = rank
			// The prefix of a key is long and tells a reader little.
			shortKey := key[strings.LastIndexByte(key, '/')+1:]
			name = strings.TrimSuffix(shortKey+"="+value, "=")
		}
	}
	return name
}

// rankKeys numbers the label keys that group nodes, the most telling first.
func rankKeys(nodes []Node) map[string]int {
	nodeCount := map[string]int{}
	valueCount := map[string]int{}
	seen := map[label]bool{}
	for _, node := range nodes {
		for key, value := range node.Labels {
			nodeCount[key]++
			if !seen[label{key, value}] {
				seen[label{key, value}] = true
				valueCount[key]++
			}
		}
	}

	classes := map[string]int{}
	for key, count := range nodeCount {
		class := classOf(key)
		isShared := valueCount[key] < count
		isUniform := valueCount[key] == 1 && count == len(nodes)
		if rule := keyClasses()[class]; (isShared || !rule.IfShared) && (!isUniform || !rule.UnlessUniform) {
			classes[key] = class
		}
	}
	keys := slices.SortedFunc(maps.Keys(classes), func(a, b string) int {
		// Within a class, the key that more nodes have comes first, and then the one with fewer values.
		return cmp.Or(classes[a]-classes[b], nodeCount[b]-nodeCount[a], valueCount[a]-valueCount[b], cmp.Compare(a, b))
	})
	ranks := make(map[string]int, len(keys))
	for rank, key := range keys {
		ranks[key] = rank
	}
	return ranks
}

// classOf gives an index into keyClasses.
func classOf(key string) int {
	endsKey := func(end string) bool { return strings.HasSuffix(key, end) }
	isInKey := func(part string) bool { return strings.Contains(key, part) }
	for i, class := range keyClasses() {
		if slices.ContainsFunc(class.EndsWith, endsKey) || slices.ContainsFunc(class.Contains, isInKey) {
			return i
		}
	}
	return slices.IndexFunc(keyClasses(), func(class keyClass) bool { return class.AllOthers })
}
