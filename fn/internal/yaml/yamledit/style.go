package yamledit

import (
	"cmp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// layout is how a document indents. A negative number is not known.
type layout struct {
	// mapping and sequence are how far a value stands right of its key, and item how far right of its dash.
	mapping, sequence, item int
}

var (
	unknownLayout = layout{-1, -1, -1}
	defaultLayout = layout{mapping: 2, sequence: 0, item: 2}
)

func (l layout) or(other layout) layout {
	known := func(a, b int) int {
		if a < 0 {
			return b
		}
		return a
	}
	return layout{known(l.mapping, other.mapping), known(l.sequence, other.sequence), known(l.item, other.item)}
}

func (l layout) complete() bool { return min(l.mapping, l.sequence, l.item) >= 0 }

// measure fills in what l lacks from n's children, and then from what is below them.
func (e *editor) measure(n *yamltree.Node, l layout) layout {
	if n.Style != yamltree.Block {
		return l
	}
	column := yamltree.Column(e.text, n.Body())
	for _, child := range n.Written() {
		if len(child.Written()) == 0 || child.Style != yamltree.Block || l.complete() {
			continue
		}
		found := unknownLayout
		distance := yamltree.Column(e.text, child.Body()) - column
		switch {
		case n.Kind == yamltree.Sequence && !e.startsLine(child.Body()):
			found.item = distance
		case n.Kind == yamltree.Mapping && child.Kind == yamltree.Mapping:
			found.mapping = distance
		case n.Kind == yamltree.Mapping:
			found.sequence = distance
		}
		l = l.or(found)
	}
	for _, child := range n.Written() {
		if len(child.Written()) > 0 && !l.complete() {
			l = e.measure(child, l)
		}
	}
	return l
}

// layoutNear remembers its answers, as a collection is asked about for each member that is replaced.
func (e *editor) layoutNear(collection *yamltree.Node) layout {
	l, known := e.layouts[collection]
	if known {
		return l
	}
	l = e.measure(collection, unknownLayout)
	if collection == e.document.Root {
		l = l.or(defaultLayout)
	} else if !l.complete() {
		l = l.or(e.layoutNear(e.document.Root))
	}
	e.layouts[collection] = l
	return l
}

// quoting is how the neighbours write keys and values that would need no quotes.
type quoting struct{ key, value yamltree.Style }

// sampleSize bounds the scalars that are looked at to tell a style.
const sampleSize = 24

// quotingOf takes a quote style only if every sampled scalar of the collection has it.
func quotingOf(collection *yamltree.Node) quoting {
	var keys, values sharedStyle
	budget := sampleSize
	var sample func(n *yamltree.Node)
	sample = func(n *yamltree.Node) {
		for i, child := range n.Written() {
			budget--
			if budget < 0 || keys.staysPlain() && values.staysPlain() {
				return
			}
			switch {
			case child.Kind != yamltree.Scalar:
				sample(child)
			case !showsQuoting(child):
			case n.Kind == yamltree.Mapping && i%2 == 0:
				keys.add(child.Style)
			default:
				values.add(child.Style)
			}
		}
	}
	sample(collection)
	return quoting{keys.style, values.style}
}

// showsQuoting reports whether a scalar's author was free to quote it or not.
func showsQuoting(n *yamltree.Node) bool {
	if n.Style == yamltree.Block || n.Type() != yamltree.Text {
		return false
	}
	return n.Style == yamltree.Plain || isPlainSafe(n.Value)
}

// sharedStyle is the style that all added ones share, or else Plain.
type sharedStyle struct {
	style yamltree.Style
	seen  bool
}

func (u *sharedStyle) add(style yamltree.Style) {
	if u.seen && u.style != style {
		style = yamltree.Plain
	}
	u.style = style
	u.seen = true
}

// staysPlain reports whether no further scalar can change the style.
func (u *sharedStyle) staysPlain() bool { return u.seen && u.style == yamltree.Plain }

// newlineAt is the line end of the line that holds offset.
func (e *editor) newlineAt(offset int) string {
	return cmp.Or(e.text[yamltree.LineEnd(e.text, offset):yamltree.NextLine(e.text, offset)], e.newline)
}

func (e *editor) blockWriterFor(collection *yamltree.Node, offset int) blockWriter {
	writer := blockWriter{layout: e.layoutNear(collection), quoting: quotingOf(collection), newline: e.newlineAt(offset)}
	if items := collection.Items(); len(items) > 0 {
		writer.flowItems = isFilledFlow(items[len(items)-1])
	}
	return writer
}

func (e *editor) flowWriterFor(collection *yamltree.Node) flowWriter {
	writer := flowWriter{quoting: quotingOf(collection), json: e.document.JSON, space: " "}
	if writer.quoting.key == yamltree.DoubleQuoted { // Most likely a template that prints JSON.
		writer.quoting.value = yamltree.DoubleQuoted
	}
	first := yamltree.SkipBlank(e.text, collection.Body()+1)
	if e.startsLine(first) {
		writer.onePerLine = true
		writer.newline = e.newlineAt(first)
		writer.indent = e.indentationAt(first)
		if e.nestsOnLines(collection) {
			writer.step = cmp.Or(strings.TrimPrefix(writer.indent, e.indentationAt(collection.Body())), "  ")
		}
	}
	// Compact JSON has no space after its first colon.
	if root := e.document.Root.Content; writer.json && len(root) > 1 && root[1].Start == root[0].End+1 {
		writer.space = ""
	}
	return writer
}

// nestsOnLines reports whether the collections inside one are spread over lines too, or could be.
func (e *editor) nestsOnLines(collection *yamltree.Node) bool {
	nested := false
	children := collection.Written()
	for _, child := range children[:min(len(children), 4*sampleSize)] {
		if written := child.Written(); len(written) > 0 {
			nested = true
			if e.startsLine(int(written[0].Start)) {
				return true
			}
		}
	}
	return !nested
}

func (e *editor) indentationAt(offset int) string {
	line := yamltree.LineStart(e.text, offset)
	return e.text[line:yamltree.SkipSpaces(e.text, line)]
}
