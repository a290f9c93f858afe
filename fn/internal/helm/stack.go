package helm

import (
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

// input is the values of those layers as they came.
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
	if list := listOn(path); list != nil {
		path = list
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
		if l.isHidden && chart.Overlaps(path, l.hides) {
			return l
		}
	}
	return nil
}

// destination is the index of the layer to write a path to, or -1. That is the one that decides it, if it can
// be edited. Else it is the later one with the highest preference.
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

// preference ranks the layers for a new value. The carrier's own comes first if it exists, and last if not.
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

// take adopts the values of a copy of the layers.
func (s stack) take(edited stack) {
	for i, l := range s {
		l.values = edited[i].values
	}
}
