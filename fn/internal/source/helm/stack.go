package helm

import (
	"fmt"
	"slices"
	"strings"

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
	// The chart's defaults may undo whatever is written before them.
	deciding := max(s.deciding(path), slices.IndexFunc(s, func(l *layer) bool { return l.isFromEntry }))
	if deciding >= 0 && s[deciding].isEditable() {
		return deciding
	}
	best := -1
	for i := deciding + 1; i < len(s); i++ {
		if !s[i].isEditable() {
			continue
		}
		// A trial proposes all that it can for the lowest layer that is still to be agreed.
		if s[i].agreement != nil && s[i].agreement.isOpen {
			return i
		}
		if best < 0 || s[i].preference() >= s[best].preference() {
			best = i
		}
	}
	return best
}

// preference ranks the layers for a new value. The holder's own comes first if it exists, and last if not.
func (l *layer) preference() int {
	switch {
	case l.isMain && l.outermost().input != nil:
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
	own, whyNot := edited[:index].override(destination, write, defaults)
	if whyNot != "" {
		return nil, whyNot
	}
	destination.set(write.Path, own)
	if !chart.Same(chart.WithoutNulls(chart.Coalesce(defaults, edited.values()).At(write.Path)), write.Value) {
		return nil, fmt.Sprintf("another layer of values than %s has the last word on %s", destination.name, write.Path)
	}
	return edited, ""
}

// override is the value that a layer above these needs for a write, or else why it cannot have one.
func (s stack) override(above *layer, write chart.Write, defaults *yamltree.Node) (*yamltree.Node, string) {
	if list := listOn(write.Path); list != nil {
		if above.values.At(list) == nil {
			return nil, fmt.Sprintf("%s is a list that %s would have to repeat", list, above.name)
		}
		return write.Value, ""
	}
	old := above.values.At(write.Path)
	below := chart.Coalesce(defaults, s.values()).At(write.Path)
	own := chart.Override(chart.WithoutNulls(below), old, write.Value)
	deletable := defaults.At(write.Path)
	for _, l := range s {
		if l.isDefaults && !above.isDefaults {
			deletable = chart.Coalesce(deletable, l.values.At(write.Path))
		}
	}
	if above.dropsNulls {
		deletable = nil
	}
	switch {
	case hasUselessNull(own, old, deletable):
		return nil, fmt.Sprintf("an entry of %s would have to be deleted, which a null in %s does not do", write.Path, above.name)
	case countExpressions(own) > countExpressions(old):
		return nil, fmt.Sprintf("%s would have to repeat a template expression", write.Path)
	default:
		return own, ""
	}
}

// listOn is the path of the first list that a path leads through, or nil.
func listOn(path yamltree.Path) yamltree.Path {
	if i := slices.IndexFunc(path, func(step yamltree.Step) bool { return step.InList }); i >= 0 {
		return path[:i]
	}
	return nil
}

func countExpressions(n *yamltree.Node) int {
	if n == nil {
		return 0
	}
	count := strings.Count(n.Value, "{{") + strings.Count(n.Value, "${")
	for _, child := range n.Content {
		count += countExpressions(child)
	}
	return count
}

func (s stack) whyNoDestination(path yamltree.Path) string {
	if deciding := s.deciding(path); deciding >= 0 {
		return fmt.Sprintf("%s is set in %s, which %s", path, s[deciding].name, s[deciding].whyReadOnly())
	}
	if hidden := s.hiding(path, 0); hidden != nil {
		return whyHidden(hidden, path)
	}
	for _, l := range slices.Backward(s) {
		if l.resource != nil {
			return l.name + " " + l.whyReadOnly()
		}
	}
	return "the release has no values that can be edited"
}

func (l *layer) whyReadOnly() string {
	switch {
	case l.resource == nil:
	case l.resource.File.IsOutside && l.resource.File.Path == "":
		return "a chart's template makes"
	case l.resource.File.IsOutside:
		return "is not among the paths (add " + l.resource.File.Name + ")"
	case l.resource.File.IsGenerated():
		return "says DO NOT EDIT"
	case l.agreement != nil && !l.takesOnlyMigrations:
		return "is shared with deployments that must not get the same"
	}
	return "cannot be edited"
}

func whyHidden(hidden *layer, path yamltree.Path) string {
	return fmt.Sprintf("%s cannot be seen and may set %s", hidden.name, path)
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

// hasUselessNull reports whether a value has a new null for a key that is no default. Helm would render that null.
func hasUselessNull(value, old, defaults *yamltree.Node) bool {
	for key, child := range value.Entries() {
		wasNull := old.Get(key.Value) != nil && old.Get(key.Value).IsNull()
		if child.IsNull() && !wasNull && defaults.Get(key.Value) == nil {
			return true
		}
		if hasUselessNull(child, old.Get(key.Value), defaults.Get(key.Value)) {
			return true
		}
	}
	return false
}
