package krm

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// outline is what the top-level lines of a document show.
type outline struct {
	Header
	// items is the offset after the colon of the key "items", or 0.
	items int
	// doubtful is set if only a parser can tell.
	doubtful bool
}

// see takes note of a top-level entry whose value starts at an offset. It reports whether that is part of the header.
func (o *outline) see(key, value string, offset int) bool {
	switch key {
	case "kind":
		o.set(&o.Kind, value)
		return true
	case "apiVersion":
		o.set(&o.APIVersion, value)
		return true
	case "items":
		o.doubtIf(o.items > 0)
		o.items = offset
	}
	return false
}

func (o *outline) doubtIf(reason bool) { o.doubtful = o.doubtful || reason }

func (o *outline) set(field *string, value string) {
	value, _, _ = strings.Cut(value, " #")
	value = unquoted(strings.TrimSpace(value))
	o.doubtIf(*field != "" || !isName(value))
	*field = value
}

func unquoted(value string) string {
	if len(value) > 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
		return value[1 : len(value)-1]
	}
	return value
}

// isName reports whether a text is one word that YAML reads as a string.
func isName(text string) bool {
	isWord := !strings.ContainsFunc(text, func(r rune) bool { return !isNameRune(r) })
	return isWord && (&yamltree.Node{Value: text}).Type() == yamltree.Text
}

func isNameRune(r rune) bool {
	return r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '.' || r == '/' || r == '-' || r == '_'
}

// Sniff reads a piece's header from its top-level lines. It reports false if only a parser can tell.
func Sniff(stream string, piece Piece) (Header, bool) {
	o := outlineOf(piece.In(stream), piece.Dashed)
	return o.Header, !o.doubtful
}

func outlineOf(text string, dashed bool) outline {
	body := bodyOf(text)
	if dashed && body < len(text) {
		body = yamltree.SkipBlank(text, body+1)
	}
	switch {
	case body == len(text), yamltree.IsDash(text, body):
		return outline{}
	case text[body] == '{':
		return outlineOfJSON(text, body)
	case text[body] == '[' && yamltree.IsJSON(text[body:]):
		return outline{}
	default:
		return outlineOfBlock(text, body)
	}
}

func outlineOfBlock(text string, body int) outline {
	var o outline
	column := yamltree.Column(text, body)
	for token := body; token < len(text) && !o.doubtful; token = nextTokenUpTo(text, token, column) {
		line := text[token:yamltree.LineEnd(text, token)]
		key, value, _ := strings.Cut(line, ":")
		o.doubtIf(yamltree.Column(text, token) < column || !isNameRune(rune(line[0])))
		isHeader := o.see(strings.TrimRight(key, " \t"), value, token+len(key)+1)
		if isHeader || key == "items" {
			// A colon ends a key only if a blank follows it.
			o.doubtIf(!yamltree.BlankAt(value, 0))
		}
		if isHeader {
			// A plain value goes on in a line that is indented further.
			next := yamltree.SkipBlank(text, token+len(line))
			o.doubtIf(next < len(text) && yamltree.Column(text, next) > column)
		}
	}
	return o
}

// nextTokenUpTo finds the first token of a later line that stands at or left of column.
func nextTokenUpTo(text string, offset, column int) int {
	for line := yamltree.NextLine(text, offset); line < len(text); line = yamltree.NextLine(text, line) {
		token := line
		for token < len(text) && token-line <= column && text[token] == ' ' {
			token++
		}
		if token-line <= column && !yamltree.BlankAt(text, token) && text[token] != '#' {
			return token
		}
	}
	return len(text)
}

func outlineOfJSON(text string, body int) outline {
	members, ok := jsonMembers(text, body)
	o := outline{doubtful: !ok}
	for i := 0; i+1 < len(members); i += 2 {
		key := members[i].In(text)
		o.doubtIf(strings.Contains(key, `\`))
		o.see(strings.Trim(key, `"`), members[i+1].In(text), members[i+1].Start)
	}
	// Flow YAML may hide a bracket in a comment or in single quotes, and then the members are not what they seem.
	o.doubtIf(o.Kind == "")
	if o.doubtful && yamltree.IsJSON(text[body:]) {
		// This spares a large file of data from being parsed.
		o = outline{Header: headerOfJSON(text, members)}
	}
	return o
}

// headerOfJSON reads the members of an object that is valid JSON.
func headerOfJSON(text string, members []Piece) Header {
	var header Header
	for i := 0; i+1 < len(members); i += 2 {
		switch jsonText(members[i].In(text)) {
		case "kind":
			header.Kind = jsonText(members[i+1].In(text))
		case "apiVersion":
			header.APIVersion = jsonText(members[i+1].In(text))
		}
	}
	return header
}
