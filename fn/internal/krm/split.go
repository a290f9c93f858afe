package krm

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Piece is a part of a stream that can be parsed by itself.
type Piece struct {
	Start, End int
	// Dashed marks an item of a block list. It parses as a list of one.
	Dashed bool
}

// In is the piece's text.
func (p Piece) In(stream string) string { return stream[p.Start:p.End] }

// Root is the resource in the piece's parsed root.
func (p Piece) Root(parsed *yamltree.Node) *yamltree.Node {
	if items := parsed.Items(); p.Dashed && len(items) == 1 {
		return items[0]
	}
	return parsed
}

// Split finds the documents of a stream that are not empty. Each has its directives and "---", but not its "...".
func Split(text string) []Piece {
	var pieces []Piece
	start := 0
	cut := func(end, next int) {
		if !isBlank(text[start:end]) {
			pieces = appendValues(pieces, text, start, end)
		}
		start = next
	}
	// filled is the start of the last piece that is known to have data.
	filled, comments := -1, templateComments{text: text}
	for line := 0; line < len(text); line = yamltree.NextLine(text, line) {
		if c := text[line]; c == '{' {
			line = comments.end(line)
			continue
		} else if c != '-' && c != '.' && c != byteOrderMark[0] {
			continue
		}
		// Files that were joined with cat keep their byte order marks, before or after the marker.
		rest, marked := strings.CutPrefix(text[line:], byteOrderMark)
		token := len(text) - len(rest)
		switch {
		case !yamltree.IsMarker(rest):
			if !marked {
				continue
			}
			next := yamltree.SkipBlank(rest, 0)
			if strings.HasPrefix(rest, "{") || next == len(rest) || yamltree.IsMarker(rest[next:]) || filled != start && isBlank(text[start:line]) {
				cut(line, token)
			} else {
				filled = start
			}
		case rest[0] == '.':
			cut(line, yamltree.NextLine(text, line))
		case marked:
			cut(line, token)
		default:
			first := firstDirective(text, start, line)
			cut(first, first)
		}
	}
	cut(len(text), len(text))
	return pieces
}

// templateComments finds Jinja and Helm comments that start a line, as a "---" inside one ends no document.
type templateComments struct {
	text string
	// unclosed holds the closers that the rest of the text lacks.
	unclosed []string
}

// end is the offset of the end of the comment at start, or start if there is none.
func (c *templateComments) end(start int) int {
	rest, closer := c.text[start:], "#}"
	if strings.HasPrefix(rest, "{{/*") || strings.HasPrefix(rest, "{{- /*") {
		closer = "*/"
	} else if !strings.HasPrefix(rest, "{#") {
		return start
	}
	if !slices.Contains(c.unclosed, closer) {
		if length := strings.Index(rest, closer); length >= 0 {
			return start + length
		}
		c.unclosed = append(c.unclosed, closer)
	}
	return start
}

// firstDirective is the offset of the first of the directives that lead up to a "---", or that of the marker.
func firstDirective(text string, start, marker int) int {
	first := marker
	for end := marker; end > start; {
		line := max(start, yamltree.LineStart(text, end-1))
		if isDirective(text[line:end]) {
			first = line
		} else if yamltree.SkipBlank(text[line:end], 0) < end-line {
			break
		}
		end = line
	}
	return first
}

func isDirective(line string) bool {
	return len(line) > 1 && line[0] == '%' && line[1] >= 'A' && line[1] <= 'Z'
}

// bodyOf is the offset of a document's first token, past its directives and marker.
func bodyOf(document string) int {
	body := yamltree.SkipBlank(document, 0)
	for isDirective(document[body:]) {
		body = yamltree.SkipBlank(document, yamltree.NextLine(document, body))
	}
	if yamltree.IsMarker(document[body:]) && yamltree.Column(document, body) == 0 {
		return yamltree.SkipBlank(document, body+len("---"))
	}
	return body
}

// appendValues appends a document, or each value of it if it is concatenated JSON.
func appendValues(pieces []Piece, text string, start, end int) []Piece {
	text = text[:end]
	for body := start + bodyOf(text[start:]); startsJSON(text, body); {
		valueEnd := jsonValueEnd(text, body)
		next := yamltree.SkipBlank(text, valueEnd)
		if !startsJSON(text, next) || !json.Valid([]byte(text[body:valueEnd])) {
			break
		}
		pieces = append(pieces, Piece{Start: start, End: valueEnd})
		start, body = valueEnd, next
	}
	return append(pieces, Piece{Start: start, End: end})
}

// isBlank reports whether a document has nothing but comments, directives and a marker.
func isBlank(document string) bool { return bodyOf(document) == len(document) }
