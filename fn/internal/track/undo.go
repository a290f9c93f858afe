package track

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Undo takes the pod's changes back. What a person has added, changed or deleted since stays as they left it.
// It reports false if the pod is no longer there.
func (p PodChanges) Undo(root *yamltree.Node) (*yamltree.Node, bool) {
	base := resolve(root, p.At)
	if base == nil {
		return root, false
	}
	undone := root
	for rest := p.Changes; len(rest) > 0; {
		changes := firstGroup(rest)
		rest = rest[len(changes):]

		first := changes[0]
		path := fieldPath(base, first.Field)
		if first.filledEmptyValue() {
			undone = restoreEmptyValue(undone, path, first.Was)
			continue
		}
		current := undone.At(path)
		restored := restore(current, changes)
		if restored == current || p.classWasEdited(root, base, first.Field) || !leadsThroughMappings(undone, path) {
			continue
		}
		if restored.IsEmpty() {
			undone = undone.Prune(path, len(base))
		} else {
			undone = undone.With(path, restored)
		}
	}
	return undone, true
}

// firstGroup returns the first changes that are undone together: those to the entries of one field.
func firstGroup(changes []Change) []Change {
	standsAlone := func(c Change) bool { return c.Made != nil || c.filledEmptyValue() }
	if standsAlone(changes[0]) {
		return changes[:1]
	}
	for i, c := range changes {
		if c.Field != changes[0].Field || standsAlone(c) {
			return changes[:i]
		}
	}
	return changes
}

func fieldPath(base yamltree.Path, field string) yamltree.Path {
	return base.Child(strings.Split(field, ".")...)
}

// filledEmptyValue reports whether the change is about a {} or [] that meant something to an operator.
func (c Change) filledEmptyValue() bool {
	return !c.Was.IsNull() && c.Was.IsEmpty() && c.Now == nil && c.Key == nil && c.Index == nil
}

func restoreEmptyValue(root *yamltree.Node, path yamltree.Path, value *yamltree.Node) *yamltree.Node {
	if !root.At(path).IsNull() || !leadsThroughMappings(root, path) {
		return root
	}
	return root.With(path, value)
}

// PathOf leads to the field of one of the pod's changes. It is nil if the pod is no longer there.
func (p PodChanges) PathOf(root *yamltree.Node, field string) yamltree.Path {
	base := resolve(root, p.At)
	if base == nil {
		return nil
	}
	return fieldPath(base, field)
}

// classOf names the class that decides a field's value.
var classOf = map[string]string{"priority": "priorityClassName", "preemptionPolicy": "priorityClassName", "overhead": "runtimeClassName"}

// classWasEdited reports whether a person has changed the class that decides a field. The old value must then stay away,
// as admission refuses one that differs from the class's.
func (p PodChanges) classWasEdited(root *yamltree.Node, base yamltree.Path, field string) bool {
	class, hasClass := classOf[lastKey(field)]
	return hasClass && slices.ContainsFunc(p.Changes, func(c Change) bool {
		return lastKey(c.Field) == class && !isAsLeft(root.At(fieldPath(base, c.Field)), c.Now)
	})
}

func lastKey(field string) string { return field[strings.LastIndexByte(field, '.')+1:] }

func leadsThroughMappings(root *yamltree.Node, path yamltree.Path) bool {
	for i, step := range path {
		if parent := root.At(path[:i]); !step.InList && !parent.IsMapping() && !parent.IsEmpty() {
			return false
		}
	}
	return true
}

// isAsLeft reports whether a value is still the one that the run left.
func isAsLeft(current, now *yamltree.Node) bool {
	return yamltree.Equal(current, now) || current.IsEmpty() && now == nil
}

// restore undoes the changes to one field. It returns current itself if a person has given that another shape or value.
func restore(current *yamltree.Node, changes []Change) *yamltree.Node {
	switch first := changes[0]; {
	case first.Made != nil:
		if yamltree.Equal(current, first.Made) {
			return nil
		}
	case first.Key != nil:
		if current.IsMapping() || current.IsEmpty() {
			return restoreMap(current, changes)
		}
	case first.Index != nil || first.entry().IsMapping():
		if current.IsSequence() || current.IsEmpty() {
			return yamltree.NewSequence(restoreList(current.Items(), changes)...)
		}
	case isAsLeft(current, first.Now):
		return first.Was
	case current.IsSequence():
		return yamltree.NewSequence(restoreTerms(current.Content, first.Was.Items(), first.Now.Items())...)
	}
	return current
}

