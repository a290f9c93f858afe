// Package live knows the pods that run, from a dump of the cluster. It groups them by owner, finds the inputs that
// describe each, and names those that the config would change, but no input has.
//
// It keeps nothing of a pod's environment or arguments, and its messages quote no annotation.
package live

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Object is a resource of a dump, as far as it tells who owns a pod and what deploys that.
type Object struct {
	ID finding.Resource
	// Controller has no kind if nothing owns the object.
	Controller          finding.Resource
	Labels, Annotations map[string]string
}

// Template is what the replicas of one revision share. Its ID has a name only if they have no controller.
type Template struct {
	Object
	// File is the dump.
	File   string
	Images []string
	*Spec
}

// Spec is what a pod asks of its node. Many workloads share one.
type Spec struct {
	// Placement is without what the API server and the controller have added. See AsWritten.
	Placement schedule.Placement
	Needs     nodes.Needs

	// Requests names the resources that it asks for, for selectors. It and the rest are as in policy.Subject and policy.Facts.
	Requests []string
	OSName   string
	Host     schedule.Host
}

// IsDaemon reports whether a DaemonSet has made the pods.
func (t *Template) IsDaemon() bool { return t.Controller.Kind == "DaemonSet" }

// IsStatic reports whether the pods belong to their nodes, so that nobody can move them.
func (t *Template) IsStatic() bool {
	_, isMirror := t.Annotations[corev1.MirrorPodAnnotationKey]
	return isMirror || t.Controller.Kind == "Node" && t.Controller.APIVersion == "v1"
}

// Pod is one pod of a dump.
type Pod struct {
	*Template
	// Node is "" while the pod is pending.
	Name, Node string
	// Created is a time in RFC 3339 and UTC, so it sorts as a text.
	Created string
	// IsGone is set if the pod has finished, or is being deleted.
	IsGone bool
}

// Dump is the pods of a cluster, with its Namespaces and whichever owners were saved too.
type Dump struct {
	Pods    []*Pod
	Objects []*Object
}

// Owner is the pods of one workload that have one Template. Pods that differ, as two revisions do, have several Owners with one ID.
type Owner struct {
	// ID is the outermost owner that is known, such as a Deployment, or the pod itself if it has none.
	ID finding.Resource
	// Template has the pods' Placement, Labels and Needs.
	*Template
	// Nodes has the node of each pod that takes room, or "" for one that is pending. A CronJob may have none.
	Nodes []string
	// Rows are those of the inputs that describe the owner. Match fills them in.
	Rows []*explain.Explanation

	// chain leads from the pods' template, through each controller, to ID.
	chain []*Object
	pods  []*Pod
	// namespaceObject is nil unless the dump has it.
	namespaceObject *Object
}

// Namespace is that of the pods. The outermost owner may have none.
func (o *Owner) Namespace() string { return o.Template.ID.Namespace }
