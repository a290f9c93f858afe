package helm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/kustomize/patch"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/track"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/document"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// patchesFor returns the patches that take the pods from a rendering to what they want, or else what no patch can do.
// whyNot says why the values have not done it.
func (c *renderedPods) patchesFor(rendering *probe.Rendering, whyNot map[podField]string) (*postRenderers, []place.Refusal, error) {
	patches, err := c.adaptUsers(rendering)
	if err != nil {
		return nil, nil, err
	}
	var own []renderPatch
	for i, pod := range rendering.Pods {
		// An operator's resource has several pods, and one patch for them all.
		earlier := slices.IndexFunc(own, func(p renderPatch) bool { return p.selects(pod.Root) })
		before := patches.applyUsers(pod).Pod
		if earlier >= 0 {
			before = applyEach(own[earlier:earlier+1], before).Pod
		}
		var lacking schedule.Fields
		for _, part := range c.lacking(i, before).Parts() {
			if fields := schedule.FieldsNamed(part); c.whyUnpatchable(i, fields) == "" {
				lacking |= fields
			}
		}
		if lacking == 0 {
			continue
		}
		wanted, err := c.resourceWith(before, &c.all[i].Want, lacking)
		if err != nil {
			return nil, nil, err
		}
		if operations := patch.Operations(patch.Diff(before.Root, wanted)); earlier >= 0 {
			own[earlier].data = yamltree.NewSequence(slices.Concat(own[earlier].data.Items(), operations)...)
		} else if len(operations) > 0 {
			own = append(own, renderPatch{Entry: patch.Entry{Target: targetOf(pod, rendering)}, data: yamltree.NewSequence(operations...)})
		}
	}
	// What cannot be worked out again stays, such as after a layer has become hidden.
	if c.whyNoPatches() == "" {
		patches = c.postRenderersOf(c.release, patches.withOwn(own))
	}
	var refusals []place.Refusal
	for i, pod := range rendering.Pods {
		for _, part := range c.lacking(i, patches.applyAll(pod).Pod).Parts() {
			fields := schedule.FieldsNamed(part)
			why := cmp.Or(whyNot[podField{i, part}], whyNot[podField{i, chart.SpecKey(part)}], "no value brings it about")
			if whyNoPatch := c.whyUnpatchable(i, fields); whyNoPatch != "" && patches.list != nil && whyNoPatch != why {
				why += ", and " + whyNoPatch
			}
			refusals = append(refusals, place.Refusal{Pod: c.all[i], Fields: fields, Why: why})
		}
	}
	return patches, refusals, nil
}

// lacking is the fields in which the pod at an index is not as it wants to be.
func (c *renderedPods) lacking(i int, pod *probe.Pod) schedule.Fields {
	has := c.placementOf(pod)
	return shortfall(&has, &c.all[i].Want)
}

// resourceWith returns the resource of a pod with some fields of another placement.
func (s *Source) resourceWith(pod *probe.Pod, other *schedule.Placement, fields schedule.Fields) (*yamltree.Node, error) {
	has := s.placementOf(pod)
	want := has
	want.Take(other, fields)
	edit, err := target.NewObject(pod.Site, s.Spellings).Write(pod.Root, &has, &want)
	return edit.ApplyTo(pod.Root, &yamltree.Draft{}), err
}

// whyNoPatches says why the release's patches must stay as they are, or is "".
func (c *renderedPods) whyNoPatches() string {
	hidden := c.layers.hidingAll()
	switch {
	case c.patches.list == nil:
		return "the release takes no patch"
	case hidden != nil:
		return "a patch could undo what " + hidden.name + " sets"
	case c.isOutside || c.resource.IsSealed() || c.resource.Template.Decides(c.resource.Root, c.patches.list, 0):
		return "the release's patches cannot be edited"
	default:
		return ""
	}
}

// whyUnpatchable says why no patch of ours can give the pod at an index some fields, or is "".
func (c *renderedPods) whyUnpatchable(i int, fields schedule.Fields) string {
	if why := c.whyNoPatches(); why != "" {
		return why
	}
	pod := c.now.Pods[i]
	name := pod.Root.Get("metadata", "name").Text()
	strategy := c.resource.Root.Get("spec", "postRenderStrategy").Text()
	isContested := func(part string) bool {
		field, _ := c.installed.Pods[i].Field(part)
		return strings.Contains(c.patches.otherPatches, chart.SpecKey(part)) || c.layers.hidesField(field)
	}
	switch {
	case pod.IsScattered:
		return "its fields stand in several places"
	case pod.IsHook && strategy == "nohooks":
		return "it is a hook, which spec.postRenderStrategy keeps from being patched"
	case pod.IsHook && strategy == "" && !c.isKustomization && fields.Has(schedule.Tolerations):
		// By default only helm-controller 1.6 and later patches hooks. Under an older one the pod would be stranded.
		return "it is a hook, which Flux is sure to patch only under spec.postRenderStrategy"
	case name == "" || unlessUndecided(name) != name || !c.keepsItsName(i):
		return "a patch cannot select it, as its name is not known or changes"
	case slices.ContainsFunc(fields.Parts(), isContested):
		return "a patch could undo another patch, or a value that cannot be seen"
	default:
		return ""
	}
}

