package secret

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Change is a field that an edit changes.
type Change struct {
	// Line is where its resource starts. Path leads on through strings that hold YAML, and is empty if the field is not known.
	Line int
	Path yamltree.Path
	// Before and After are its value as lines of YAML. They are empty where it is absent.
	Before, After string
}

// changesOf compares the data of each resource that a splice edits.
func changesOf(text string, splices []yamledit.Splice) []Change {
	resources := resourcesOf(text)
	if len(resources) == 0 {
		resources = []resource{{Piece: krm.Piece{End: len(text)}}} // It has only comments so far.
	}
	var changes []Change
	lines := yamltree.Lines{Text: text}
	for _, r := range resources {
		var own []yamledit.Splice
		// What is inserted between two resources belongs to the first.
		for len(splices) > 0 && splices[0].End <= r.End {
			if splices[0].Start >= r.Start {
				own = append(own, splices[0])
			}
			splices = splices[1:]
		}
		if len(own) == 0 {
			continue
		}
		c := comparison{line: lines.At(r.Start)}
		before, beforeFault := mask.Parse(r.In(text))
		after, afterFault := mask.Parse(yamledit.Apply(r.In(text), yamledit.Shift(own, -r.Start)))
		if beforeFault != nil || afterFault != nil {
			c.add(nil, nil, nil)
		} else {
			c.compare(nil, r.Root(before.Root), r.Root(after.Root))
		}
		changes = append(changes, c.changes...)
	}
	return changes
}

// comparison collects the changes in one resource.
type comparison struct {
	line    int
	changes []Change
}

// compare goes down to a scheduling field, or else to the very values that differ.
func (c *comparison) compare(path yamltree.Path, before, after *yamltree.Node) {
	switch {
	case before != nil && after != nil && yamltree.Equal(before, after):
	case isSchedulingField(path):
		c.add(path, before, after)
	case before.IsMapping() && (after.IsMapping() || after.IsEmpty()), before.IsEmpty() && after.IsMapping():
		c.compareEntries(path, before, after)
	case before.IsSequence() && after.IsSequence():
		c.compareItems(path, before.Content, after.Content)
	case holdsYAML(before) || holdsYAML(after):
		c.compareTexts(path, before.Text(), after.Text())
	default:
		c.add(path, before, after)
	}
}

func (c *comparison) compareEntries(path yamltree.Path, before, after *yamltree.Node) {
	old, edited := before.Index(), after.Index()
	for key, value := range before.UniqueEntries() {
		c.compare(path.Child(key.Value), value, edited[key.Value])
	}
	for key, value := range after.Entries() {
		if old[key.Value] == nil {
			c.compare(path.Child(key.Value), nil, value)
		}
	}
}

func (c *comparison) compareItems(path yamltree.Path, before, after []*yamltree.Node) {
	if len(before) == len(after) {
		for i := range before {
			c.compare(path.Item(i), before[i], after[i])
		}
		return
	}
	c.add(path, itemsOnlyIn(before, after), itemsOnlyIn(after, before))
}

func itemsOnlyIn(items, others []*yamltree.Node) *yamltree.Node {
	only := lists.Filter(items, func(item *yamltree.Node) bool { return !yamltree.Contains(others, item) })
	if len(only) == 0 {
		return nil
	}
	return yamltree.NewSequence(only...)
}

// holdsYAML reports whether a string may be a document of its own, and not just a name.
func holdsYAML(n *yamltree.Node) bool {
	return strings.ContainsAny(n.Text(), "\n{#") || strings.Contains(n.Text(), ": ")
}

func (c *comparison) compareTexts(path yamltree.Path, before, after string) {
	old, oldParses := dataIn(before)
	edited, editedParses := dataIn(after)
	if oldParses && editedParses {
		c.compare(path, old, edited)
	} else {
		c.add(path, nil, nil)
	}
}

// dataIn parses a string that holds mappings or lists. Several documents come as a list.
func dataIn(text string) (data *yamltree.Node, parses bool) {
	var roots []*yamltree.Node
	for document := range krm.Pieces(text) {
		parsed, fault := mask.Parse(document.In(text))
		if fault != nil || parsed.Root.Text() != "" {
			return nil, false
		}
		roots = append(roots, parsed.Root)
	}
	switch len(roots) {
	case 0:
		return nil, true
	case 1:
		return roots[0], true
	default:
		return yamltree.NewSequence(roots...), true
	}
}

// isSchedulingField also takes a chart's own names for one, such as controllerTolerations.
func isSchedulingField(path yamltree.Path) bool {
	if len(path) == 0 {
		return false
	}
	key := strings.ToLower(path[len(path)-1].Key)
	endsKey := func(field string) bool { return strings.HasSuffix(key, field) }
	return slices.ContainsFunc([]string{"nodeselector", "tolerations", "affinity", "topologyspreadconstraints"}, endsKey)
}

func (c *comparison) add(path yamltree.Path, before, after *yamltree.Node) {
	c.changes = append(c.changes, Change{Line: c.line, Path: path, Before: asLines(before), After: asLines(after)})
}

func asLines(value *yamltree.Node) string {
	if value == nil {
		return ""
	}
	text := yamledit.Inline(value) + "\n"
	if len(value.Content) > 0 {
		text = yamledit.Format(value)
	}
	// An item that is taken whole, as its list has grown, may be a patch for a Secret.
	if mayHoldSecret(text) {
		return ""
	}
	return text
}
