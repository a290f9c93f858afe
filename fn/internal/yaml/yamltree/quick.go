package yamltree

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// MaxKeyLength is below the 1024 characters after which YAML no longer sees a key.
const MaxKeyLength = 1000

// scanner reads a subset of YAML: no anchors, tags, tabs, explicit keys, or flow collections over
// several lines. Each method returns nil for anything else, valid or not, and kyaml takes over.
type scanner struct {
	text string
	pos  int
	// column is that of the token at pos, when it is the first of its line or follows a dash. It is -1 at the end.
	column int
	depth  int
	json   bool
	known  knownStart

	// To allocate each node by itself would be most of the cost of parsing.
	slabs
}

// parseQuickly takes its nodes from the free slabs, and leaves there what it does not need.
func parseQuickly(text string, free *slabs, known knownStart) (*Document, bool) {
	s := &scanner{text: text, known: known, slabs: *free}
	s.pending = slices.Grow(s.pending[:0], 64)
	defer func() { *free = s.slabs }()

	s.nextToken()
	marked := s.column < 0 && strings.HasPrefix(text[s.pos:], "---")
	if marked {
		s.pos += len("---")
	}
	if body := SkipBlank(text, s.pos); strings.HasPrefix(text[body:], "{") && IsJSON(text[body:]) {
		s.pos = body
		s.json = true
		root := s.flow()
		return &Document{Text: text, Root: root, JSON: true}, root != nil
	}
	if marked && !s.endLine() {
		return nil, false
	}
	// The lines that an earlier document has too were checked there.
	if s.column < 0 || !hasUsualCharacters(text[LineStart(text, known.length):]) {
		return nil, false
	}
	root := s.collection()
	return &Document{Text: text, Root: root, scanned: true}, root != nil && s.pos == len(text)
}

// hasUsualCharacters reports whether text is free of tabs, control characters and Unicode's own line breaks.
func hasUsualCharacters(text string) bool {
	for i := 0; i < len(text); i++ {
		for i+8 < len(text) && arePrintable(text[i:i+8]) {
			i += 8
		}
		switch c := text[i]; {
		case unprintable[c] == 0:
		case c == '\r' && i+1 < len(text) && text[i+1] == '\n':
		case c < utf8.RuneSelf:
			return false
		default:
			r, size := utf8.DecodeRuneInString(text[i:])
			if r < 0xa0 || r == 0x2028 || r == 0x2029 || r == 0xfeff || r >= utf8.RuneError && r <= 0xffff {
				return false
			}
			i += size - 1
		}
	}
	return true
}

// unprintable is 1 for each byte but printable ASCII and "\n".
var unprintable = func() (set [256]byte) {
	for c := range set {
		if c != '\n' && (c < ' ' || c > '~') {
			set[c] = 1
		}
	}
	return set
}()

// arePrintable tests eight bytes with one branch.
func arePrintable(b string) bool {
	u := &unprintable
	return u[b[7]]|u[b[6]]|u[b[5]]|u[b[4]]|u[b[3]]|u[b[2]]|u[b[1]]|u[b[0]] == 0
}

func (s *scanner) node(kind Kind, style Style, start, end int) *Node {
	if len(s.nodes) == 0 {
		s.nodes = make([]Node, s.slabSize())
	}
	n := &s.nodes[0]
	s.nodes = s.nodes[1:]
	*n = Node{Kind: kind, Style: style, Start: int32(start), End: int32(end)}
	return n
}

// slabSize guesses how many nodes the rest of the text has.
func (s *scanner) slabSize() int { return min((len(s.text)-s.pos)/24+8, 512) }

// closeCollection moves the children that are pending from index first into a new node.
func (s *scanner) closeCollection(kind Kind, style Style, start, end, first int) *Node {
	n := s.node(kind, style, start, end)
	count := len(s.pending) - first
	if len(s.content) < count {
		s.content = make([]*Node, count+s.slabSize())
	}
	n.Content = s.content[:count:count]
	s.content = s.content[count:]
	copy(n.Content, s.pending[first:])
	s.pending = s.pending[:first]
	return n
}

func (s *scanner) peek() byte {
	if s.pos < len(s.text) {
		return s.text[s.pos]
	}
	return '\n'
}

