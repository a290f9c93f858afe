package yamltree

import "sync"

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
func (a *Arena) Parse(text string) (*Document, error) {
	if document, ok := a.ParseUsual(text); ok {
		return document, nil
	}
	return parseFully(text)
}

// ParseUsual is Parse without kyaml. It reports false for what the scanner does not read, valid or not.
func (a *Arena) ParseUsual(text string) (*Document, bool) {
	if a == nil {
		return parseQuickly(text, &slabs{})
	}
	return parseQuickly(text, &a.unused)
}
