package krm

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Header is what a document says it is. Both are empty for one that is no resource.
type Header struct{ APIVersion, Kind string }

// HeaderOf reads the header of a parsed resource.
func HeaderOf(root *yamltree.Node) Header {
	return Header{APIVersion: root.Get("apiVersion").Text(), Kind: root.Get("kind").Text()}
}

// GroupVersion splits the API version. The core group is "".
func (h Header) GroupVersion() (group, version string) {
	if group, version, found := strings.Cut(h.APIVersion, "/"); found {
		return group, version
	}
	return "", h.APIVersion
}

// IsList reports whether the kind is named as those are that hold resources under items.
func (h Header) IsList() bool { return strings.HasSuffix(h.Kind, "List") }

// ResourceList is the kind of the input of a KRM function.
const ResourceList = "ResourceList"

// IsResourceList reports whether the document is the input of a KRM function.
func (h Header) IsResourceList() bool { return h.Kind == ResourceList }

// Within completes the header of a list's item. The API server leaves it out in a typed list, such as a PodList.
func (h Header) Within(list Header) Header {
	if h != (Header{}) || list.IsResourceList() {
		return h
	}
	return Header{APIVersion: list.APIVersion, Kind: strings.TrimSuffix(list.Kind, "List")}
}

// outline is what the top-level lines of a document show.
type outline struct {
	Header
	// items is the offset after the colon of the key "items", or 0.
	items int
	// doubtful is set if only a parser can tell.
	doubtful bool
}

// see reports whether the entry is one of the header.
func (o *outline) see(key, value string, offset int) bool {
	switch key {
	case "items":
		o.doubtful = o.doubtful || o.items > 0
		o.items = offset
	case "kind":
		o.set(&o.Kind, value)
	case "apiVersion":
		o.set(&o.APIVersion, value)
	}
	return key == "kind" || key == "apiVersion"
}

func (o *outline) set(field *string, value string) {
	value, _, _ = strings.Cut(value, " #")
	if value = strings.TrimSpace(value); len(value) > 2 && (value[0] == '"' || value[0] == '\'') && value[len(value)-1] == value[0] {
		value = value[1 : len(value)-1]
	}
	simple := !strings.ContainsFunc(value, func(r rune) bool { return !isNameRune(r) }) && (&yamltree.Node{Value: value}).Type() == yamltree.Text
	o.doubtful = o.doubtful || *field != "" || !simple
	*field = value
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
	case body == len(text), text[body] == '-' && yamltree.BlankAt(text, body+1):
		return outline{}
	case text[body] == '{':
		return outlineOfJSON(text, body)
	case text[body] == '[' && yamltree.IsJSON(text[body:]):
		return outline{}
	}
	var o outline
	column := yamltree.Column(text, body)
	for token := body; token < len(text) && !o.doubtful; token = nextTokenUpTo(text, token, column) {
		line := text[token:yamltree.LineEnd(text, token)]
		key, value, _ := strings.Cut(line, ":")
		o.doubtful = yamltree.Column(text, token) < column || !isNameRune(rune(line[0])) || key == "items" && !yamltree.BlankAt(value, 0)
		if o.see(strings.TrimRight(key, " \t"), value, token+len(key)+1) {
			// A plain value goes on in a line that is indented further.
			next := yamltree.SkipBlank(text, token+len(line))
			o.doubtful = o.doubtful || !yamltree.BlankAt(value, 0) || next < len(text) && yamltree.Column(text, next) > column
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
	hasEscapedKey := false
	for i := 0; i+1 < len(members); i += 2 {
		key := members[i].In(text)
		hasEscapedKey = hasEscapedKey || strings.Contains(key, `\`)
		o.see(strings.Trim(key, `"`), members[i+1].In(text), members[i+1].Start)
	}
	// Flow YAML may hide a bracket in a comment or in single quotes, and then the members are not what they seem.
	o.doubtful = o.doubtful || hasEscapedKey || o.Kind == ""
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
