package patch

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// directive is the key by which a merge patch deletes or replaces what it would otherwise merge with.
const directive = "$patch"

var (
	null    = &yamltree.Node{Value: "null"}
	replace = yamltree.String("replace")
)

func (s Step) adaptMerge(patch *yamltree.Node) *yamltree.Node {
	patch = s.withNewKeys(patch, s.Before, s.After)
	got, err := Apply(patch, s.Before)
	if err != nil {
		return patch
	}
	return s.adaptValue(position{}, patch, s.Before, got, s.After)
}

// withNewKeys renames each migrated label that the patch sets or deletes.
func (s Step) withNewKeys(patch, before, after *yamltree.Node) *yamltree.Node {
	if !patch.IsMapping() {
		return patch
	}
	content := slices.Clone(patch.Content)
	for i := 0; i < len(content); i += 2 {
		key := content[i].Value
		// A label that the patch deletes has its new key only in the resource before the patch.
		holder := after
		if content[i+1].IsNull() {
			holder = before
		}
		if s.isRenamed(key, holder) && patch.Get(s.Renames[key]) == nil {
			content[i] = yamltree.RenamedKey(key, s.Renames[key])
		}
		content[i+1] = s.withNewKeys(content[i+1], before.Get(key), after.Get(key))
	}
	if slices.Equal(content, patch.Content) {
		return patch
	}
	return yamltree.NewMapping(content...)
}

// adaptValue returns what the patch must have at a position to turn before into want, or nil for nothing.
// written is what it has there now, which turns before into got.
func (s Step) adaptValue(at position, written, before, got, want *yamltree.Node) *yamltree.Node {
	switch {
	case at.same(got, want), written == nil && !s.MayExtend:
		return written
	case at.isAbsent(want) && at.isAbsent(before):
		return nil
	case at.isAbsent(want):
		return null
	case want.IsSequence():
		return adaptList(at.key, written, before, want)
	case !want.IsMapping():
		return want
	case discardsBase(written):
		// What the base has must still go, so the patch replaces the mapping and does not merge with it.
		replacement := yamltree.NewMapping(append([]*yamltree.Node{yamltree.Bare(directive), replace}, want.Content...)...)
		return s.inWrittenOrder(written, replacement)
	}
	for _, name := range keysOf(want, got) {
		adapted := s.adaptValue(at.child(name), written.Get(name), before.Get(name), got.Get(name), want.Get(name))
		written = written.Set(name, adapted)
	}
	// An empty mapping merges nothing, unless it is what makes the field.
	if at.isAbsent(written) || written.IsEmpty() && before.IsMapping() {
		return nil
	}
	return written
}

// discardsBase reports whether a patch's value takes away all that the base has there.
func discardsBase(written *yamltree.Node) bool {
	if written == nil {
		return false
	}
	said := written.Get(directive).Text()
	return written.IsNull() || said == "delete" || said == "replace"
}

func hasDirective(item *yamltree.Node) bool { return item.Get(directive) != nil }

// adaptList returns the list that a patch needs. kustomize replaces every scheduling list but the spread constraints,
// which it merges by their topology key. So dropping one of those takes a directive.
func adaptList(key string, written, before, want *yamltree.Node) *yamltree.Node {
	dropsEntry := key == schedule.Spread.Key() && slices.ContainsFunc(before.Items(), func(own *yamltree.Node) bool {
		return indexOf(want.Content, own) < 0
	})
	if dropsEntry || slices.ContainsFunc(written.Items(), hasDirective) {
		return yamltree.NewSequence(append(slices.Clone(want.Content), yamltree.NewMapping(yamltree.Bare(directive), replace))...)
	}
	return want
}
