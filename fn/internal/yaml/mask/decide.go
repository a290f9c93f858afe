package mask

import (
	"slices"
	"sort"
	"strings"
	"unicode"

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

// Decides reports whether the template decides if there is a value at the path below root, or which entries it has.
// The first own steps lead to the value's owner, such as a pod. A condition around the whole owner does not count.
func (t *Template) Decides(root *yamltree.Node, path yamltree.Path, own int) bool {
	if !t.HasExpressions() {
		return false
	}
	n := root
	// ownBranch is the branch that the owner stands in.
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

// decidesEntries reports whether the template adds to, or takes from, the value of a key. The key is nil for a list's item.
func (t *Template) decidesEntries(key, value *yamltree.Node) bool {
	if value.Alias() != nil {
		return t.decidesEntries(nil, value.Alias())
	}
	start := int(value.Start)
	column := t.columnOf(value) - 1
	if key != nil {
		start = int(key.End)
		column = yamltree.Column(t.Text, int(key.Start))
	}
	end := yamltree.LineEnd(t.Text, int(value.End))
	for _, x := range t.between(start, end) {
		if x.controls() || x.printsLines {
			return true
		}
		// A new item would be joined to this line. A mapping can take its new keys first instead.
		if value.IsSequence() && t.joinsNextLine(x) {
			return true
		}
	}

	isAbsent := value.Start == value.End
	isOpen := isAbsent || value.Style == yamltree.Block
	isUnindentedList := isOpen && value.IsSequence() && t.columnOf(value) == column
	for l := range t.linesUnder(start, column, isAbsent || isUnindentedList) {
		switch {
		case l.printer == nil && l.start < end:
			// The line is the value's own.
		case isOpen:
			return true
		case l.start >= t.nextToken(value):
			return false
		case l.from > column:
			return true
		}
	}
	return false
}

// mayHaveMore reports whether the template could give a mapping, or a null, a key of a name that it does not show.
func (t *Template) mayHaveMore(key, mapping *yamltree.Node, name string) bool {
	for written := range mapping.Entries() {
		if t.Opaque(written) {
			return true
		}
	}
	if !isBlockMapping(mapping) {
		return t.decidesEntries(key, mapping)
	}
	start := int(mapping.Start)
	if key != nil {
		start = int(key.End)
	} else if mapping == t.Root {
		start = 0 // A helper above the first key prints into the document too.
	}
	return t.printsKey(mapping, start, name) || t.mayLoseAllKeys(mapping, start)
}

func isBlockMapping(n *yamltree.Node) bool {
	return n.IsMapping() && n.Style == yamltree.Block && n.Alias() == nil
}

// Overrides reports whether the template could print a key of the path again further down, where it would win.
// The first own steps do not count, as for Decides.
func (t *Template) Overrides(root *yamltree.Node, path yamltree.Path, own int) bool {
	for i := own; i < len(path) && t.HasExpressions(); i++ {
		mapping := root.At(path[:i])
		key, _ := mapping.Entry(path[i].Key)
		if key == nil || !isBlockMapping(mapping) {
			continue
		}
		// A key that a merge brings in loses to a printed one wherever that stands.
		start := startOfValue(root, path[:i])
		if slices.Contains(mapping.Written(), key) {
			start = int(key.End)
		}
		if t.printsKey(mapping, start, key.Value) {
			return true
		}
	}
	return false
}

// startOfValue is where lines may begin to belong to the value at a path: right after its key, if it has one.
func startOfValue(root *yamltree.Node, path yamltree.Path) int {
	if last := len(path) - 1; last >= 0 && !path[last].InList {
		key, _ := root.At(path[:last]).Entry(path[last].Key)
		return int(key.End)
	}
	return int(root.At(path).Start)
}

// printsKey reports whether a block mapping may get a key of a name, after an offset, that the tree does not show in it.
func (t *Template) printsKey(mapping *yamltree.Node, offset int, name string) bool {
	column := t.columnOf(mapping)
	for l := range t.linesUnder(offset, column-1, false) {
		switch {
		case !l.has(column):
		case l.printer != nil && !fillsList(mapping, l):
			return true
		case l.printer == nil && l.start > int(mapping.End) && t.mayBeKey(l, name):
			// The tree has this line under a later key, which is not always printed.
			return true
		}
	}
	return false
}

func (t *Template) mayBeKey(l line, name string) bool {
	written, _, _ := strings.Cut(t.Text[l.start:yamltree.LineEnd(t.Text, l.start)], ":")
	isExpression := len(t.between(l.start, l.start+len(written))) > 0
	return !l.item && (isExpression || strings.Trim(written, `"' `) == name)
}

// fillsList reports whether printed lines are the items of the empty key above them, as with "toYaml .Values.extraVolumes"
// under "volumes:". They are if they are one value, whose name has the plural that the key ends in.
// After written items, a name is too little to go by: the value could as well hold more fields of the pod.
func fillsList(mapping *yamltree.Node, l line) bool {
	written := mapping.Written()
	keysAbove := sort.Search(len(written)/2, func(i int) bool { return int(written[2*i].Start) > l.start })
	if keysAbove == 0 || l.printer.output.form != data {
		return false
	}
	key := written[2*keysAbove-2].Value
	list := written[2*keysAbove-1]
	lastWord := strings.ToLower(key[max(0, strings.LastIndexFunc(key, unicode.IsUpper)):])
	mayBeEmptyList := list.Start == list.End && strings.HasSuffix(key, "s")
	return mayBeEmptyList && strings.Contains(strings.ToLower(l.printer.output.name), lastWord)
}

// mayLoseAllKeys reports whether a block mapping may be printed without any of its keys, and with lines in their place
// that a new key would take for its own value. One key that is always printed rules that out, as those lines are
// then no YAML.
func (t *Template) mayLoseAllKeys(mapping *yamltree.Node, start int) bool {
	written := mapping.Written()
	for i := 0; i < len(written); i += 2 {
		if t.branchAt(int(written[i].Start)) == t.branchAt(start) {
			return false
		}
	}
	return t.hasLinesUnder(start, t.columnOf(mapping), true)
}
