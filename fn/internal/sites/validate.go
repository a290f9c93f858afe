package sites

import (
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/validate"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/decode"
)

// Validate reports what is wrong with the entry at a place in the config.
func (e *Entry) Validate(at validate.Cursor) {
	if e.Group != "" && len(validation.IsDNS1123Subdomain(e.Group)) > 0 {
		at.Child("group").Fault("%q must be an API group without a version, such as example.com", e.Group)
	}
	if e.Kind == "" {
		at.Child("kind").Fault("is missing; name the kind")
	} else if len(validation.IsDNS1035Label(strings.ToLower(e.Kind))) > 0 {
		at.Child("kind").Fault("%q must be the exact name of one kind, such as Cluster", e.Kind)
	}
	for i, version := range e.Versions {
		if len(validation.IsDNS1035Label(version)) > 0 {
			at.Child("versions").Item(i).Fault("%q must be a version without its group, such as v1", version)
		}
	}
	for i := range e.Pods {
		e.Pods[i].validate(at.Child("pods").Item(i))
	}
}

// check reports what is wrong with one text of an entry.
type check func(at validate.Cursor, text string)

// each checks what stands under some keys: a text, the items of a list, or the keys of a mapping.
func each(at validate.Cursor, checkText check, keys ...string) {
	for _, key := range keys {
		at := at.Child(key)
		if text := at.Node().Text(); text != "" {
			checkText(at, text)
		}
		for i, item := range at.Node().Items() {
			checkText(at.Item(i), item.Text())
		}
		for name := range at.Node().UniqueEntries() {
			checkText(at.Child(name.Value), name.Value)
		}
	}
}

// ofValue turns a check of texts into one of the values of a mapping, for each to call with their keys.
func ofValue(checkText check) check {
	return func(at validate.Cursor, _ string) { checkText(at, at.Node().Text()) }
}

func (p *PodEntry) validate(at validate.Cursor) {
	checkPattern(at.Child("path"), p.Path)
	each(at, checkKeys, "create", "inherits", "labels", "selector", "hostPaths", "unless", "daemonWhen")
	each(at, checkCondition, "whenSet", "unlessSet")
	p.validateSeed(at.Child("seed"))
	p.validateImplied(at.Child("implied"))
	p.validateFields(at.Child("fields"))
	each(at, p.checkListed, "moved", "exclusive", "blocked", "featureFlags", "fallbacks", "computed", "emptyCounts")
	each(at, ofValue(checkKeys), "moved", "exclusive", "fallbacks")
	each(at, ofValue(checkPattern), "blocked")
	each(at, ofValue(checkFlag), "featureFlags")
	each(at, ofValue(checkCondition), "computed")
	each(at, p.checkOwnPlace, "moved")
	each(at, func(at validate.Cursor, name string) { checkFieldName(at, name) }, "seedFor")
	p.validateLevels(at)
	for _, key := range keysOfMapping(at.Child("alongside")) {
		checkKeys(at.Child("alongside", key), key)
	}
	each(at, p.checkPatches, "patches")
	for i := range p.Cases {
		p.validateCase(at.Child("cases").Item(i), &p.Cases[i])
	}
}

// keysOfMapping reports a value that is no mapping.
func keysOfMapping(at validate.Cursor) []string {
	value := at.Node()
	if !value.IsEmpty() && !value.IsMapping() {
		at.Fault("must be a mapping, but is %s", value.Type())
	}
	return slices.Sorted(maps.Keys(value.Index()))
}

func (p *PodEntry) validateSeed(at validate.Cursor) {
	keys := keysOfMapping(at)
	if len(keys) > 0 && p.Create == "" && len(p.SeedFor) == 0 {
		at.Fault("a seed is written when create is made; add create or seedFor, or remove the seed")
		return
	}
	for _, key := range keys {
		if slices.Contains(catalog.FieldNames, key) {
			at.Child(key).Fault("the edit would overwrite it; move it to implied")
		}
	}
}

func (p *PodEntry) validateImplied(at validate.Cursor) {
	at.Decode(&schedule.Constraints{}, decode.Strict)
	for key := range at.Node().Entries() {
		// A class that cannot be changed still tells how critical the pod is.
		if slices.Contains(catalog.FieldNames, key.Value) && key.Value != schedule.PriorityClassName.Key() {
			p.checkListed(at.Child(key.Value), key.Value)
		}
	}
}

func (p *PodEntry) validateFields(at validate.Cursor) {
	for i, name := range p.Fields {
		switch {
		case !checkFieldName(at.Item(i), name):
		case slices.Contains(p.Fields[:i], name):
			at.Item(i).Fault("%q is given twice; keep one", name)
		case catalog.IsAffinityPart(name) && slices.Contains(p.Fields, "affinity"):
			at.Item(i).Fault("%q is a part of affinity; list either that or its parts", name)
		}
	}
}

// checkOwnPlace refuses a field that is moved onto another, since the two would overwrite each other.
func (p *PodEntry) checkOwnPlace(at validate.Cursor, name string) {
	for _, other := range catalog.FieldNames {
		place, moved := p.Moved[other]
		if !moved && !catalog.IsAffinityPart(other) {
			place = other
		}
		if other != name && place != "" && place == p.Moved[name] && p.lists(other) {
			at.Fault("%q is also the place of %s; move one of them elsewhere", place, other)
		}
	}
}

