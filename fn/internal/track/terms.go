package track

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var requirementLists = []string{"matchExpressions", "matchFields"}

// restoreTerms undoes a change to node selector terms that a person has edited since. Each term that came
// from the run goes back to the one that it was made from, with the person's edits to it.
func restoreTerms(current, was, now []*yamltree.Node) []*yamltree.Node {
	var restored []*yamltree.Node
	for j, i := range yamltree.Align(now, current) {
		term := current[j]
		if moved := slices.IndexFunc(now, equalTo(term)); moved >= 0 {
			i = moved
		}
		if i >= 0 && (likeness(now[i], term) > 0 || yamltree.Equal(now[i], term)) {
			term = restoreTerm(term, originOf(now[i], was), now[i])
		}
		if term != nil && !slices.ContainsFunc(restored, equalTo(term)) {
			restored = append(restored, term)
		}
	}
	if len(current) == 0 || len(now) == 0 {
		// Any terms that are left are all the person's, and another alternative would allow more nodes than they chose.
		return restored
	}
	// A term that the run dropped from among others comes back.
	for _, term := range was {
		cameFromTerm := func(n *yamltree.Node) bool { return yamltree.Equal(originOf(n, was), term) }
		if !slices.ContainsFunc(now, cameFromTerm) && !slices.ContainsFunc(restored, equalTo(term)) {
			restored = append(restored, term)
		}
	}
	return restored
}

func equalTo(a *yamltree.Node) func(*yamltree.Node) bool {
	return func(b *yamltree.Node) bool { return yamltree.Equal(a, b) }
}

// likeness scores two terms: 2 for each requirement that both have, and 1 for each that has only its key in both.
func likeness(a, b *yamltree.Node) int {
	count := 0
	for _, list := range requirementLists {
		others := b.Get(list).Items()
		for _, r := range a.Get(list).Items() {
			hasSameKey := func(other *yamltree.Node) bool { return yamltree.Equal(r.Get("key"), other.Get("key")) }
			if slices.ContainsFunc(others, equalTo(r)) {
				count += 2
			} else if slices.ContainsFunc(others, hasSameKey) {
				count++
			}
		}
	}
	return count
}

// originOf is the earlier term that has most in common with one that the run wrote, or nil.
func originOf(term *yamltree.Node, was []*yamltree.Node) *yamltree.Node {
	var origin *yamltree.Node
	best := 0
	for _, candidate := range was {
		if yamltree.Equal(candidate, term) {
			return candidate
		}
		if score := likeness(candidate, term); score > best {
			origin = candidate
			best = score
		}
	}
	return origin
}

// restoreTerm returns nil if the term holds nothing but what the run added.
func restoreTerm(current, was, now *yamltree.Node) *yamltree.Node {
	if yamltree.Equal(current, now) {
		return was
	}
	for _, list := range requirementLists {
		changes := diffList(list, was.Get(list).Items(), now.Get(list).Items())
		requirements := restoreList(current.Get(list).Items(), changes)
		if len(requirements) > 0 {
			current = current.Set(list, yamltree.NewSequence(requirements...))
		} else {
			current = current.Set(list, nil)
		}
	}
	if current.IsEmpty() {
		return nil
	}
	return current
}
