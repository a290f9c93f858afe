package kustomize

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/secret"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// difference is a way in which a build of the edited tree is not what it should be.
type difference struct {
	build *build
	// pod is nil if the difference is in another resource, or in the build as a whole.
	pod      *builtPod
	resource finding.Resource
	got      *yamltree.Node
	changes  []patch.Change
	// err is set if the build breaks.
	err error
}

// check builds the edited tree, and compares it with what the editor made of the old builds.
func (r *run) check(changes *edits) []difference {
	builds := slices.DeleteFunc(slices.Clone(r.builds), func(b *build) bool { return !b.isBuilt })
	found := make([][]difference, len(builds))
	r.forEachBuild(builds, func(i int) { found[i] = r.checkBuild(builds[i], changes) })
	return slices.Concat(found...)
}

func (r *run) checkBuild(b *build, changes *edits) []difference {
	built := slices.Clone(b.others)
	for _, pod := range b.pods {
		built = append(built, pod.resource.Root)
	}
	if changes.touch(b) {
		var err error
		built, err = runShards(r.viewOf(b, changes))
		if err != nil {
			return []difference{{build: b, err: err}}
		}
	}
	byID := indexByID(built)
	var differences []difference
	for _, pod := range b.pods {
		if pod.isChecked() {
			differences = append(differences, b.compare(pod, byID, pod.wanted())...)
		}
	}
	for _, other := range b.others {
		differences = append(differences, b.compare(nil, byID, other)...)
	}
	return differences
}

// compare returns one difference if a new build does not have a resource as it is wanted.
func (b *build) compare(pod *builtPod, built map[finding.Resource]*yamltree.Node, want *yamltree.Node) []difference {
	id := idOf(want)
	if changes := patch.Diff(built[id], want); len(changes) > 0 {
		return []difference{{build: b, pod: pod, resource: id, got: built[id], changes: changes}}
	}
	return nil
}

func indexByID(built []*yamltree.Node) map[finding.Resource]*yamltree.Node {
	byID := map[finding.Resource]*yamltree.Node{}
	for _, resource := range built {
		byID[idOf(resource)] = resource
	}
	return byID
}

// idOf identifies a resource as kustomize does. That refuses one without a name, so generateName plays no part.
func idOf(resource *yamltree.Node) finding.Resource {
	return finding.Resource{
		APIVersion: resource.Get("apiVersion").Text(),
		Kind:       resource.Get("kind").Text(),
		Namespace:  resource.Get("metadata", "namespace").Text(),
		Name:       resource.Get("metadata", "name").Text(),
	}
}

// maxTries bounds the corrections of one pod. One may need another, as the transformers that follow it react to it.
const maxTries = 3

// addCorrections adds to the kustomizations' own patches what only a build could show, such as the labels that an
// overlay gives a pod. It reports whether it added anything.
func addCorrections(differences []difference) bool {
	correctable := lists.Filter(differences, func(d difference) bool {
		return d.pod != nil && d.got != nil && d.build.kustomization.takesPatches() && d.pod.tries < maxTries
	})
	for _, d := range correctable {
		// An overlay waits for the next check, as the correction of its base may be all that it needs.
		if !slices.ContainsFunc(correctable, d.mayInherit) {
			d.pod.corrections = append(d.pod.corrections, d.changes...)
			d.pod.tries++
		}
	}
	return len(correctable) > 0
}

// mayInherit reports whether another difference is about the same pod, in a base of this one's build.
func (d *difference) mayInherit(other difference) bool {
	isSamePod := d.pod != nil && other.pod != nil && other.pod.source == d.pod.source
	return isSamePod && other.build != d.build && slices.Contains(d.build.parts, other.build.kustomization)
}

// finding says what differs, and the way out.
func (d *difference) finding() finding.Finding {
	f := d.describe()
	f.Resource = d.resource
	if len(d.changes) > 0 {
		f.Field = d.changes[0].Path.String()
	}
	return f
}

func (d *difference) describe() finding.Finding {
	const byHand = "or exclude the workload, or run set-scheduling as a transformer of the build"
	k := d.build.kustomization
	name := k.label()
	wayOut := "change the replacement that sets it, or list the patch that sets it under patches, " + byHand
	ofBreak := "make it independent of the fields that change, " + byHand
	switch {
	case k.document.file.IsOutside:
		wayOut = "it lies outside the given paths, so add " + k.pathToAdd() + " to them, or leave it out with --ignore"
		ofBreak = wayOut
	case !k.takesPatches():
		wayOut = "it cannot get a patch of its own, so give it a kustomization that can, " + byHand
	}
	if d.err != nil {
		return finding.New(finding.OverlayDiffers,
			"%s would no longer build: %s; %s", name, d.build.quote(d.err.Error()), ofBreak)
	}
	if d.got == nil {
		return finding.New(finding.OverlayDiffers,
			"%s would no longer build to this resource; make its name independent of the fields that change, %s", name, byHand)
	}
	change := d.changes[0]
	got := d.got.At(change.Path)
	want := change.Value
	if change.Appended {
		want = yamltree.NewSequence(append(slices.Clone(got.Items()), want)...)
	}
	values := d.build.quote(fmt.Sprintf("%s in %s, not %s", shortened(got), change.Path, shortened(want)))
	if d.resource.Kind == "Secret" {
		values = notQuoted
	}
	return finding.New(finding.OverlayDiffers, "%s would build it with %s; %s", name, values, wayOut)
}

