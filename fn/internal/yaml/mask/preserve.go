package mask

import (
	"maps"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Preserves checks an edited template, whose masked data is already known to be right: it has the same
// expressions, they bear on as much of the data, and nothing was added under a condition of its own.
func (t *Template) Preserves(edited *Template) bool {
	if !t.HasExpressions() && !edited.Masked() {
		return true
	}
	before, after := t.texts(), edited.texts()
	// Where nothing is masked, an alias may be written out with the expressions in its strings.
	copied := t.Anchors && !t.Masked() && !edited.Masked() && maps.Equal(setOf(before), setOf(after))
	if !copied && !slices.Equal(before, after) {
		return false
	}
	if t.Anchors && t.uses(t.Root) != edited.uses(edited.Root) {
		return false
	}
	return edited.addsPlainly(t.Root, edited.Root, edited.Root)
}

func (t *Template) texts() []string {
	texts := make([]string, len(t.expressions))
	for i, x := range t.expressions {
		texts[i] = t.Source[x.start:x.end]
	}
	return texts
}

func setOf(texts []string) map[string]bool {
	set := map[string]bool{}
	for _, text := range texts {
		set[text] = true
	}
	return set
}

// uses counts the scalars of the expanded data that have an expression, and the aliases that stand for conditions.
func (t *Template) uses(n *yamltree.Node) int {
	count := 0
	switch {
	case n.Kind == yamltree.Scalar && t.Opaque(n):
		count++
	case n.Kind != yamltree.Scalar && n.Alias() != nil && t.shapes(nil, n):
		count++
	}
	for _, child := range n.Content {
		count += t.uses(child)
	}
	return count
}

// addsPlainly reports whether each key and item that n has beyond old is in the branch of its owner.
func (t *Template) addsPlainly(old, n, owner *yamltree.Node) bool {
	if n.Alias() != nil || !t.interleaved(owner, n) {
		return true
	}
	oldItems := old.Items()
	for i, item := range n.Items() {
		isNew := i >= len(oldItems)
		if isNew && !t.SameBranch(owner, item) {
			return false
		}
		if !isNew && !t.addsPlainly(oldItems[i], item, item) {
			return false
		}
	}
	had, has := old.Lookup(), n.Lookup()
	for key, value := range n.Entries() {
		before := had.Get(key.Value)
		if before == nil && !t.SameBranch(owner, key) {
			return false
		}
		if before != nil && has.Get(key.Value) == value && !t.addsPlainly(before, value, key) {
			return false
		}
	}
	return true
}
