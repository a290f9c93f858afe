package chart

import (
	"fmt"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Field is a Source with its paths resolved for one pod.
type Field struct {
	Source
	Name  string
	Paths []yamltree.Path
}

func (s Source) bind(name string, member yamltree.Path) Field {
	field := Field{Source: s, Name: name}
	for _, path := range s.From {
		field.Paths = append(field.Paths, resolvePath(path, member))
	}
	return field
}

// Render is what the chart makes of the field with these values, which include the chart's defaults.
// If that cannot be known, the second result says why.
func (f Field) Render(values *yamltree.Node) (rendered *yamltree.Node, unknown string) {
	if f.Opaque {
		return nil, "the chart works it out in a way that is not known"
	}
	var taken *yamltree.Node
	for _, path := range f.Paths {
		value := WithoutNulls(values.At(path))
		if !IsBlank(value) && value.Type() != TypeOf(f.Name) {
			return nil, fmt.Sprintf("%s is %s, not %s", path, value.Type(), TypeOf(f.Name))
		}
		taken = join(taken, value)
		wins := !IsBlank(value) || f.EmptyWins && value != nil
		if wins && !f.Merge {
			break
		}
	}
	if IsBlank(taken) {
		if f.Computed && len(f.Paths) > 0 {
			return nil, fmt.Sprintf("the chart works out a default that %s would replace", f.Paths[0])
		}
		taken = f.Implied
	}
	for _, part := range f.Ignores {
		taken = taken.Set(part, nil)
	}
	return join(f.Fixed, taken), ""
}

// valueFor is the value for one of the field's paths that brings it to want, if any does.
func (f Field) valueFor(values *yamltree.Node, path yamltree.Path, want *yamltree.Node) *yamltree.Node {
	old := WithoutNulls(values.At(path))
	supplied := f.Fixed
	if f.Merge {
		supplied, _ = f.Render(values.With(path, nil))
		supplied = Subtract(supplied, f.Implied)
	}
	// What the value repeats from another level stays, as only what must change is changed.
	complete := want
	if repeated := Subtract(supplied, old); repeated != nil {
		complete = Subtract(want, repeated)
	}
	for _, part := range f.Ignores {
		complete = complete.Set(part, old.Get(part))
	}
	return complete
}
