package place

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Add notes a finding about a path in the resource. Information is dropped unless the run asks for it.
func (job *Job) Add(path yamltree.Path, f finding.Finding) {
	f.HasRow = f.HasRow || job.IsRelease || f.Code == finding.UnknownChart || len(job.pods) > 0
	if f.Severity != finding.Info || job.Details {
		job.Report(job.ID, path, f)
	}
}

func (job *Job) addAt(pod *Pod, field schedule.Field, f finding.Finding) {
	f.Component = pod.Component
	f.HasRow = true
	job.Add(pod.Path(field), f)
}

func (job *Job) addError(err error) {
	fault, isPlaced := errors.AsType[*target.Fault](err)
	if !isPlaced {
		fault = target.Invalid(nil, "%v", err)
	}
	f := finding.New(fault.Code, "%s", fault.Message)
	f.Component = fault.Component
	job.Add(fault.Path, f)
}

// finish puts the wanted data into the outcome. A check fails on it.
func (job *Job) finish(root *yamltree.Node, others []workspace.Edit) {
	if !yamltree.Equal(root, job.Resource.Root) {
		job.Root = root
	}
	job.Others = others
	if !job.Changes() {
		return
	}
	job.Edited = max(job.Edited, 1) // A helmfile counts its releases.
	if job.Root == nil {
		job.changedFields = nil
		for _, edit := range others {
			job.changedFields = append(job.changedFields, edit.Name)
		}
	}
	if job.Config.Check {
		job.Add(nil, finding.Pending(cmp.Or(schedule.List(job.changedFields), "its record")))
	}
}

// review reports on one pod: its notes, its changes and its nodes.
func (job *Job) review(pod *Pod) {
	result := policy.Result{Placement: pod.Has}
	if pod.Levels != nil && pod.OptOut == "" {
		_, after := pod.Levels()
		result.Whole = &after
	}
	review := pod.Decision.Review(&pod.Pod, result)
	for _, note := range review.Notes {
		f := finding.New(note.Code, "%s", note.Message)
		if note.Code == finding.NoNamespace {
			f.Component = pod.Component
			job.Add(yamltree.Path{}.Child("metadata"), f)
		} else {
			job.addAt(pod, note.Field, f)
		}
	}
	if review.Changed != 0 {
		job.addChanges(pod, &review)
		job.addFeatureFlags(pod, &review)
	}
	job.account(pod, &review)
	if job.Cluster != nil {
		job.judgeFit(pod, &review)
	}
	job.judgeNamespace(pod, &review)
	if job.Rows && (job.Cluster != nil || job.FillsAntiAffinity) {
		job.describePods(pod, &review)
	}
}

func (job *Job) addChanges(pod *Pod, review *policy.Review) {
	if job.Config.Check {
		for field := range review.Changed.All() {
			job.changedFields = append(job.changedFields, strings.TrimSpace(pod.Component+" "+field.String()))
		}
	}
	if !job.Details {
		return
	}
	job.Findings = slices.Grow(job.Findings, review.Changed.Len())
	for _, change := range schedule.Changes(&review.Input, &review.Migrated) {
		if review.Changed.Has(change.Field) {
			job.addAt(pod, change.Field, describeChange(finding.Migrated, change))
		}
	}
	for _, change := range schedule.Changes(&review.Migrated, &review.Output) {
		code := finding.Changed
		if len(change.Added) == 0 {
			code = finding.Removed
		}
		if review.Changed.Has(change.Field) {
			job.addAt(pod, change.Field, describeChange(code, change))
		}
	}
}

func describeChange(code finding.Code, change schedule.Change) finding.Finding {
	removed, added := schedule.List(change.Removed), schedule.List(change.Added)
	switch {
	case len(change.Removed) == 0:
		return finding.New(code, "%s: added %s", change.Field, added)
	case len(change.Added) == 0:
		return finding.New(code, "%s: removed %s", change.Field, removed)
	default:
		return finding.New(code, "%s: replaced %s with %s", change.Field, removed, added)
	}
}

func (job *Job) addFeatureFlags(pod *Pod, review *policy.Review) {
	if len(pod.FeatureFlags) == 0 {
		return
	}
	var flags []string
	gained := review.Changed & review.Output.Filled()
	for field := range gained.All() {
		flag := sites.ForField(pod.FeatureFlags, field.Part())
		if flag != "" && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if len(flags) > 0 {
		job.addAt(pod, schedule.WholePod, finding.New(finding.FeatureFlag,
			"the operator refuses the resource unless these flags are on: %s; turn them on before you apply it", strings.Join(flags, ", ")))
	}
}
