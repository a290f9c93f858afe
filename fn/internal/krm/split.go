package krm

import (
	"iter"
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

func (p Piece) shifted(offset int) Piece {
	p.Start += offset
	p.End += offset
	return p
}

// Root is the resource in the piece's parsed root.
func (p Piece) Root(parsed *yamltree.Node) *yamltree.Node {
	if items := parsed.Items(); p.Dashed && len(items) == 1 {
		return items[0]
	}
	return parsed
}

// Split finds the documents of a stream that are not empty. Each has its directives and "---", but not its "...",
// nor a "---" that is no YAML.
func Split(text string) []Piece { return slices.Collect(Pieces(text)) }

// Pieces is Split for a stream that may have millions of documents.
func Pieces(text string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		s := splitter{text: text, filled: -1, comments: templateComments{text: text}}
		for line := 0; line < len(text); line = yamltree.NextLine(text, line) {
			if text[line] == '{' {
				line = s.comments.end(line)
				continue
			}
			end, next, isCut := s.cutAt(line)
			if !isCut {
				continue
			}
			if !yieldValues(text, s.start, end, yield) {
				return
			}
			s.start = next
		}
		yieldValues(text, s.start, len(text), yield)
	}
}

// splitter goes through the lines of a stream.
type splitter struct {
	text string
	// start is that of the document at hand. filled is the start of the last one that is known to have data.
	start, filled int
	comments      templateComments
}

// cutAt reports whether a line parts two documents. If so, one ends at end, and the other starts at next.
func (s *splitter) cutAt(line int) (end, next int, isCut bool) {
	if c := s.text[line]; c != '-' && c != '.' && c != byteOrderMark[0] {
		return 0, 0, false
	}
	// Files that were joined with cat keep their byte order marks, before or after the marker.
	rest, hasMark := strings.CutPrefix(s.text[line:], byteOrderMark)
	token := len(s.text) - len(rest)
	isMarker := yamltree.IsMarker(rest)
	switch {
	case yamltree.IsLooseSeparator(rest), isMarker && rest[0] == '.':
		return line, yamltree.NextLine(s.text, line), true
	case hasMark:
		return line, token, isMarker || s.markStartsDocument(line, rest)
	case isMarker:
		first := firstDirective(s.text, s.start, line)
		return first, first, true
	default:
		return 0, 0, false
	}
}

// markStartsDocument tells the byte order mark of a joined file from one in the middle of a document.
func (s *splitter) markStartsDocument(line int, afterMark string) bool {
	next := yamltree.SkipBlank(afterMark, 0)
	if strings.HasPrefix(afterMark, "{") || next == len(afterMark) || yamltree.IsMarker(afterMark[next:]) {
		return true
	}
	if s.filled != s.start && isBlank(s.text[s.start:line]) {
		return true
	}
	s.filled = s.start
	return false
}

// templateComments finds Jinja and Helm comments that start a line, as a "---" inside one ends no document.
type templateComments struct {
	text string
	// unclosed holds the closers that the rest of the text lacks.
	unclosed []string
}

// end is the offset of the end of the comment at start, or start if there is none.
func (c *templateComments) end(start int) int {
	rest := c.text[start:]
	var closer string
	switch {
	case strings.HasPrefix(rest, "{{/*"), strings.HasPrefix(rest, "{{- /*"):
		closer = "*/"
	case strings.HasPrefix(rest, "{#"):
		closer = "#}"
	default:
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

// yieldValues yields a document unless it is blank, or each value of it if it is concatenated JSON.
func yieldValues(text string, start, end int, yield func(Piece) bool) bool {
	text = text[:end]
	body := start + bodyOf(text[start:])
	if body == end {
		return true
	}
	for startsJSON(text, body) {
		valueEnd := jsonValueEnd(text, body)
		next := yamltree.SkipBlank(text, valueEnd)
		if !startsJSON(text, next) || !yamltree.IsJSON(text[body:valueEnd]) {
			break
		}
		if !yield(Piece{Start: start, End: valueEnd}) {
			return false
		}
		start = valueEnd
		body = next
	}
	return yield(Piece{Start: start, End: end})
}

// isBlank reports whether a document has nothing but comments, directives and a marker.
func isBlank(document string) bool { return bodyOf(document) == len(document) }
