package schedule

import (
	"iter"
	"math/bits"
	"slices"
)

// Field is one field of a Placement.
type Field uint8

// The fields, in the order in which new ones are written.
const (
	NodeSelector Field = iota
	Tolerations
	RequiredNodes
	PreferredNodes
	RequiredPods
	PreferredPods
	RequiredAntiPods
	PreferredAntiPods
	Spread
	PriorityClassName
	SchedulerName
	RuntimeClassName
	NodeName
	Priority
	PreemptionPolicy
	Overhead
	fieldCount
)

// WholePod stands in for a Field in a note that is about no single one.
const WholePod = fieldCount

// Shape is the type of a value in YAML.
type Shape uint8

// The shapes.
const (
	TextShape Shape = iota
	NumberShape
	MapShape
	ListShape
)

// fieldRow is all that other packages need to know of a field.
type fieldRow struct {
	// part is the key in a PodSpec, or in its affinity, that holds the field. shape is that of its value.
	part  string
	shape Shape
	// below leads from a part of affinity to the field, and short tells its two fields apart.
	below []string
	short string
	// isConstraint is set if a config can set the field, and isRemovable if remove.fields can name it.
	isConstraint, isRemovable bool
}

const (
	required  = "requiredDuringSchedulingIgnoredDuringExecution"
	preferred = "preferredDuringSchedulingIgnoredDuringExecution"
)

var fieldTable = [fieldCount]fieldRow{
	NodeSelector:      {part: "nodeSelector", shape: MapShape, isConstraint: true},
	Tolerations:       {part: "tolerations", shape: ListShape, isConstraint: true},
	RequiredNodes:     {part: "nodeAffinity", shape: MapShape, below: []string{required, "nodeSelectorTerms"}, short: "required", isConstraint: true},
	PreferredNodes:    {part: "nodeAffinity", shape: MapShape, below: []string{preferred}, short: "preferred", isConstraint: true},
	RequiredPods:      {part: "podAffinity", shape: MapShape, below: []string{required}, short: "required", isConstraint: true, isRemovable: true},
	PreferredPods:     {part: "podAffinity", shape: MapShape, below: []string{preferred}, short: "preferred", isConstraint: true, isRemovable: true},
	RequiredAntiPods:  {part: "podAntiAffinity", shape: MapShape, below: []string{required}, short: "required", isConstraint: true, isRemovable: true},
	PreferredAntiPods: {part: "podAntiAffinity", shape: MapShape, below: []string{preferred}, short: "preferred", isConstraint: true, isRemovable: true},
	Spread:            {part: "topologySpreadConstraints", shape: ListShape, isConstraint: true},
	PriorityClassName: {part: "priorityClassName", isConstraint: true, isRemovable: true},
	SchedulerName:     {part: "schedulerName", isConstraint: true, isRemovable: true},
	RuntimeClassName:  {part: "runtimeClassName", isConstraint: true, isRemovable: true},
	NodeName:          {part: "nodeName", isRemovable: true},
	Priority:          {part: "priority", shape: NumberShape},
	PreemptionPolicy:  {part: "preemptionPolicy"},
	Overhead:          {part: "overhead", shape: MapShape},
}

// AffinityKey is the key of a PodSpec that holds the three parts of affinity.
const AffinityKey = "affinity"

// Part is the key in a PodSpec, or in its affinity, that holds f.
func (f Field) Part() string { return fieldTable[f].part }

// Shape is that of f's Part.
func (f Field) Shape() Shape { return fieldTable[f].shape }

// Below is the path from f's Part to f.
func (f Field) Below() []string { return fieldTable[f].below }

// Key is the key in a PodSpec that holds f.
func (f Field) Key() string {
	if Affinity.Has(f) {
		return AffinityKey
	}
	return f.Part()
}

// Path leads from a PodSpec to f.
func (f Field) Path() []string {
	return slices.Concat(slices.Compact([]string{f.Key(), f.Part()}), f.Below())
}

// String is a short name, such as "tolerations" or "nodeAffinity.required".
func (f Field) String() string {
	if row := &fieldTable[f]; row.short != "" {
		return row.part + "." + row.short
	}
	return f.Part()
}

// MarshalText spells the field by its short name in JSON.
func (f Field) MarshalText() ([]byte, error) { return []byte(f.String()), nil }

// Fields is a set of fields.
type Fields uint32

// Sets of fields that belong together.
const (
	AllFields       Fields = 1<<fieldCount - 1
	NodeConstraints Fields = 1<<NodeSelector | 1<<RequiredNodes
	NodeAffinity    Fields = 1<<RequiredNodes | 1<<PreferredNodes
	PodAffinity     Fields = 1<<RequiredPods | 1<<PreferredPods
	PodAntiAffinity Fields = 1<<RequiredAntiPods | 1<<PreferredAntiPods
	Affinity               = NodeAffinity | PodAffinity | PodAntiAffinity
)

// Sets that follow from the table.
var (
	// Constrainable are the fields that a config can set, and Removable those that remove.fields can name.
	Constrainable = AllFields.Where(func(f Field) bool { return fieldTable[f].isConstraint })
	Removable     = AllFields.Where(func(f Field) bool { return fieldTable[f].isRemovable })
	// names are those that hold a string.
	names = AllFields.Where(func(f Field) bool { return f.Shape() == TextShape })
)

// Where returns the fields of the set for which a condition holds.
func (s Fields) Where(holds func(Field) bool) Fields {
	var fields Fields
	for f := range s.All() {
		fields |= f.If(holds(f))
	}
	return fields
}

// FieldsNamed are the fields under some keys of a PodSpec, or of its affinity.
func FieldsNamed(keys ...string) Fields {
	if len(keys) == 0 {
		return 0
	}
	return AllFields.Where(func(f Field) bool { return slices.Contains(keys, f.Key()) || slices.Contains(keys, f.Part()) })
}

// Set is the set of f alone.
func (f Field) Set() Fields { return 1 << f }

// If is the set of f alone if a condition holds, and else empty.
func (f Field) If(condition bool) Fields {
	if condition {
		return f.Set()
	}
	return 0
}

// Has reports whether f is in the set.
func (s Fields) Has(f Field) bool { return s&f.Set() != 0 }

// Len is the number of fields in the set.
func (s Fields) Len() int { return bits.OnesCount32(uint32(s)) }

// All yields the set's fields in order.
func (s Fields) All() iter.Seq[Field] {
	return func(yield func(Field) bool) {
		for rest := s & AllFields; rest != 0; rest &= rest - 1 {
			if !yield(Field(bits.TrailingZeros32(uint32(rest)))) {
				return
			}
		}
	}
}

// Keys lists the Key of each field once.
func (s Fields) Keys() []string { return s.list(Field.Key) }

// Parts lists the Part of each field once.
func (s Fields) Parts() []string { return s.list(Field.Part) }

func (s Fields) list(name func(Field) string) []string {
	var list []string
	for f := range s.All() {
		list = append(list, name(f))
	}
	return slices.Compact(list)
}
