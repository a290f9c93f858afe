package krm

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// List is a document of a List kind, cut so that each item can be read, or left unread, by itself.
type List struct {
	Header Header
	Items  []Piece
	// Envelope is the document without the items.
	Envelope *yamltree.Document
	// start is the document's offset in the stream, and gap the bytes that Envelope lacks.
	start int
	gap   Piece
}

// Offset turns an offset in the Envelope into one in the stream.
func (l *List) Offset(inEnvelope int) int {
	if offset := l.start + inEnvelope; offset < l.gap.Start {
		return offset
	}
	return l.start + inEnvelope + l.gap.End - l.gap.Start
}

// CutList returns nil unless the document is a list whose items can be told apart without parsing them.
// An item may still refer to an anchor in another, and then the document has to be parsed whole.
func CutList(stream string, document Piece) *List {
	_, _, list := SniffAndCut(stream, document)
	return list
}

// SniffAndCut is Sniff and CutList in one pass through the document's lines.
func SniffAndCut(stream string, document Piece) (header Header, sure bool, list *List) {
	o := outlineOf(document.In(stream), false)
	return o.Header, !o.doubtful, cutList(stream, document, o)
}

func cutList(stream string, document Piece, o outline) *List {
	text := document.In(stream)
	if o.doubtful || !o.IsList() || o.items == 0 || o.items >= len(text) {
		return nil
	}
	var items []Piece
	first := yamltree.SkipBlank(text, o.items)
	if text[bodyOf(text)] != '{' {
		items = blockItems(text, first)
	} else if text[first] == '[' {
		items, _ = jsonMembers(text, first) // None on failure.
	}
	if len(items) == 0 || !standAlone(text, items) {
		return nil
	}
	gap := Piece{Start: items[0].Start, End: items[len(items)-1].End}
	envelope, err := yamltree.Parse(text[:gap.Start] + text[gap.End:])
	if err != nil || envelope.Anchors || !envelope.Root.Get("items").IsEmpty() {
		return nil
	}
	if !items[0].Dashed && !envelope.JSON {
		return nil // The items were cut as JSON, but the document is flow YAML.
	}
	for i := range items {
		items[i] = items[i].shifted(document.Start)
	}
	return &List{Header: o.Header, Items: items, Envelope: envelope, start: document.Start, gap: gap.shifted(document.Start)}
}

// standAlone reports whether the pieces are surely the list's items. A line that looks like the start of one
// may be a part of a quoted string, which need not be indented.
func standAlone(text string, items []Piece) bool {
	if !items[0].Dashed {
		return !slices.ContainsFunc(items, func(item Piece) bool { return text[item.Start] != '{' })
	}
	isOpen := parallel.Map(items, func(item Piece) bool { return yamltree.EndsOpen(item.In(text)) })
	return !slices.Contains(isOpen, true)
}

// blockItems cuts the block sequence whose first dash is at token.
func blockItems(text string, token int) []Piece {
	var items []Piece
	line := yamltree.LineStart(text, token)
	column := token - line
	for yamltree.IsDash(text, token) && token-line == column && yamltree.SkipSpaces(text, line) == token {
		item := Piece{Start: line, End: len(text), Dashed: true}
		token = nextTokenUpTo(text, token, column)
		if token < len(text) {
			line = yamltree.LineStart(text, token)
			item.End = line
		}
		items = append(items, item)
	}
	return items
}
