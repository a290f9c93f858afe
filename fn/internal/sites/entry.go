// Package sites knows where each kind keeps its pods.
package sites

import (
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
	// Implied holds the fields, spelled as in a PodSpec, that the operator applies while they are empty.
	Implied *yamltree.Node `json:"implied,omitempty"`
	// Inherits is the path, from the resource's root, of a wider level whose fields apply while they are empty here.
	Inherits string `json:"inherits,omitempty"`
	// Fields are the constraints that the place takes. The default is all seven.
	Fields []string `json:"fields,omitempty"`
	// Moved gives the path, from the pod's object, of each field that has another name or place.
	Moved map[string]string `json:"moved,omitempty"`
	// Shadows means that a field set here replaces a wider level's, so only fields that are set are edited.
	Shadows bool `json:"shadows,omitempty"`
	// Partial means that another place takes the remaining fields, so their lack here is no finding.
	Partial bool `json:"partial,omitempty"`
	// Exclusive gives, for a field, the path from the resource's root of a wider level that forbids it here while set.
	Exclusive map[string]string `json:"exclusive,omitempty"`
	// Blocked gives, for a field, a path from the resource's root that makes it unsafe to edit here while set.
	Blocked map[string]string `json:"blocked,omitempty"`
	// Unless gives paths from the resource's root with values. While one matches, there is no pod here.
	Unless map[string]string `json:"unless,omitempty"`
	// FeatureFlags names, for a field, the operator's flag that must be on for it.
	FeatureFlags map[string]string `json:"featureFlags,omitempty"`
	// Labels is the path of the pod's labels from its object. The default is metadata.labels beside a template's spec.
	Labels string `json:"labels,omitempty"`
	// Selector is the path, from the resource's root, of the label selector for these pods.
	Selector string `json:"selector,omitempty"`
	// Daemon means that one such pod runs on each node.
	Daemon bool `json:"daemon,omitempty"`
}
