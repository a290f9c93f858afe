package krm

import (
	"cmp"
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
	documents := Split(text)
	return collect(len(documents), func(i int) ([]T, error) {
		if list := CutList(text, documents[i]); list != nil {
			values, err := collect(len(list.Items), func(j int) ([]T, error) {
				return readPiece(text, list.Items[j], list.Header, read)
			})
			if err == nil {
				return values, nil
			}
			// An item may refer to an anchor in another, so the whole list gets a try.
		}
		return readPiece(text, documents[i], Header{}, read)
	})
}

// collect joins the results of count calls in order, or returns the first error.
func collect[T any](count int, call func(i int) ([]T, error)) ([]T, error) {
	values := make([][]T, count)
	errs := make([]error, count)
	parallel.For(count, func(i int) { values[i], errs[i] = call(i) })
	if err := cmp.Or(errs...); err != nil {
		return nil, err
	}
	return slices.Concat(values...), nil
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
		return collect(len(items.Items()), func(i int) ([]T, error) { return readResource(items.Content[i], header, read) })
	}
	value, err := read(root)
	return []T{value}, err
}
