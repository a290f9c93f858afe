package yamltree

import "strings"

// flow reads a JSON value, or YAML's flow style on one line with no empty value or trailing comma.
func (s *scanner) flow() *Node {
	switch s.peek() {
	case '{':
		return s.flowCollection(Mapping, '}')
	case '[':
		return s.flowCollection(Sequence, ']')
	case '"', '\'':
		return s.quoted(true)
	default:
		return s.flowPlain()
	}
}

func (s *scanner) flowCollection(kind Kind, closer byte) *Node {
	s.depth++
	if s.depth > MaxDepth {
		return nil
	}
	start := s.pos
	first := len(s.pending)
	s.pos++
	for s.skipFlowSpace(); s.peek() != closer; s.skipFlowSpace() {
		if len(s.pending) > first && !s.take(',') {
			return nil
		}
		if kind == Mapping && !s.flowKey() {
			return nil
		}
		value := s.flow()
		if value == nil {
			return nil
		}
		s.pending = append(s.pending, value)
	}
	s.pos++
	s.depth--
	return s.closeCollection(kind, Flow, start, s.pos, first)
}

func (s *scanner) flowKey() bool {
	key := s.flow()
	if key == nil || key.Kind != Scalar {
		return false
	}
	if !s.json && (key.Value == "<<" || s.peek() != ':' || key.End-key.Start > MaxKeyLength) {
		return false
	}
	s.pending = append(s.pending, key)
	s.skipFlowSpace()
	return s.take(':')
}

func (s *scanner) take(indicator byte) bool {
	if s.peek() != indicator {
		return false
	}
	s.pos++
	s.skipFlowSpace()
	return true
}

func (s *scanner) skipFlowSpace() {
	if s.json {
		s.pos = SkipBlank(s.text, s.pos)
	} else {
		s.skipSpaces()
	}
}

func (s *scanner) flowPlain() *Node {
	if !s.atPlain() {
		return nil
	}
	start := s.pos
	for strings.IndexByte(",[]{}?#\r\n", s.peek()) < 0 && (s.peek() != ':' || !BlankAt(s.text, s.pos+1)) {
		s.pos++
	}
	value := strings.TrimRight(s.text[start:s.pos], " \t")
	s.pos = start + len(value)
	n := s.node(Scalar, Plain, start, s.pos)
	n.Value = value
	return n
}
