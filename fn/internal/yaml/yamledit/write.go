package yamledit

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Format writes a node as block YAML with a final newline.
func Format(n *yamltree.Node) string {
	writer := blockWriter{layout: defaultLayout, newline: "\n"}
	if len(n.Content) == 0 {
		return writer.inline(n) + "\n"
	}
	return writer.members(membersOf(n), 0) + "\n"
}

// Inline writes a node as YAML on one line.
func Inline(n *yamltree.Node) string { return flowWriter{space: " "}.value(n, "") }

// JSON writes a node as JSON on one line.
func JSON(n *yamltree.Node) string { return flowWriter{json: true}.value(n, "") }

// Verbatim returns a node that is written as the given text, which must be Inline or JSON of some value.
// It takes far less memory than that value.
func Verbatim(text string) *yamltree.Node { return &yamltree.Node{Style: yamltree.Flow, Value: text} }

func membersOf(n *yamltree.Node) []addition {
	members := make([]addition, 0, len(n.Content))
	for _, item := range n.Items() {
		members = append(members, addition{value: item})
	}
	last := n.Lookup()
	for key, value := range n.Entries() {
		if last(key.Value) == value {
			members = append(members, addition{key, value})
		}
	}
	return members
}

func indent(columns int) string { return strings.Repeat(" ", columns) }

// blockWriter writes indented YAML. Its text starts at the given column, and has no final line end.
type blockWriter struct {
	layout  layout
	quoting quoting
	newline string
	// flowItems writes each item of a sequence on one line.
	flowItems bool
}

func (w blockWriter) members(members []addition, column int) string {
	texts := make([]string, len(members))
	for i, m := range members {
		switch {
		case m.key == nil:
			texts[i] = w.item(m.value, column)
		case writesAsLiteral(m.value):
			texts[i] = w.key(m.key, column) + ": " + w.literal(m.value, column)
		case len(m.value.Content) == 0:
			texts[i] = w.key(m.key, column) + ": " + w.inline(m.value)
		default:
			texts[i] = w.key(m.key, column) + ":" + w.newline + w.nested(m.value, column)
		}
	}
	return strings.Join(texts, w.newline+indent(column))
}

func (w blockWriter) key(n *yamltree.Node, column int) string {
	key := w.flow().key(n)
	if strings.HasPrefix(key, explicitKey) {
		key += w.newline + indent(column)
	}
	return key
}

// nested writes, with its indentation, the value of a key at the given column.
func (w blockWriter) nested(n *yamltree.Node, column int) string {
	if n.Kind == yamltree.Mapping {
		column += w.layout.mapping
	} else {
		column += w.layout.sequence
	}
	return indent(column) + w.members(membersOf(n), column)
}

func (w blockWriter) item(n *yamltree.Node, column int) string {
	if len(n.Content) == 0 || w.flowItems {
		return "- " + w.inline(n)
	}
	return "-" + indent(w.layout.item-1) + w.members(membersOf(n), column+w.layout.item)
}

func (w blockWriter) flow() flowWriter { return flowWriter{quoting: w.quoting, space: " "} }

func (w blockWriter) inline(n *yamltree.Node) string { return w.flow().value(n, "") }

// flowWriter writes JSON, and YAML in brackets.
type flowWriter struct {
	quoting quoting
	json    bool
	// space follows a colon or comma.
	space string
	// onePerLine puts each member that is added on a line of its own, after indent.
	onePerLine      bool
	newline, indent string
	// unit, if set, spreads nested collections over lines, each level indented by this much more.
	unit string
}

func (w flowWriter) separator() string {
	if w.onePerLine {
		return "," + w.newline + w.indent
	}
	return "," + w.space
}

func (w flowWriter) members(members []addition) string {
	return w.join(members, w.separator(), w.indent)
}

func (w flowWriter) join(members []addition, separator, indent string) string {
	texts := make([]string, len(members))
	for i, m := range members {
		if texts[i] = w.value(m.value, indent); m.key != nil {
			texts[i] = w.key(m.key) + ":" + w.space + texts[i]
		}
	}
	return strings.Join(texts, separator)
}

// explicitKey starts a key that is too long for YAML to see by itself.
const explicitKey = "? "

func (w flowWriter) key(n *yamltree.Node) string {
	if w.json {
		return doubleQuoted(n.Value)
	}
	key := flowWriter{quoting: quoting{value: w.quoting.key}, space: " "}.value(n, "")
	if len(key) > yamltree.MaxKeyLength {
		return explicitKey + key
	}
	return key
}

func (w flowWriter) value(n *yamltree.Node, indent string) string {
	if n.Kind == yamltree.Scalar {
		return scalar(n, w.quoting.value, w.json)
	}
	opener, closer := "{", "}"
	if n.Kind == yamltree.Sequence {
		opener, closer = "[", "]"
	}
	if w.unit == "" || len(n.Content) == 0 {
		return opener + w.join(membersOf(n), ","+w.space, "") + closer
	}
	inner := indent + w.unit
	return opener + w.newline + inner + w.join(membersOf(n), ","+w.newline+inner, inner) + w.newline + indent + closer
}
