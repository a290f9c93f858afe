package mask

import (
	"slices"
	"sort"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// HasExpressions reports whether the document is a template at all.
func (t *Template) HasExpressions() bool { return len(t.expressions) > 0 }

// Masked reports whether the document is YAML only once its expressions are hidden.
func (t *Template) Masked() bool { return t.Text != t.Source }

// StaysIn reports whether each expression lies in a string of one of the nodes, and bears on nothing else.
func (t *Template) StaysIn(nodes ...*yamltree.Node) bool {
	if t.Masked() || t.Anchors || t.lines != nil {
		return false
	}
	inside := 0
	for _, n := range nodes {
		if n != nil {
			inside += len(t.between(int(n.Start), int(n.End)))
		}
	}
	return inside == len(t.expressions)
}

// between returns the expressions that overlap a stretch of the text.
func (t *Template) between(start, end int) []expression {
	first := sort.Search(len(t.expressions), func(i int) bool { return t.expressions[i].end > start })
	count := sort.Search(len(t.expressions)-first, func(i int) bool { return t.expressions[first+i].start >= end })
	return t.expressions[first : first+count]
}

// branchAt identifies the branch that the text at an offset is in. It is 0 outside any.
func (t *Template) branchAt(offset int) int {
	if before := t.between(0, offset); len(before) > 0 {
		return before[len(before)-1].branch
	}
	return 0
}

// Opaque reports whether an expression decides the text of a scalar, or of any scalar in a collection.
func (t *Template) Opaque(n *yamltree.Node) bool {
	switch {
	case n == nil || !t.HasExpressions():
		return false
	case n.Alias() != nil:
		return t.Opaque(n.Alias())
	case n.Kind == yamltree.Scalar:
		return n.End > n.Start && len(t.between(int(n.Start), int(n.End))) > 0
	default:
		return slices.ContainsFunc(n.Content, t.Opaque)
	}
}

// TextOf is a scalar's text as its author wrote it.
func (t *Template) TextOf(n *yamltree.Node) string {
	if !t.Opaque(n) || !t.Masked() || n.Kind != yamltree.Scalar {
		return n.Text()
	}
	if isQuoted(n) {
		return t.Source[n.Body()+1 : n.End-1]
	}
	return t.Source[n.Body():n.End]
}

func isQuoted(n *yamltree.Node) bool {
	return n != nil && (n.Style == yamltree.SingleQuoted || n.Style == yamltree.DoubleQuoted)
}

// SourceOf is the text at a path, in every branch that gives it, with the expressions that follow it.
func (t *Template) SourceOf(n *yamltree.Node, path yamltree.Path) string {
	switch {
	case n == nil:
		return ""
	case n.Alias() != nil:
		return t.SourceOf(n.Alias(), path)
	case len(path) == 0 || n.Kind == yamltree.Scalar:
		return t.Source[n.Start:t.nextToken(n)]
	case path[0].InList:
		return t.SourceOf(n.At(path[:1]), path[1:])
	}
	var source strings.Builder
	for key, value := range n.Entries() {
		if key.Value == path[0].Key {
			source.WriteString(t.SourceOf(value, path[1:]))
		}
	}
	return source.String()
}

func (t *Template) nextToken(n *yamltree.Node) int { return yamltree.SkipBlank(t.Text, int(n.End)) }

// columnOf is the column of a collection's keys or dashes, or of a scalar.
func (t *Template) columnOf(n *yamltree.Node) int { return yamltree.Column(t.Text, n.Body()) }

// Decides reports whether the template decides if there is a value at the path below root, or which entries
// it has. Conditions around the first own steps do not count: they decide on the whole of what is asked about.
func (t *Template) Decides(root *yamltree.Node, path yamltree.Path, own int) bool {
	if !t.HasExpressions() {
		return false
	}
	n := root
	// ownBranch holds the whole of what is asked about.
	ownBranch := t.branchAt(int(root.Start))
	var key *yamltree.Node
	for i, step := range path {
		if n.Kind == yamltree.Scalar && t.Opaque(n) {
			return true
		}
		childKey, child := n.Entry(step.Key)
		if step.InList {
			childKey = nil
			child = n.At(path[i : i+1])
		}
		switch {
		case child == nil:
			// A new key may go into the line under its parent's.
			isConditional := key != nil && t.branchAt(yamltree.NextLine(t.Text, int(key.End))) != ownBranch
			return isConditional || t.mayHaveMore(key, n, step.Key)
		case childKey != nil && t.isConditionalDuplicate(n, childKey):
			return true
		case i < own && childKey != nil:
			ownBranch = t.branchAt(int(childKey.Start))
		case i < own:
			ownBranch = t.branchAt(int(child.Start))
		case childKey != nil && t.branchAt(int(childKey.Start)) != ownBranch:
			return true
		}
		key, n = childKey, child
	}
	return t.decidesEntries(key, n)
}

func (t *Template) isConditionalDuplicate(mapping, key *yamltree.Node) bool {
	for other := range mapping.Entries() {
		if other.Value == key.Value && !t.SameBranch(other, key) {
			return true
		}
	}
	return false
}

// Unconditional reports whether the keys of a path are each given once, in the same branch as root.
func (t *Template) Unconditional(root *yamltree.Node, path yamltree.Path) bool {
	n := root
	for _, step := range path {
		key, child := n.Entry(step.Key)
		if child == nil || t.isConditionalDuplicate(n, key) {
			return false
		}
		if t.branchAt(yamltree.LineEnd(t.Text, int(key.End))) != t.branchAt(int(root.Start)) {
			return false
		}
		n = child
	}
	return true
}

// SameBranch reports whether two nodes are printed under the same conditions.
func (t *Template) SameBranch(a, b *yamltree.Node) bool {
	return t.branchAt(int(a.Start)) == t.branchAt(int(b.Start))
}

// MayHaveMoreItems reports whether the template could print items into the list at a path that it does not show.
func (t *Template) MayHaveMoreItems(root *yamltree.Node, path yamltree.Path) bool {
	list := root.At(path)
	if !t.HasExpressions() || len(list.Items()) == 0 {
		return t.Opaque(list) || t.Decides(root, path, 0)
	}
	column := t.columnOf(list)
	for l := range t.linesUnder(startOfValue(root, path), column, true) {
		if l.has(column) && (l.printer != nil || l.start > int(list.End)) {
			return true
		}
	}
	return false
}

// joinsNextLine reports whether an expression ends a line of text and joins the next to it. "-}}" does,
// and in Ansible so does every Jinja statement and comment.
func (t *Template) joinsNextLine(x expression) bool {
	source := t.Source[x.start:x.end]
	trims := trimsAfter(source) || strings.HasSuffix(source, "%}") || strings.HasSuffix(source, "#}")
	inText := !x.alone || !t.Masked()
	return trims && inText && yamltree.BlankAt(t.Source, yamltree.SkipSpaces(t.Source, x.end))
}
