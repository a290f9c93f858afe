package sites

import (
	"cmp"
	"slices"
)

var (
	// entryFieldNames are the names that an entry may give a constraint.
	entryFieldNames = []string{
		"nodeSelector", "tolerations", "affinity", "nodeAffinity", "podAffinity", "podAntiAffinity",
		"topologySpreadConstraints", "priorityClassName", "schedulerName", "runtimeClassName",
	}
	affinityPartNames = []string{"nodeAffinity", "podAffinity", "podAntiAffinity"}
)

func isAffinityPart(name string) bool { return slices.Contains(affinityPartNames, name) }

// Place is where a pod keeps one field of a PodSpec, or one part of its affinity.
type Place struct {
	// Keys lead to it from the pod's object.
	Keys []string
	// GroupDepth is how many of them lead to the group of fields that the operator takes or replaces as a whole.
	GroupDepth int
}

// Place reports false if the pod does not take the field. Only a whole PodSpec has fields beyond the seven.
func (p *Pod) Place(name string) (Place, bool) {
	if !p.lists(name) {
		return Place{}, false
	}
	if moved := Keys(p.Moved[name]); moved != nil {
		return Place{moved, len(moved)}, true
	}
	if !isAffinityPart(name) {
		return Place{[]string{name}, 1}, true
	}
	keys := append(Keys(cmp.Or(p.Moved["affinity"], "affinity")), name)
	if slices.Contains(p.Fields, name) {
		// The operator treats each part of the affinity on its own.
		return Place{keys, len(keys)}, true
	}
	return Place{keys, len(keys) - 1}, true
}

// ForField looks a field up in one of a pod's maps by field, where "affinity" stands for its parts.
func ForField(byField map[string]string, name string) string {
	if isAffinityPart(name) {
		return cmp.Or(byField[name], byField["affinity"])
	}
	return byField[name]
}

// Names reports whether one of a pod's lists of fields has a field, or the affinity that it is a part of.
func Names(list []string, name string) bool {
	return slices.Contains(list, name) || isAffinityPart(name) && slices.Contains(list, "affinity")
}

// NeedsSeed reports whether SeedFor names a field.
func (p *Pod) NeedsSeed(name string) bool { return Names(p.SeedFor, name) }

// lists reports whether Fields covers the name, or for affinity any part of it.
func (p *Pod) lists(name string) bool {
	if len(p.Fields) == 0 || Names(p.Fields, name) {
		return true
	}
	return name == "affinity" && slices.ContainsFunc(p.Fields, isAffinityPart)
}
