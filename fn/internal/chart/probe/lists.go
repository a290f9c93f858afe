package probe

import "slices"

// union appends what is new, and leaves its arguments as they are.
func union[T comparable](items, more []T) []T {
	for _, item := range more {
		if !slices.Contains(items, item) {
			items = append(slices.Clip(items), item)
		}
	}
	return items
}

// without returns the items that are not among the unwanted, and leaves its arguments as they are.
func without[T comparable](items, unwanted []T) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return slices.Contains(unwanted, item) })
}

// passingTogether returns the candidates that pass a test together. It halves a group that fails, to need few tests.
func passingTogether(candidates []*candidate, passes func([]*candidate) bool) []*candidate {
	var kept []*candidate
	var try func(group []*candidate)
	try = func(group []*candidate) {
		switch joined := slices.Concat(kept, group); {
		case passes(joined):
			kept = joined
		case len(group) > 1:
			try(group[:len(group)/2])
			try(group[len(group)/2:])
		}
	}
	try(candidates)
	return kept
}
