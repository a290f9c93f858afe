package krm

import (
	"errors"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Documents parses every resource of a stream, with Lists opened.
func Documents(data []byte) ([]*yamltree.Node, error) {
	return Map(data, func(root *yamltree.Node) (*yamltree.Node, error) { return root, nil })
}

// Map is Documents for large streams: it keeps only what read makes of each resource.
// Several goroutines call read.
func Map[T any](data []byte, read func(root *yamltree.Node) (T, error)) ([]T, error) {
	return mapper[T]{read: read}.stream(data)
}

// Scan is a faster Map for a read that keeps no node, as their memory is used again. It may keep their strings.
func Scan[T any](data []byte, read func(root *yamltree.Node) (T, error)) ([]T, error) {
	return mapper[T]{read: read, reusesNodes: true}.stream(data)
}

// mapper reads each resource of a stream.
type mapper[T any] struct {
	read        func(root *yamltree.Node) (T, error)
	reusesNodes bool
}

func (m mapper[T]) stream(data []byte) ([]T, error) {
	stream, err := Decode(data)
	if err != nil {
		return nil, err
	}
	text := stream.Source()
	return collect(Split(text), func(document Piece) ([]T, error) {
		if list := CutList(text, document); list != nil {
			values, err := collect(list.Items, func(item Piece) ([]T, error) { return m.piece(text, item, list.Header) })
			if err == nil || len(document.In(text)) > MaxWorkload {
				return values, err
			}
			// An item may refer to an anchor in another, so the whole list gets a try.
		}
		return m.piece(text, document, Header{})
	})
}

// collect joins the results for all items in order, or returns the first error.
func collect[Item, T any](items []Item, read func(Item) ([]T, error)) ([]T, error) {
	values, err := parallel.TryMap(items, read)
	return slices.Concat(values...), err
}

func (m mapper[T]) piece(text string, piece Piece, list Header) ([]T, error) {
	var arena *yamltree.Arena
	if m.reusesNodes {
		arena = yamltree.BorrowArena()
		defer arena.Return()
	}
	document, err := parseWithinLimits(piece.In(text), arena)
	if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
		lines := yamltree.Lines{Text: text}
		return nil, fmt.Errorf("line %d: %w", lines.At(piece.Start+fault.Offset), fault)
	}
	return readResource(piece.Root(document.Root), list, m.read)
}

// parseWithinLimits keeps a large text from kyaml, which would run out of memory on a dump that is cut short.
func parseWithinLimits(text string, arena *yamltree.Arena) (*yamltree.Document, error) {
	if len(text) <= MaxWorkload {
		return arena.Parse(text, nil)
	}
	if len(text) <= MaxInput {
		if document, isUsual := arena.ParseUsual(text, nil); isUsual {
			return document, nil
		}
	}
	return nil, &yamltree.ParseError{
		Limit:   true,
		Message: "the document is over 16 MiB, and is then read only as kubectl prints it; if it is cut short or damaged, save it again",
	}
}

func readResource[T any](root *yamltree.Node, list Header, read func(*yamltree.Node) (T, error)) ([]T, error) {
	if !root.IsMapping() {
		return nil, nil
	}
	header := HeaderOf(root)
	if implied := header.Within(list); implied.Kind != header.Kind {
		root = root.Set("apiVersion", yamltree.String(implied.APIVersion)).Set("kind", yamltree.String(implied.Kind))
	}
	if items := root.Get("items"); header.IsList() && items != nil {
		return collect(items.Items(), func(item *yamltree.Node) ([]T, error) { return readResource(item, header, read) })
	}
	value, err := read(root)
	return []T{value}, err
}
