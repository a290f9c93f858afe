package place

import (
	"cmp"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// account starts the row of a pod. A pod that cannot be seen has an empty review.
func (job *Job) account(pod *Pod, review *policy.Review) {
	if !job.Rows {
		return
	}
	row := &explain.Explanation{
		Resource: job.ID, Component: pod.Component, Release: pod.Release, Workload: pod.Owner.String(), Through: pod.ValuesFiles,
		State: explain.Done, Restart: explain.None, Skipped: pod.Decision.Skipped, Rules: pod.Decision.Rules,
	}
	row.ResourceOptsOut = pod.ResourceOptsOut
	pod.row = row
	if pod.Release == "" {
		pod.Owner, pod.Object = job.ID, job.Resource.Root
	} else if job.Cluster != nil {
		row.Chart = pod.Facts.Subject().Chart
	}
	row.Namespace = job.namespaceOf(pod)
	if row.Skipped != "" {
		row.State = explain.Skipped
	}
	if review.Changed != 0 {
		row.State = explain.Changes
		row.Restart = explain.RestartOf(pod.Owner, pod.Object)
	}
	for _, note := range review.Notes {
		state := explain.StateAfter(note.Code)
		if note.Code == finding.NoNamespace && pod.Decision.IsPartial {
			state = explain.Unreached
		}
		if state != "" && !note.HasConsent && row.State != explain.Unreached {
			row.State = state
			row.Cause = finding.Finding{Code: note.Code, Message: note.Message}.Cause()
		}
	}
	if job.Explain {
		row.Workload = pod.Owner.String()
		row.Changes = schedule.Changes(&review.Input, &review.Output)
	}
	if job.Explain && review.Changed&nodeChoice != 0 {
		row.From, row.To = describeNodes(&review.Input), describeNodes(&review.Output)
	}
}

var nodeChoice = schedule.NodeConstraints | schedule.NodeName.Set()

// describeNodes spells the constraints that choose a pod's nodes.
func describeNodes(placement *schedule.Placement) string {
	var parts []string
	for _, change := range schedule.Changes(&schedule.Placement{}, placement) {
		switch {
		case change.Field == schedule.RequiredNodes:
			parts = append(parts, strings.Join(change.Added, " or "))
		case nodeChoice.Has(change.Field):
			parts = append(parts, change.Added...)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "any node")
}

// addRow comes last, when the source has said what it could not write.
func (job *Job) addRow(pod *Pod) {
	// A patch, or the values.yaml of a chart that others deploy, stands for no pod that it does not show.
	if pod.row != nil && (pod.isSeen || job.Workloads > 0 && job.Patch == nil) {
		job.Pods = append(job.Pods, workspace.At[explain.Explanation]{Value: *pod.row, Path: pod.Path(schedule.WholePod)})
	}
}

// AddUndecided gives a row to a pod that cannot be seen, and of which the config asks nothing.
func (job *Job) AddUndecided(pod *Pod) {
	pod.Decision.Skipped = pod.OptOut
	job.account(pod, &policy.Review{})
	job.addRow(pod)
}

// MarkUnreached gives a pod that state, for the reason in a finding. A source may call it after it has yielded the pod.
func (pod *Pod) MarkUnreached(why finding.Finding) {
	if pod.row != nil {
		pod.row.State = explain.Unreached
		pod.row.Cause = why.Cause()
	}
}
