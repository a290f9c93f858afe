package chart

import (
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
)

// Validate reports what is wrong with the entry at a place in the config.
func (e *Entry) Validate(at validate.Cursor) {
	if e.Chart == "" {
		at.Child("chart").Fault("is missing; give the name in the chart's Chart.yaml")
	}
	since, hasSince := validateVersion(at.Child("since"), e.Since)
	before, hasBefore := validateVersion(at.Child("before"), e.Before)
	if hasSince && hasBefore && !since.isBefore(before) {
		at.Child("before").Fault("%q must be later than since", e.Before)
	}
	if !e.Defaults.IsNull() && !e.Defaults.IsMapping() {
		at.Child("defaults").Fault("must be a mapping, like values.yaml")
	}
	for i := range e.Pods {
		e.Pods[i].validate(at.Child("pods").Item(i))
	}
}

func validateVersion(at validate.Cursor, text string) (version, bool) {
	parsed, isVersion := parseVersion(text)
	if text != "" && !isVersion {
		at.Fault("%q must be one version, such as 1.2.0", text)
	}
	return parsed, isVersion
}

func (t *Template) validate(at validate.Cursor) {
	if t.Each != "" {
		validatePath(at.Child("each"), t.Each, "")
	} else if t.Component == "" {
		at.Child("component").Fault("is missing; give the pod a name for selectors and findings")
	}
	for _, path := range slices.Sorted(maps.Keys(t.Seed)) {
		validatePath(at.Child("seed", path), path, t.Each)
	}
	t.validateCase(at, Case{When: t.When, Fields: t.Fields})
	for i, variant := range t.Cases {
		at := at.Child("cases").Item(i)
		if len(variant.When) == 0 {
			at.Child("when").Fault("is missing; say when the case applies")
		}
		t.validateCase(at, variant)
	}
}

func (t *Template) validateCase(at validate.Cursor, variant Case) {
	for i, condition := range variant.When {
		path, _, _ := condition.parse()
		validatePath(at.Child("when").Item(i), path, t.Each)
	}
	_, hasAffinity := variant.Fields[Affinity]
	for _, name := range slices.Sorted(maps.Keys(variant.Fields)) {
		switch at := at.Child("fields", name); {
		case !at.CheckOneOf("scheduling field", name, catalog.FieldNames):
		case hasAffinity && catalog.IsAffinityPart(name):
			at.Fault("list either affinity or its parts")
		default:
			variant.Fields[name].validate(at, name, t.Each)
		}
	}
}

func (s Source) validate(at validate.Cursor, name, each string) {
	for i, path := range s.From {
		validatePath(at.Child("from").Item(i), path, each)
	}
	if s.AsText && name != NodeSelector && name != Tolerations {
		at.Child("asText").Fault("only nodeSelector and tolerations can be text")
	}
	for i, part := range s.Ignores {
		if name != Affinity || !catalog.IsAffinityPart(part) {
			at.Child("ignores").Item(i).Fault("%q must be a part of the field affinity: %s", part, strings.Join(catalog.AffinityParts, ", "))
		}
	}
	for _, key := range []string{"fixed", "implied"} {
		if value := at.Child(key).Node(); !value.IsNull() && value.Type() != catalog.TypeOf(name) {
			at.Child(key).Fault("must be %s, as in a PodSpec", catalog.TypeOf(name))
		}
	}
}

// validatePath checks a dotted path. It may have a "*" only right after the pod's each.
func validatePath(at validate.Cursor, path, each string) {
	keys := strings.Split(path, ".")
	if each != "" && strings.HasPrefix(path+".", each+".*.") {
		star := strings.Count(each, ".") + 1
		keys = slices.Delete(keys, star, star+1)
	}
	switch {
	case slices.Contains(keys, "") || strings.ContainsAny(path, "[]! "):
		at.Fault("%q must be keys joined by dots, such as controller.tolerations", path)
	case slices.Contains(keys, "*"):
		at.Fault(`%q may have a "*" only right after the path in each`, path)
	}
}
