package chart

import (
	"fmt"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// staleLists keeps the default lists of one version of a chart out of the values for a later one.
// A list in the values replaces the chart's, so a copy would undo whatever the chart has changed since.
type staleLists struct {
	// version is the one that the defaults are from, and own are the release's values without them.
	version string
	own     *yamltree.Node
}

// veto says why a write cannot be made, or is "". Nil allows all. The values include the defaults.
func (s *staleLists) veto(write Write, readers []*reader, values *yamltree.Node) string {
	if s == nil {
		return ""
	}
	// A map is merged with the default at its path, so a list in it that stays the same is not written.
	written := Override(values.At(write.Path), nil, write.Value)
	for _, r := range readers {
		field := r.field
		field.Fixed = nil
		applied, _ := field.Predict(values)
		field.Implied = nil
		given, _ := field.Predict(s.own)
		if sharesList(written, Subtract(applied, given)) {
			return fmt.Sprintf("%s would have to repeat a default list of the chart, which is known only up to version %s (--pull reads it)",
				write.Path, s.version)
		}
	}
	return ""
}

// sharesList reports whether two values have a list in the same place.
func sharesList(a, b *yamltree.Node) bool {
	for key, child := range a.Entries() {
		if sharesList(child, b.Get(key.Value)) {
			return true
		}
	}
	return a.IsSequence() && b.IsSequence()
}
