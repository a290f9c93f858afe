package helm

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/probe"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// renderedPods is the pods of a release whose chart is at hand. What they have is read from a rendering, before and
// after every write. Which values reach them is found out only if that is needed.
type renderedPods struct {
	*chartPods
	// first is the rendering of the release as it came, and now that of chart with the layers as they are.
	first, now *probe.Rendering
	chart      *probe.Chart
	// withSubcharts is the chart with the edited values of its subcharts, but with its templates as they came.
	withSubcharts *probe.Chart
	// survey tells which values feed the fields in surveyed. It is nil until a pod is to change.
	survey   *probe.Survey
	surveyed schedule.Fields
	patches  *postRenderers
	// related is the result of relatedResources.
	related *workspace.Workspace

	// unconfirmed has, by the path of a value, why a rendering has refused a write to it.
	unconfirmed map[string]string
	// withoutValue has, by pod, the fields that were to change and that no value reaches.
	withoutValue map[int]schedule.Fields
	// byTemplate has, by pod, the fields that an edited template has changed.
	byTemplate map[int]schedule.Fields
}

// renderedGroups yields the pods of a release that is rendered, and then its other values that look like scheduling fields.
func (w *workload) renderedGroups(r *release, yield func(place.Group, error) bool) bool {
	pods, err := w.renderedPodsOf(r)
	if err != nil {
		return yield(place.Group{}, target.Invalid(r.at, "%v", err))
	}
	w.renderings = append(w.renderings, pods)
	if !pods.yieldTo(yield, pods.write) {
		return false
	}
	if pods.survey != nil || len(pods.all) == 0 {
		r.pods = pods.chartPods // It is known which values feed them.
	}
	if w.hasOldUnreadField(r) {
		if err := pods.findValues(schedule.AllFields); err != nil {
			return yield(place.Group{}, err)
		}
	}
	return w.controllerGroups(r, pods.installed.Pods, yield)
}

// controllerGroups yields the pods that a rendered chart's controller makes, which only its entry knows, and then
// the values that neither they nor the placed pods read.
func (w *workload) controllerGroups(r *release, placed []chart.Pod, yield func(place.Group, error) bool) bool {
	entry, err := w.entryFor(r)
	if err != nil {
		return yield(place.Group{}, err)
	}
	isIndirect := func(pod chart.Template) bool { return pod.Indirect }
	if entry == nil || !slices.ContainsFunc(entry.Pods, isIndirect) || w.isUninstalled(w.resource) {
		return w.unreadFields(r, placed, yield)
	}
	indirect, direct := *entry, *entry
	indirect.Pods = slices.DeleteFunc(slices.Clone(entry.Pods), func(pod chart.Template) bool { return !pod.Indirect })
	direct.Pods = slices.DeleteFunc(slices.Clone(entry.Pods), isIndirect)
	pods := w.podsOf(r, &indirect)
	pods.rendered = direct.Install(r.layers.values()).Pods
	return pods.yieldTo(yield, pods.write) && w.unreadFields(r, slices.Concat(placed, pods.installed.Pods), yield)
}

func (w *workload) renderedPodsOf(r *release) (*renderedPods, error) {
	c := &renderedPods{
		first: r.first, chart: r.rendered, withSubcharts: r.rendered,
		unconfirmed: map[string]string{}, withoutValue: map[int]schedule.Fields{}, byTemplate: map[int]schedule.Fields{},
	}
	c.chartPods = &chartPods{workload: w, release: r, layers: r.layers, installed: &chart.Installation{}}
	var err error
	if c.now, err = c.renderWith(c.layers); err != nil {
		return nil, err
	}
	for i, component := range c.components() {
		pod := c.first.Pods[i]
		c.installed.Pods = append(c.installed.Pods, chart.Pod{Component: component, APIVersion: pod.APIVersion, Kind: pod.Kind})
	}
	// What a layer hides depends on the values that the pods read.
	mayHide := func(l *layer) bool { return l.isHidden || l.template != nil && l.template.HasExpressions() }
	if slices.ContainsFunc(r.layers, mayHide) {
		if err := c.findValues(schedule.AllFields); err != nil {
			return nil, err
		}
	}
	c.patches = w.postRenderersOf(r, w.root)
	originalPatches := w.postRenderersOf(r, w.resource.Root)
	for i := range c.first.Pods {
		c.all = append(c.all, c.read(i, originalPatches.applyAll(c.first.Pods[i])))
	}
	return c, nil
}

var errOtherResources = errors.New("the chart would then render other resources")

// renderWith renders the release with other layers. Its pods have the same indexes as before.
func (c *renderedPods) renderWith(layers stack) (*probe.Rendering, error) {
	rendering, err := c.chart.Install(c.helmRelease(layers))
	switch {
	case err != nil:
		return nil, errors.New("the chart would then not render (" + layers.reasonFor(err) + ")")
	case !rendering.HasResourcesOf(c.first):
		return nil, errOtherResources
	default:
		return rendering, nil
	}
}

func (c *renderedPods) helmRelease(layers stack) render.Release {
	return c.release.with(layers, func(l *layer) *yamltree.Node { return l.values })
}

