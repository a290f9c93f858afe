// Package api is the SetScheduling resource as it is written. The comments on its types are the
// descriptions in the JSON Schema.
package api

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// What a config of this format says it is.
const (
	Version = "set-scheduling.fn/v1"
	Kind    = "SetScheduling"
)

// SetScheduling says which scheduling constraints workloads get.
type SetScheduling struct {
	// APIVersion is the version of this format.
	APIVersion string `json:"apiVersion"`
	// Kind is always SetScheduling.
	Kind string `json:"kind"`
	// Metadata is that of any resource. Its name is also the name of the record that track keeps.
	Metadata *yamltree.Node `json:"metadata,omitempty"`
	// Spec holds the constraints for every selected workload, and the settings of the run.
	Spec Spec `json:"spec,omitempty"`
}

// Spec holds the constraints for every selected workload, and the settings of the run.
type Spec struct {
	Layer `json:",inline"`
	// Rules are applied in order after the top level, each to the workloads that it selects. The later wins.
	Rules []Rule `json:"rules,omitempty"`
	// OnConflict says what happens where a workload contradicts the config. The default is override.
	OnConflict schedule.Policy `json:"onConflict,omitempty"`
	// Migrate moves constraints from old node labels and taints to new ones.
	Migrate Migrate `json:"migrate,omitempty"`
	// Track records on each workload what was applied, so that a later run can take it back.
	Track bool `json:"track,omitempty"`
	// CustomResources say where more kinds keep their pods. An entry replaces the built-in one of its group and kind.
	CustomResources []sites.Entry `json:"customResources,omitempty"`
	// Charts say which values place the pods of more Helm charts. An entry comes before the built-in ones of its chart.
	Charts []chart.Entry `json:"charts,omitempty"`
	// Nodes are the nodes that exist. A run fails if it leaves a pod that fitted one with none.
	Nodes []Node `json:"nodes,omitempty"`
	// NodesFromInput also takes the Nodes, Karpenter NodePools and eksctl ClusterConfigs among the inputs for nodes.
	NodesFromInput bool `json:"nodesFromInput,omitempty"`
	// Check changes nothing, and fails the run if anything would change.
	Check bool `json:"check,omitempty"`
	// Accept turns warnings into information, so that they do not fail a strict run.
	Accept []Acceptance `json:"accept,omitempty"`
}

// Acceptance turns the warnings of one code into information.
type Acceptance struct {
	// Code is the code of a warning. An error cannot be accepted.
	Code string `json:"code"`
	// Include selects the resources whose warnings are accepted. Without one, it selects all.
	Include []Selector `json:"include,omitempty"`
}

// Layer is what the top level and a rule have in common.
type Layer struct {
	schedule.Constraints `json:",inline"`
	// Defaults are constraints for pods that end up with none of their own.
	Defaults schedule.Constraints `json:"defaults,omitempty"`
	// Remove takes a workload's own entries away. "*" is every key.
	Remove schedule.Removal `json:"remove,omitempty"`
	// Include selects the pods that match any entry. Without one, it selects all.
	Include []Selector `json:"include,omitempty"`
	// Exclude leaves out the pods that match any entry, even if they are included.
	Exclude []Selector `json:"exclude,omitempty"`
}

// Rule gives constraints to some of the workloads.
type Rule struct {
	// Name is what findings and explain call the rule.
	Name  string `json:"name,omitempty"`
	Layer `json:",inline"`
}

