package yamltree

import (
	"encoding/json"
	"fmt"
	"sync"
	"unsafe"
)

// Limits that keep time and memory in step with the input.
const (
	MaxDepth        = 200
	MaxAliasedNodes = 100_000
)

// Document is one parsed document.
type Document struct {
	// Text is what the nodes' offsets refer to.
	Text string
	// Root is nil if the document is empty.
	Root *Node
	JSON bool
	// Anchors is set if any node has one.
	Anchors bool
	// ComplexKeys is set if any key is a collection, which is how YAML reads {{ an.expression }}.
	ComplexKeys bool
	// scanned is set if the quick scanner has read it as block YAML.
	scanned bool
}

// ParseError is a fault in a document's text.
type ParseError struct {
	Offset  int
	Message string
	// Limit is set if the text is valid, but beyond a limit.
	Limit bool
	// ForeignAlias is set if an alias has no anchor in this text.
	ForeignAlias bool
}

func (e *ParseError) Error() string { return e.Message }

func tooDeep(offset int) *ParseError {
	return &ParseError{Offset: offset, Limit: true, Message: fmt.Sprintf("nested deeper than the limit of %d levels", MaxDepth)}
}

// Parse reads one document, with its markers and directives if it has any. The error is a *ParseError.
//
// kyaml decides what is valid YAML. JSON, and the plain block style that nearly all manifests keep to,
// are recognised first by a scanner that is many times faster and gives the same tree.
func Parse(text string) (*Document, error) { return (*Arena)(nil).Parse(text, nil) }

// IsJSON reports whether a text is one JSON value. It builds no tree.
func IsJSON(text string) bool {
	// Valid only reads, and a copy would double the memory for a large file of data.
	return json.Valid(unsafe.Slice(unsafe.StringData(text), len(text)))
}

// arenaSize is enough nodes for an ordinary workload, and for its edited text too.
const arenaSize = 2048

// Arena is memory for trees that are needed only for a moment. To use it over and over takes far less time
// than to allocate each tree and collect it. A nil Arena allocates.
type Arena struct {
	nodes   [arenaSize]Node
	content [arenaSize]*Node
	// unused is what no tree has yet.
	unused slabs
}

// slabs are what a scanner cuts nodes and their Content from.
type slabs struct {
	nodes   []Node
	content []*Node
	// pending has the children of the collections that are open.
	pending []*Node
}

var arenas = sync.Pool{New: func() any { return new(Arena) }}

// BorrowArena returns an Arena for one goroutine.
func BorrowArena() *Arena {
	arena, _ := arenas.Get().(*Arena) // The pool has nothing else.
	arena.unused.nodes = arena.nodes[:]
	arena.unused.content = arena.content[:]
	return arena
}

// Return gives the Arena back. No node that it has parsed may be used afterwards, though its strings may.
func (a *Arena) Return() {
	a.unused = slabs{pending: a.unused.pending[:0]}
	arenas.Put(a)
}

// Parse is the function Parse, with the nodes in the Arena as far as they fit.
// earlier is nil, or the document that the text was made from. The tree is the same, but shares nodes with that one.
func (a *Arena) Parse(text string, earlier *Document) (*Document, error) {
	if document, ok := a.ParseUsual(text, earlier); ok {
		return document, nil
	}
	return parseFully(text)
}

// ParseUsual is Parse without kyaml. It reports false for what the scanner does not read, valid or not.
func (a *Arena) ParseUsual(text string, earlier *Document) (*Document, bool) {
	known := knownStartOf(text, earlier)
	if a == nil {
		return parseQuickly(text, &slabs{}, known)
	}
	return parseQuickly(text, &a.unused, known)
}
