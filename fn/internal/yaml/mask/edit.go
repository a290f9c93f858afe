package mask

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// OrderNewKeys orders the new keys of the wanted data so that none lands inside a condition: where a mapping ends
// in one, they go first, right under its key. It reports false if the wanted data lacks a key that the
// template prints lines under.
func (t *Template) OrderNewKeys(want *yamltree.Node) (ordered *yamltree.Node, safe bool) {
	if !t.HasExpressions() {
		return want, true
	}
	safe = true
	return t.orderNewKeys(nil, t.Root, want, &safe), safe
}

func (t *Template) orderNewKeys(key, old, want *yamltree.Node, safe *bool) *yamltree.Node {
	if old == want || old == nil || old.Kind != want.Kind || !t.hasControlOrLines(key, old) {
		return want
	}
	if want.IsSequence() && len(want.Content) == len(old.Content) {
		items := make([]*yamltree.Node, len(want.Content))
		for i, item := range want.Content {
			items[i] = t.orderNewKeys(nil, old.Content[i], item, safe)
		}
		return old.WithItems(items)
	}
	if !want.IsMapping() {
		return want
	}
	var added, kept []*yamltree.Node
	had, wanted := old.Lookup(), want.Lookup()
	addsFirst := !t.canAppendKey(key, old)
	for childKey, child := range want.Entries() {
		switch before := had.Get(childKey.Value); {
		case addsFirst && before == nil && childKey.Markup == nil:
			added = append(added, yamltree.LeadingKey(childKey.Value), child)
		case before != nil && wanted.Get(childKey.Value) == child:
			kept = append(kept, childKey, t.orderNewKeys(childKey, before, child, safe))
		default:
			kept = append(kept, childKey, child)
		}
	}
	for childKey, child := range old.Entries() {
		if *safe && wanted.Get(childKey.Value) == nil && t.decidesEntries(childKey, child) {
			*safe = false
		}
	}
	return yamltree.NewMapping(slices.Concat(added, kept)...)
}

// canAppendKey reports whether a new key can follow a mapping's last line. It must be printed whenever the mapping's
// own key is, and must not come between the mapping and further lines of it.
func (t *Template) canAppendKey(key, mapping *yamltree.Node) bool {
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
	return !t.mayContinue(mapping)
}

// mayContinue reports whether lines after a block mapping's last token may still belong to it.
func (t *Template) mayContinue(mapping *yamltree.Node) bool {
	if !mapping.IsMapping() || mapping.Style != yamltree.Block {
		return false
	}
	return t.hasLinesUnder(int(mapping.End), t.columnOf(mapping)-1, false)
}

// hasControlOrLines reports whether conditions, loops or printed lines stand in a value or right after it.
func (t *Template) hasControlOrLines(key, value *yamltree.Node) bool {
	start := value.Start
	if key != nil && key.End > 0 {
		start = min(start, key.End)
	}
	return slices.ContainsFunc(t.between(int(start), t.nextToken(value)), func(x expression) bool {
		return x.controls() || x.printsLines || x.output.mayHaveLines() || t.joinsNextLine(x)
	})
}

// Preserves checks an edited template, whose masked data is already known to be right: it has the same
// expressions, they bear on as much of the data, and nothing was added under a condition of its own.
func (t *Template) Preserves(edited *Template) bool {
	if !t.HasExpressions() && !edited.Masked() {
		return true
	}
	before, after := t.texts(), edited.texts()
	distinct := func(texts []string) []string { return slices.Compact(slices.Sorted(slices.Values(texts))) }
	// Where nothing is masked, an alias may be written out with the expressions in its strings.
	copied := t.Anchors && !t.Masked() && !edited.Masked() && slices.Equal(distinct(before), distinct(after))
	if !copied && !slices.Equal(before, after) {
		return false
	}
	if t.Anchors && t.uses(t.Root) != edited.uses(edited.Root) {
		return false
	}
	return edited.addsUnconditionally(t.Root, edited.Root, edited.Root)
}

func (t *Template) texts() []string {
	texts := make([]string, len(t.expressions))
	for i, x := range t.expressions {
		texts[i] = t.Source[x.start:x.end]
	}
	return texts
}

// uses counts the scalars of the expanded data that have an expression, and the aliases that stand for conditions.
func (t *Template) uses(n *yamltree.Node) int {
	count := 0
	switch {
	case n.Kind == yamltree.Scalar && t.Opaque(n):
		count++
	case n.Kind != yamltree.Scalar && n.Alias() != nil && t.decidesEntries(nil, n):
		count++
	}
	for _, child := range n.Content {
		count += t.uses(child)
	}
	return count
}

// addsUnconditionally reports whether each key and item that n has beyond old is in the branch of its owner.
func (t *Template) addsUnconditionally(old, n, owner *yamltree.Node) bool {
	if n.Alias() != nil || !t.hasControlOrLines(owner, n) {
		return true
	}
	oldItems := old.Items()
	for i, item := range n.Items() {
		isNew := i >= len(oldItems)
		if isNew && !t.SameBranch(owner, item) {
			return false
		}
		if !isNew && !t.addsUnconditionally(oldItems[i], item, item) {
			return false
		}
	}
	had, has := old.Lookup(), n.Lookup()
	for key, value := range n.Entries() {
		before := had.Get(key.Value)
		if before == nil && !t.SameBranch(owner, key) {
			return false
		}
		if before != nil && has.Get(key.Value) == value && !t.addsUnconditionally(before, value, key) {
			return false
		}
	}
	return true
}
