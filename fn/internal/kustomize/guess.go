package kustomize

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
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
	// isPlaced is set if each is known to get all that the config has for it.
	isPlaced bool
	// isOfRelease is set if they are the pods of a release, which have rows of their own.
	isOfRelease bool
	// isInput is set if they can only be among the inputs, and so can be looked up.
	isInput bool
}

// guess is a patch that was adapted without a build.
type guess struct {
	root    *yamltree.Node
	changed bool
	// states is empty unless the base is of a kind that holds a pod.
	states   place.States
	findings []finding.Finding
	pods     []explain.Explanation
}

// guess adapts a patch whose base cannot be built, by making one up. The holder is the resource that has the patch.
// Unless the real base is known to get the tolerations, the patch gains no node constraint.
func (s *Solver) guess(holder *workspace.Resource, root *yamltree.Node, base guessedBase) guess {
	whole := s.guessWith(holder, root, base, nil)
	if !whole.changed || base.isPlaced || base.isInput && s.arePlaced(s.baseID(root, base)) {
		return whole
	}
	result := s.guessWith(holder, root, base, &policy.Reason{})
	if !yamltree.Equal(result.root, whole.root) {
		result.findings = append(result.findings, finding.New(finding.NotVerified,
			"the patch keeps the config's node constraints from the pod, and did not get them, as its base cannot be seen and may lack "+
				"the tolerations; add them by hand, or move the patch into a kustomization"))
	}
	return result
}

// arePlaced reports whether the inputs have workloads of a kind and perhaps a name, and each gets all that the config has for it.
func (s *Solver) arePlaced(id finding.Resource) bool {
	var states place.States
	for _, resource := range s.Setting.Inputs.Visible(id.Kind) {
		isMeant := id.Name == "" || id.Name == resource.ID().Name
		if isMeant && !s.Setting.Inputs.IsPatch(resource) && !s.isLoosePatch(resource) {
			states |= s.Place(resource, s.Setting).States
		}
	}
	return states == place.Placed
}

func (s *Solver) guessWith(holder *workspace.Resource, root *yamltree.Node, base guessedBase, noNodeConstraints *policy.Reason) guess {
	result := guess{root: root}
	id := s.baseID(root, base)
	setting := s.Setting
	setting.Patch = &place.Patch{KindIsUnknown: id.Kind == ""}
	setting.NoNodeConstraints = noNodeConstraints
	if id.Kind == "" {
		id.APIVersion, id.Kind = kindByShape(root)
	}
	if id.Kind == "" {
		return result
	}

	var notes []finding.Finding
	var pods []workspace.At[explain.Explanation]
	edit := func(madeUp *yamltree.Node) *yamltree.Node {
		resource, err := holder.Built(madeUp)
		if err != nil {
			return madeUp // It is a part of a patch that has parsed, so only a limit can stop it.
		}
		placed := s.edit(resource, setting)
		result.states |= placed.States
		pods = placed.Pods
		for _, f := range placed.Findings {
			notes = append(notes, f.Value)
		}
		return cmp.Or(placed.Root, madeUp)
	}
	unseen := patch.UnseenBase{Header: resourceWith(id), Edit: edit, Renames: s.renames(), IsEdited: base.isEdited}
	adapted := unseen.Adapt(root)
	if !yamltree.Equal(adapted, root) {
		result.root = adapted
		result.changed = true
	}

	for _, pod := range pods {
		if !base.isOfRelease {
			result.pods = append(result.pods, result.explain(pod.Value))
		}
	}
	result.findings = aboutThePatch(notes, result.changed, base.isEdited)
	if result.states&place.Unsure != 0 && patch.Replaces(root) {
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
func (g *guess) explain(pod explain.Explanation) explain.Explanation {
	if !g.changed {
		pod.KeepAsItIs()
	}
	text := yamledit.JSON(g.root)
	pod.Changes = slices.DeleteFunc(pod.Changes, func(change schedule.Change) bool {
		return !strings.Contains(text, change.Field.Part())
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
func aboutThePatch(notes []finding.Finding, changed, baseIsEdited bool) []finding.Finding {
	codes := []finding.Code{finding.NotMigrated, finding.Conflict, finding.Kept}
	if baseIsEdited { // Else no consent would give the pod its node constraints.
		codes = append(codes, finding.Protected)
	}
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
func (s *Solver) baseID(root *yamltree.Node, base guessedBase) finding.Resource {
	id := idOf(root)
	if base.target != nil {
		// Beside a target, a merge patch's own header is only there to make it well-formed.
		id.Kind = plainText(base.target.Get("kind"))
		id.Name = plainText(base.target.Get("name"))
		id.Namespace = plainText(base.target.Get("namespace"))
		id.APIVersion = s.apiVersionOf(id.Kind, base.target)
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
func (s *Solver) apiVersionOf(kind string, target *yamltree.Node) string {
	group := target.Get("group").Text()
	version := target.Get("version").Text()
	entries := s.Config.Catalogue.ByKind(kind)
	i := slices.IndexFunc(entries, func(entry *sites.Entry) bool { return group == "" || entry.Group == group })
	if builtIn := s.Config.Catalogue.BuiltInKind(kind); builtIn != nil && group == "" {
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

// guessUnbuiltPatches adapts each patch that no build has shown at work, as a part of its kustomization is missing.
func (r *run) guessUnbuiltPatches(planned *edits) {
	for _, root := range r.roots {
		hasNoPod := root.kustomization.deployer != nil && len(root.sources) == 0
		if (root.isBuilt || hasNoPod) && !root.isPartial() && !root.kustomization.isComponent || len(root.kustomization.users) > 0 {
			continue
		}
		base := guessedBase{
			namespace: root.kustomization.namespace(),
			isEdited:  !slices.ContainsFunc(root.omissions, func(o omission) bool { return o.bringsResources }),
		}
		base.isInput = base.isEdited
		for _, use := range root.uses {
			base.target = use.Target
			for _, d := range use.documents {
				isBuilt := len(d.stages) > 0 || d.hitsOthers
				if d.guess != nil || isBuilt || !d.file.writable || use.isOwn() {
					continue
				}
				d.guess = new(r.guess(d.resource, d.root, base))
				if d.guess.changed {
					planned.roots[d] = d.guess.root
				}
			}
		}
	}
}
