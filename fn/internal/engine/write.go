package engine

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yamltree"
)

// write puts the difference between two placements into the resource's data.
// If tracked, it returns the changes to record, in the order in which to undo them.
func (p *pod) write(before, after *schedule.Placement, tracked bool) []track.Change {
	changed := schedule.Differences(before, after)
	if changed == 0 {
		return nil
	}
	base := len(p.site.Base)
	fieldOf := func(path yamltree.Path) string {
		keys := make([]string, 0, len(path))
		for _, step := range path[base:] {
			keys = append(keys, step.Key)
		}
		return strings.Join(keys, ".")
	}

	// First write out what the operator would otherwise stop applying, and what its schema requires.
	root := p.root
	var made, changes []track.Change
	write := func(path yamltree.Path, value *yamltree.Node) {
		root = root.With(path, value)
		made = append(made, track.Change{Field: fieldOf(path), Made: value})
	}
	seed := p.site.Pod.Seed
	if seed != nil && p.site.Pod.Create != "" && root.At(p.site.Object).IsEmpty() {
		write(p.site.Object, seed)
	}
	for f := range changed.All() {
		for key, value := range seed.Entries() {
			if path := p.site.Object.Child(key.Value); p.site.Pod.NeedsSeed(f.Part()) && after.Filled().Has(f) && root.At(path).IsNull() {
				write(path, value)
			}
		}
		if unit, at := p.fallback(root, f), p.layout.places[f]; !unit.IsEmpty() {
			write(p.site.Object.Child(at.keys[:at.unit]...), unit)
		}
	}

	for f := range changed.All() {
		path := p.pathOf(f)
		was := root.At(path)
		now, err := p.spellings.rebase(f, was, before, after)
		if err != nil {
			p.report(finding.New(finding.InvalidInput, "%s cannot be written: %v", path, err), path)
			return nil
		}
		if now.IsEmpty() {
			root = root.Prune(path, base)
		} else {
			root = root.With(path, now)
		}
		if tracked {
			changes = append(changes, track.Diff(fieldOf(path), was, now)...)
		}
	}
	if len(made) > 0 && (yamltree.Equal(root.At(p.site.Object), seed) || yamltree.Equal(root, p.root)) {
		return nil // Only a default of the operator's was to be removed, which cannot be said.
	}
	if p.root = root; !tracked {
		return nil
	}
	slices.Reverse(made)
	return append(changes, made...)
}
