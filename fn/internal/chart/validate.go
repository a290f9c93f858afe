package chart

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Validate reports what is wrong with an entry.
func (e *Entry) Validate(at *field.Path) field.ErrorList {
	var errs field.ErrorList
	if e.Chart == "" {
		errs = append(errs, field.Required(at.Child("chart"), "give the name in the chart's Chart.yaml"))
	}
	errs = append(errs, e.validateRange(at)...)
	if !e.Defaults.IsNull() && !e.Defaults.IsMapping() {
		errs = append(errs, field.Invalid(at.Child("defaults"), field.OmitValueType{}, "must be a mapping, like values.yaml"))
	}
	for i := range e.Pods {
		errs = append(errs, e.Pods[i].validate(at.Child("pods").Index(i))...)
	}
	return errs
}

func (e *Entry) validateRange(at *field.Path) field.ErrorList {
	const advice = "must be one version, such as 1.2.0"
	var errs field.ErrorList
	since, hasSince := parseVersion(e.Since)
	if e.Since != "" && !hasSince {
		errs = append(errs, field.Invalid(at.Child("since"), e.Since, advice))
	}
	before, hasBefore := parseVersion(e.Before)
	if e.Before != "" && !hasBefore {
		errs = append(errs, field.Invalid(at.Child("before"), e.Before, advice))
	}
	if hasSince && hasBefore && !since.isBefore(before) {
		errs = append(errs, field.Invalid(at.Child("before"), e.Before, "must be later than since"))
	}
	return errs
}

func (t *Template) validate(at *field.Path) field.ErrorList {
	var errs field.ErrorList
	if t.Component == "" && t.Each == "" {
		errs = append(errs, field.Required(at.Child("component"), "give the pod a name for selectors and findings"))
	}
	if t.Each != "" {
		errs = append(errs, validatePath(at.Child("each"), t.Each, "")...)
	}
	errs = append(errs, t.validateConditions(at.Child("when"), t.When)...)
	for _, path := range slices.Sorted(maps.Keys(t.Seed)) {
		errs = append(errs, validatePath(at.Child("seed").Key(path), path, t.Each)...)
	}
	errs = append(errs, t.validateFields(at.Child("fields"), t.Fields)...)
	for i, variant := range t.Cases {
		at := at.Child("cases").Index(i)
		if len(variant.When) == 0 {
			errs = append(errs, field.Required(at.Child("when"), "say when the case applies"))
		}
		errs = append(errs, t.validateConditions(at.Child("when"), variant.When)...)
		errs = append(errs, t.validateFields(at.Child("fields"), variant.Fields)...)
	}
	return errs
}

func (t *Template) validateConditions(at *field.Path, conditions []Condition) field.ErrorList {
	var errs field.ErrorList
	for i, condition := range conditions {
		errs = append(errs, validatePath(at.Index(i), condition.parse().path, t.Each)...)
	}
	return errs
}

func (t *Template) validateFields(at *field.Path, sources map[string]Source) field.ErrorList {
	var errs field.ErrorList
	_, hasAffinity := sources[Affinity]
	for _, name := range slices.Sorted(maps.Keys(sources)) {
		switch {
		case !slices.Contains(FieldNames, name):
			errs = append(errs, field.NotSupported(at.Key(name), name, FieldNames))
		case hasAffinity && IsAffinityPart(name):
			errs = append(errs, field.Forbidden(at.Key(name), "list either affinity or its parts"))
		default:
			errs = append(errs, sources[name].validate(at.Key(name), name, t.Each)...)
		}
	}
	return errs
}

func (s Source) validate(at *field.Path, name, each string) field.ErrorList {
	var errs field.ErrorList
	for i, path := range s.From {
		errs = append(errs, validatePath(at.Child("from").Index(i), path, each)...)
	}
	for i, part := range s.Ignores {
		if name != Affinity || !IsAffinityPart(part) {
			advice := "must be a part of the field affinity: " + strings.Join(AffinityParts, ", ")
			errs = append(errs, field.Invalid(at.Child("ignores").Index(i), part, advice))
		}
	}
	errs = append(errs, validateType(at.Child("fixed"), s.Fixed, name)...)
	return append(errs, validateType(at.Child("implied"), s.Implied, name)...)
}

func validateType(at *field.Path, value *yamltree.Node, name string) field.ErrorList {
	if value.IsNull() || value.Type() == TypeOf(name) {
		return nil
	}
	return field.ErrorList{field.Invalid(at, field.OmitValueType{}, "must be "+string(TypeOf(name))+", as in a PodSpec")}
}

// validatePath checks a dotted path. It may have a "*" only right after the pod's each.
func validatePath(at *field.Path, path, each string) field.ErrorList {
	keys := strings.Split(path, ".")
	if each != "" && strings.HasPrefix(path+".", each+".*.") {
		star := strings.Count(each, ".") + 1
		keys = slices.Delete(keys, star, star+1)
	}
	switch {
	case slices.Contains(keys, "") || strings.ContainsAny(path, "[]! "):
		return field.ErrorList{field.Invalid(at, path, "must be keys joined by dots, such as controller.tolerations")}
	case slices.Contains(keys, "*"):
		return field.ErrorList{field.Invalid(at, path, `may have a "*" only right after the path in each`)}
	default:
		return nil
	}
}
