// Package sites knows where each kind keeps its pods.
package sites

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Entry says where one kind keeps its pods.
type Entry struct {
	// Group is the API group, without a version.
	Group string `json:"group"`
	// Kind is the kind.
	Kind string `json:"kind"`
	// Versions are the API versions that the entry is for. The default is all.
	Versions []string `json:"versions,omitempty"`
	// Pods are the places with scheduling fields. None means that the kind holds no pod.
	Pods []PodEntry `json:"pods"`
	// Optional means that a resource of this kind may rightly have none of them, so their lack is no finding.
	Optional bool `json:"optional,omitempty"`
}

// PodEntry is one place with scheduling fields. Where two of one component lead to the same object, the first counts.
type PodEntry struct {
	// Component is what selectors and findings call this pod. Under "*" the default is the map key.
	Component string `json:"component,omitempty"`
	// Path is dotted; "[]" is each list item and "*" each map value. It is never created.
	Path string `json:"path"`
	// Create is a path below Path that holds the fields. It is made when there is something to write.
	Create string `json:"create,omitempty"`
	// Seed is written into Create when that is made.
	Seed *yamltree.Node `json:"seed,omitempty"`
	// SeedFor, in place of Create, names the fields that need the keys of Seed beside them.
	SeedFor []string `json:"seedFor,omitempty"`
	// Alongside maps paths below Path to what the schema requires there. Each that is missing is written with any edit.
	Alongside *yamltree.Node `json:"alongside,omitempty"`
	// Patches is the kind of the workloads, if Create is a list of kustomize patches for them and not the pod's object.
	Patches string `json:"patches,omitempty"`
	// Implied holds the fields, spelled as in a PodSpec, that the operator applies while they are empty.
	Implied *yamltree.Node `json:"implied,omitempty"`
	// Inherits is the path, from the resource's root, of a wider level whose fields apply while they are empty here.
	Inherits string `json:"inherits,omitempty"`
	// Fallbacks gives, for a field, the path from the resource's root of a value that applies while it is empty here.
	Fallbacks map[string]string `json:"fallbacks,omitempty"`
	// Computed gives, for a field, a path from the resource's root, or "always". While that is set, the operator makes
	// a default that cannot be written out, so the field is edited only if it is set.
	Computed map[string]string `json:"computed,omitempty"`
	// Cases are the defaults that the operator applies only under some settings, or takes from another resource.
	Cases []Case `json:"cases,omitempty"`
	// EmptyCounts names the fields that count as set, and so end a default or a wider level's value, even as {} or [].
	EmptyCounts []string `json:"emptyCounts,omitempty"`
	// Fields are the constraints that the place takes. The default is all seven.
	Fields []string `json:"fields,omitempty"`
	// Moved gives the path, from the pod's object, of each field that has another name or place.
	Moved map[string]string `json:"moved,omitempty"`
	// Shadows means that a field set here replaces a wider level's, so only fields that are set are edited.
	Shadows bool `json:"shadows,omitempty"`
	// Adds names the fields that the operator adds to the wider level's: nodeSelector, tolerations or nodeAffinity.
	Adds []string `json:"adds,omitempty"`
	// FirstTermsOnly means that the operator adds up only the first required node selector term of each level.
	FirstTermsOnly bool `json:"firstTermsOnly,omitempty"`
	// Elsewhere names the fields that the pod gets from the entry's first pod, so their lack here is no finding.
	Elsewhere []string `json:"elsewhere,omitempty"`
	// OutOfReach is advice, for a pod that cannot be edited. It gets Fields, by default none, from the entry's first pod.
	OutOfReach string `json:"outOfReach,omitempty"`
	// Partial means that another place takes the remaining fields, so their lack here is no finding.
	Partial bool `json:"partial,omitempty"`
	// Exclusive gives, for a field, the path from the resource's root of a wider level that forbids it here while set.
	Exclusive map[string]string `json:"exclusive,omitempty"`
	// Blocked gives, for a field, a path from the resource's root that makes it unsafe to edit here while set.
	Blocked map[string]string `json:"blocked,omitempty"`
	// Unless gives paths from the resource's root with values. While one matches, there is no pod here.
	Unless map[string]string `json:"unless,omitempty"`
	// WhenSet gives paths from the resource's root. There is a pod here only while all of them are set, and not false.
	WhenSet []string `json:"whenSet,omitempty"`
	// UnlessSet gives paths from the resource's root. While one is set, and not false, there is no pod here.
	UnlessSet []string `json:"unlessSet,omitempty"`
	// FeatureFlags names, for a field, the operator's flag that must be on for it.
	FeatureFlags map[string]string `json:"featureFlags,omitempty"`
	// Labels is the path of the pod's labels from its object. The default is metadata.labels beside a template's spec.
	Labels string `json:"labels,omitempty"`
	// Selector is the path, from the resource's root, of the label selector for these pods.
	Selector string `json:"selector,omitempty"`
	// Daemon means that one such pod runs on each node.
	Daemon bool `json:"daemon,omitempty"`
	// DaemonWhen gives paths from the resource's root with values. While one matches, one such pod runs on each node.
	DaemonWhen map[string]string `json:"daemonWhen,omitempty"`
	// HostPaths is the path, from the pod's object, of a map whose keys are the folders of the node that the pod mounts.
	HostPaths string `json:"hostPaths,omitempty"`
}