func restoreMap(current *yamltree.Node, changes []Change) *yamltree.Node {
	have := current.Lookup()
	restored := map[string]*yamltree.Node{}
	var returning []*yamltree.Node
	for _, c := range changes {
		if c.Key == nil || !yamltree.Equal(have.Get(*c.Key), c.Now) {
			continue // A person has changed the entry since.
		}
		if c.Now == nil {
			returning = append(returning, yamltree.String(*c.Key), c.Was)
		} else {
			restored[*c.Key] = c.Was
		}
	}
	var content []*yamltree.Node
	for key, value := range current.Entries() {
		if was, ours := restored[key.Value]; !ours {
			content = append(content, key, value)
		} else if was != nil {
			content = append(content, key, was)
		}
	}
	return yamltree.NewMapping(append(content, returning...)...)
}

func restoreList(current []*yamltree.Node, changes []Change) []*yamltree.Node {
	return withRemovedEntries(withoutWrittenEntries(current, changes), changes)
}

// withoutWrittenEntries drops the entries that the run added, and gives those that it replaced their old value.
func withoutWrittenEntries(current []*yamltree.Node, changes []Change) []*yamltree.Node {
	// unclaimed has the indexes of the entries that no change has accounted for, by their hash.
	unclaimed := map[uint64][]int{}
	for i, item := range current {
		hash := yamltree.Hash(item)
		unclaimed[hash] = append(unclaimed[hash], i)
	}
	items := slices.Clone(current)
	for _, c := range changes {
		if c.Now == nil {
			continue
		}
		hash := yamltree.Hash(c.Now)
		indexes := unclaimed[hash]
		if len(indexes) == 0 || !yamltree.Equal(current[indexes[0]], c.Now) {
			continue
		}
		if c.Was != nil {
			items[indexes[0]] = c.Was
			unclaimed[hash] = indexes[1:]
			continue
		}
		// The run appended its entry, so of two equal ones it is the later.
		last := len(indexes) - 1
		items[indexes[last]] = nil
		unclaimed[hash] = indexes[:last]
	}
	return slices.DeleteFunc(items, func(item *yamltree.Node) bool { return item == nil })
}

// withRemovedEntries puts the entries that the run removed back where they stood.
func withRemovedEntries(items []*yamltree.Node, changes []Change) []*yamltree.Node {
	present := map[uint64]bool{}
	for _, item := range items {
		present[identityOf(item)] = true
	}
	restored := make([]*yamltree.Node, 0, len(items)+len(changes))
	for _, c := range changes {
		if c.Now != nil || c.Was == nil || c.Index == nil {
			continue
		}
		if !c.Twin && present[identityOf(c.Was)] {
			continue // A person has put it back already, perhaps with other settings.
		}
		before := min(max(*c.Index-len(restored), 0), len(items))
		restored = append(restored, items[:before]...)
		restored = append(restored, withBlockText(c.Was))
		items = items[before:]
	}
	return append(restored, items...)
}

// withBlockText makes block scalars of an entry's texts of several lines, such as a patch. The record holds them as JSON.
func withBlockText(entry *yamltree.Node) *yamltree.Node {
	for key, value := range entry.Entries() {
		if strings.Contains(value.Text(), "\n") {
			entry = entry.Set(key.Value, yamltree.Literal(value.Text()))
		}
	}
	return entry
}

var requirementLists = []string{"matchExpressions", "matchFields"}

// restoreTerms undoes a change to node selector terms that a person has edited since. Each term that came
// from the run goes back to the one that it was made from, with the person's edits to it.
func restoreTerms(current, was, now []*yamltree.Node) []*yamltree.Node {
	var restored []*yamltree.Node
	for j, i := range yamltree.Align(now, current) {
		term := current[j]
		if moved := slices.IndexFunc(now, func(n *yamltree.Node) bool { return yamltree.Equal(term, n) }); moved >= 0 {
			i = moved
		}
		if i >= 0 && (likeness(now[i], term) > 0 || yamltree.Equal(now[i], term)) {
			term = restoreTerm(term, originOf(now[i], was), now[i])
		}
		if term != nil && !yamltree.Contains(restored, term) {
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
		if !slices.ContainsFunc(now, cameFromTerm) && !yamltree.Contains(restored, term) {
			restored = append(restored, term)
		}
	}
	return restored
}

// likeness scores two terms: 2 for each requirement that both have, and 1 for each that has only its key in both.
func likeness(a, b *yamltree.Node) int {
	count := 0
	for _, list := range requirementLists {
		others := b.Get(list).Items()
		for _, r := range a.Get(list).Items() {
			hasSameKey := func(other *yamltree.Node) bool { return yamltree.Equal(r.Get("key"), other.Get("key")) }
			if yamltree.Contains(others, r) {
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
