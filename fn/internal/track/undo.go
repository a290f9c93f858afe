package track

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Undo takes the pod's changes back. What a person has added, changed or deleted since stays as they left it.
// It reports false if the pod is no longer there.
func (p Pod) Undo(root *yamltree.Node) (*yamltree.Node, bool) {
	base := resolve(root, p.At)
	if base == nil {
		return root, false
	}
	pathOf := func(field string) yamltree.Path { return base.Child(strings.Split(field, ".")...) }
	edited := root
	// A field that belongs to a class does not come back beside a class that a person has set.
	classWasEdited := func(field string) bool {
		class := classOf[lastKey(field)]
		return slices.ContainsFunc(p.Changes, func(c Change) bool {
			return lastKey(c.Field) == class && !isAsLeft(edited.At(pathOf(c.Field)), c.Now)
		})
	}
	for changes := p.Changes; len(changes) > 0; {
		first := changes[0]
		if first.filledEmptyValue() {
			root = restoreEmptyValue(root, pathOf(first.Field), first.Was)
			changes = changes[1:]
			continue
		}
		count := 1
		for count < len(changes) && changes[count].Field == first.Field && first.Made == nil && changes[count].Made == nil &&
			!changes[count].filledEmptyValue() {
			count++
		}
		path := pathOf(first.Field)
		current := root.At(path)
		switch restored := restore(current, changes[:count]); {
		case restored == current, classWasEdited(first.Field), !leadsThroughMappings(root, path):
		case restored.IsEmpty():
			root = root.Prune(path, len(base))
		default:
			root = root.With(path, restored)
		}
		changes = changes[count:]
	}
	return root, true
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
func (p Pod) PathOf(root *yamltree.Node, field string) yamltree.Path {
	base := resolve(root, p.At)
	if base == nil {
		return nil
	}
	return base.Child(strings.Split(field, ".")...)
}

// classOf names the class that decides a field's value.
var classOf = map[string]string{"priority": "priorityClassName", "preemptionPolicy": "priorityClassName", "overhead": "runtimeClassName"}

func lastKey(field string) string { return field[strings.LastIndexByte(field, '.')+1:] }

func leadsThroughMappings(root *yamltree.Node, path yamltree.Path) bool {
	for i, step := range path {
		if parent := root.At(path[:i]); !step.InList && !parent.IsMapping() && !parent.IsEmpty() {
			return false
		}
	}
	return true
}

func isAsLeft(current, now *yamltree.Node) bool {
	return yamltree.Equal(current, now) || current.IsEmpty() && now == nil
}

// restore undoes the changes to one field.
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
		switch {
		case c.Key == nil || !yamltree.Equal(have(*c.Key), c.Now):
		case c.Now == nil:
			returning = append(returning, yamltree.String(*c.Key), c.Was)
		default:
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
	places := map[uint64][]int{}
	for i, item := range current {
		places[yamltree.Hash(item)] = append(places[yamltree.Hash(item)], i)
	}
	// claim finds an entry once. Ours were appended, so of two equal ones it is the later, unless it replaced one.
	claim := func(entry *yamltree.Node, first bool) int {
		hash := yamltree.Hash(entry)
		indexes := places[hash]
		if len(indexes) == 0 || !yamltree.Equal(current[indexes[0]], entry) {
			return -1
		}
		if first {
			places[hash] = indexes[1:]
			return indexes[0]
		}
		places[hash] = indexes[:len(indexes)-1]
		return indexes[len(indexes)-1]
	}
	items := slices.Clone(current)
	for _, c := range changes {
		if c.Now != nil {
			if i := claim(c.Now, c.Was != nil); i >= 0 {
				items[i] = c.Was
			}
		}
	}
	items = slices.DeleteFunc(items, func(item *yamltree.Node) bool { return item == nil })

	present := map[uint64]bool{}
	for _, item := range items {
		present[subjectOf(item)] = true
	}
	restored := make([]*yamltree.Node, 0, len(items)+len(changes))
	for _, c := range changes {
		// A person may have put it back already, perhaps with other settings.
		if c.Now == nil && c.Was != nil && c.Index != nil && (c.Twin || !present[subjectOf(c.Was)]) {
			count := min(max(*c.Index-len(restored), 0), len(items))
			restored, items = append(append(restored, items[:count]...), withBlockText(c.Was)), items[count:]
		}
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