// IsLevel reports whether what the pod can take, or what it runs with, depends on other parts of its resource.
func (p *PodEntry) IsLevel() bool {
	keyedByField := len(p.Fallbacks) + len(p.Computed) + len(p.Elsewhere) + len(p.Exclusive) + len(p.Blocked)
	return p.Shadows || p.Partial || p.Inherits != "" || keyedByField > 0
}

// IsBuiltIn reports whether the entry is for one of Kubernetes' own kinds, whose groups have no dot.
func (e *Entry) IsBuiltIn() bool { return e.Kind != "" && !strings.Contains(e.Group, ".") }

// Hides reports whether the entry is for every version of the kind that a later one is for.
func (e *Entry) Hides(later *Entry) bool {
	if e.Group != later.Group || e.Kind != later.Kind {
		return false
	}
	uncovered := func(version string) bool { return !slices.Contains(e.Versions, version) }
	return len(e.Versions) == 0 || len(later.Versions) > 0 && !slices.ContainsFunc(later.Versions, uncovered)
}

// Case is what an operator does to a pod only under some settings.
type Case struct {
	// When are the conditions that must all hold. "!" before one negates it, and "Kind:" asks the inputs of that kind.
	When []string `json:"when,omitempty"`
	// Implied is joined to what applies while a field is empty. It is spelled as in a PodSpec.
	Implied *yamltree.Node `json:"implied,omitempty"`
	// Added is the required node affinity and the spread constraints that the operator adds to the pod's own.
	Added *yamltree.Node `json:"added,omitempty"`
	// Over is another resource, whose fields apply while they are empty here.
	Over *Base `json:"over,omitempty"`
	// Unreached gives, for a field, the reason to leave it alone even if it is set.
	Unreached map[string]string `json:"unreached,omitempty"`
	// HostPath is a folder of the node that the operator mounts into the pod.
	HostPath string `json:"hostPath,omitempty"`
}

// Base is what a pod's fields are laid over, outside its own resource.
type Base struct {
	// What names it in findings.
	What string `json:"what"`
	// Find leads to it among the inputs, from one resource to the next. Without steps it is never found.
	Find []Reference `json:"find,omitempty"`
	// At is the path of its fields, which are spelled as the pod's own. It may lead into YAML in a string.
	At string `json:"at,omitempty"`
	// Fields are those that are left alone while they are empty and it is not found. The default is all.
	Fields []string `json:"fields,omitempty"`
	// Merged means that the operator merges maps, such as nodeSelector and affinity, and replaces only lists.
	Merged bool `json:"merged,omitempty"`
	// Optional means that there may be none, so nothing is left alone if it is not found.
	Optional bool `json:"optional,omitempty"`
	// Uncertain means that the operator may not apply it. What it sets is then left alone, and not written out.
	Uncertain bool `json:"uncertain,omitempty"`
}

// Reference is one step from a resource to another.
type Reference struct {
	// Kind is looked for in the namespace.
	Kind string `json:"kind,omitempty"`
	// GlobalKind is looked for next, whatever its namespace.
	GlobalKind string `json:"globalKind,omitempty"`
	// Name is the path of the other's name. Without it, each resource that has Key counts.
	Name string `json:"name,omitempty"`
	// Namespace is the path of the other's namespace. The default is metadata.namespace.
	Namespace string `json:"namespace,omitempty"`
	// Key is the path, in the other, of what must equal the name. The default is metadata.name.
	Key string `json:"key,omitempty"`
}

// EmptyObjectCounts reports whether the pod's object may replace that of a base whole, and so matters even as {}.
func (p *PodEntry) EmptyObjectCounts() bool {
	return slices.ContainsFunc(p.Cases, func(c Case) bool { return c.Over != nil && c.Over.Uncertain && !c.Over.Merged })
}

// Place is where a pod keeps one field of a PodSpec, or one part of its affinity.
type Place struct {
	// Keys lead to it from the pod's object.
	Keys []string
	// GroupDepth is how many of them lead to the group of fields that the operator takes or replaces as a whole.
	GroupDepth int
}

// Place reports false if the pod does not take the field. Only a whole PodSpec has fields beyond the seven.
func (p *PodEntry) Place(name string) (Place, bool) {
	if !p.lists(name) {
		return Place{}, false
	}
	if moved := catalog.Keys(p.Moved[name]); moved != nil {
		return Place{moved, len(moved)}, true
	}
	if !catalog.IsAffinityPart(name) {
		return Place{[]string{name}, 1}, true
	}
	keys := append(catalog.Keys(cmp.Or(p.Moved["affinity"], "affinity")), name)
	if slices.Contains(p.Fields, name) {
		// The operator treats each part of the affinity on its own.
		return Place{keys, len(keys)}, true
	}
	return Place{keys, len(keys) - 1}, true
}

// ForField looks a field up in one of a pod's maps by field, where "affinity" stands for its parts.
func ForField(byField map[string]string, name string) string {
	if catalog.IsAffinityPart(name) {
		return cmp.Or(byField[name], byField["affinity"])
	}
	return byField[name]
}

// Names reports whether one of a pod's lists of fields has a field, or the affinity that it is a part of.
func Names(list []string, name string) bool {
	return slices.Contains(list, name) || catalog.IsAffinityPart(name) && slices.Contains(list, "affinity")
}

// lists reports whether Fields covers the name, or for affinity any part of it.
func (p *PodEntry) lists(name string) bool {
	if len(p.Fields) == 0 || Names(p.Fields, name) {
		return true
	}
	return name == "affinity" && slices.ContainsFunc(p.Fields, catalog.IsAffinityPart)
}
