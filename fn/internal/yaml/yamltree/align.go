package yamltree

import "slices"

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