func (c *renderedPods) keepsItsName(i int) bool {
	release := c.release.asItCame()
	release.IsLater = true
	later, err := c.release.rendered.Install(release)
	name := keys("metadata", "name")
	return err == nil && later.HasResourcesOf(c.first) && yamltree.Equal(later.Pods[i].Root.At(name), c.first.Pods[i].Root.At(name))
}

// targetOf selects a pod's resource. Each field of a target is a regular expression.
func targetOf(pod *probe.Pod, rendering *probe.Rendering) *yamltree.Node {
	metadata := pod.Root.Get("metadata")
	target := yamltree.Strings("kind", pod.Kind, "name", regexp.QuoteMeta(metadata.Get("name").Text()))
	isNamesake := func(other *probe.Pod) bool {
		return other.Root != pod.Root && other.Kind == pod.Kind && other.Root.Get("metadata", "name").Text() == metadata.Get("name").Text()
	}
	if slices.ContainsFunc(rendering.Pods, isNamesake) {
		return target.Set("namespace", yamltree.String(cmp.Or(metadata.Get("namespace").Text(), "default")))
	}
	return target
}

// adaptUsers edits each post-renderer of the user's that sets a field which is to change, if that suits all its pods.
func (c *renderedPods) adaptUsers(rendering *probe.Rendering) (*postRenderers, error) {
	patches := c.patches
	if c.isOutside || c.resource.IsSealed() {
		return patches, nil
	}
	for index := range patches.users {
		for i := range rendering.Pods {
			root, err := c.adaptFor(patches, index, i, rendering)
			if err != nil {
				return nil, err
			}
			if root == patches.root {
				continue
			}
			if adapted := c.postRenderersOf(c.release, root); len(adapted.users) == len(patches.users) && c.harmsNone(patches, adapted, rendering) {
				patches = adapted
			}
		}
	}
	return patches, nil
}

// adaptFor returns the holder's data with one of the user's patches adapted for one pod.
func (c *renderedPods) adaptFor(patches *postRenderers, index, i int, rendering *probe.Rendering) (*yamltree.Node, error) {
	user := patches.users[index]
	if !user.isAlone || rendering.Pods[i].IsScattered {
		return patches.root, nil
	}
	before := applyEach(patches.users[:index], rendering.Pods[i]).Pod
	after := applyEach(patches.users[index:index+1], before).Pod
	was, is := c.placementOf(before), c.placementOf(after)
	fields := schedule.Differences(&was, &is) & c.lacking(i, patches.applyUsers(rendering.Pods[i]).Pod)
	if fields == 0 {
		return patches.root, nil
	}
	wanted, err := c.resourceWith(after, &c.all[i].Want, fields)
	if err != nil {
		return nil, err
	}
	step := patch.Step{OldBefore: before.Root, OldAfter: after.Root, Before: before.Root, After: wanted, MayExtend: true}
	written := patches.root.At(user.InlineAt)
	if written.Kind != yamltree.Scalar {
		return patches.root.With(user.InlineAt, step.Adapt(written)), nil
	}
	text, err := document.EditString(written, func(t *mask.Template) *yamltree.Node { return step.Adapt(t.Root) })
	if err != nil {
		return patches.root, nil //nolint:nilerr // A patch of our own can still follow it.
	}
	return patches.root.With(user.InlineAt, text), nil
}

// harmsNone reports whether each field that adapted patches change is then as its pod wants it.
func (c *renderedPods) harmsNone(old, adapted *postRenderers, rendering *probe.Rendering) bool {
	for i, pod := range rendering.Pods {
		before, after := old.applyUsers(pod), adapted.applyUsers(pod)
		was, is := c.placementOf(before.Pod), c.placementOf(after.Pod)
		if after.fault != nil || schedule.Differences(&was, &is)&c.lacking(i, after.Pod) != 0 {
			return false
		}
	}
	return true
}

// keepPatches puts the patches into the holder's data.
func (c *renderedPods) keepPatches(patches *postRenderers, isMigration bool) error {
	list := patches.list
	was := c.patches.root.At(list)
	c.patches = patches
	if list == nil || yamltree.Equal(was, patches.root.At(list)) {
		return nil
	}
	c.root = c.root.With(list, patches.root.At(list))
	if isMigration {
		return nil
	}
	return c.job.Record(list[:len(list)-1], track.Diff(list[len(list)-1].Key, was, patches.root.At(list)))
}
