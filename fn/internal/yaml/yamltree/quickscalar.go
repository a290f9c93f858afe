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
	text, start, pos := s.text, s.pos, s.pos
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
	n.Value, s.pos = text[start:pos], pos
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
	n.Value, s.pos = source[1:len(source)-1], end
	escape := byte('\\')
	if source[0] == '\'' {
		n.Style, escape = SingleQuoted, '\''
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
	case s.json:
		if json.Unmarshal([]byte(source), &n.Value) != nil {
			return nil
		}
		return n
	case !multiline && !strings.Contains(source, `\u`) && !strings.Contains(source, `\/`) && json.Unmarshal([]byte(source), &n.Value) == nil:
		return n // The other escapes of JSON mean the same in YAML, and kyaml is many times slower.
	default:
		return decoded(n, source)
	}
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
	if s.pos++; s.peek() == '-' || s.peek() == '+' {
		s.pos++
	}
	if s.skipSpaces(); s.peek() != '\n' && s.peek() != '\r' {
		return nil
	}
	indent, body := -1, NextLine(s.text, s.pos)
	for s.pos = body; s.pos < len(s.text); s.pos = NextLine(s.text, s.pos) {
		line := s.pos
		s.skipSpaces()
		blank := s.peek() == '\n' || s.peek() == '\r'
		if indent < 0 {
			if indent = s.pos - line; blank || indent <= column {
				return nil
			}
		}
		if !blank && s.pos-line < indent {
			s.pos = line
			break
		}
	}
	n := s.node(Scalar, Block, start, start)
	if value, isSimple := literalValue(strings.TrimSpace(s.text[start:body]), s.text[body:s.pos], indent); isSimple {
		n.Value = value
	} else {
		n = decoded(n, s.text[start:s.pos])
	}
	if n != nil {
		n.End = int32(blockScalarEnd(s.text, start, n.Value))
		s.nextToken()
	}
	return n
}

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
