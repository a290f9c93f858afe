// Package lists has two functions on slices that the standard library lacks.
package lists

// Filter returns a new list of the wanted items. It is nil if there are none.
func Filter[T any](items []T, isWanted func(T) bool) []T {
	var wanted []T
	for _, item := range items {
		if isWanted(item) {
			wanted = append(wanted, item)
		}
	}
	return wanted
}

// GroupBy puts the items with one key together. It keeps their order, and that in which the keys first appear.
func GroupBy[T any, K comparable](items []T, keyOf func(T) K) [][]T {
	var groups [][]T
	indexes := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, isKnown := indexes[key]; !isKnown {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], item)
	}
	return groups
}
