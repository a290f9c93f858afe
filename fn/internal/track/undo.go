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
