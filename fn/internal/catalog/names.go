package catalog

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// FieldNames are the names that an entry may give a constraint, in the order in which new ones are written.
// "affinity" comes before its parts.
var FieldNames, fieldTypes = func() (names []string, types map[string]yamltree.Type) {
	typeOfShape := [...]yamltree.Type{
		schedule.TextShape: yamltree.Text, schedule.NumberShape: yamltree.Integer,
		schedule.MapShape: yamltree.Map, schedule.ListShape: yamltree.List,
	}
	types = map[string]yamltree.Type{}
	for field := range schedule.Constrainable.All() {
		for _, name := range []string{field.Key(), field.Part()} {
			if types[name] == "" {
				names = append(names, name)
				types[name] = typeOfShape[field.Shape()]
			}
		}
	}
	return names, types
}()

// TypeOf is the type that one of FieldNames has in a PodSpec.
func TypeOf(field string) yamltree.Type { return fieldTypes[field] }

// AffinityParts stand in for affinity where a kind or a chart has a place for each.
var AffinityParts = schedule.Affinity.Parts()

// IsAffinityPart reports whether a field is one of AffinityParts.
func IsAffinityPart(field string) bool { return slices.Contains(AffinityParts, field) }

// Keys splits a path, which an entry spells as keys joined by dots.
func Keys(dotted string) []string {
	if dotted == "" {
		return nil
	}
	return strings.Split(dotted, ".")
}

// Path reads a dotted path. A "*" stands for the last step of member: with the member workers[1],
// "workers.*.tolerations" is workers[1].tolerations.
func Path(dotted string, member yamltree.Path) yamltree.Path {
	path := yamltree.Path{}.Child(Keys(dotted)...)
	for i, step := range path {
		if step.Key == "*" && len(member) > 0 {
			path[i] = member[len(member)-1]
		}
	}
	return path
}

// Dotted spells a path as an entry does, with "*" for a list item.
func Dotted(path yamltree.Path) string {
	keys := make([]string, len(path))
	for i, step := range path {
		keys[i] = step.Key
		if step.InList {
			keys[i] = "*"
		}
	}
	return strings.Join(keys, ".")
}
