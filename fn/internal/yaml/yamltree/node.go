// Package yamltree reads one YAML or JSON document into nodes that know their bytes.
//
// Nodes hold the data as Kubernetes reads it: aliases and merge keys are expanded, the last of
// two equal keys wins, and scalars have their YAML 1.1 types. A tree is never modified. With and
// its siblings return a new one that shares what did not change.
package yamltree

import (
	"iter"
	"slices"
)

// Kind is the shape of a node.
type Kind uint8

// The shapes. A null is a Scalar.
const (
	Scalar Kind = iota
	Mapping
	Sequence
)

// Style is the way that a node is written.
type Style uint8

// The styles. Block is an indented collection, or a scalar under "|" or ">".
const (
	Plain Style = iota
	SingleQuoted
	DoubleQuoted
	Block
	Flow
)

// Node is a value. Its methods take a nil node for an absent one.
type Node struct {
	Kind  Kind
	Style Style
	// Start and End are byte offsets in the parsed text, anchor and tag included.
	Start, End int32
	// Value is a scalar's text, unquoted.
	Value string
	// Content is a sequence's items, or a mapping's keys and values in turn.
	Content []*Node
	// Markup is nil for nearly all nodes.
	Markup *Markup
}

// Markup is what a node's source says beyond its data.
type Markup struct {
	Anchor string
	Tag    string
	// Body is the offset after the anchor and tag.
	Body int32
	// Alias is the anchored node that this one stands for.
	Alias *Node
	// Written is the Content of a mapping before its merge keys were expanded.
	Written []*Node
	// Renames marks a key that takes the place of the key of that name.
	Renames string
	// Leads marks a new key that goes before all others.
	Leads bool
	// Literal marks a new string that is best written line by line, under "|".
	Literal bool
	// Bare marks a new string that needs no quotes, although it does not start with a letter.
	Bare bool
}

// String returns a string scalar.
func String(text string) *Node { return &Node{Style: DoubleQuoted, Value: text} }

// Literal returns a string scalar that holds a text of its own, such as another document.
func Literal(text string) *Node {
	return &Node{Style: DoubleQuoted, Value: text, Markup: &Markup{Literal: true}}
}

// Bare returns a string scalar such as "/spec/nodeName" or "$patch", which people write without quotes.
func Bare(text string) *Node {
	return &Node{Style: DoubleQuoted, Value: text, Markup: &Markup{Bare: true}}
}

// IsLiteral reports whether Literal made n.
func (n *Node) IsLiteral() bool { return n.Markup != nil && n.Markup.Literal }

// NewMapping returns a mapping of keys and values in turn.
func NewMapping(content ...*Node) *Node { return &Node{Kind: Mapping, Content: content} }

// Strings returns a mapping of keys and string values in turn, less the empty values. It is nil if none is left.
func Strings(pairs ...string) *Node {
	var content []*Node
	for i := 0; i < len(pairs); i += 2 {
		if pairs[i+1] != "" {
			content = append(content, String(pairs[i]), String(pairs[i+1]))
		}
	}
	if content == nil {
		return nil
	}
	return NewMapping(content...)
}

// NewSequence returns a sequence of the items.
func NewSequence(items ...*Node) *Node { return &Node{Kind: Sequence, Content: items} }

// IsMapping reports whether n is a mapping.
func (n *Node) IsMapping() bool { return n != nil && n.Kind == Mapping }

// IsSequence reports whether n is a sequence.
func (n *Node) IsSequence() bool { return n != nil && n.Kind == Sequence }

// IsNull reports whether n is absent or null.
func (n *Node) IsNull() bool { return n == nil || n.Kind == Scalar && n.Type() == Null }

// IsEmpty reports whether n is absent, null, {} or [].
func (n *Node) IsEmpty() bool { return n.IsNull() || n.Kind != Scalar && len(n.Content) == 0 }

// Text is the text of a scalar, and "" for a null or a collection.
func (n *Node) Text() string {
	if n.IsNull() {
		return ""
	}
	return n.Value
}

// Items is the content of a sequence, and nil for any other node.
func (n *Node) Items() []*Node {
	if !n.IsSequence() {
		return nil
	}
	return n.Content
}

