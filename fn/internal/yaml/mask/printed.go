package mask

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
