package yamltree

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/kustomize/kyaml/yaml"
)

// converter turns kyaml's nodes into ours, in the order of the text.
type converter struct {
	document *Document
	text     string
	// line, column and offset are one position. kyaml counts characters, not bytes.
	line, column, offset int
	// end is the offset after the last token converted.
	end int

	anchors map[*yaml.Node]anchored
	// size counts nodes as if aliases were expanded, and deepest is the greatest depth seen so.
	size, deepest int
	depth         int
	inFlow        bool
	// aliased counts the nodes from aliases in this item of a top-level list, and allAliased in the document.
	aliased, allAliased int
	err                 *ParseError
}

type anchored struct {
	node         *Node
	size, height int
}

// maxAliasedInDocument bounds a list, each of whose items may have MaxAliasedNodes.
const maxAliasedInDocument = 100 * MaxAliasedNodes

// convert reads a node. If that is left out in the text, it stands after the given indicator.
func (c *converter) convert(source *yaml.Node, indicator byte) *Node {
	if c.err != nil {
		return &Node{}
	}
	if source.Kind == yaml.AliasNode {
		return c.alias(source)
	}
	sizeBefore := c.size
	deepestBefore := c.deepest
	c.size++
	c.deepest = c.depth

	n := &Node{Value: source.Value}
	switch {
	case isOmitted(source):
		c.omitted(source, n, indicator)
	case source.Kind == yaml.ScalarNode:
		c.scalar(source, n, c.properties(source, n))
	default:
		c.collection(source, n, c.properties(source, n))
	}
	n.End = int32(c.end)

	if source.Anchor != "" {
		c.document.Anchors = true
		c.anchors[source] = anchored{node: n, size: c.size - sizeBefore, height: c.deepest - c.depth}
	}
	c.deepest = max(c.deepest, deepestBefore)
	return n
}

func isOmitted(source *yaml.Node) bool {
	return source.Kind == yaml.ScalarNode && source.Value == "" && source.Style == 0 && source.Anchor == ""
}

// omitted places a null that has no text right after its indicator.
func (c *converter) omitted(source *yaml.Node, n *Node, indicator byte) {
	next := SkipBlank(c.text, c.end)
	if next < len(c.text) && c.text[next] == indicator && (c.inFlow || BlankAt(c.text, next+1)) {
		c.end = next + 1
		next = SkipBlank(c.text, c.end)
	}
	n.Start = int32(c.end)
	// kyaml reports a value that is only the tag "!" as it does one that is left out.
	if strings.HasPrefix(c.text[next:], "!") && BlankAt(c.text, next+1) && c.seek(source) == next {
		c.end = next + 1
		n.Start = int32(next)
		n.Markup = &Markup{Body: int32(c.end)}
	}
}

// seek moves to a node's position and returns its offset.
func (c *converter) seek(source *yaml.Node) int {
	line, column := source.Line-1, source.Column-1
	if line < c.line || line == c.line && column < c.column {
		c.line, c.column, c.offset = 0, 0, 0
	}
	for (c.line < line || c.column < column) && c.offset < len(c.text) {
		r, size := utf8.DecodeRuneInString(c.text[c.offset:])
		c.offset += size
		c.column++
		isLoneReturn := r == '\r' && !strings.HasPrefix(c.text[c.offset:], "\n")
		if r == '\n' || r == 0x85 || r == 0x2028 || r == 0x2029 || isLoneReturn {
			c.line++
			c.column = 0
		}
	}
	return c.offset
}

