package workload

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Report collects what there is to say of one resource. Nothing reads it to decide anything.
type Report struct {
	manifest.Outcome
	editor   *Editor
	id       finding.Resource
	resource *manifest.Resource
	// changedFields names what has changed, for a run that only checks.
	changedFields []string
}

// NewReport starts the report on a resource.
func (e *Editor) NewReport(resource *manifest.Resource) *Report {
	return &Report{editor: e, id: resource.ID(), resource: resource}
}

// Add notes a finding about a path in the resource. Information is dropped unless the run asks for it.
func (r *Report) Add(path yamltree.Path, f finding.Finding) {
	if f.Severity != finding.Info || r.editor.Details {
		r.Report(r.id, path, f)
		added := &r.Findings[len(r.Findings)-1].Value
		*added = r.editor.accepted(r.resource, *added)
	}
}

// Spot is where findings about one pod point to.
type Spot struct {
	Component string
	// Path leads to a field, or for schedule.WholePod to the pod.
	Path func(schedule.Field) yamltree.Path
}

func (r *Report) addAt(spot Spot, field schedule.Field, f finding.Finding) {
	f.Component = spot.Component
	r.Add(spot.Path(field), f)
}

// Skipped notes why a pod was left out.
func (r *Report) Skipped(spot Spot, why string) {
	r.addAt(spot, schedule.WholePod, finding.New(finding.Skipped, "left alone, as %s", why))
}

// Account is one pod from its input to its review.
type Account struct {
	Spot     Spot
	Pod      *policy.Pod
	Decision *policy.Decision
	Review   policy.Review
	// WholeBefore and WholeAfter are set for a pod that is put together from several levels.
	WholeBefore, WholeAfter *schedule.Placement
	// FeatureFlags names, for a field, the operator's flag that must be on for it.
	FeatureFlags map[string]string
}

// Pod reports on one pod: its notes, its changes and its nodes.
func (r *Report) Pod(account *Account) {
	review := &account.Review
	for _, note := range review.Notes {
		r.addNote(account.Spot, note)
	}
	if review.Changed != 0 {
		r.addChanges(account.Spot, review)
		r.addFeatureFlags(account)
	}
	explained := explain.Pod{Resource: r.id, Component: account.Spot.Component, Skipped: account.Decision.Skipped}
	if r.editor.Cluster != nil {
		r.judgeFit(account, &explained)
	}
	if r.editor.keepsPodGroups {
		r.addPodGroup(account)
	}
	if r.editor.Explain {
		explained.Rules = account.Decision.Rules
		explained.Changes = schedule.Changes(&review.Input, &review.Output)
		r.Pods = append(r.Pods, manifest.At[explain.Pod]{Value: explained, Path: account.Spot.Path(schedule.WholePod)})
	}
}

func (r *Report) addNote(spot Spot, note schedule.Note) {
	if note.Code == finding.NoNamespace {
		spot.Path = func(schedule.Field) yamltree.Path { return yamltree.Path{}.Child("metadata") }
	}
	r.addAt(spot, note.Field, finding.New(note.Code, "%s", note.Message))
}

func (r *Report) addChanges(spot Spot, review *policy.Review) {
	if r.editor.Config.Check {
		for field := range review.Changed.All() {
			r.changedFields = append(r.changedFields, strings.TrimSpace(spot.Component+" "+field.String()))
		}
	}
	if !r.editor.Details {
		return
	}
	r.Findings = slices.Grow(r.Findings, review.Changed.Len())
	for _, change := range schedule.Changes(&review.Input, &review.Migrated) {
		if review.Changed.Has(change.Field) {
			r.addAt(spot, change.Field, describeChange(finding.Migrated, change))
		}
	}
	for _, change := range schedule.Changes(&review.Migrated, &review.Output) {
		code := finding.Changed
		if len(change.Added) == 0 {
			code = finding.Removed
		}
		if review.Changed.Has(change.Field) {
			r.addAt(spot, change.Field, describeChange(code, change))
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

func (r *Report) addFeatureFlags(account *Account) {
	if len(account.FeatureFlags) == 0 {
		return
	}
	var flags []string
	gained := account.Review.Changed & account.Review.Output.Filled()
	for field := range gained.All() {
		flag := sites.ForField(account.FeatureFlags, field.Part())
		if flag != "" && !slices.Contains(flags, flag) {
			flags = append(flags, flag)
		}
	}
	if len(flags) > 0 {
		r.addAt(account.Spot, schedule.WholePod, finding.New(finding.FeatureFlag,
			"the operator refuses the resource unless these flags are on: %s; turn them on before you apply it", strings.Join(flags, ", ")))
	}
}
