package helm

import (
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// stack is the layers of one release. Each wins over those before it.
type stack []*layer

// values are those of all layers that can be seen, as they are to be.
func (s stack) values() *yamltree.Node {
	var merged *yamltree.Node
	for _, l := range s {
		merged = chart.Coalesce(merged, l.values)
	}
	return merged
}

// input is values as they came.
func (s stack) input() *yamltree.Node {
	var merged *yamltree.Node
	for _, l := range s {
		merged = chart.Coalesce(merged, l.input)
	}
	return merged
}

// deciding is the index of the last layer that has a value at a path, or -1.
func (s stack) deciding(path yamltree.Path) int {
	// A list is replaced whole, so the layer that has it decides about all that is in it.
	if i := slices.IndexFunc(path, func(step yamltree.Step) bool { return step.InList }); i >= 0 {
		path = path[:i]
	}
	for i, l := range slices.Backward(s) {
		if l.values.At(path) != nil {
			return i
		}
	}
	return -1
}

// hiding returns the last layer from an index on that cannot be seen and may set a path, or nil.
func (s stack) hiding(path yamltree.Path, from int) *layer {
	for _, l := range slices.Backward(s[from:]) {
		if l.isHidden && (chart.HasPrefix(path, l.hides) || chart.HasPrefix(l.hides, path)) {
			return l
		}
	}
	return nil
}

// destination is the index of the layer to write a path to, or -1. That is the one that decides it, if it can
// be edited. Else it is a later one: one that has values already, and the carrier's own before any other.
func (s stack) destination(path yamltree.Path) int {
	deciding := s.deciding(path)
	if deciding >= 0 && s[deciding].isEditable() {
		return deciding
	}
	best := -1
	for i := deciding + 1; i < len(s); i++ {
		if s[i].isEditable() && (best < 0 || s[i].preference() >= s[best].preference()) {
			best = i
		}
	}
	return best
}

func (l *layer) preference() int {
	switch {
	case l.isMain && l.input != nil:
		return 2
	case l.isMain:
		return 0
	default:
		return 1
	}
}

// with returns a copy of the layers that gives a path its new value over the chart's defaults,
// or else says why there is none.
func (s stack) with(write chart.Write, defaults *yamltree.Node) (stack, string) {
	index := s.destination(write.Path)
	if index < 0 {
		return nil, s.whyNoDestination(write.Path)
	}
	edited := make(stack, len(s))
	for i, l := range s {
		edited[i] = new(*l)
	}
	// A key of a map that is to go has to go from every layer, as the maps are merged.
	for _, l := range edited[:index] {
		if l.isEditable() {
			l.set(write.Path, withoutOtherKeys(l.values.At(write.Path), write.Value))
		}
	}
	destination := edited[index]
	own := write.Value
	if !slices.ContainsFunc(write.Path, func(step yamltree.Step) bool { return step.InList }) {
		below := chart.Coalesce(defaults, edited[:index].values()).At(write.Path)
		old := destination.values.At(write.Path)
		own = chart.Override(chart.WithoutNulls(below), old, write.Value)
		deletable := defaults.At(write.Path)
		if destination.dropsNulls {
			deletable = nil
		}
		if hasVainNull(own, old, deletable) {
			return nil, fmt.Sprintf("an entry of %s would have to be deleted, which a null in %s does not do", write.Path, destination.name)
		}
	} else if destination.values.At(write.Path[:len(write.Path)-1]) == nil && s.deciding(write.Path) != index {
		return nil, s.whyNoDestination(write.Path)
	}
	destination.set(write.Path, own)
	if !chart.Same(chart.WithoutNulls(chart.Coalesce(defaults, edited.values()).At(write.Path)), write.Value) {
		return nil, fmt.Sprintf("another layer of values than %s has the last word on %s", destination.name, write.Path)
	}
	return edited, ""
}

func (s stack) whyNoDestination(path yamltree.Path) string {
	if deciding := s.deciding(path); deciding >= 0 {
		return fmt.Sprintf("%s is set in %s, which cannot be edited", path, s[deciding].name)
	}
	if hidden := s.hiding(path, 0); hidden != nil {
		return whyHidden(hidden, path)
	}
	return "the release has no values that can be edited"
}

func whyHidden(hidden *layer, path yamltree.Path) string {
	return fmt.Sprintf("%s cannot be seen and may set %s", hidden.name, path)
}

// set changes a value of the layer. Nil deletes it, with the mappings that this empties.
func (l *layer) set(path yamltree.Path, value *yamltree.Node) {
	if value == nil {
		l.values = l.values.Prune(path, 0)
	} else {
		l.values = l.values.With(path, value)
	}
}

// withoutOtherKeys takes from the maps in a value the keys that those of want lack. It is nil if that empties it.
func withoutOtherKeys(value, want *yamltree.Node) *yamltree.Node {
	kept := value
	for key, child := range value.Entries() {
		switch wanted := want.Get(key.Value); {
		case child.IsNull():
		case wanted == nil:
			kept = kept.Set(key.Value, nil)
		default:
			kept = kept.Set(key.Value, withoutOtherKeys(child, wanted))
		}
	}
	if kept != value && kept.IsEmpty() {
		return nil
	}
	return kept
}

// hasVainNull reports whether a value has a new null for a key that is no default. Helm would render that null.
func hasVainNull(value, old, defaults *yamltree.Node) bool {
	for key, child := range value.Entries() {
		wasNull := old.Get(key.Value) != nil && old.Get(key.Value).IsNull()
		if child.IsNull() && !wasNull && defaults.Get(key.Value) == nil {
			return true
		}
		if hasVainNull(child, old.Get(key.Value), defaults.Get(key.Value)) {
			return true
		}
	}
	return false
}

// take adopts the values of a copy of the layers.
func (s stack) take(edited stack) {
	for i, l := range s {
		l.values = edited[i].values
	}
}
