package yamltree

import (
	"hash/maphash"
	"slices"
)

// Equal reports whether two nodes hold the same data. The order of keys does not count.
func Equal(a, b *Node) bool {
	switch {
	case a == b:
		return true
	case a == nil || b == nil || a.Kind != b.Kind:
		return false
	case a.Kind == Scalar:
		if a.Value == b.Value {
			return a.Style == b.Style && a.Markup == b.Markup || a.Type() == b.Type()
		}
		return a.Type() == Null && b.Type() == Null
	case a.Kind == Mapping && !sameKeys(a, b):
		return equalByKey(a, b)
	case len(a.Content) != len(b.Content):
		return false
	}
	for i := range a.Content {
		if !Equal(a.Content[i], b.Content[i]) {
			// The difference may be in a duplicate that a later key hides.
			return a.Kind == Mapping && a.Count(a.Content[i-i%2].Value) > 1 && equalByKey(a, b)
		}
	}
	return true
}

func sameKeys(a, b *Node) bool {
	if len(a.Content) != len(b.Content) {
		return false
	}
	for i := 0; i < len(a.Content); i += 2 {
		if a.Content[i].Value != b.Content[i].Value {
			return false
		}
	}
	return true
}

// smallMapping is the length of Content up to which a search is quicker than an index.
const smallMapping = 64

func equalByKey(a, b *Node) bool {
	inA, inB := a.Lookup(), b.Lookup()
	for key := range b.Entries() {
		if inA.Get(key.Value) == nil {
			return false
		}
	}
	for key, value := range a.Entries() {
		if inA.Get(key.Value) == value && !Equal(value, inB.Get(key.Value)) {
			return false
		}
	}
	return true
}

// Lookup finds the values of a mapping's keys, and stays quick however large that is.
type Lookup struct {
	mapping *Node
	// index is nil for a small mapping.
	index map[string]*Node
}

// Lookup is for callers that look up many keys.
func (n *Node) Lookup() Lookup {
	if n == nil || len(n.Content) <= smallMapping {
		return Lookup{mapping: n}
	}
	return Lookup{index: n.Index()}
}

// Get is the value of a key, or nil.
func (l Lookup) Get(key string) *Node {
	if l.index != nil {
		return l.index[key]
	}
	_, value := l.mapping.Entry(key)
	return value
}

var hashSeed = maphash.MakeSeed()

// Hash is the same for nodes that are Equal, within one process.
func Hash(n *Node) uint64 {
	const mix = 0x9e3779b97f4a7c15
	switch {
	case n.IsNull():
		return 0
	case n.Kind == Scalar:
		return maphash.String(hashSeed, n.Value)
	}
	hash := uint64(n.Kind)
	for _, item := range n.Items() {
		hash = hash*mix + Hash(item)
	}
	for key, value := range n.UniqueEntries() {
		hash += (maphash.String(hashSeed, key.Value) | 1) * (Hash(value) + mix)
	}
	return hash
}

// Align says, for each item of after, which item of before it continues, or -1 for a new one.
// The indexes rise. Equal items are paired first, then those between them that are most alike.
func Align(before, after []*Node) []int {
	origins := slices.Repeat([]int{-1}, len(after))
	// These are the first items after the last equal pair.
	nextBefore, nextAfter := 0, 0
	pairUpTo := func(endBefore, endAfter int) {
		pairAlike(before[nextBefore:endBefore], after[nextAfter:endAfter], func(i, j int) { origins[nextAfter+j] = nextBefore + i })
	}
	byHash := map[uint64][]int{}
	for i, item := range before {
		hash := Hash(item)
		byHash[hash] = append(byHash[hash], i)
	}
	for j := 0; j < len(after) && nextBefore < len(before); j++ {
		candidates := byHash[Hash(after[j])]
		first, _ := slices.BinarySearch(candidates, nextBefore)
		if first == len(candidates) || !Equal(before[candidates[first]], after[j]) {
			continue
		}
		origins[j] = candidates[first]
		pairUpTo(origins[j], j)
		nextBefore, nextAfter = origins[j]+1, j+1
	}
	pairUpTo(len(before), len(after))
	return origins
}

// searchWindow keeps pairAlike linear.
const searchWindow = 16

func pairAlike(before, after []*Node, pair func(i, j int)) {
	if len(before) == len(after) {
		for i := range before {
			pair(i, i)
		}
		return
	}
	// Each item of the shorter list picks its match, leaving enough for those after it.
	if len(before) > len(after) {
		pairAlike(after, before, func(j, i int) { pair(i, j) })
		return
	}
	next := 0
	for i, item := range before {
		best, bestScore := next, 0
		for j := next; j <= len(after)-len(before)+i && j < next+searchWindow; j++ {
			if score := Likeness(item, after[j]); score > bestScore {
				best, bestScore = j, score
			}
		}
		pair(i, best)
		next = best + 1
	}
}

// Likeness counts the scalars that two nodes have in the same place.
func Likeness(a, b *Node) int {
	if a == nil || b == nil || a.Kind != b.Kind {
		return 0
	}
	if a.Kind == Scalar && a.Value == b.Value {
		return 1
	}
	score := 0
	for i, item := range a.Items() {
		if i < len(b.Content) {
			score += Likeness(item, b.Content[i])
		}
	}
	values := b.Lookup()
	for key, value := range a.Entries() {
		score += Likeness(value, values.Get(key.Value))
	}
	return score
}

// Contains reports whether one of the nodes is Equal to n.
func Contains(nodes []*Node, n *Node) bool {
	return slices.ContainsFunc(nodes, func(other *Node) bool { return Equal(n, other) })
}
