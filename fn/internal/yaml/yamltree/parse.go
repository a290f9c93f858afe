package yamltree

import (
	"encoding/json"
	"fmt"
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
func Parse(text string) (*Document, error) { return (*Arena)(nil).Parse(text) }

// IsJSON reports whether a text is one JSON value. It builds no tree.
func IsJSON(text string) bool {
	// Valid only reads, and a copy would double the memory for a large file of data.
	return json.Valid(unsafe.Slice(unsafe.StringData(text), len(text)))
}
