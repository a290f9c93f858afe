package sites

import (
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/validation/field"
)

var (
	// addableFieldNames are the fields for which it is known how two levels add up.
	addableFieldNames = []string{"nodeSelector", "tolerations", "nodeAffinity"}
	// patchableKinds keep their pod at spec.template.spec.
	patchableKinds = []string{"Deployment", "StatefulSet", "DaemonSet"}
)

// validateDefaults checks the keys that say what applies while a field is empty.
func (p *Pod) validateDefaults(path *field.Path) field.ErrorList {
	faults := slices.Concat(
		p.validateByField(path.Child("fallbacks"), p.Fallbacks, validateKeys),
		p.validateByField(path.Child("computed"), p.Computed, validateCondition),
	)
	for _, name := range slices.Sorted(maps.Keys(p.Fallbacks)) {
		isAffinity := name == "affinity" || isAffinityPart(name)
		asListed := slices.Contains(p.Fields, name) || name == "affinity" && len(p.Fields) == 0
		if isAffinity && p.lists(name) && !asListed {
			faults = append(faults, field.Forbidden(path.Child("fallbacks").Key(name), "name affinity whole or by its parts, as fields does"))
		}
	}
	for i, name := range p.EmptyCounts {
		faults = append(faults, p.validateListed(path.Child("emptyCounts").Index(i), name)...)
	}
	return faults
}

// validateLevels checks the keys that say what a pod gets from a wider level.
func (p *Pod) validateLevels(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	for i, name := range p.Adds {
		if slices.Contains(addableFieldNames, name) {
			faults = append(faults, p.validateListed(path.Child("adds").Index(i), name)...)
		} else {
			faults = append(faults, field.NotSupported(path.Child("adds").Index(i), name, addableFieldNames))
		}
	}
	if len(p.Adds) > 0 && !p.Shadows && p.Inherits == "" && len(p.Fallbacks) == 0 {
		faults = append(faults, field.Forbidden(path.Child("adds"), "there is no wider level to add to; add shadows, inherits or fallbacks"))
	}
	if p.FirstTermsOnly && !slices.Contains(p.Adds, "nodeAffinity") {
		faults = append(faults, field.Forbidden(path.Child("firstTermsOnly"), "needs nodeAffinity under adds"))
	}
	for i, name := range p.Elsewhere {
		at := path.Child("elsewhere").Index(i)
		switch {
		case !slices.Contains(entryFieldNames, name):
			faults = append(faults, unknownField(at, name))
		case p.lists(name):
			faults = append(faults, field.Forbidden(at, "the pod takes this field itself; leave it out of fields, or remove it here"))
		}
	}
	if p.OutOfReach != "" && (p.Create != "" || p.Shadows || p.Partial) {
		faults = append(faults, field.Forbidden(path.Child("outOfReach"), "such a pod is never edited; remove create, shadows and partial"))
	}
	return faults
}

// validateConditions checks the keys that depend on the resource's settings.
func (p *Pod) validateConditions(path *field.Path) field.ErrorList {
	var faults field.ErrorList
	for _, key := range slices.Sorted(maps.Keys(p.Unless)) {
		faults = append(faults, validateKeys(path.Child("unless").Key(key), key)...)
	}
	for _, key := range slices.Sorted(maps.Keys(p.DaemonWhen)) {
		faults = append(faults, validateKeys(path.Child("daemonWhen").Key(key), key)...)
	}
	for i, pattern := range p.WhenSet {
		faults = append(faults, validateCondition(path.Child("whenSet").Index(i), pattern)...)
	}
	for i, pattern := range p.UnlessSet {
		faults = append(faults, validateCondition(path.Child("unlessSet").Index(i), pattern)...)
	}
	return faults
}

func (p *Pod) validateAlongside(path *field.Path) field.ErrorList {
	if !p.Alongside.IsEmpty() && !p.Alongside.IsMapping() {
		return field.ErrorList{notAMapping(path, p.Alongside)}
	}
	var faults field.ErrorList
	for key := range p.Alongside.Entries() {
		faults = append(faults, validateKeys(path.Key(key.Value), key.Value)...)
	}
	return faults
}

func (p *Pod) validatePatches(path *field.Path) field.ErrorList {
	switch {
	case p.Patches == "":
		return nil
	case !slices.Contains(patchableKinds, p.Patches):
		return field.ErrorList{field.NotSupported(path, p.Patches, patchableKinds)}
	case p.Create == "":
		return field.ErrorList{field.Forbidden(path, "add create, with the path of the list of patches")}
	case p.IsLevel() || len(p.Moved) > 0 || p.Seed != nil || p.Alongside != nil || len(p.Cases) > 0:
		return field.ErrorList{field.Forbidden(path, "cannot be combined with moved, seed, alongside, cases, or a key about other levels")}
	}
	return nil
}