// components names the pods as the chart's entry does, so that a selector means the same with the chart and without.
func (c *renderedPods) components() []string {
	var described []chart.Pod
	if entry, _ := c.entryFor(c.release); entry != nil { // An error is reported by controllerGroups.
		described = entry.Install(c.layers.input()).Pods
	}
	names := make([]string, len(c.first.Pods))
	for i, pod := range c.first.Pods {
		var candidates []string
		for _, other := range described {
			if slices.Contains(other.Files, pod.File) && other.Kind == pod.Kind {
				candidates = append(candidates, other.Component)
			}
		}
		labels := pod.Root.Get("metadata", "labels")
		label := cmp.Or(labels.Get("app.kubernetes.io/controller"), labels.Get("app.kubernetes.io/component")).Text()
		isNeighbour := func(other *probe.Pod) bool {
			return other.File == pod.File && other.Kind == pod.Kind && other.Component != pod.Component
		}
		switch {
		case len(candidates) == 1 && !slices.ContainsFunc(c.first.Pods, isNeighbour):
			names[i] = candidates[0]
		case !slices.Contains(candidates, pod.Component) && slices.Contains(candidates, label):
			names[i] = label
		default:
			names[i] = pod.Component
		}
	}
	return names
}

// findValues finds out which values reach some fields of the pods. Each field makes the experiments slower.
func (c *renderedPods) findValues(fields schedule.Fields) error {
	c.surveyed |= fields | schedule.NodeSelector.Set() | schedule.Tolerations.Set()
	specKeys := lists.Map(c.surveyed.Parts(), chart.SpecKey)
	found, err := c.withSubcharts.Survey(c.release.asItCame(), slices.Compact(specKeys))
	if err != nil || found == c.survey {
		return err
	}
	if len(found.Pods) != len(c.installed.Pods) {
		return errOtherResources
	}
	for i, pod := range found.Pods {
		pod.Component = c.installed.Pods[i].Component
		c.installed.Pods[i] = pod
	}
	c.defaults = found.Defaults
	c.survey = found
	return nil
}

func (c *renderedPods) read(i int, input patchedPod) *place.Pod {
	described := &c.installed.Pods[i]
	pod := c.newPod(c.release, described.Component, described)
	pod.Owner.Name = input.Root.Get("metadata", "name").Text()
	pod.Object = input.Root
	resource := &target.Resource{Header: input.Header, Input: input.Root, Template: plainTemplate, Entry: input.Entry, Others: c.relatedResources()}
	own := resource.Facts(input.Site)
	pod.Facts = &renderedFacts{Facts: own, ofRelease: &facts{workload: c.workload, release: c.release, pod: described}, resource: resource}
	pod.OptOut = cmp.Or(pod.OptOut, input.whyLeft, resource.OptOut(), own.OptOut())
	pod.ResourceOptsOut = pod.ResourceOptsOut || resource.OptOut() != ""

	var faults []target.Fault
	pod.Input = c.placementOf(input.Pod)
	pod.Current, faults = c.podSpec().Read(specOf(c.patches.applyAll(c.now.Pods[i]).Pod))
	if !input.IsScattered {
		pod.Abilities = target.NewObject(input.Site, c.Spellings).Abilities(input.Root)
	}
	// The rendering shows a field even if it is not known how the chart has made it.
	pod.Abilities.Hidden = c.hiddenIn(c.layers, &chart.Pod{Fields: described.Fields}, faults)
	pod.Abilities.Partial = input.Site.Pod.Shadows || slices.ContainsFunc(described.Fields, c.layers.hidesField)
	pod.Abilities.MigrationOnly = c.whyUntracked()
	if input.Site.Pod.Shadows {
		pod.Abilities.Gaps = append(pod.Abilities.Gaps, policy.Gap{Fields: unsetParts(input.Spec)})
	}
	if input.fault != nil {
		pod.Abilities.Hidden.Fields = schedule.AllFields
		pod.Abilities.Hidden.Reason = *input.fault
	}
	return pod
}

// relatedResources is where the pods' claims and autoscalers are looked up: in the rendering, and then among the inputs.
func (c *renderedPods) relatedResources() *workspace.Workspace {
	if len(c.first.Related) == 0 {
		return c.job.Inputs
	}
	if c.related == nil {
		resources, _ := fileOf(c.resource.File.Name, c.first.Related).Resources() // They have been parsed before.
		c.related = c.job.Inputs.OfBuild(resources)
	}
	return c.related
}

// fileOf prints rendered resources into a file that is never edited.
func fileOf(name string, resources []probe.Resource) *workspace.File {
	var text strings.Builder
	for _, resource := range resources {
		text.WriteString("---\n" + yamledit.JSON(resource.Root) + "\n")
	}
	return workspace.OpenFile(workspace.Input{Name: name, Data: []byte(text.String()), IsOutside: true})
}

// specOf adds to a pod's scheduling fields those that its operator applies while they are not set.
func specOf(pod *probe.Pod) *yamltree.Node {
	spec := pod.Spec
	for key, implied := range pod.Site.Pod.Implied.Entries() {
		if spec.Get(key.Value) == nil {
			spec = spec.Set(key.Value, implied)
		}
	}
	return spec
}

func (s *Source) placementOf(pod *probe.Pod) schedule.Placement {
	return s.podSpec().Whole(specOf(pod))
}