func (s *scanner) skipSpaces() {
	pos := s.pos
	for pos < len(s.text) && s.text[pos] == ' ' {
		pos++
	}
	s.pos = pos
}

// nextToken moves from the start of a line to the next token. A document marker counts as the end.
func (s *scanner) nextToken() {
	for s.pos < len(s.text) {
		line := s.pos
		s.skipSpaces()
		if c := s.peek(); c == '\n' || c == '\r' || c == '#' {
			s.pos = NextLine(s.text, s.pos)
			continue
		}
		s.column = s.pos - line
		if s.column > 0 || !IsMarker(s.text[s.pos:]) {
			return
		}
		break
	}
	s.column = -1
}

// endLine moves to the next token, if only spaces and a comment are left on this line.
func (s *scanner) endLine() bool {
	s.skipSpaces()
	switch c := s.peek(); {
	case c == '\n':
		s.pos = min(s.pos+1, len(s.text))
	case c == '\r', c == '#' && s.text[s.pos-1] == ' ':
		s.pos = NextLine(s.text, s.pos)
	default:
		return false
	}
	s.nextToken()
	return true
}

func (s *scanner) atDash() bool { return IsDash(s.text, s.pos) }

// collection reads the block mapping or sequence at pos.
func (s *scanner) collection() *Node {
	if s.atDash() {
		return s.sequence()
	}
	if key := s.key(); key != nil {
		return s.mapping(key)
	}
	return nil
}

// mapping reads a block mapping whose first key has been read.
func (s *scanner) mapping(key *Node) *Node {
	s.depth++
	if s.depth > MaxDepth {
		return nil
	}
	column := s.column
	start := int(key.Start)
	first := len(s.pending)
	if s.skipKnown(Mapping, start) {
		key = s.key()
	}
	for ; key != nil; key = s.key() {
		value := s.value(column, true)
		if value == nil || s.column > column {
			return nil
		}
		s.pending = append(s.pending, key, value)
		if s.column < column {
			s.depth--
			return s.closeCollection(Mapping, Block, start, int(value.End), first)
		}
	}
	return nil
}

func (s *scanner) sequence() *Node {
	s.depth++
	if s.depth > MaxDepth {
		return nil
	}
	column := s.column
	start := s.pos
	first := len(s.pending)
	s.skipKnown(Sequence, start)
	for {
		s.pos++
		item := s.value(column, false)
		if item == nil || s.column > column {
			return nil
		}
		s.pending = append(s.pending, item)
		if s.column < column || !s.atDash() {
			s.depth--
			return s.closeCollection(Sequence, Block, start, int(item.End), first)
		}
	}
}

// value reads what follows the colon or dash of a collection at the given column, and moves to the next token.
func (s *scanner) value(column int, afterKey bool) *Node {
	indicatorEnd := s.pos
	ownLine := s.endLine()
	switch {
	case ownLine && afterKey && s.column == column && s.atDash():
		return s.sequence()
	case ownLine && s.column <= column:
		return s.node(Scalar, Plain, indicatorEnd, indicatorEnd)
	case !ownLine && afterKey:
		return s.leaf(column)
	case !ownLine:
		s.column = column + 1 + s.pos - indicatorEnd
	}
	if s.atDash() {
		return s.sequence()
	}
	if key := s.key(); key != nil {
		return s.mapping(key)
	}
	return s.leaf(column)
}

// key reads a key and its colon. It leaves pos alone if there is none.
func (s *scanner) key() *Node {
	start := s.pos
	var key *Node
	if c := s.peek(); c == '"' || c == '\'' {
		key = s.quoted(true)
	} else if s.atPlain() {
		key = s.plainLine()
	}
	if key == nil || s.peek() != ':' || !BlankAt(s.text, s.pos+1) || s.pos-start > MaxKeyLength || key.Value == "<<" {
		s.pos = start
		return nil
	}
	s.pos++
	return key
}

// leaf reads a scalar or a flow collection below the given column, and moves to the next token.
func (s *scanner) leaf(column int) *Node {
	var n *Node
	switch c := s.peek(); {
	case c == '|' || c == '>':
		return s.blockScalar(column)
	case c == '"' || c == '\'':
		n = s.quoted(false)
	case c == '{' || c == '[':
		n = s.flow()
	case s.atPlain():
		return s.plain(column)
	}
	if n == nil || !s.endLine() {
		return nil
	}
	return n
}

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
