package chart

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Coalesce lays values over others as Helm does: maps merge, and anything else replaces.
// A null stays in the result, where it reads as absent and still hides what lies below.
func Coalesce(below, above *yamltree.Node) *yamltree.Node {
	if above == nil {
		return below
	}
	if !below.IsMapping() || !above.IsMapping() {
		return above
	}
	if below.IsEmpty() {
		return above
	}
	content := slices.Clone(above.Content)
	lower, upper := below.Lookup(), above.Lookup()
	for i := 0; i < len(content); i += 2 {
		content[i+1] = Coalesce(lower.Get(content[i].Value), content[i+1])
	}
	for key, value := range below.Entries() {
		if upper.Get(key.Value) == nil && lower.Get(key.Value) == value { // Of two equal keys, the last counts.
			content = append(content, yamltree.String(key.Value), value)
		}
	}
	if slices.Equal(content, above.Content) {
		return above
	}
	return yamltree.NewMapping(content...)
}

// Override returns the least value that Coalesce turns into want when it is laid over below.
// What old, the value that it replaces, spells out stays spelled out. The result is nil if none is needed.
func Override(below, old, want *yamltree.Node) *yamltree.Node {
	switch {
	case Same(below, want) && (old == nil || IsBlank(want)):
		return nil
	case below.IsMapping() && (want.IsMapping() || want == nil):
		return overrideKeys(below, old, want)
	case want != nil:
		return want
	case below.IsSequence():
		return yamltree.NewSequence()
	default:
		return yamltree.String("")
	}
}

func overrideKeys(below, old, want *yamltree.Node) *yamltree.Node {
	var content []*yamltree.Node
	for key, value := range want.Entries() {
		own := Override(below.Get(key.Value), old.Get(key.Value), value)
		if below.Get(key.Value) == nil {
			own = value
		}
		if own != nil {
			content = append(content, key, own)
		}
	}
	for key, value := range below.Entries() {
		if want.Get(key.Value) == nil && !value.IsNull() {
			content = append(content, yamltree.String(key.Value), &yamltree.Node{Value: "null"})
		}
	}
	return yamltree.NewMapping(content...)
}

// IsBlank reports whether a value is absent, null, "", {} or [].
func IsBlank(n *yamltree.Node) bool {
	return n.IsEmpty() || n.Kind == yamltree.Scalar && n.Value == ""
}

// WithoutNulls takes the nulls out of a value's maps, as Helm does when they have deleted a default.
func WithoutNulls(n *yamltree.Node) *yamltree.Node {
	if n.IsNull() {
		return nil
	}
	cleaned := n
	for key, value := range n.Entries() {
		cleaned = cleaned.Set(key.Value, WithoutNulls(value))
	}
	return cleaned
}

// Same reports whether two values of a scheduling field mean the same.
func Same(a, b *yamltree.Node) bool {
	return Subtract(a, b) == nil && Subtract(b, a) == nil
}

// Subtract returns the entries of a value that another lacks, or nil if there are none.
// A map's entries are those of its values, and a list's are its items in any order.
func Subtract(value, other *yamltree.Node) *yamltree.Node {
	var rest []*yamltree.Node
	switch {
	case value.IsMapping():
		for key, child := range value.UniqueEntries() {
			if left := subtractEntry(child, other.Get(key.Value)); left != nil {
				rest = append(rest, key, left)
			}
		}
	case value.IsSequence():
		rest = slices.DeleteFunc(slices.Clone(value.Content), func(item *yamltree.Node) bool { return yamltree.Contains(other.Items(), item) })
	case IsBlank(value) || yamltree.Equal(value, other):
		return nil
	default:
		return value
	}
	if len(rest) == 0 {
		return nil
	}
	return &yamltree.Node{Kind: value.Kind, Content: rest}
}

// subtractEntry is Subtract for the value of a key, where "" counts: a node label may have that value.
func subtractEntry(value, other *yamltree.Node) *yamltree.Node {
	if value.Type() == yamltree.Text && !yamltree.Equal(value, other) {
		return value
	}
	return Subtract(value, other)
}

// join merges two values of a field as charts do: lists are appended, and in maps the first wins.
func join(first, second *yamltree.Node) *yamltree.Node {
	switch {
	case IsBlank(first):
		return second
	case IsBlank(second):
		return first
	case first.IsSequence():
		return yamltree.NewSequence(slices.Concat(first.Content, second.Items())...)
	default:
		return Coalesce(second, first)
	}
}

// IsPrivate reports whether a path has a key that starts with "_". A chart's users are not meant to set such a value.
func IsPrivate(path yamltree.Path) bool {
	return slices.ContainsFunc(path, func(step yamltree.Step) bool { return strings.HasPrefix(step.Key, "_") })
}

// HasPrefix reports whether a path leads to prefix or below it.
func HasPrefix(path, prefix yamltree.Path) bool {
	return len(path) >= len(prefix) && slices.Equal(path[:len(prefix)], prefix)
}

func isItem(member yamltree.Path) bool { return len(member) > 0 && member[len(member)-1].InList }

// IndexOfPath is the index of a path in a list, or -1.
func IndexOfPath(paths []yamltree.Path, path yamltree.Path) int {
	return slices.IndexFunc(paths, func(other yamltree.Path) bool { return slices.Equal(other, path) })
}

// Overlaps reports whether two paths lead to the same value, or one leads into the value of the other.
func Overlaps(a, b yamltree.Path) bool { return HasPrefix(a, b) || HasPrefix(b, a) }
