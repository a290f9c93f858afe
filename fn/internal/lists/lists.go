// Package lists has the functions on slices that the standard library lacks.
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

// Map returns a new list of what convert makes of each item.
func Map[T, Result any](items []T, convert func(T) Result) []Result {
	results := make([]Result, len(items))
	for i, item := range items {
		results[i] = convert(item)
	}
	return results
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

// Unique returns a new list without repeats, in the order in which the items first appear.
func Unique[T comparable](items []T) []T { return UniqueBy(items, func(item T) T { return item }) }

// UniqueBy returns a new list with the first item for each key.
func UniqueBy[T any, K comparable](items []T, keyOf func(T) K) []T {
	seen := map[K]bool{}
	return Filter(items, func(item T) bool {
		key := keyOf(item)
		isFirst := !seen[key]
		seen[key] = true
		return isFirst
	})
}
