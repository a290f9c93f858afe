package sites

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Validate returns every fault of the entry, each below path.
func (e *Entry) Validate(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	if e.Group != "" && len(validation.IsDNS1123Subdomain(e.Group)) > 0 {
		faults = append(faults, field.Invalid(path.Child("group"), e.Group, "must be an API group without a version, such as example.com"))
	}
	if e.Kind == "" {
		faults = append(faults, field.Required(path.Child("kind"), "name the kind"))
	} else if len(validation.IsDNS1035Label(strings.ToLower(e.Kind))) > 0 {
		faults = append(faults, field.Invalid(path.Child("kind"), e.Kind, "must be the exact name of one kind, such as Cluster"))
	}
	for i, version := range e.Versions {
		if len(validation.IsDNS1035Label(version)) > 0 {
			faults = append(faults, field.Invalid(path.Child("versions").Index(i), version, "must be a version without its group, such as v1"))
		}
	}
	for i := range e.Pods {
		faults = append(faults, e.Pods[i].validate(path.Child("pods").Index(i))...)
	}
	return faults
}

func (p *Pod) validate(path *field.Path) field.ErrorList {
	faults := slices.Concat(
		validatePattern(path.Child("path"), p.Path),
		p.validateSeed(path.Child("seed")),
		p.validateImplied(path.Child("implied"), p.Implied),
		p.validateFields(path.Child("fields")),
		p.validateByField(path.Child("moved"), p.Moved, validateKeys),
		p.validatePlaces(path.Child("moved")),
		p.validateByField(path.Child("exclusive"), p.Exclusive, validateKeys),
		p.validateByField(path.Child("blocked"), p.Blocked, validatePattern),
		p.validateByField(path.Child("featureFlags"), p.FeatureFlags, validateFlag),
		p.validateDefaults(path),
		p.validateLevels(path),
		p.validateConditions(path),
		p.validateAlongside(path.Child("alongside")),
		p.validatePatches(path.Child("patches")),
	)
	for _, optional := range []struct{ name, value string }{
		{"create", p.Create}, {"inherits", p.Inherits}, {"labels", p.Labels}, {"selector", p.Selector}, {"hostPaths", p.HostPaths},
	} {
		if optional.value != "" {
			faults = append(faults, validateKeys(path.Child(optional.name), optional.value)...)
		}
	}
	for i := range p.Cases {
		faults = append(faults, p.validateCase(path.Child("cases").Index(i), &p.Cases[i])...)
	}
	for i, name := range p.SeedFor {
		if !slices.Contains(entryFieldNames, name) {
			faults = append(faults, unknownField(path.Child("seedFor").Index(i), name))
		}
	}
	return faults
}

func (p *Pod) validateSeed(path *field.Path) field.ErrorList {
	switch {
	case p.Seed.IsEmpty():
		return nil
	case !p.Seed.IsMapping():
		return field.ErrorList{notAMapping(path, p.Seed)}
	case p.Create == "" && len(p.SeedFor) == 0:
		return field.ErrorList{field.Forbidden(path, "a seed is written when create is made; add create or seedFor, or remove the seed")}
	}
	var faults field.ErrorList
	for key := range p.Seed.Entries() {
		if slices.Contains(entryFieldNames, key.Value) {
			faults = append(faults, field.Forbidden(path.Child(key.Value), "the edit would overwrite it; move it to implied"))
		}
	}
	return faults
}

func (p *Pod) validateImplied(path *field.Path, implied *yamltree.Node) field.ErrorList {
	var faults field.ErrorList
	for _, fault := range decode.Into(implied, &schedule.Constraints{}, decode.Strict) {
		faults = append(faults, field.Invalid(fieldPathBelow(path, fault.Path), field.OmitValueType{}, fault.Message))
	}
	for key := range implied.Entries() {
		// A class that cannot be changed still tells how critical the pod is.
		if slices.Contains(entryFieldNames, key.Value) && !p.lists(key.Value) && key.Value != "priorityClassName" {
			faults = append(faults, notListed(path.Child(key.Value)))
		}
	}
	return faults
}

