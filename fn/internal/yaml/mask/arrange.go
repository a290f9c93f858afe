package mask

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Arrange orders the new keys of the wanted data so that none lands inside a condition: where a mapping ends
// in one, they go first, right under its key. It reports false if the wanted data lacks a key that the
// template prints lines under.
func (t *Template) Arrange(want *yamltree.Node) (arranged *yamltree.Node, safe bool) {
	if !t.HasExpressions() {
		return want, true
	}
	safe = true
	return t.arrange(nil, t.Root, want, &safe), safe
}

func (t *Template) arrange(key, old, want *yamltree.Node, safe *bool) *yamltree.Node {
	if old == want || old == nil || old.Kind != want.Kind || !t.interleaved(key, old) {
		return want
	}
	if want.IsSequence() && len(want.Content) == len(old.Content) {
		items := make([]*yamltree.Node, len(want.Content))
		for i, item := range want.Content {
			items[i] = t.arrange(nil, old.Content[i], item, safe)
		}
		return old.WithItems(items)
	}
	if !want.IsMapping() {
		return want
	}
	var added, kept []*yamltree.Node
	had, wanted := old.Lookup(), want.Lookup()
	addsFirst := !t.endsPlainly(key, old)
	for childKey, child := range want.Entries() {
		switch before := had.Get(childKey.Value); {
		case addsFirst && before == nil && childKey.Markup == nil:
			added = append(added, yamltree.LeadingKey(childKey.Value), child)
		case before != nil && wanted.Get(childKey.Value) == child:
			kept = append(kept, childKey, t.arrange(childKey, before, child, safe))
		default:
			kept = append(kept, childKey, child)
		}
	}
	for childKey, child := range old.Entries() {
		if *safe && wanted.Get(childKey.Value) == nil && t.shapes(childKey, child) {
			*safe = false
		}
	}
	return yamltree.NewMapping(slices.Concat(added, kept)...)
}

// endsPlainly reports whether a new key can follow a mapping's last line. It must be printed whenever the mapping's
// own key is, and must not come between the mapping and further lines of it.
func (t *Template) endsPlainly(key, mapping *yamltree.Node) bool {
	if key == nil {
		key = mapping
	}
	end := int(mapping.End)
	lineEnd := yamltree.LineEnd(t.Text, end)
	if t.branchAt(lineEnd) != t.branchAt(int(key.Start)) {
		return false
	}
	lastLine := t.between(yamltree.LineStart(t.Text, end), lineEnd)
	if slices.ContainsFunc(lastLine, func(x expression) bool { return x.controls() || t.joinsNextLine(x) }) {
		return false
	}
	return !t.goesOn(mapping)
}

// goesOn reports whether lines after a block mapping's last token may still belong to it.
func (t *Template) goesOn(mapping *yamltree.Node) bool {
	if !mapping.IsMapping() || mapping.Style != yamltree.Block {
		return false
	}
	return t.hasLinesUnder(int(mapping.End), t.columnOf(mapping)-1, false)
}

// interleaved reports whether conditions, loops or printed lines stand in a value or right after it.
func (t *Template) interleaved(key, value *yamltree.Node) bool {
	start := value.Start
	if key != nil && key.End > 0 {
		start = min(start, key.End)
	}
	return slices.ContainsFunc(t.between(int(start), t.nextToken(value)), func(x expression) bool {
		return x.controls() || x.injects || x.output.mayHaveLines() || t.joinsNextLine(x)
	})
}
