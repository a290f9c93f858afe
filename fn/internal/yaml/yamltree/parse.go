package yamltree

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"sort"
	"strconv"
	"strings"
	"sync"
	"unsafe"

	"sigs.k8s.io/kustomize/kyaml/yaml"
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
	return parseWithKyaml(text)
}

// ParseUsual is Parse without kyaml. It reports false for what the scanner does not read, valid or not.
func (a *Arena) ParseUsual(text string, earlier *Document) (*Document, bool) {
	known := knownStartOf(text, earlier)
	if a == nil {
		return parseQuickly(text, &slabs{}, known)
	}
	return parseQuickly(text, &a.unused, known)
}

var errTrailingText = errors.New("text follows the end of the document; put --- between documents")

func parseWithKyaml(text string) (*Document, error) {
	readable := withoutDirectives(text)
	root, err := readWithKyaml(readable)
	if err != nil {
		return nil, locate(readable, err)
	}
	document := &Document{Text: text}
	if root == nil {
		return document, nil
	}
	c := converter{document: document, text: text, anchors: map[*yaml.Node]anchored{}}
	document.Root = c.convert(root, 0)
	if c.err != nil {
		return nil, c.err
	}
	return document, nil
}

// withoutDirectives turns the directives that kyaml refuses, such as %YAML 1.2, into comments.
func withoutDirectives(text string) string {
	for pos := SkipBlank(text, 0); strings.HasPrefix(text[pos:], "%"); pos = SkipBlank(text, NextLine(text, pos)) {
		if !strings.HasPrefix(text[pos:], "%TAG") {
			text = text[:pos] + "#" + text[pos+1:]
		}
	}
	return text
}

func readWithKyaml(text string) (*yaml.Node, error) {
	decoder := yaml.NewDecoder(strings.NewReader(text))
	var document, next yaml.Node
	err := decoder.Decode(&document)
	if errors.Is(err, io.EOF) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	err = decoder.Decode(&next)
	if err == nil {
		return nil, errTrailingText
	}
	if !errors.Is(err, io.EOF) {
		return nil, err
	}
	return document.Content[0], nil
}

var errorPrefix = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^yaml: (?:line (\d+): )?`) })

// maxSearchedText bounds the cost of locate, which parses the text about twenty times.
const maxSearchedText = 1 << 20

// locate finds the line of a fault. kyaml often names the line where the enclosing mapping began, or none,
// so the answer is the first line that is enough to bring the same error.
func locate(text string, err error) *ParseError {
	fault := &ParseError{Message: err.Error()}
	if match := errorPrefix().FindStringSubmatch(fault.Message); match != nil {
		fault.Message = fault.Message[len(match[0]):]
		line, _ := strconv.Atoi(match[1]) // No number is line 0.
		for range line - 1 {
			fault.Offset = NextLine(text, fault.Offset)
		}
	}
	if strings.Contains(fault.Message, "exceeded max depth") {
		return tooDeep(fault.Offset)
	}
	if _, name, found := strings.Cut(fault.Message, "unknown anchor '"); found {
		name, _, _ = strings.Cut(name, "'")
		fault.Offset = max(strings.Index(text, "*"+name), 0)
		fault.ForeignAlias = true
		// The name is left out, as it may be a password that lacks its quotes.
		fault.Message = "an alias refers to an unknown anchor; if the value only starts with *, quote it"
	} else if len(text) <= maxSearchedText {
		fault.Offset = LineStart(text, sort.Search(len(text), func(offset int) bool {
			_, prefixErr := readWithKyaml(text[:NextLine(text, offset)])
			return prefixErr != nil && prefixErr.Error() == err.Error()
		}))
	}
	fault.Message += hiddenCause(text, fault.Offset)
	return fault
}

// hiddenCause names a character that looks like a space in an editor, and may be why a line does not parse.
func hiddenCause(text string, line int) string {
	if indentation := text[line:SkipSpaces(text, line)]; strings.Contains(indentation, "\t") {
		return "; indent with spaces, not tabs"
	}
	// A key that lacks its space is only noticed on the next line.
	lineAbove := LineStart(text, max(line-1, 0))
	if strings.Contains(text[lineAbove:NextLine(text, line)], "\u00a0") {
		return "; this line or the one above has a no-break space (U+00A0), which YAML does not take for a space"
	}
	return ""
}
