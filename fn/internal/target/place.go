// Package target reads and writes the places that hold a pod's scheduling fields.
// What a place cannot take is an ability that it lacks, so a decision never asks what sort of place it is.
package target

import (
	"fmt"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Place holds the scheduling fields of one pod. Its methods take the resource's data, as that changes during a run.
type Place interface {
	// Path leads to a field, or to the pod's object if the place has no room for the field.
	Path(field schedule.Field) yamltree.Path
	// Read returns the fields, with the defaults that apply while they are empty. It leaves out what is faulty.
	Read(root *yamltree.Node) (schedule.Placement, []Fault)
	// Whole is the pod as it will run, with what it gets from other places.
	Whole(root *yamltree.Node) schedule.Placement
	// Abilities say what the place can take.
	Abilities(root *yamltree.Node) policy.Abilities
	// Write works out the edit that takes the place from one placement to another.
	Write(root *yamltree.Node, before, after *schedule.Placement) (Edit, error)
}

// Resource is the Kubernetes object that places belong to.
type Resource struct {
	Header krm.Header
	// Input is the data as it came, and Template the document that it was read from.
	Input    *yamltree.Node
	Template *mask.Template
	// Entry is nil for a kind that is known to hold no pod, or not known to hold one.
	Entry *sites.Entry
	// Others finds the resources that this one may refer to.
	Others *workspace.Workspace
	// FindBases looks among the same resources for those that a pod gets its defaults from.
	FindBases func(Query) []*BaseResource
	// RecordKey is the annotation in which this run keeps its record, or "" if it keeps none.
	RecordKey string
}

// Undecided reports whether a template expression decides a top-level key's value, or which of several counts.
func (r *Resource) Undecided(key string) bool {
	return r.Template.HasExpressions() && (r.Template.Opaque(r.Input.Get(key)) || r.Input.Count(key) > 1)
}

// Fault is something in a resource that keeps it from being edited.
type Fault struct {
	Code    finding.Code
	Message string
	Path    yamltree.Path
	// Component names the pod, in a kind that has several.
	Component string

	// field is the one that was being read, and value is set if that has the wrong type.
	field schedule.Field
	value *yamltree.Node
}

func (f *Fault) Error() string { return f.Message }

// Invalid is the fault of bad input at a path.
func Invalid(path yamltree.Path, format string, args ...any) *Fault {
	return &Fault{Code: finding.InvalidInput, Message: fmt.Sprintf(format, args...), Path: path}
}
