package kustomize

import (
	"cmp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Solver calls the placer on what kustomize builds, and adapts the patches that would undo the result.
// It implements workspace.Editor for the resources that no build has.
type Solver struct {
	*place.Placer
	// Setting is that of the inputs' own resources.
	Setting place.Setting
	// ClusterOf returns the cluster as the pods of one build meet it.
	ClusterOf func(built *workspace.Workspace) *nodes.Cluster
	// Progress, if set, is told how many builds are done. It is called by one goroutine at a time.
	Progress func(done, total int)
}

// Solve returns the inputs with the outcomes of the linked resources, and of the tree's sources, patches and
// kustomizations. The findings are about no single resource.
func (s *Solver) Solve(tree *Tree, linked []*workspace.Resource) (*workspace.Workspace, []finding.Finding) {
	r := s.newRun(tree)
	listed := listedFiles(tree.kustomizations)
	r.ahead = s.placeAhead(linked, listed)
	if len(tree.kustomizations) == 0 {
		return r.ahead, nil
	}
	var outcomes []workspace.Outcome
	var findings []finding.Finding
	quietly(func() { outcomes, findings = r.editTree(listed) })
	return r.ahead.With(outcomes...), findings
}

// placeAhead places the resources that edit other ones, such as a release with its values in a ConfigMap.
// Those that a kustomization lists are placed later, with its builds.
func (s *Solver) placeAhead(linked []*workspace.Resource, listed []*file) *workspace.Workspace {
	isListed := map[*workspace.File]bool{}
	for _, f := range listed {
		isListed[f.File] = true
	}
	linked = slices.DeleteFunc(slices.Clone(linked), func(resource *workspace.Resource) bool { return isListed[resource.File] })
	outcomes := make([]workspace.Outcome, len(linked))
	parallel.For(len(linked), func(i int) {
		outcomes[i] = s.Edit(linked[i])
		if s.Setting.Inputs.IsPatch(linked[i]) {
			// A patch may name a ConfigMap with values, in which old labels are to be migrated.
			outcomes[i].Others = s.Place(linked[i], s.Setting).Others
		}
	})
	return s.Setting.Inputs.With(outcomes...)
}

// Concerns implements workspace.Editor.
func (s *Solver) Concerns(header krm.Header, text string) bool {
	return s.Placer.Concerns(header, text) || isDeployer(header) && s.Decider.HasConstraints() || patch.MayList(header) && strings.Contains(text, patch.PatchesField)
}

// Edit implements workspace.Editor.
func (s *Solver) Edit(resource *workspace.Resource) workspace.Outcome {
	outcome := workspace.Outcome{Resource: resource}
	isListed := s.Setting.Inputs.IsPatch(resource)
	switch {
	case s.Setting.Inputs.IsPatchFile(resource.File): // It is adapted with its tree.
		return outcome
	case !isListed && !s.isLoosePatch(resource):
		return s.edit(resource, s.Setting).Outcome
	}
	guess := s.guess(resource, resource.Root, guessedBase{isEdited: true, isInput: true})
	s.reportGuess(&outcome, nil, guess)
	if guess.changed {
		outcome.Root = guess.root
	}
	if !isListed && s.Details {
		outcome.Report(resource.ID(), nil, finding.New(finding.Skipped, "taken for a kustomize patch, so it gains no field that it does not set"))
	}
	return outcome
}

// edit places a resource, and adapts the patches in it that cannot be built.
func (s *Solver) edit(resource *workspace.Resource, setting place.Setting) place.Result {
	result := s.Place(resource, setting)
	isInTree := len(resource.File.Kustomizes) > 0 && strings.HasPrefix(resource.Header.APIVersion, krm.KustomizeGroup)
	if !patch.MayList(resource.Header) || isInTree {
		return result
	}
	// The base of a post-renderer is the release itself.
	isPostRenderer := resource.Header.Kind == "HelmRelease"
	if isPostRenderer && (result.States == place.Skipped || result.HasConfirmedPatches) {
		return result
	}
	folders := foldersDeployedBy(resource, setting.Inputs)
	for _, d := range folders {
		s.reportUnreached(&result.Outcome, d, setting)
	}
	before := cmp.Or(result.Root, resource.Root)
	root := before
	for _, entry := range patch.InResource(resource.Header, root) {
		reach := unknown
		if i := slices.IndexFunc(folders, func(d deployedFolder) bool { return slices.Equal(d.at, entry.At[:len(entry.At)-2]) }); i >= 0 {
			reach = folders[i].reach
		}
		if reach == inThisRepository {
			continue // It is adapted with its build.
		}
		base := guessedBase{target: entry.Target, namespace: plainText(entry.Namespace), isEdited: reach != elsewhere}
		base.isOfRelease = isPostRenderer
		base.isPlaced = isPostRenderer && result.States == place.Placed
		if written := root.At(entry.InlineAt); !written.IsEmpty() && entry.File == "" {
			root = root.With(entry.InlineAt, s.adaptInline(&result.Outcome, written, entry.InlineAt, base))
		}
	}
	if root != before {
		result.Root = root
	}
	return result
}

// adaptInline adapts a patch that is data, or each one in a string, and reports on it.
func (s *Solver) adaptInline(outcome *workspace.Outcome, written *yamltree.Node, at yamltree.Path, base guessedBase) *yamltree.Node {
	adapt := func(data *yamltree.Node) *yamltree.Node {
		guess := s.guess(outcome.Resource, data, base)
		// Most patches are about other fields, and would make their holder count as a workload.
		if guess.changed || mentions(yamledit.Inline(data), schedule.Constrainable) {
			s.reportGuess(outcome, at, guess)
		}
		return guess.root
	}
	if written.Kind != yamltree.Scalar {
		return adapt(written)
	}
	text, err := editStream(written.Text(), func(_ int, data *yamltree.Node) (*yamltree.Node, error) { return adapt(data), nil })
	if err != nil && mentions(written.Text(), schedule.Constrainable) {
		cause := workspace.Unreadable(err).Message
		outcome.Report(outcome.Resource.ID(), at, finding.New(finding.NotVerified, "the patch may undo the constraints, and was not edited: %s", cause))
	}
	if err != nil || text == written.Text() {
		return written
	}
	return yamltree.Literal(text)
}

// mentions reports whether a text has the key of one of the fields, also as the end of a longer key.
func mentions(text string, fields schedule.Fields) bool {
	text = strings.ToLower(text)
	return slices.ContainsFunc(fields.Keys(), func(key string) bool { return strings.Contains(text, strings.ToLower(key)) })
}

// reportGuess adds the findings about one patch, which stands at a path in the outcome's resource.
func (s *Solver) reportGuess(outcome *workspace.Outcome, at yamltree.Path, g guess) {
	for _, f := range g.findings {
		outcome.Report(outcome.Resource.ID(), at, f)
	}
	for _, pod := range g.pods {
		outcome.Pods = append(outcome.Pods, workspace.At[explain.Explanation]{Value: pod, Path: at})
	}
	if g.states != 0 {
		// The patch counts as a workload, as the run sees nothing else of that.
		outcome.Workloads = 1
	}
	if g.changed {
		outcome.Edited = 1
		s.reportChange(outcome, at, "the patch")
	}
}

// reportChange says that a patch, or a file that stands for one, has changed.
func (s *Solver) reportChange(outcome *workspace.Outcome, at yamltree.Path, what string) {
	if s.Details {
		outcome.Report(outcome.Resource.ID(), at, finding.New(finding.Changed, "changed %s, so that the pod is built as the config asks", what))
	}
	if s.Config.Check {
		outcome.Report(outcome.Resource.ID(), at, finding.Pending(what))
	}
}

// renames has the new key of each node label that is migrated.
func (s *Solver) renames() map[string]string {
	renames := map[string]string{}
	for _, migration := range s.Config.Migrations.Labels {
		renames[migration.From] = migration.To
	}
	return renames
}
