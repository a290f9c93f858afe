package nodes

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

const maxPools = 3

// Describe is a short account of a set, such as "3 of 12: pool=general (2), gpu-1".
// A pool with one node in the set goes by that node's name.
func (c *Cluster) Describe(set Set) string {
	count := set.Len()
	summary := fmt.Sprintf("%d of %d", count, len(c.nodes))
	if count == 0 {
		return summary
	}

	// The first pools that the set meets are shown, so that they stand in the nodes' order.
	type share struct{ pool, firstNode, nodes int }
	pools, shares := c.pools(), make([]share, 0, maxPools)
	for node := range set.members() {
		pool := pools.ofNode[node]
		if i := slices.IndexFunc(shares, func(s share) bool { return s.pool == pool }); i >= 0 {
			shares[i].nodes++
		} else if len(shares) < maxPools {
			shares = append(shares, share{pool, node, 1})
		}
	}

	var parts []string
	for _, s := range shares {
		if count -= s.nodes; s.nodes == 1 {
			parts = append(parts, clip(c.nodes[s.firstNode].Name))
		} else {
			parts = append(parts, fmt.Sprintf("%s (%d)", clip(pools.names[s.pool]), s.nodes))
		}
	}
	if count > 0 {
		parts = append(parts, fmt.Sprintf("%d more", count))
	}
	return summary + ": " + strings.Join(parts, ", ")
}

// pools groups like nodes by the most telling label that each has. A node without one is a pool of its own.
type pools struct {
	names  []string
	ofNode []int
}

func newPools(nodes []Node) *pools {
	ranks := rankKeys(nodes)
	p := &pools{ofNode: make([]int, len(nodes))}
	indexes := map[string]int{}
	for i, node := range nodes {
		name, best := node.Name, len(ranks)
		for key, value := range node.Labels {
			if rank, telling := ranks[key]; telling && rank < best {
				// The prefix of a key is long and tells a reader little.
				name, best = strings.TrimSuffix(key[strings.LastIndexByte(key, '/')+1:]+"="+value, "="), rank
			}
		}
		index, known := indexes[name]
		if !known {
			index, indexes[name] = len(p.names), len(p.names)
			p.names = append(p.names, name)
		}
		p.ofNode[i] = index
	}
	return p
}

// rankKeys numbers the label keys that group nodes, the most telling first.
func rankKeys(nodes []Node) map[string]int {
	holders, values := map[string]int{}, map[string]int{}
	seen := map[label]bool{}
	for _, node := range nodes {
		for key, value := range node.Labels {
			holders[key]++
			if !seen[label{key, value}] {
				seen[label{key, value}] = true
				values[key]++
			}
		}
	}

	var keys []string
	for key := range holders {
		shared, uniform := values[key] < holders[key], values[key] == 1 && holders[key] == len(nodes)
		if class := classOf(key); class <= roleKey || shared && (!uniform || class == machineKey) {
			keys = append(keys, key)
		}
	}
	slices.SortFunc(keys, func(a, b string) int {
		return cmp.Or(cmp.Compare(classOf(a), classOf(b)), holders[b]-holders[a], values[a]-values[b], cmp.Compare(a, b))
	})
	ranks := make(map[string]int, len(keys))
	for rank, key := range keys {
		ranks[key] = rank
	}
	return ranks
}

// keyClass orders label keys by how well they name a pool.
type keyClass int

const (
	poolKey keyClass = iota
	roleKey
	ownKey
	machineKey
	systemKey
)

// poolSuffixes end the pool labels of Karpenter, GKE, EKS, AKS and kOps, and the usual home-made ones.
var poolSuffixes = []string{"pool", "nodegroup", "node-group", "instancegroup", "provisioner-name", "nodetype"}

func classOf(key string) keyClass {
	switch {
	case slices.ContainsFunc(poolSuffixes, func(suffix string) bool { return strings.HasSuffix(key, suffix) }):
		return poolKey
	case strings.HasPrefix(key, "node-role.kubernetes.io/"):
		return roleKey
	case strings.HasSuffix(key, "/instance-type"):
		return machineKey
	case strings.Contains(key, "kubernetes.io/") || strings.Contains(key, "k8s.io/"):
		return systemKey
	default:
		return ownKey
	}
}
