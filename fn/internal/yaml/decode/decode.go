// Package decode fills Go values from YAML nodes by their json tags, as the API server would read them.
// Unlike encoding/json it reports every fault at once, each with its path and position.
package decode

import (
	"cmp"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Mode says what to do with input that Kubernetes would read, but probably not as its author meant.
type Mode uint8

const (
	// Lenient ignores unknown fields and takes the last of two equal keys. For the target and
	// its direct fields, {} and [] also count as the empty string, as charts often print them.
	// It is for manifests, so its faults quote no value, which may be a Secret's.
	Lenient Mode = iota
	// Strict reports unknown fields, duplicate keys, keys that are no strings, and a null in a list or map.
	Strict
)

// Fault is one value that does not fit its type.
type Fault struct {
	// Path leads from the decoded node to the value.
	Path yamltree.Path
	// Node gives the position.
	Node *yamltree.Node
	// Message says what is wrong and what to do. It does not repeat Path.
	Message string
}

// Into fills what target points to, which must be zero. A value with a fault stays zero and keeps
// its place in a list, and the rest is still decoded.
//
// Absent and null are the zero value, and so are {} and [] for any collection or struct. A pointer
// to a struct given as {} is not nil, as "labelSelector: {}" differs from no selector.
// A *yamltree.Node takes the node as it is.
func Into(node *yamltree.Node, target any, mode Mode) []Fault {
	pointer := reflect.ValueOf(target)
	if pointer.Kind() != reflect.Pointer || pointer.IsNil() {
		return []Fault{{Node: node, Message: fmt.Sprintf("cannot be decoded into %T, which points to nothing", target)}}
	}
	if node.IsNull() {
		return nil
	}
	d := decoder{mode: mode, rootIsStruct: pointer.Elem().Kind() == reflect.Struct, path: make(yamltree.Path, 0, 8)}
	d.value(node, pointer.Elem())
	return d.faults
}

type decoder struct {
	mode         Mode
	rootIsStruct bool
	path         yamltree.Path
	faults       []Fault
}

func (d *decoder) fault(node *yamltree.Node, format string, args ...any) {
	d.faults = append(d.faults, Fault{Path: slices.Clone(d.path), Node: node, Message: fmt.Sprintf(format, args...)})
}

func (d *decoder) enter(step yamltree.Step) { d.path = append(d.path, step) }

func (d *decoder) leave() { d.path = d.path[:len(d.path)-1] }

// value reports whether node gave the target a value, which decides whether a pointer to it is set.
func (d *decoder) value(node *yamltree.Node, target reflect.Value) bool {
	if node.IsNull() {
		return false
	}
	switch target.Kind() {
	case reflect.Pointer:
		return d.pointer(node, target)
	case reflect.Struct:
		return d.expect(node, yamltree.Map) && d.structure(node, target)
	case reflect.Map:
		return d.expect(node, yamltree.Map) && d.mapping(node, target)
	case reflect.Slice:
		return d.expect(node, yamltree.List) && d.list(node, target)
	case reflect.String:
		return d.text(node, target)
	case reflect.Bool:
		return d.boolean(node, target)
	case reflect.Int, reflect.Int8, reflect.Int16, reflect.Int32, reflect.Int64:
		return d.integer(node, target)
	default:
		d.fault(node, "cannot be decoded into %s", target.Type())
		return false
	}
}

func (d *decoder) pointer(node *yamltree.Node, target reflect.Value) bool {
	if target.Type() == reflect.TypeFor[*yamltree.Node]() {
		target.Set(reflect.ValueOf(node))
		return true
	}
	pointer := reflect.New(target.Type().Elem())
	if !d.value(node, pointer.Elem()) {
		return false
	}
	target.Set(pointer)
	return true
}

// expect reports whether node is the wanted collection. An empty one of the other sort is no fault.
func (d *decoder) expect(node *yamltree.Node, want yamltree.Type) bool {
	if node.Type() == want {
		return true
	}
	if node.IsEmpty() {
		return false
	}
	if want == yamltree.List && node.IsMapping() {
		d.fault(node, `must be a list, but is a mapping; start each item with "- "`)
	} else {
		d.mismatch(node, want)
	}
	return false
}

func (d *decoder) list(node *yamltree.Node, target reflect.Value) bool {
	if len(node.Content) == 0 {
		return false
	}
	target.Grow(len(node.Content))
	target.SetLen(len(node.Content))
	for i, item := range node.Content {
		d.enter(yamltree.Step{Index: i, InList: true})
		if d.mode == Strict && item.IsNull() {
			d.fault(item, "is empty; fill it in, or delete its dash")
		}
		d.value(item, target.Index(i))
		d.leave()
	}
	return true
}

func (d *decoder) structure(node *yamltree.Node, target reflect.Value) bool {
	fields := fieldsOf(target.Type())
	d.entries(node, func(key, value *yamltree.Node) {
		if index, known := fields.indexes[key.Value]; known {
			d.value(value, target.FieldByIndex(index))
		} else if d.mode == Strict {
			d.fault(key, "unknown field; %s", Suggest(key.Value, fields.names))
		}
	})
	return true
}

func (d *decoder) mapping(node *yamltree.Node, target reflect.Value) bool {
	if len(node.Content) == 0 {
		return false
	}
	mapType := target.Type()
	if mapType.Key().Kind() != reflect.String {
		d.fault(node, "cannot be decoded into %s", mapType)
		return false
	}
	target.Set(reflect.MakeMapWithSize(mapType, len(node.Content)/2))
	name := reflect.New(mapType.Key()).Elem()
	element := reflect.New(mapType.Elem()).Elem()
	d.entries(node, func(key, value *yamltree.Node) {
		keyType := key.Type()
		if key.Kind != yamltree.Scalar {
			d.fault(key, "a key must be a string, but is %s", keyType)
			return
		}
		if d.mode == Strict && keyType != yamltree.Text {
			d.fault(key, "a key must be a string, but YAML reads %s as %s; quote it: %q", key.Value, keyType, key.Value)
		}
		if d.mode == Strict && value.IsNull() && element.Kind() == reflect.String {
			d.fault(value, `has no value; give one, or write "" if it is meant to be empty`)
		}
		name.SetString(key.Value)
		element.SetZero()
		d.value(value, element)
		target.SetMapIndex(name, element)
	})
	return true
}

// entries visits the last entry of each key, with the key on the path.
func (d *decoder) entries(node *yamltree.Node, visit func(key, value *yamltree.Node)) {
	last := map[string]int{}
	for i := 0; i < len(node.Content); i += 2 {
		last[node.Content[i].Value] = i
	}
	for i := 0; i < len(node.Content); i += 2 {
		key := node.Content[i]
		d.enter(yamltree.Step{Key: key.Value})
		if last[key.Value] == i {
			visit(key, node.Content[i+1])
		} else if d.mode == Strict {
			d.fault(node.Content[last[key.Value]], "is given twice; keep one")
		}
		d.leave()
	}
}

func (d *decoder) text(node *yamltree.Node, target reflect.Value) bool {
	switch nodeType := node.Type(); {
	case nodeType == yamltree.Text:
		target.SetString(node.Value)
		return true
	case node.Kind == yamltree.Scalar && d.mode == Lenient:
		d.fault(node, "must be a string, but YAML reads it as %s; quote it", nodeType)
	case node.Kind == yamltree.Scalar:
		d.fault(node, "must be a string, but YAML reads %s as %s; quote it: %q", node.Value, nodeType, node.Value)
	case !node.IsEmpty() || !d.takesEmptyForText():
		d.mismatch(node, yamltree.Text)
	}
	return false
}

// takesEmptyForText reports whether {} and [] count as the empty string here. See Lenient.
func (d *decoder) takesEmptyForText() bool {
	isDirectField := len(d.path) == 1 && d.rootIsStruct
	return d.mode == Lenient && (len(d.path) == 0 || isDirectField)
}

func (d *decoder) boolean(node *yamltree.Node, target reflect.Value) bool {
	if node.Type() != yamltree.Boolean {
		d.fault(node, "must be true or false, without quotes, but is %s", d.describe(node))
		return false
	}
	target.SetBool(node.Bool())
	return true
}

func (d *decoder) integer(node *yamltree.Node, target reflect.Value) bool {
	number, whole := node.Int()
	inRange := true
	if node.Type() == yamltree.Float {
		// Kubernetes turns YAML into JSON first, and that writes 30.0 as 30.
		float, err := strconv.ParseFloat(strings.ReplaceAll(node.Value, "_", ""), 64)
		whole = err == nil && float == math.Trunc(float)
		inRange = math.Abs(float) < math.MaxInt64
		number = int64(float)
	}
	switch {
	case !whole && node.Type() == yamltree.Text:
		d.fault(node, "must be a whole number, without quotes, but is %s", d.describe(node))
	case !whole:
		d.mismatch(node, yamltree.Integer)
	case !inRange || target.OverflowInt(number):
		d.fault(node, "is out of range for a whole number of %d bits", target.Type().Bits())
	default:
		target.SetInt(number)
		return true
	}
	return false
}

func (d *decoder) mismatch(node *yamltree.Node, want yamltree.Type) {
	d.fault(node, "must be %s, but is %s", want, d.describe(node))
}

func (d *decoder) describe(node *yamltree.Node) string {
	const longest = 60
	switch {
	case d.mode == Lenient || node.Kind != yamltree.Scalar || len(node.Value) > longest:
		return string(node.Type())
	case node.Type() == yamltree.Text:
		return "the string " + strconv.Quote(node.Value)
	default:
		return node.Value
	}
}

// structFields are a struct's fields by JSON name, those of embedded structs included.
type structFields struct {
	indexes map[string][]int
	names   []string
}

var fieldCache parallel.Once[reflect.Type, *structFields]

func fieldsOf(structType reflect.Type) *structFields {
	return fieldCache.Get(structType, func() *structFields {
		fields := &structFields{indexes: map[string][]int{}}
		fields.collect(structType, nil)
		return fields
	})
}

func (s *structFields) collect(structType reflect.Type, parent []int) {
	for i := range structType.NumField() {
		field := structType.Field(i)
		index := append(slices.Clip(parent), i)
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct:
			s.collect(field.Type, index)
		case name != "-" && field.IsExported():
			s.add(cmp.Or(name, field.Name), index)
		}
	}
}

// add lets an outer field hide an embedded one of the same name, as Go does.
func (s *structFields) add(name string, index []int) {
	other, taken := s.indexes[name]
	if !taken {
		s.names = append(s.names, name)
	}
	if !taken || len(index) < len(other) {
		s.indexes[name] = index
	}
}
