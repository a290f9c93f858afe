// Package sites knows where each kind keeps its pods.
package sites

import (
	"strings"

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
	Pods []Pod `json:"pods"`
	// Optional means that a resource of this kind may rightly have none of them, so their lack is no finding.
	Optional bool `json:"optional,omitempty"`
}

// Pod is one place with scheduling fields. Where two of one component lead to the same object, the first counts.
type Pod struct {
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
func (p *Pod) IsLevel() bool {
	keyedByField := len(p.Fallbacks) + len(p.Computed) + len(p.Elsewhere) + len(p.Exclusive) + len(p.Blocked)
	return p.Shadows || p.Partial || p.Inherits != "" || keyedByField > 0
}

// IsBuiltIn reports whether the entry is for one of Kubernetes' own kinds, whose groups have no dot.
func (e *Entry) IsBuiltIn() bool { return e.Kind != "" && !strings.Contains(e.Group, ".") }