// properties reads a node's anchor and tag, and returns the offset of what follows them.
func (c *converter) properties(source *yaml.Node, n *Node) int {
	body := c.seek(source)
	n.Start = int32(body)
	c.end = body
	markup := Markup{Anchor: source.Anchor}
	if source.Style&yaml.TaggedStyle != 0 {
		markup.Tag = source.Tag
	}
	// Those of a block mapping end where its first key begins, which may have its own.
	limit := len(c.text)
	if len(source.Content) > 0 {
		limit = c.seek(source.Content[0])
	}
	// A node has at most one of each. kyaml does not report the tag "!", so a tag is always looked for.
	expected := "!"
	if markup.Anchor != "" {
		expected = "!&"
	}
	for body < limit && strings.IndexByte(expected, c.text[body]) >= 0 {
		expected = strings.Trim(expected, c.text[body:body+1])
		c.end = propertyEnd(c.text, body)
		body = SkipBlank(c.text, c.end)
	}
	if body != int(n.Start) {
		markup.Body = int32(body)
		n.Markup = &markup
	}
	return body
}

func (c *converter) scalar(source *yaml.Node, n *Node, body int) {
	switch {
	case source.Style&yaml.SingleQuotedStyle != 0:
		n.Style = SingleQuoted
	case source.Style&yaml.DoubleQuotedStyle != 0:
		n.Style = DoubleQuoted
	case source.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.Style = Block
		c.end = blockScalarEnd(c.text, body, n.Value)
		return
	case n.Value != "":
		c.end = textEnd(c.text, body, n.Value)
		return
	default:
		if n.Markup != nil {
			n.Markup.Body = int32(c.end)
		}
		return
	}
	if body < len(c.text) {
		c.end = max(body, quotedEnd(c.text, body))
	}
}

func (c *converter) collection(source *yaml.Node, n *Node, body int) {
	c.depth++
	if c.depth > MaxDepth {
		c.err = tooDeep(body)
	}
	c.deepest = c.depth
	n.Kind = Sequence
	if source.Kind == yaml.MappingNode {
		n.Kind = Mapping
	}
	n.Style = Block
	if source.Style&yaml.FlowStyle != 0 {
		n.Style = Flow
	}

	c.end = body
	bracketed := n.Style == Flow && c.hasBrackets(source, body)
	if bracketed {
		c.end++
	}
	outerInFlow := c.inFlow
	c.inFlow = n.Style == Flow
	n.Content = c.children(source)
	c.inFlow = outerInFlow
	if bracketed {
		c.closeBracket()
	}
	c.depth--
	if n.Kind == Mapping && c.err == nil {
		c.err = expandMerges(n)
	}
}

// hasBrackets is false for a single pair in a flow sequence, as in [a: b].
func (c *converter) hasBrackets(source *yaml.Node, body int) bool {
	if body >= len(c.text) || source.Kind == yaml.MappingNode && c.text[body] != '{' {
		return false
	}
	// The brace may be that of the pair's key.
	return len(source.Content) == 0 || c.seek(source.Content[0]) > body
}

func (c *converter) children(source *yaml.Node) []*Node {
	content := make([]*Node, len(source.Content))
	for i, child := range source.Content {
		switch {
		case source.Kind != yaml.MappingNode:
			if c.depth == 2 && child.Kind == yaml.MappingNode { // An item of a List has a limit of its own.
				c.aliased = 0
			}
			content[i] = c.convert(child, '-')
		case i%2 == 0:
			content[i] = c.convert(child, '?')
			if content[i].Kind != Scalar {
				c.document.ComplexKeys = true
			}
		default:
			content[i] = c.convert(child, ':')
		}
	}
	return content
}

func (c *converter) closeBracket() {
	for c.end = SkipBlank(c.text, c.end); c.end < len(c.text); c.end = SkipBlank(c.text, c.end) {
		token := c.text[c.end]
		c.end++
		if token == '}' || token == ']' {
			return
		}
	}
}