// checkAsListed checks that affinity is named whole, or by its parts, as Fields names it.
func (p *PodEntry) checkAsListed(at validate.Cursor, name string) {
	isAffinity := name == "affinity" || catalog.IsAffinityPart(name)
	asListed := slices.Contains(p.Fields, name) || name == "affinity" && len(p.Fields) == 0
	if isAffinity && p.lists(name) && !asListed {
		at.Fault("name affinity whole or by its parts, as fields does")
	}
}

// validateLevels checks the keys that say what a pod gets from a wider level.
func (p *PodEntry) validateLevels(at validate.Cursor) {
	each(at, p.checkAsListed, "fallbacks")
	// Only of these fields is it known how two levels add up.
	addable := []string{"nodeSelector", "tolerations", "nodeAffinity"}
	for i, name := range p.Adds {
		if at := at.Child("adds").Item(i); slices.Contains(addable, name) {
			p.checkListed(at, name)
		} else {
			at.Fault("%q is no field that adds up; give one of %s", name, strings.Join(addable, ", "))
		}
	}
	if len(p.Adds) > 0 && !p.Shadows && p.Inherits == "" && len(p.Fallbacks) == 0 {
		at.Child("adds").Fault("there is no wider level to add to; add shadows, inherits or fallbacks")
	}
	if p.FirstTermsOnly && !slices.Contains(p.Adds, "nodeAffinity") {
		at.Child("firstTermsOnly").Fault("needs nodeAffinity under adds")
	}
	for i, name := range p.Elsewhere {
		if at := at.Child("elsewhere").Item(i); checkFieldName(at, name) && p.lists(name) {
			at.Fault("the pod takes this field itself; leave it out of fields, or remove it here")
		}
	}
	if p.OutOfReach != "" && (p.Create != "" || p.Shadows || p.Partial) {
		at.Child("outOfReach").Fault("such a pod is never edited; remove create, shadows and partial")
	}
}

func (p *PodEntry) checkPatches(at validate.Cursor, kind string) {
	// These keep their pod at spec.template.spec.
	patchable := []string{"Deployment", "StatefulSet", "DaemonSet"}
	switch {
	case !at.CheckOneOf("kind that can be patched", kind, patchable):
	case p.Create == "":
		at.Fault("add create, with the path of the list of patches")
	case p.IsLevel() || len(p.Moved) > 0 || p.Seed != nil || p.Alongside != nil || len(p.Cases) > 0:
		at.Fault("cannot be combined with moved, seed, alongside, cases, or a key about other levels")
	}
}

func (p *PodEntry) validateCase(at validate.Cursor, c *Case) {
	for i, text := range c.When {
		checkCondition(at.Child("when").Item(i), ParseWhen(text).Condition)
	}
	p.validateImplied(at.Child("implied"))
	// Only the keys of added are checked, as its values may hold paths.
	for _, key := range keysOfMapping(at.Child("added")) {
		if at.Child("added").CheckOneOf("field that can be added", key, []string{"affinity", "topologySpreadConstraints"}) {
			p.checkListed(at.Child("added", key), key)
		}
	}
	each(at, p.checkListed, "unreached")
	if c.Over != nil {
		p.validateBase(at.Child("over"), c.Over)
	}
}

func (p *PodEntry) validateBase(at validate.Cursor, base *Base) {
	if base.What == "" {
		at.Child("what").Fault("is missing; say what findings are to call it")
	}
	if len(base.Find) > 0 {
		checkKeys(at.Child("at"), base.At)
	}
	each(at, p.checkListed, "fields")
	for i, step := range base.Find {
		at := at.Child("find").Item(i)
		if step.Kind == "" && step.GlobalKind == "" {
			at.Child("kind").Fault("is missing; give kind or globalKind")
		}
		if step.Name == "" && step.Key == "" {
			at.Child("name").Fault("is missing; give name or key")
		}
		each(at, checkPattern, "name", "namespace", "key")
	}
}

// checkFieldName reports whether a name is that of a constraint.
func checkFieldName(at validate.Cursor, name string) bool {
	return at.CheckOneOf("scheduling field", name, catalog.FieldNames)
}

// checkListed checks that a name is that of a field which the pod takes.
func (p *PodEntry) checkListed(at validate.Cursor, name string) {
	if checkFieldName(at, name) && !p.lists(name) {
		at.Fault("the pod does not take this field; add it to fields, or remove it here")
	}
}

func checkFlag(at validate.Cursor, flag string) {
	if flag == "" {
		at.Fault("is missing; name the operator's flag")
	}
}

// checkPattern checks a dotted path that may hold "[]" and "*".
func checkPattern(at validate.Cursor, pattern string) {
	isNoStep := func(step string) bool { return step != "[]" && step != "*" && !IsPathKey(step) }
	if pattern == "" {
		at.Fault("is missing; give a dotted path, such as spec.template.spec")
	} else if slices.ContainsFunc(stepsOf(pattern), isNoStep) {
		at.Fault(`%q must be keys joined by dots, with "[]" after a list and "*" for each value of a map, such as spec.workers[].pod`, pattern)
	}
}

// checkCondition checks a pattern that may be followed by "=" and values.
func checkCondition(at validate.Cursor, condition string) {
	pattern, _, _ := strings.Cut(condition, "=")
	checkPattern(at, pattern)
}

// checkKeys checks a dotted path that leads to one place.
func checkKeys(at validate.Cursor, keys string) {
	if slices.ContainsFunc(strings.Split(keys, "."), func(key string) bool { return !IsPathKey(key) }) {
		at.Fault(`%q must be keys joined by dots, without "[]" or "*", such as template.spec`, keys)
	}
}