// Selector matches a pod if all of its given fields do. A regular expression must match the whole string.
type Selector struct {
	// Group is a regular expression for the API group. The core group is "".
	Group *string `json:"group,omitempty"`
	// Version is a regular expression for the API version, without the group.
	Version *string `json:"version,omitempty"`
	// Kind is a regular expression for the kind.
	Kind *string `json:"kind,omitempty"`
	// Name is a regular expression for the name, or else generateName.
	Name *string `json:"name,omitempty"`
	// Namespace is a regular expression for the namespace. None counts as "default".
	Namespace *string `json:"namespace,omitempty"`
	// NamespaceLabelSelector matches the labels of the pod's Namespace among the inputs, in the syntax of kubectl -l.
	NamespaceLabelSelector string `json:"namespaceLabelSelector,omitempty"`
	// Path is a glob for any file or folder through which the pod is deployed, from the top of the repository.
	Path *string `json:"path,omitempty"`
	// Replicas compares the pod's count, or its autoscaler's maximum, with a number: "1", ">1" or ">=2,<10".
	Replicas *string `json:"replicas,omitempty"`
	// LabelSelector matches the resource's own labels, in the syntax of kubectl -l.
	LabelSelector string `json:"labelSelector,omitempty"`
	// AnnotationSelector matches the resource's own annotations, in the syntax of kubectl -l.
	AnnotationSelector string `json:"annotationSelector,omitempty"`
	// PodLabelSelector matches the pod's labels, in the syntax of kubectl -l.
	PodLabelSelector string `json:"podLabelSelector,omitempty"`
	// Component is a regular expression for one of the pods of a kind that has several.
	Component *string `json:"component,omitempty"`
	// Chart is a regular expression for the name of the chart that a Helm release installs.
	Chart *string `json:"chart,omitempty"`
	// Image is a regular expression for the image of any container or init container.
	Image *string `json:"image,omitempty"`
	// Requests is a regular expression for a resource that any container or init container requests or limits.
	Requests *string `json:"requests,omitempty"`
	// OS is the pod's operating system, from spec.os.name or its node constraints, and else linux.
	OS *string `json:"os,omitempty"`
	// RunsOn matches a pod whose own node constraints allow only nodes with these labels, in the syntax of kubectl -l.
	RunsOn string `json:"runsOn,omitempty"`
}

// Migrate moves constraints from old node labels and taints to new ones.
type Migrate struct {
	// Nodename converts the label nodename to nodetype, without the number at its end. The default is true.
	Nodename *bool `json:"nodename,omitempty"`
	// Presets name built-in renames.
	Presets []string `json:"presets,omitempty"`
	// Labels are migrations of node labels. One replaces a built-in one with the same from.
	Labels []Migration `json:"labels,omitempty"`
	// Taints are migrations of taints. A pod keeps its old toleration and gains the new one.
	Taints []Migration `json:"taints,omitempty"`
	// Either lets a pod that names an old label take a node with the old label or the new one.
	Either bool `json:"either,omitempty"`
}

// Migration moves a label or taint to another key. With neither values nor pattern, every value stays as it is.
type Migration struct {
	// From is the old key.
	From string `json:"from"`
	// To is the new key. It must not be the from of any migration.
	To string `json:"to"`
	// Values gives the new value for each old one. It is tried before the pattern.
	Values map[string]string `json:"values,omitempty"`
	// Pattern is a regular expression for the whole old value.
	Pattern *string `json:"pattern,omitempty"`
	// Replacement is the new value where the pattern matches. $1 and ${name} stand for its groups.
	Replacement *string `json:"replacement,omitempty"`
	// Complete says that values lists every value there is, one to one. The entry then converts all that a rename does.
	Complete bool `json:"complete,omitempty"`
}

// Node is one node, or stands for a pool of like ones.
type Node struct {
	// Name is the name of the node or pool.
	Name string `json:"name"`
	// Labels are the node's labels.
	Labels map[string]string `json:"labels,omitempty"`
	// Taints are the node's taints.
	Taints []Taint `json:"taints,omitempty"`
}

// Taint keeps pods that do not tolerate it off a node.
type Taint struct {
	// Key is the taint's key.
	Key string `json:"key"`
	// Value is the taint's value.
	Value string `json:"value,omitempty"`
	// Effect is what happens to a pod that does not tolerate the taint.
	Effect corev1.TaintEffect `json:"effect"`
}