const notQuoted = "(not shown, as it may quote a Secret)"

// quote returns a text that comes from a build, unless that may show something of its Secrets.
func (b *build) quote(text string) string {
	words := secret.Vocabulary{}
	for f := range b.files {
		words.Add(secret.Source{Text: f.Text})
	}
	for _, k := range b.parts {
		for _, written := range secret.GeneratorFiles(k.document.file.Text) {
			if data, err := k.readFile(written); err == nil { // What cannot be read cannot be quoted.
				words.Add(secret.Source{Text: string(data), IsGenerated: true})
			}
		}
	}
	if words.MayBeQuotedBy(text) {
		return notQuoted
	}
	return text
}

func shortened(value *yamltree.Node) string {
	if value.IsNull() {
		return "nothing"
	}
	text := []rune(yamledit.Inline(value))
	if len(text) > maxQuoted {
		return string(text[:maxQuoted]) + "..."
	}
	return string(text)
}

// CheckOutside fails a run whose edits would break what the rest of the work tree deploys, or give it half a placement.
// There, each pod must come out as the config asks, or as it was. There is an output for each input.
// valuesOf maps the real path of each file with releases to those of the other files that hold their values.
func (s *Solver) CheckOutside(outputs []*krm.Stream, valuesOf map[string][]string) []finding.Finding {
	inputs := s.Setting.Inputs
	texts := map[string]string{}
	for i, output := range outputs {
		if path := inputs.Files[i].Path; path != "" && output != nil && output.Changed() && inputs.Repository.Outside != nil {
			texts[path] = yamledit.Apply(output.Source(), output.Splices())
		}
	}
	if len(texts) == 0 || len(inputs.Outside().Files) == 0 {
		return nil
	}
	r := s.newRun(Load(inputs.WithTree(inputs.Outside().Files, workspace.Patches{}), s.Decider.SelectsByPath()))
	isEdited := func(path string) bool { return texts[path] != "" }
	hasNewValues := func(f *file) bool { return slices.ContainsFunc(valuesOf[f.Path], isEdited) }
	roots := r.outsideRootsOf(func(f *file) bool { return isEdited(f.Path) || hasNewValues(f) })
	found := make([][]difference, len(roots))
	quietly(func() {
		r.build(roots)
		r.forEachBuild(roots, func(i int) { found[i] = r.checkOutside(roots[i], texts, hasNewValues) })
	})
	var findings []finding.Finding
	for _, d := range slices.Concat(found...) {
		findings = append(findings, d.finding().In(d.build.kustomization.document.file.Name))
	}
	return findings
}

// outsideRootsOf returns the roots outside the given paths that are built from a file which an edit affects.
func (r *run) outsideRootsOf(isAffected func(*file) bool) []*build {
	var roots, parts []*kustomization
	for _, k := range r.kustomizations {
		if !k.document.file.IsOutside || !k.isRoot() || k.isComponent {
			continue
		}
		for f := range newBuild(k).files {
			if isAffected(f) {
				roots = append(roots, k)
				parts = append(parts, k.closure()...)
				break
			}
		}
	}
	r.findSources(listedFiles(parts))
	return r.newBuilds(roots)
}

// checkOutside has nothing to say of a root that did not build before.
func (r *run) checkOutside(b *build, texts map[string]string, hasNewValues func(*file) bool) []difference {
	if !b.isBuilt {
		return nil
	}
	v := r.viewOf(b, newEdits())
	v.texts = texts
	built, err := runShards(v)
	if err != nil {
		return []difference{{build: b, err: err}}
	}
	byID := indexByID(built)
	var differences []difference
	for _, pod := range b.pods {
		old := pod.resource.Root
		// A release may stay as it is, and yet render other pods.
		overridesNewValues := pod.source != nil && hasNewValues(pod.source.file) && slices.ContainsFunc(pod.steps, step.schedules)
		if !patch.Same(byID[idOf(old)], old) || overridesNewValues {
			want := cmp.Or(r.edit(pod.resource, pod.setting()).Root, old)
			differences = append(differences, b.compare(pod, byID, want)...)
		}
	}
	return differences
}

// schedules reports whether a step is a patch that names a scheduling field.
func (s step) schedules() bool { return s.use != nil && mentions(s.use.text, schedule.Constrainable) }

// pathToAdd is the path with which a kustomization would be among the inputs.
func (k *kustomization) pathToAdd() string {
	if k.deployer != nil {
		return k.document.file.Name
	}
	return k.name
}
