package yamltree

import (
	"encoding/json"
	"strings"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

var (
	indicators  = byteSet("-?:,[]{}#&*!|>'\"%@` \r\n")
	mayEndPlain = byteSet(":#\r\n")
)

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

func (s *scanner) atPlain() bool {
	c := s.peek()
	return !indicators[c] || c == '-' && !BlankAt(s.text, s.pos+1)
}

// plainLine reads plain text up to a colon, a comment or the end of the line.
func (s *scanner) plainLine() *Node {
	text := s.text
	start := s.pos
	pos := start
	for ; pos < len(text); pos++ {
		c := text[pos]
		if !mayEndPlain[c] {
			continue
		}
		if c == '\n' || c == '\r' || c == ':' && BlankAt(text, pos+1) || c == '#' && text[pos-1] == ' ' {
			break
		}
	}
	for pos > start && text[pos-1] == ' ' {
		pos--
	}
	n := s.node(Scalar, Plain, start, pos)
	n.Value = text[start:pos]
	s.pos = pos
	return n
}

// plain reads a plain value, which goes on over each following line that lies right of column.
func (s *scanner) plain(column int) *Node {
	n := s.plainLine()
	if !s.endLine() {
		return nil
	}
	if s.column <= column {
		return n
	}
	var folded strings.Builder
	folded.WriteString(n.Value)
	for s.column > column {
		if gap := s.text[n.End:s.pos]; strings.Count(gap, "\n") != 1 || strings.Contains(gap, "#") {
			return nil
		}
		line := s.plainLine()
		if !s.endLine() {
			return nil
		}
		folded.WriteString(" " + line.Value)
		n.End = line.End
	}
	n.Value = folded.String()
	return n
}

func (s *scanner) quoted(oneLine bool) *Node {
	end := quotedEnd(s.text, s.pos)
	if end < 0 {
		return nil
	}
	source := s.text[s.pos:end]
	n := s.node(Scalar, DoubleQuoted, s.pos, end)
	n.Value = source[1 : len(source)-1]
	s.pos = end
	escape := byte('\\')
	if source[0] == '\'' {
		n.Style = SingleQuoted
		escape = '\''
	}
	multiline := strings.IndexByte(source, '\n') >= 0
	switch {
	case multiline && oneLine:
		return nil
	case !multiline && strings.IndexByte(n.Value, escape) < 0:
		return n
	case !multiline && n.Style == SingleQuoted:
		n.Value = strings.ReplaceAll(n.Value, "''", "'")
		return n
	case multiline, !s.json && (strings.Contains(source, `\u`) || strings.Contains(source, `\/`)):
		return decoded(n, source)
	}
	// The other escapes of JSON mean the same in YAML, and kyaml is many times slower.
	if json.Unmarshal([]byte(source), &n.Value) == nil {
		return n
	}
	return decoded(n, source)
}

// decoded has kyaml work out the value of a scalar with escapes or several lines.
func decoded(n *Node, source string) *Node {
	var document yaml.Node
	if yaml.Unmarshal([]byte(source), &document) != nil || len(document.Content) != 1 {
		return nil
	}
	n.Value = document.Content[0].Value
	return n
}

// blockScalar reads a "|" or ">" scalar that has text and no indentation indicator.
func (s *scanner) blockScalar(column int) *Node {
	start := s.pos
	s.pos++
	if s.peek() == '-' || s.peek() == '+' {
		s.pos++
	}
	s.skipSpaces()
	if !s.atLineEnd() {
		return nil
	}
	body := NextLine(s.text, s.pos)
	s.pos = body
	indent, ok := s.skipBlockLines(column)
	if !ok {
		return nil
	}

	n := s.node(Scalar, Block, start, start)
	header := strings.TrimSpace(s.text[start:body])
	if value, isSimple := literalValue(header, s.text[body:s.pos], indent); isSimple {
		n.Value = value
	} else if decoded(n, s.text[start:s.pos]) == nil {
		return nil
	}
	n.End = int32(blockScalarEnd(s.text, start, n.Value))
	s.nextToken()
	return n
}

// skipBlockLines moves past the lines of a block scalar, and returns the indentation that the first one sets.
// It reports false if that line is blank, or does not lie right of column.
func (s *scanner) skipBlockLines(column int) (indent int, ok bool) {
	indent = -1
	for ; s.pos < len(s.text); s.pos = NextLine(s.text, s.pos) {
		line := s.pos
		s.skipSpaces()
		blank := s.atLineEnd()
		if indent < 0 {
			indent = s.pos - line
			if blank || indent <= column {
				return 0, false
			}
		}
		if !blank && s.pos-line < indent {
			s.pos = line
			break
		}
	}
	return indent, true
}

func (s *scanner) atLineEnd() bool { return s.peek() == '\n' || s.peek() == '\r' }

// literalValue spares kyaml the usual block scalar: one under "|" or "|-" whose lines all end with LF.
func literalValue(header, lines string, indent int) (value string, isSimple bool) {
	if header[0] != '|' || header == "|+" || !strings.HasSuffix(lines, "\n") || strings.Contains(lines, "\r") {
		return "", false
	}
	var text strings.Builder
	text.Grow(len(lines))
	for line := range strings.Lines(lines) {
		// Only a blank line can be shorter than the indentation.
		text.WriteString(line[min(indent, len(line)-1):])
	}
	value = text.String()
	end := len(strings.TrimRight(value, "\n"))
	if header == "|-" {
		return value[:end], true
	}
	return value[:end+1], true
}
