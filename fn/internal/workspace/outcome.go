package workspace

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Outcome is what is to become of one resource.
type Outcome struct {
	Resource *Resource
	// Root is its wanted data, or nil if that is not to change.
	Root *yamltree.Node
	// Others are its workload's changes in other resources, such as values in a ConfigMap.
	Others   []Edit
	Findings []At[finding.Finding]
	Pods     []At[explain.Explanation]
	// Workloads is 1 for a resource that holds a pod, and Edited is 1 if that has changed.
	Workloads, Edited int
	// IsRelease is set for a workload that describes Helm releases.
	IsRelease bool
}

// Edit is a new value at a path of a resource. A nil Value deletes it.
type Edit struct {
	// Name is what a message calls the place.
	Name     string
	Resource *Resource
	Path     yamltree.Path
	Value    *yamltree.Node
}

// At is a value and the path in its resource that it is about. Its file and line are filled in from that.
type At[T any] struct {
	Value T
	Path  yamltree.Path
}

// Report adds a finding about a path in a resource.
func (o *Outcome) Report(id finding.Resource, path yamltree.Path, f finding.Finding) {
	f.Resource = id
	f.Field = path.String()
	o.Findings = append(o.Findings, At[finding.Finding]{f, path})
}

// Changes reports whether the outcome has any edit.
func (o *Outcome) Changes() bool { return o.Root != nil || len(o.Others) > 0 }

// and returns the outcome with a later one of the same resource.
func (o Outcome) and(later Outcome) Outcome {
	return Outcome{
		Resource:  later.Resource,
		Root:      cmp.Or(later.Root, o.Root),
		Findings:  slices.Concat(o.Findings, later.Findings),
		Pods:      slices.Concat(o.Pods, later.Pods),
		Workloads: o.Workloads + later.Workloads,
		Edited:    o.Edited + later.Edited,
		IsRelease: o.IsRelease || later.IsRelease,
	}
}

// Left is the outcome for a resource whose file must not change.
func (r *Resource) Left(outcome Outcome, why, advice string) Outcome {
	left := Outcome{Resource: r, Workloads: outcome.Workloads, IsRelease: outcome.IsRelease}
	f := finding.New(finding.Unreached, "left alone, as %s; %s", why, advice)
	f.HasRow = len(outcome.Pods) > 0
	left.Report(r.ID(), nil, f)
	for _, pod := range outcome.Pods {
		pod.Value.Leave(why, f.Cause())
		left.Pods = append(left.Pods, pod)
	}
	return left
}