func fieldPathBelow(path *field.Path, steps yamltree.Path) *field.Path {
	for _, step := range steps {
		switch {
		case step.InList:
			path = path.Index(step.Index)
		case strings.ContainsAny(step.Key, "./"):
			path = path.Key(step.Key)
		default:
			path = path.Child(step.Key)
		}
	}
	return path
}

func (p *Pod) validateFields(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	for i, name := range p.Fields {
		switch {
		case !slices.Contains(entryFieldNames, name):
			faults = append(faults, unknownField(path.Index(i), name))
		case slices.Contains(p.Fields[:i], name):
			faults = append(faults, field.Duplicate(path.Index(i), name))
		case isAffinityPart(name) && slices.Contains(p.Fields, "affinity"):
			faults = append(faults, field.Invalid(path.Index(i), name, "is a part of affinity; list either that or its parts"))
		}
	}
	return faults
}

// validateByField checks a map from constraints' names to values.
func (p *Pod) validateByField(path *field.Path, values map[string]string, check func(*field.Path, string) field.ErrorList) field.ErrorList {
	var faults field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(values)) {
		faults = append(faults, p.validateListed(path.Key(name), name)...)
		faults = append(faults, check(path.Key(name), values[name])...)
	}
	return faults
}

// validateListed checks that a name is that of a field which the pod takes.
func (p *Pod) validateListed(path *field.Path, name string) field.ErrorList {
	switch {
	case !slices.Contains(entryFieldNames, name):
		return field.ErrorList{unknownField(path, name)}
	case !p.lists(name):
		return field.ErrorList{notListed(path)}
	}
	return nil
}

// validatePlaces refuses a field that is moved onto another, since the two would overwrite each other.
func (p *Pod) validatePlaces(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	for _, name := range slices.Sorted(maps.Keys(p.Moved)) {
		for _, other := range entryFieldNames {
			place, moved := p.Moved[other]
			if !moved && !isAffinityPart(other) {
				place = other
			}
			if other != name && place != "" && place == p.Moved[name] && p.lists(other) {
				faults = append(faults, field.Invalid(path.Key(name), place, "is also the place of "+other))
			}
		}
	}
	return faults
}

func unknownField(path *field.Path, name string) *field.Error {
	return field.Invalid(path, name, "unknown field; "+decode.Suggest(name, entryFieldNames))
}

func notAMapping(path *field.Path, value *yamltree.Node) *field.Error {
	return field.TypeInvalid(path, field.OmitValueType{}, "must be a mapping, but is "+string(value.Type()))
}

func notListed(path *field.Path) *field.Error {
	return field.Forbidden(path, "the pod does not take this field; add it to fields, or remove it here")
}

func validateFlag(path *field.Path, flag string) field.ErrorList {
	if flag == "" {
		return field.ErrorList{field.Required(path, "name the operator's flag")}
	}
	return nil
}

// validatePattern checks a dotted path that may hold "[]" and "*".
func validatePattern(path *field.Path, pattern string) field.ErrorList {
	if pattern == "" {
		return field.ErrorList{field.Required(path, "give a dotted path, such as spec.template.spec")}
	}
	for step := range strings.SplitSeq(pattern, ".") {
		for strings.HasSuffix(step, "[]") {
			step = strings.TrimSuffix(step, "[]")
		}
		if step != "*" && !IsPathKey(step) {
			return field.ErrorList{field.Invalid(path, pattern,
				`must be keys joined by dots, with "[]" after a list and "*" for each value of a map, such as spec.workers[].pod`)}
		}
	}
	return nil
}

// validateCondition checks a pattern that may be followed by "=" and values.
func validateCondition(path *field.Path, condition string) field.ErrorList {
	pattern, _, _ := strings.Cut(condition, "=")
	return validatePattern(path, pattern)
}

// validateKeys checks a dotted path that leads to one place.
func validateKeys(path *field.Path, keys string) field.ErrorList {
	for key := range strings.SplitSeq(keys, ".") {
		if !IsPathKey(key) {
			return field.ErrorList{field.Invalid(path, keys, `must be keys joined by dots, without "[]" or "*", such as template.spec`)}
		}
	}
	return nil
}