func (c *converter) alias(source *yaml.Node) *Node {
	start := c.seek(source)
	target, complete := c.anchors[source.Alias]
	if !complete {
		c.err = &ParseError{Offset: start, Message: "an alias is part of what it refers to"}
		return &Node{}
	}
	c.size += target.size
	c.aliased += target.size
	c.allAliased += target.size
	c.deepest = max(c.deepest, c.depth+target.height)
	switch {
	case c.aliased > MaxAliasedNodes || c.allAliased > maxAliasedInDocument:
		message := fmt.Sprintf("aliases expand to more than the limit of %d nodes", MaxAliasedNodes)
		c.err = &ParseError{Offset: start, Limit: true, Message: message}
	case c.deepest > MaxDepth:
		c.err = tooDeep(start)
	}
	c.end = min(start+1+len(source.Value), len(c.text))
	n := *target.node
	n.Start, n.End = int32(start), int32(c.end)
	n.Markup = &Markup{Alias: target.node, Body: n.Start}
	if target.node.Markup != nil {
		n.Markup.Tag = target.node.Markup.Tag
	}
	return &n
}

// kyaml says where a scalar starts and what it means. These functions work out where it ends.

// quotedEnd is the offset after the quote that closes the one at start, or -1.
func quotedEnd(text string, start int) int {
	quote := text[start]
	for i := start + 1; i < len(text); i++ {
		switch {
		case quote == '"' && text[i] == '\\', quote == '\'' && strings.HasPrefix(text[i:], "''"):
			i++
		case text[i] == quote:
			return i + 1
		}
	}
	return -1
}

// textEnd is the offset after the last visible character of value, which is written from start on.
// Folding and indentation change only the white space.
func textEnd(text string, start int, value string) int {
	end := start
	for i := range len(value) {
		if !BlankAt(value, i) {
			end += strings.IndexByte(text[end:], value[i]) + 1
		}
	}
	return end
}

// blockScalarEnd is the end of the last line that adds to the value of the scalar whose header is at start.
func blockScalarEnd(text string, start int, value string) int {
	visible := strings.TrimRight(value, " \t\n")
	tail := value[len(visible):]
	blankLines := strings.Count(strings.TrimSuffix(tail, "\n"), "\n")
	end := start
	if visible != "" {
		end = textEnd(text, NextLine(text, start), visible)
	} else if tail != "" {
		blankLines++
	}
	for range blankLines {
		end = NextLine(text, end)
	}
	return LineEnd(text, end)
}

// propertyEnd is the offset after the anchor, alias or tag at start.
func propertyEnd(text string, start int) int {
	end := start + 1
	if text[start] == '!' {
		for !BlankAt(text, end) {
			end++
		}
		return end
	}
	for end < len(text) && IsNameByte(text[end]) {
		end++
	}
	return end
}

// IsNameByte reports whether a byte is an ASCII letter, a digit, "_" or "-".
func IsNameByte(c byte) bool {
	return c >= '0' && c <= '9' || c >= 'a' && c <= 'z' || c >= 'A' && c <= 'Z' || c == '_' || c == '-'
}

// expandMerges puts the entries that a mapping inherits before its own. Its own keys win, then the earlier source.
func expandMerges(n *Node) *ParseError {
	var own, sources []*Node
	for key, value := range n.Entries() {
		switch {
		case !key.IsMergeKey():
			own = append(own, key, value)
		case value.Kind == Sequence:
			sources = append(sources, value.Content...)
		default:
			sources = append(sources, value)
		}
	}
	if len(own) == len(n.Content) {
		return nil
	}
	present := NewMapping(own...).Index()
	var inherited []*Node
	for _, source := range sources {
		if source.Kind != Mapping {
			return &ParseError{Offset: int(source.Start), Message: "<< takes a mapping or a list of mappings"}
		}
		for key, value := range source.UniqueEntries() {
			if present[key.Value] == nil {
				present[key.Value] = value
				inherited = append(inherited, key, value)
			}
		}
	}
	if n.Markup == nil {
		n.Markup = &Markup{Body: n.Start}
	}
	n.Markup.Written = n.Content
	n.Content = append(inherited, own...)
	return nil
}
