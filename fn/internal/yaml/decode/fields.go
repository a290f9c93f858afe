package decode

import (
	"cmp"
	"reflect"
	"slices"
	"strings"
	"sync"
)

// structFields are a struct's fields by JSON name, those of embedded structs included.
type structFields struct {
	indexes map[string][]int
	names   []string
}

var fieldCache sync.Map

func fieldsOf(structType reflect.Type) *structFields {
	cached, _ := fieldCache.Load(structType)
	if fields, found := cached.(*structFields); found {
		return fields
	}
	fields := &structFields{indexes: map[string][]int{}}
	fields.collect(structType, nil)
	fieldCache.Store(structType, fields)
	return fields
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
