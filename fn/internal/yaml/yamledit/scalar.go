package yamledit

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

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
