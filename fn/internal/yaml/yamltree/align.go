package yamltree

// Align says, for each item of after, which item of before it continues, or -1 for a new one.
// The indexes rise. Equal items are paired first, then those between them that are most alike.
func Align(before, after []*Node) []int {
	origins := alignEqual(before, after)
	next := 0
	for j := 0; j < len(after); j++ {
		if origins[j] >= 0 {
			next = origins[j] + 1
			continue
		}
		gapEnd := j
		for gapEnd < len(after) && origins[gapEnd] < 0 {
			gapEnd++
		}
		limit := len(before)
		if gapEnd < len(after) {
			limit = origins[gapEnd]
		}
		pairAlike(before[next:limit], after[j:gapEnd], func(i, k int) { origins[j+k] = next + i })
		j = gapEnd - 1
	}
	return origins
}

// alignEqual is Align for equal items only.
func alignEqual(before, after []*Node) []int {
	origins := make([]int, len(after))
	next := 0
	for next < len(before) && next < len(after) && Equal(before[next], after[next]) {
		origins[next] = next
		next++
	}
	candidates := map[uint64][]int{}
	for i := next; i < len(before); i++ {
		hash := Hash(before[i])
		candidates[hash] = append(candidates[hash], i)
	}
	for j := next; j < len(after); j++ {
		origins[j] = -1
		if next == len(before) {
			continue
		}
		hash := Hash(after[j])
		indexes := candidates[hash]
		for len(indexes) > 0 && indexes[0] < next {
			indexes = indexes[1:]
		}
		candidates[hash] = indexes
		if len(indexes) > 0 && Equal(before[indexes[0]], after[j]) {
			origins[j] = indexes[0]
			next = indexes[0] + 1
		}
	}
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