// Entries yields a mapping's keys and values in order, duplicates included.
func (n *Node) Entries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		if !n.IsMapping() {
			return
		}
		for i := 0; i < len(n.Content); i += 2 {
			if !yield(n.Content[i], n.Content[i+1]) {
				return
			}
		}
	}
}

// UniqueEntries is Entries without those that a later one of the same key hides.
func (n *Node) UniqueEntries() iter.Seq2[*Node, *Node] {
	return func(yield func(key, value *Node) bool) {
		last := n.Lookup()
		for key, value := range n.Entries() {
			if last.Get(key.Value) == value && !yield(key, value) {
				return
			}
		}
	}
}

// Entry finds a key of a mapping and its value.
func (n *Node) Entry(name string) (key, value *Node) {
	if i := n.indexOf(name); i >= 0 {
		return n.Content[i], n.Content[i+1]
	}
	return nil, nil
}

// Get follows keys through mappings. It returns nil where one is missing.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		_, n = n.Entry(key)
	}
	return n
}

// Count is the number of times that a mapping has the key.
func (n *Node) Count(name string) int {
	count := 0
	for key := range n.Entries() {
		if key.Value == name {
			count++
		}
	}
	return count
}

// Index is a mapping's values by key, for callers that look up many.
func (n *Node) Index() map[string]*Node {
	values := map[string]*Node{}
	for key, value := range n.Entries() {
		values[key.Value] = value
	}
	return values
}

func (n *Node) indexOf(name string) int {
	if n.IsMapping() {
		for i := len(n.Content) - 2; i >= 0; i -= 2 {
			if n.Content[i].Value == name {
				return i
			}
		}
	}
	return -1
}

// Set returns the mapping with the key set, in its old place or else last. A nil value deletes the key.
func (n *Node) Set(name string, value *Node) *Node {
	var content []*Node
	if n.IsMapping() {
		content = n.Content
	}
	switch i := n.indexOf(name); {
	case i < 0 && value == nil, i >= 0 && content[i+1] == value:
		return n
	case i < 0:
		return NewMapping(slices.Concat(content, []*Node{String(name), value})...)
	case value == nil:
		return NewMapping(slices.Concat(content[:i], content[i+2:])...).Set(name, nil) // The key may have duplicates.
	default:
		content = slices.Clone(content)
		content[i+1] = value
		return NewMapping(content...)
	}
}

// RenamedKey returns a key that an editor writes over the key named from.
func RenamedKey(from, to string) *Node {
	key := String(to)
	key.Markup = &Markup{Renames: from}
	return key
}

// LeadingKey returns a new key that an editor writes first in its mapping.
func LeadingKey(name string) *Node {
	key := String(name)
	key.Markup = &Markup{Leads: true}
	return key
}

// Anchor is the node's anchor, or "".
func (n *Node) Anchor() string {
	if n.Markup == nil {
		return ""
	}
	return n.Markup.Anchor
}

// Alias is the anchored node that n stands for, or nil.
func (n *Node) Alias() *Node {
	if n.Markup == nil {
		return nil
	}
	return n.Markup.Alias
}

// Body is the offset of the node after its anchor and tag.
func (n *Node) Body() int {
	if n.Markup == nil {
		return int(n.Start)
	}
	return int(n.Markup.Body)
}

// Written is the Content that stands between Start and End: none for an alias, and "<<" keys as they are.
func (n *Node) Written() []*Node {
	switch {
	case n.Markup == nil:
		return n.Content
	case n.Markup.Alias != nil:
		return nil
	case n.Markup.Written != nil:
		return n.Markup.Written
	default:
		return n.Content
	}
}

// IsBlockScalar reports whether n is written under "|" or ">".
func (n *Node) IsBlockScalar() bool { return n.Kind == Scalar && n.Style == Block && n.Alias() == nil }

// IsMergeKey reports whether n, as a key, is "<<".
func (n *Node) IsMergeKey() bool {
	if n.Markup != nil && n.Markup.Tag != "" {
		return n.Markup.Tag == "!!merge" && n.Value == "<<"
	}
	return n.Value == "<<" && n.Style == Plain
}
