// Package place takes any workload through the same steps: undo, decide, write, record and review.
// A Source finds the workload in a resource, and knows how to write its pods.
package place

import (
	"iter"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Source finds one sort of workload. It is called by several goroutines.
type Source interface {
	// Concerns and IsWorkload are those of workspace.Editor.
	Concerns(header krm.Header, text string) bool
	IsWorkload(header krm.Header, sure bool, text string) bool
	// Find returns the workload in the job's resource, or nil if that is not of this sort.
	Find(job *Job) Workload
}

// Workload is the pods of one resource. It keeps the edits that they have got so far.
type Workload interface {
	// Subject is what selectors see of the resource itself.
	Subject() *policy.Subject
	// Tracked returns the data that the record of a tracked run refers to, and the paths of the pods that have
	// opted out. With no data, the record is left as it is.
	Tracked() (data *yamltree.Node, optedOut []yamltree.Path)
	// Groups yields the pods that are written together. A group may depend on what those before it have got.
	// undone is the tracked data without what the last run did to it, or nil if there was nothing to take back.
	Groups(undone *yamltree.Node) iter.Seq2[Group, error]
	// Edits returns the wanted data of the resource, and the changes to others.
	Edits() (root *yamltree.Node, others []workspace.Edit, err error)
}

// Group is pods that are written together: one of a resource, or all of a Helm release.
type Group struct {
	Pods []*Pod
	// Write takes each pod from Has to Want, and sets Has to what it has then. If it returns refusals, it has written
	// nothing. It records what it writes, unless that is the migration, which a tracked run does not take back.
	// Without Write, the pods are only decided.
	Write func(isMigration bool) ([]Refusal, error)
}

// Refusal is a change to a pod that cannot be written.
type Refusal struct {
	Pod    *Pod
	Fields schedule.Fields
	Why    string
}

// Pod is one pod on its way through the steps.
type Pod struct {
	policy.Pod
	Spot
	// OptOut says how the pod opts out, if it does. ResourceOptsOut is set unless only its template says so.
	OptOut          string
	ResourceOptsOut bool
	// Levels returns the whole pod before and after the edits so far. It is nil unless several places make the pod up.
	Levels func() (before, after schedule.Placement)
	// FeatureFlags names, for a field, the operator's flag that must be on for it.
	FeatureFlags map[string]string

	Decision  policy.Decision
	Has, Want schedule.Placement
	// Refused are the changes that the pod goes without, and HeldBack those that would do harm without them.
	Refused  []Refusal
	HeldBack schedule.Fields

	// row is nil unless the run asks for rows.
	row *explain.Explanation
	// running is nil for the pod of a chart that is not rendered.
	running target.Running
	// isSeen is false for a pod that only stands for those of a chart.
	isSeen bool
}

// Spot is where a pod stands in its resource.
type Spot struct {
	Component string
	// Name tells the pod from the others, also after a patch has reordered a list of them.
	Name func() string
	// Path leads to a field, or for schedule.WholePod to the pod.
	Path func(schedule.Field) yamltree.Path

	// These are for the pod of a chart. Owner is the workload that it renders, and Object that workload's data, as far
	// as they are known. ValuesFiles are the file that describes the release, and then its values, the strongest first.
	Release     string
	Owner       finding.Resource
	Object      *yamltree.Node
	ValuesFiles []string
}

// Placer is what all resources of a run share. It is safe for concurrent use.
type Placer struct {
	Config    *config.Config
	Decider   *policy.Decider
	Spellings *target.Spellings
	// Sources are asked in turn. The last must find a workload in any resource, if only one without pods.
	Sources []Source
	// Details asks for info findings, Rows for a row for each pod, and Explain for its changes and nodes in that.
	Details, Rows, Explain bool
	// FillsAntiAffinity is set if the config can give rise to a selector-overlap, which is found among the rows.
	FillsAntiAffinity bool
}

// New prepares a run of a config.
func New(c *config.Config) *Placer {
	return &Placer{
		Config:            c,
		Decider:           policy.NewDecider(&c.Policy),
		Spellings:         target.NewSpellings(c.Spelled, c.Migrations.Labels),
		FillsAntiAffinity: fillsAntiAffinity(c),
	}
}

// Setting is the surroundings in which a resource is placed.
type Setting struct {
	Inputs *workspace.Workspace
	// Cluster is nil unless nodes were given.
	Cluster *nodes.Cluster
	// Through names the files and folders through which the resource is deployed, beside its own file.
	Through []string
	// Choices has the rules for the pods that selectors have seen elsewhere, such as in the builds of a base.
	Choices policy.Choices
	// Patch is set for a resource that was made up from a patch. What it lacks is unknown, and it gets no record.
	Patch *Patch
	// KeepsOthers is set if other resources must stay as they are in Inputs.
	KeepsOthers bool
	// IsReferred is set for a resource that is placed for the sake of one that refers to it. Its own references
	// are not followed, so they cannot loop.
	IsReferred bool
	// NoNodeConstraints, if set, is why no pod may gain one.
	NoNodeConstraints *policy.Reason
}

// Patch says how little is known of a resource.
type Patch struct {
	// KindIsUnknown is set if its kind only stands for any that keeps a pod in the same place.
	KindIsUnknown bool
}

// Result is the outcome of a resource, and what has become of its pods.
type Result struct {
	workspace.Outcome
	States States
	// HasConfirmedPatches is set if a rendering has shown a release's post-renderers to be right as they are.
	HasConfirmedPatches bool
}

// States is a set of things that can become of a pod.
type States uint8

// The states. A pod is Unsure if only a patch shows it, and that does not tell whether a rule matches.
const (
	Placed States = 1 << iota
	PlacedInPart
	Skipped
	Unsure
)

// Concerns reports whether a document is worth parsing for any source.
func (p *Placer) Concerns(header krm.Header, text string) bool {
	return slices.ContainsFunc(p.Sources, func(s Source) bool { return s.Concerns(header, text) })
}

// IsWorkload reports whether a document that cannot be read is the business of any source.
func (p *Placer) IsWorkload(header krm.Header, sure bool, text string) bool {
	return slices.ContainsFunc(p.Sources, func(s Source) bool { return s.IsWorkload(header, sure, text) })
}
