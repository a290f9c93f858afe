package yamledit

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Format writes a node as block YAML with a final newline.
func Format(n *yamltree.Node) string {
	writer := blockWriter{layout: defaultLayout, newline: "\n"}
	if len(n.Content) == 0 {
		return writer.inline(n) + "\n"
	}
	return writer.lines(membersOf(n), 0)
}

// Inline writes a node as YAML on one line.
func Inline(n *yamltree.Node) string { return flowWriter{space: " "}.value(n, "") }

// JSON writes a node as JSON on one line.
func JSON(n *yamltree.Node) string { return flowWriter{json: true}.value(n, "") }

// Verbatim returns a node that is written as the given text, which must be Inline or JSON of some value.
// It takes far less memory than that value.
func Verbatim(text string) *yamltree.Node { return &yamltree.Node{Style: yamltree.Flow, Value: text} }

func membersOf(n *yamltree.Node) []addition {
	members := make([]addition, 0, memberCount(n))
	for _, item := range n.Items() {
		members = append(members, addition{value: item})
	}
	for key, value := range n.UniqueEntries() {
		members = append(members, addition{key, value})
	}
	return members
}

func memberCount(n *yamltree.Node) int {
	if n.Kind == yamltree.Mapping {
		return len(n.Content) / 2
	}
	return len(n.Content)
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

// usualBlock is enough bytes for most members.
const usualBlock = 160

// lines writes members as whole lines, with their indentation and their line ends.
func (w blockWriter) lines(members []addition, column int) string {
	var text strings.Builder
	text.Grow(usualBlock * len(members))
	text.WriteString(indent(column))
	w.writeMembers(&text, members, column)
	text.WriteString(w.newline)
	return text.String()
}

func (w blockWriter) members(members []addition, column int) string {
	var text strings.Builder
	w.writeMembers(&text, members, column)
	return text.String()
}

// nested writes the value of a key at the given column as whole lines.
func (w blockWriter) nested(n *yamltree.Node, column int) string {
	return w.lines(membersOf(n), w.columnOfValue(n, column))
}

func (w blockWriter) item(n *yamltree.Node, column int) string {
	return w.members([]addition{{value: n}}, column)
}

func (w blockWriter) columnOfValue(n *yamltree.Node, keyColumn int) int {
	if n.Kind == yamltree.Mapping {
		return keyColumn + w.layout.mapping
	}
	return keyColumn + w.layout.sequence
}

func (w blockWriter) writeMembers(text *strings.Builder, members []addition, column int) {
	for i, m := range members {
		if i > 0 {
			writeAll(text, w.newline, indent(column))
		}
		if m.key != nil {
			writeAll(text, w.key(m.key, column), ":")
		}
		// A value either ends its line, or has members that start at innerColumn.
		var innerColumn int
		switch isLeaf := len(m.value.Content) == 0; {
		case m.key == nil && (isLeaf || w.flowItems):
			writeAll(text, "- ", w.inline(m.value))
			continue
		case m.key == nil:
			innerColumn = column + w.layout.item
			writeAll(text, "-", indent(w.layout.item-1))
		case writesAsLiteral(m.value):
			writeAll(text, " ", w.literal(m.value, column))
			continue
		case isLeaf:
			writeAll(text, " ", w.inline(m.value))
			continue
		default:
			innerColumn = w.columnOfValue(m.value, column)
			writeAll(text, w.newline, indent(innerColumn))
		}
		w.writeMembers(text, membersOf(m.value), innerColumn)
	}
}

func writeAll(text *strings.Builder, parts ...string) {
	for _, part := range parts {
		text.WriteString(part)
	}
}

func (w blockWriter) key(n *yamltree.Node, column int) string {
	key := w.flow().key(n)
	if strings.HasPrefix(key, explicitKey) {
		key += w.newline + indent(column)
	}
	return key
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
	// step, if set, spreads nested collections over lines, each level indented by this much more.
	step string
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
		texts[i] = w.value(m.value, indent)
		if m.key != nil {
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
	if w.step == "" || len(n.Content) == 0 {
		return opener + w.join(membersOf(n), ","+w.space, "") + closer
	}
	inner := indent + w.step
	return opener + w.newline + inner + w.join(membersOf(n), ","+w.newline+inner, inner) + w.newline + indent + closer
}

// Quote writes a string on one line, with quotes if it needs them.
func Quote(text string, asJSON bool) string {
	return scalar(yamltree.String(text), yamltree.Plain, asJSON)
}

// scalar writes n on one line, in the given style if that keeps its meaning.
func scalar(n *yamltree.Node, style yamltree.Style, asJSON bool) string {
	switch kind := n.Type(); {
	case n.Style == yamltree.Flow:
		return n.Value
	case kind == yamltree.Null:
		return "null"
	case asJSON:
		return jsonScalar(n)
	case kind != yamltree.Text:
		return n.Value
	case n.Markup != nil && strings.HasPrefix(n.Markup.Tag, "!") && n.Markup.Tag != "!!str":
		return n.Markup.Tag + " " + doubleQuoted(n.Value)
	case style == yamltree.Plain && (isPlainSafe(n.Value) || isBareSafe(n)), isCopiedPlain(n):
		return n.Value
	case (style == yamltree.SingleQuoted || strings.Contains(n.Value, `"`)) && !strings.ContainsFunc(n.Value, needsEscape):
		return "'" + strings.ReplaceAll(n.Value, "'", "''") + "'"
	default:
		return doubleQuoted(n.Value)
	}
}

func jsonScalar(n *yamltree.Node) string {
	if number, whole := n.Int(); whole {
		return strconv.FormatInt(number, 10)
	}
	switch kind := n.Type(); {
	case kind == yamltree.Boolean:
		return strconv.FormatBool(n.Bool())
	case kind == yamltree.Float && json.Valid([]byte(n.Value)):
		return n.Value
	default:
		return doubleQuoted(n.Value)
	}
}

// isPlainSafe reports whether text is a string without quotes, in every context and to every YAML version.
// Text that starts with a digit is not, as the versions differ on what is a number or a date.
func isPlainSafe(text string) bool {
	for i, c := range []byte(text) {
		isLetter := c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z'
		if !isLetter && (i == 0 || strings.IndexByte("0123456789._/-", c) < 0) {
			return false
		}
	}
	return (&yamltree.Node{Value: text}).Type() == yamltree.Text
}

// isBareSafe reports whether n asks for no quotes, and can do without them.
func isBareSafe(n *yamltree.Node) bool {
	if n.Markup == nil || !n.Markup.Bare || strings.IndexAny(n.Value, "/$") != 0 {
		return false
	}
	return isPlainSafe("a" + strings.ReplaceAll(n.Value[1:], "~", ""))
}

// isCopiedPlain reports whether n is a plain scalar of the document that means the same wherever it is copied to.
func isCopiedPlain(n *yamltree.Node) bool {
	text := n.Value
	if n.Style != yamltree.Plain || n.Markup != nil || int(n.End-n.Start) != len(text) {
		return false
	}
	mayBeIndicator := text == "<<" || text == "-" || text[0] == ':' || text[len(text)-1] == ':'
	return !mayBeIndicator && !strings.ContainsAny(text, ",[]{}?#\n")
}

func needsEscape(r rune) bool {
	return unicode.IsControl(r) || r == 0x2028 || r == 0x2029 || r == 0xfeff || r == 0xfffe || r == 0xffff
}

// doubleQuoted uses only the escapes that JSON and YAML share.
func doubleQuoted(text string) string {
	var quoted strings.Builder
	quoted.Grow(len(text) + 2)
	quoted.WriteByte('"')
	for _, r := range text {
		switch {
		case r == '"' || r == '\\':
			quoted.WriteByte('\\')
			quoted.WriteRune(r)
		case r == '\n':
			quoted.WriteString(`\n`)
		case needsEscape(r):
			fmt.Fprintf(&quoted, `\u%04x`, r)
		default:
			quoted.WriteRune(r)
		}
	}
	quoted.WriteByte('"')
	return quoted.String()
}
