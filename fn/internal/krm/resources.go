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
	stream, err := Decode(data)
	if err != nil {
		return nil, err
	}
	text := stream.Source()
	return collect(Split(text), func(document Piece) ([]T, error) {
		if list := CutList(text, document); list != nil {
			values, err := collect(list.Items, func(item Piece) ([]T, error) { return readPiece(text, item, list.Header, read) })
			if err == nil {
				return values, nil
			}
			// An item may refer to an anchor in another, so the whole list gets a try.
		}
		return readPiece(text, document, Header{}, read)
	})
}

// collect joins the results for all items in order, or returns the first error.
func collect[Item, T any](items []Item, read func(Item) ([]T, error)) ([]T, error) {
	values, err := parallel.TryMap(items, read)
	return slices.Concat(values...), err
}

func readPiece[T any](text string, piece Piece, list Header, read func(*yamltree.Node) (T, error)) ([]T, error) {
	document, err := yamltree.Parse(piece.In(text))
	if fault, failed := errors.AsType[*yamltree.ParseError](err); failed {
		lines := yamltree.Lines{Text: text}
		return nil, fmt.Errorf("line %d: %w", lines.At(piece.Start+fault.Offset), fault)
	}
	return readResource(piece.Root(document.Root), list, read)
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
