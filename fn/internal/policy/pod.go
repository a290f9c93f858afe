package policy

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
)

// Pod is all that a decision needs to know of one pod.
type Pod struct {
	Facts Facts
	// Input is the pod as it came. Findings compare the result with it.
	Input schedule.Placement
	// Current is what the decision starts from. It differs from Input where a tracked run was taken back,
	// or where the pod inherits from a level that has been edited.
	Current   schedule.Placement
	Abilities Abilities
	// HasNode is nil unless nodes were given. It reports whether the pod would fit one with a placement.
	HasNode func(*schedule.Placement) bool
}

// Facts tell what a pod is, beyond its placement. They are asked for one by one, as most decisions need few.
type Facts interface {
	// Subject is what selectors see. Its OS is "" unless it is Unknown, as the placement has a say in it.
	Subject() *Subject
	// OSName is spec.os.name, or "".
	OSName() string
	// IsDaemon reports whether one such pod runs on each node.
	IsDaemon() bool
	// OwnPods selects the pod and its replicas. It is nil if they have no labels.
	OwnPods() (*metav1.LabelSelector, error)
	Host() schedule.Host
}

// Abilities say what the place that holds a pod's fields can take. The zero value takes everything.
type Abilities struct {
	// Gaps are the fields that cannot be given constraints here.
	Gaps []Gap
	// SelectorAsAffinity is set for a place that has node affinity but no nodeSelector.
	SelectorAsAffinity bool
	// KeepSelector is set if an entry of nodeSelector would mean something else in node affinity, as where
	// another level overrides only one of the two.
	KeepSelector bool
	// MigrationOnly, if set, is why the place takes no constraint at all.
	MigrationOnly *Reason
	// NoNodeConstraints, if set, is why the pod cannot be sure of the tolerations that go with them.
	NoNodeConstraints *Reason
	Hidden            Hidden
	// Levels is nil unless the pod is put together from this place and others.
	Levels *Levels
	// Fragment marks a place that is only a part of a pod, whose rest cannot be seen.
	Fragment bool
	// Partial marks a place that does not tell by itself which nodes its pod fits.
	Partial bool
}

// Reason is the finding for something that a place cannot take. Without a Code there is nothing to say.
type Reason struct {
	Code finding.Code
	Text string
}

// FieldNames stands in the text of a Gap's reason for the names of the fields that the pod goes without.
const FieldNames = "<fields>"

// Gap is some fields that a place cannot take.
type Gap struct {
	Fields schedule.Fields
	Reason Reason
	// At is the field that the finding points to, or schedule.WholePod.
	At schedule.Field
	// Supplied is the plan of a wider level that supplies these fields. The pod lacks only what differs from that.
	Supplied *schedule.Plan
	// Addable are those of Fields that add to the wider level's. They are open to a plan that differs from Supplied.
	Addable schedule.Fields
}

// Hidden is what a place holds but cannot show, such as what a template's expression prints.
// Whatever would depend on it is left alone.
type Hidden struct {
	// Fields may have any content, so they are neither migrated nor edited.
	Fields schedule.Fields
	// Labels and Taints are the keys in nodeSelector and tolerations whose values are hidden.
	Labels, Taints []string
	// OldKeys are the fields whose text names a key that is migrated.
	OldKeys schedule.Fields
	// These are set if spec.os, the pod's own labels, the workload's kind or its opting out is hidden.
	OS, OwnPods, Kind, OptOut bool
	// Subject, if set, says why a selector cannot be judged, where no template is the cause.
	Subject *Reason
	// Reason is given, after its name, for each field that would have to change.
	Reason Reason
}
