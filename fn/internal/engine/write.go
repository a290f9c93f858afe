package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// write puts the difference between two placements into the resource's data.
// If tracked, it returns the changes to record, in the order in which to undo them.
func (p *pod) write(before, after *schedule.Placement, tracked bool) []track.Change {
	changed := schedule.Differences(before, after)
	if changed == 0 {
		return nil
	}
	// All paths here start at the object that exists.
	original := p.root.At(p.site.Base)
	base, object := original, p.site.Object[len(p.site.Base):]
	fieldOf := func(path yamltree.Path) string {
		keys := make([]string, len(path))
		for i, step := range path {
			keys[i] = step.Key
		}
		return strings.Join(keys, ".")
	}

	// First write out what the operator would otherwise stop applying, and what its schema requires.
	var made, changes []track.Change
	write := func(path yamltree.Path, value *yamltree.Node) {
		base = base.With(path, value)
		made = append(made, track.Change{Field: fieldOf(path), Made: value})
	}
	seed := p.site.Pod.Seed
	if seed != nil && p.site.Pod.Create != "" && base.At(object).IsEmpty() {
		write(object, seed)
	}
	for f := range changed.All() {
		for key, value := range seed.Entries() {
			if path := object.Child(key.Value); p.site.Pod.NeedsSeed(f.Part()) && after.Filled().Has(f) && base.At(path).IsNull() {
				write(path, value)
			}
		}
		if unit, at := p.fallback(p.root, base.At(object), f), p.layout.places[f]; !unit.IsEmpty() {
			write(object.Child(at.keys[:at.unit]...), unit)
		}
	}

	for f := range changed.All() {
		path := object.Child(p.layout.places[f].keys...)
		was := base.At(path)
		now, err := p.spellings.rebase(f, was, before, after)
		if err != nil {
			p.report(finding.New(finding.InvalidInput, "%s cannot be written: %v", f, err), p.pathOf(f))
			return nil
		}
		if now.IsEmpty() {
			base = base.Prune(path, 0)
		} else {
			base = base.With(path, now)
		}
		if tracked {
			changes = append(changes, track.Diff(fieldOf(path), was, now)...)
		}
	}
	if len(made) > 0 && (yamltree.Equal(base.At(object), seed) || yamltree.Equal(base, original)) {
		return nil // Only a default of the operator's was to be removed, which cannot be said.
	}
	if p.root = p.draft.With(p.root, p.site.Base, base); !tracked {
		return nil
	}
	slices.Reverse(made)
	return append(changes, made...)
}
