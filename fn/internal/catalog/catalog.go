// Package catalog has what the entries for kinds and those for charts have in common: how they are read and
// printed, and how they spell a path and a scheduling field.
package catalog

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Parse reads a list of entries.
func Parse[Entry any](text string) ([]Entry, error) {
	document, err := yamltree.Parse(text)
	if err != nil {
		return nil, err
	}
	var entries []Entry
	if faults := decode.Into(document.Root, &entries, decode.Strict); len(faults) > 0 {
		return nil, fmt.Errorf("%s: %s", faults[0].Path, faults[0].Message)
	}
	return entries, nil
}

// BuiltIn is the entries that are built into the program. Those of a name are parsed when they are first asked for:
// most runs meet few, and parsing all would be a good part of a short run. It is safe for concurrent use.
type BuiltIn[Entry any] struct {
	// Text gives the entries of a name as they are written, or "" if there are none.
	Text   func(name string) string
	parsed parallel.Once[string, []Entry]
}

// Entries returns those of a name. Callers must not modify them.
func (b *BuiltIn[Entry]) Entries(name string) ([]Entry, error) {
	return b.parsed.Do(name, func() ([]Entry, error) {
		if text := b.Text(name); text != "" {
			return Parse[Entry](text)
		}
		return nil, nil
	})
}

// Format writes entries as YAML to paste into a config. A list of strings takes one line, as does each value of a map.
func Format[Entry any](entries []Entry) string {
	return yamledit.Format(encode(reflect.ValueOf(entries), true))
}

// Equal reports whether two entries, or two parts of entries, are written as the same data.
func Equal[Part any](a, b Part) bool {
	return yamltree.Equal(encode(reflect.ValueOf(a), false), encode(reflect.ValueOf(b), false))
}

// encode is the inverse of decode.Into. With inBlock it lays the value out, and some of its nodes are then mere text.
func encode(value reflect.Value, inBlock bool) *yamltree.Node {
	oneLine := func(node *yamltree.Node) *yamltree.Node {
		if !inBlock {
			return node
		}
		return yamledit.Verbatim(yamledit.Inline(node))
	}
	mapping := yamltree.NewMapping()
	if node, isNode := reflect.TypeAssert[*yamltree.Node](value); isNode {
		if !node.IsMapping() {
			return node
		}
		for key, child := range node.Entries() {
			mapping = mapping.Set(key.Value, oneLine(child))
		}
		return mapping
	}
	switch value.Kind() {
	case reflect.Pointer:
		return encode(value.Elem(), inBlock)
	case reflect.Struct:
		for field, content := range value.Fields() {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if field.IsExported() && (options != "omitempty" || !isEmpty(content)) {
				mapping = mapping.Set(name, encode(content, inBlock))
			}
		}
		return mapping
	case reflect.Map:
		for _, key := range slices.SortedFunc(value.Seq(), inFieldOrder) {
			mapping = mapping.Set(key.String(), oneLine(encode(value.MapIndex(key), false)))
		}
		return mapping
	case reflect.Slice:
		items := make([]*yamltree.Node, value.Len())
		for i := range items {
			items[i] = encode(value.Index(i), inBlock)
		}
		if value.Type().Elem().Kind() == reflect.String {
			return oneLine(yamltree.NewSequence(items...))
		}
		return yamltree.NewSequence(items...)
	case reflect.String:
		return yamltree.String(value.String())
	default:
		return &yamltree.Node{Value: fmt.Sprint(value)}
	}
}

func isEmpty(value reflect.Value) bool {
	isCollection := value.Kind() == reflect.Map || value.Kind() == reflect.Slice
	return value.IsZero() || isCollection && value.Len() == 0
}

// inFieldOrder sorts the names of scheduling fields as FieldNames does, and other keys by the alphabet.
func inFieldOrder(a, b reflect.Value) int {
	return cmp.Or(slices.Index(FieldNames, a.String())-slices.Index(FieldNames, b.String()), strings.Compare(a.String(), b.String()))
}
