package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// guessedBase is what is known of the resources that a patch is applied to.
type guessedBase struct {
	// target is the patch's selector, or nil.
	target    *yamltree.Node
	namespace string
	// isEdited is false if the run does not reach them.
	isEdited bool
}

// guess is a patch that was mended without a build.
type guess struct {
	root    *yamltree.Node
	changed bool
	// isForPod is set if the base is of a kind that holds a pod.
	isForPod bool
	findings []finding.Finding
	pods     []explain.Pod
}

// guess mends a patch by a base that it makes up. The patch stands in the holder.
func (e *Editor) guess(holder *manifest.Resource, root *yamltree.Node, base guessedBase) guess {
	result := guess{root: root}
	id := e.baseID(root, base)
	fragment := &manifest.Fragment{KindIsUnknown: id.Kind == ""}
	if fragment.KindIsUnknown {
		id.APIVersion, id.Kind = kindByShape(root)
	}
	if id.Kind == "" {
		return result
	}
	var notes []finding.Finding
	var pods []manifest.At[explain.Pod]
	rulesAreKnown := true
	edit := func(madeUp *yamltree.Node) *yamltree.Node {
		resource, err := holder.With(madeUp)
		if err != nil {
			return madeUp // It is a part of a patch that has parsed, so only a limit can stop it.
		}
		resource.Fragment = fragment
		resource.Choices = policy.Choices{}
		// The first edit only tells which rules may match. The second applies those that are sure to.
		surest, certain := e.Edit(resource).Choices.Surest()
		resource.Choices = surest
		outcome := e.Edit(resource)

		rulesAreKnown = rulesAreKnown && certain
		result.isForPod = result.isForPod || len(surest) > 0
		pods = outcome.Pods
		for _, f := range outcome.Findings {
			notes = append(notes, f.Value)
		}
		return cmp.Or(outcome.Root, madeUp)
	}
	blind := patch.Blind{Header: resourceWith(id), Edit: edit, Renames: e.renames, BaseIsEdited: base.isEdited}
	mended := blind.Mend(root)
	if !yamltree.Equal(mended, root) {
		result.root = mended
		result.changed = true
	}

	for _, pod := range pods {
		result.pods = append(result.pods, result.explain(pod.Value))
	}
	result.findings = aboutThePatch(notes, result.changed)
	if !rulesAreKnown && patch.Replaces(root) {
		result.findings = append(result.findings, finding.New(finding.NotVerified,
			"the patch replaces a scheduling field, and what a rule adds to that is lost, as the patch does not tell which rules match; "+
				"name the workload in its target, or move the patch into a kustomization"))
	}
	chartIsUnknown := slices.ContainsFunc(notes, func(note finding.Finding) bool { return note.Code == finding.UnknownChart })
	if chartIsUnknown && patch.Replaces(root) {
		result.findings = append(result.findings, finding.New(finding.NotVerified,
			"the patch replaces a scheduling field in a release's values, and does not tell the chart; "+
				"annotate it with set-scheduling.fn/chart, or add the config's entries by hand"))
	}
	return result
}

// explain cuts the account of a made-up pod down to the changes that the patch has taken.
func (g *guess) explain(pod explain.Pod) explain.Pod {
	text := yamledit.JSON(g.root)
	pod.Changes = slices.DeleteFunc(pod.Changes, func(change schedule.Change) bool {
		return !g.changed || !strings.Contains(text, change.Field.Part())
	})
	for i, change := range pod.Changes {
		if change.Field == schedule.NodeSelector {
			pod.Changes[i].Added = slices.DeleteFunc(change.Added, func(label string) bool {
				key, _, _ := strings.Cut(label, "=")
				return !strings.Contains(text, key+`"`)
			})
		}
	}
	return pod
}

// aboutThePatch keeps the findings on the patch's own values. The rest is about a pod that was made up.
func aboutThePatch(notes []finding.Finding, changed bool) []finding.Finding {
	codes := []finding.Code{finding.NotMigrated, finding.Conflict, finding.Protected, finding.Kept}
	if changed {
		codes = append(codes, finding.Overridden, finding.Migrated)
	}
	var kept []finding.Finding
	for _, note := range notes {
		repeated := slices.ContainsFunc(kept, func(f finding.Finding) bool { return f.Message == note.Message })
		if slices.Contains(codes, note.Code) && !repeated {
			kept = append(kept, note)
		}
	}
	return kept
}

// baseID is what a patch or its target tells of the resource that it applies to. The rest is empty.
func (e *Editor) baseID(root *yamltree.Node, base guessedBase) finding.Resource {
	id := idOf(root)
	if base.target != nil {
		// Beside a target, a merge patch's own header is only there to make it well-formed.
		id.Kind = plainText(base.target.Get("kind"))
		id.Name = plainText(base.target.Get("name"))
		id.Namespace = plainText(base.target.Get("namespace"))
		id.APIVersion = e.apiVersionOf(id.Kind, base.target)
	}
	id.Namespace = cmp.Or(base.namespace, id.Namespace)
	return id
}

// resourceWith makes up a resource that has nothing but an identity.
func resourceWith(id finding.Resource) *yamltree.Node {
	metadata := cmp.Or(yamltree.Strings("name", id.Name, "namespace", id.Namespace), yamltree.NewMapping())
	return yamltree.Strings("apiVersion", id.APIVersion, "kind", id.Kind).Set("metadata", metadata)
}

// plainText is a target's field, unless that is a regular expression.
func plainText(field *yamltree.Node) string {
	if text := field.Text(); text == regexp.QuoteMeta(text) {
		return text
	}
	return ""
}

// apiVersionOf completes a target's group and version from the catalogue.
func (e *Editor) apiVersionOf(kind string, target *yamltree.Node) string {
	group := target.Get("group").Text()
	version := target.Get("version").Text()
	entries := e.catalogue.ByKind(kind)
	i := slices.IndexFunc(entries, func(entry *sites.Entry) bool { return group == "" || entry.Group == group })
	if builtIn := e.catalogue.BuiltInKind(kind); builtIn != nil && group == "" {
		group = builtIn.Group
	} else if i >= 0 {
		group = entries[i].Group
		if len(entries[i].Versions) > 0 {
			version = cmp.Or(version, entries[i].Versions[0])
		}
	}
	if group == "" {
		return cmp.Or(version, "v1")
	}
	return group + "/" + cmp.Or(version, "v1")
}

// kindByShape returns a built-in kind that keeps its pod where a patch has one.
func kindByShape(root *yamltree.Node) (apiVersion, kind string) {
	switch {
	case patch.Reaches(root, "spec", "jobTemplate", "spec", "template", "spec"):
		return "batch/v1", "CronJob"
	case patch.Reaches(root, "spec", "template", "spec"):
		return "apps/v1", "Deployment"
	default:
		return "", ""
	}
}
