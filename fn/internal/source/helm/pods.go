package helm

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/place"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/schedule"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// chartPods is the pods of a release, as an entry or a survey predicts them. Their values are solved together, as pods share some.
type chartPods struct {
	*workload
	release *release
	// defaults are the chart's values below all layers.
	defaults  *yamltree.Node
	installed *chart.Installation
	// all has a pod for each of installed.Pods.
	all []*place.Pod
	// layers are the release's. Once hasAgreed, those with an agreement have the agreed values and cannot be edited.
	layers    stack
	hasAgreed bool
	// moved has the fields of each pod that the agreed values change, beyond the migration.
	moved map[*place.Pod]schedule.Fields
	// rendered are the release's other pods, if a rendering sees to those. Their values are not for these to change.
	rendered []chart.Pod
	// isBroken is set if the chart does not render the same resources with the agreed values.
	isBroken bool
}

// yieldTo has the pods placed, and then reports what they go without.
func (c *chartPods) yieldTo(yield func(place.Group, error) bool, write func(isMigration bool) ([]place.Refusal, error)) bool {
	c.placed = append(c.placed, c)
	if !yield(place.Group{Pods: c.all, Write: write}, nil) {
		return false
	}
	c.reportRefusals()
	return true
}

// podsOf lists the pods that an entry predicts for a release.
func (w *workload) podsOf(r *release, entry *chart.Entry) *chartPods {
	install := w.install
	if r.rendered != nil || r.renderedBy != nil {
		install = (*chart.Entry).Install // The rendering has the manifests among the values.
	}
	pods := &chartPods{workload: w, release: r, layers: r.layers, defaults: entry.Defaults, installed: install(entry, r.layers.values())}
	original := install(entry, r.layers.input())
	for i := range pods.installed.Pods {
		pods.all = append(pods.all, pods.read(&pods.installed.Pods[i], original))
	}
	return pods
}

// install adds to the chart's pods those of the manifests that the values hold, such as under extraObjects.
// They are judged, but not edited.
func (w *workload) install(entry *chart.Entry, values *yamltree.Node) *chart.Installation {
	installed := entry.Install(values)
	values.Walk(nil, func(n *yamltree.Node, path yamltree.Path) bool {
		header := krm.HeaderOf(n)
		if len(path) == 0 || header.APIVersion == "" || w.Config.Catalogue.For(header) == nil {
			return true
		}
		for _, site := range w.Config.Catalogue.PodsIn(n) {
			installed.Pods = append(installed.Pods, chart.Pod{
				Component:  path.String(),
				APIVersion: header.APIVersion,
				Kind:       header.Kind,
				Member:     path,
				Shadows:    site.Pod.Shadows,
				Spec:       chart.SpecAt(n.At(site.Object), site.Pod),
				Locked:     "it is a whole manifest among the values",
			})
		}
		return false
	})
	return installed
}

func (c *chartPods) read(described *chart.Pod, original *chart.Installation) *place.Pod {
	pod := c.newPod(c.release, described.Component, described)
	pod.Facts = &facts{workload: c.workload, release: c.release, pod: described, allPods: c.installed.Pods}
	var faults []target.Fault
	pod.Current, faults = c.podSpec().Read(described.Spec)
	pod.Input = pod.Current
	isSame := func(other chart.Pod) bool {
		return other.Component == described.Component && slices.Equal(other.Member, described.Member)
	}
	// Taking back a tracked run changes only a pod that values feed. The others may share a name.
	if i := slices.IndexFunc(original.Pods, isSame); i >= 0 && len(described.Fields) > 0 {
		pod.Input = c.podSpec().Whole(original.Pods[i].Spec)
	}
	pod.Abilities = policy.Abilities{
		Hidden:             c.hiddenIn(c.release.layers, described, faults),
		SelectorAsAffinity: c.takesSelectorAsAffinity(described),
		Partial:            described.Shadows || described.Kind == "" || slices.ContainsFunc(described.Fields, c.layers.hidesField),
		MigrationOnly:      c.whyUntracked(),
	}
	if described.Shadows {
		// A wider level supplies the fields that are not set here.
		pod.Abilities.Gaps = []policy.Gap{{Fields: unsetParts(described.Spec)}}
	}
	return pod
}

// fedBy names the pods that have a field which a value, or a part of it, feeds.
func (c *chartPods) fedBy(value yamltree.Path) []string {
	var components []string
	for _, pod := range c.installed.Pods {
		for _, field := range pod.Fields {
			if field.Reads(value) {
				components = append(components, pod.Component)
			}
		}
	}
	return components
}

// lacksAllFedBy reports whether a value feeds pods of another release of the chart, and this one has none of them.
func (c *chartPods) lacksAllFedBy(value yamltree.Path, other *chartPods) bool {
	fed := other.fedBy(value)
	isAmong := func(pod chart.Pod) bool { return slices.Contains(fed, pod.Component) }
	return len(fed) > 0 && len(c.fedBy(value)) == 0 && !slices.ContainsFunc(c.installed.Pods, isAmong)
}

// whyUntracked is set if a tracked run has no place for its record, and so adds nothing.
func (w *workload) whyUntracked() *policy.Reason {
	if !w.Config.Track || w.isResource() && !w.isOutside {
		return nil
	}
	holder := "a file of values"
	if w.isHelmfile {
		holder = "a helmfile"
	}
	text := "gave it no constraints, as " + holder + " has no place for the record of a tracked run; run on it without track"
	return &policy.Reason{Code: finding.Unreached, Text: text}
}

// podSpec reads and writes a PodSpec that stands by itself.
func (s *Source) podSpec() *target.Object { return target.NewObject(wholePodSpec, s.Spellings) }

var wholePodSpec = sites.Site{Pod: &sites.PodEntry{}}

// wantedSpec is a PodSpec that has gone from what a pod has to what it wants, with its entries spelled as they were.
func (s *Source) wantedSpec(spec *yamltree.Node, pod *place.Pod) (*yamltree.Node, error) {
	edit, err := s.podSpec().Write(spec, &pod.Has, &pod.Want)
	return cmp.Or(edit.Value, spec), err
}

// takesSelectorAsAffinity reports whether the pod is an operator's that has node affinity but no nodeSelector.
func (w *workload) takesSelectorAsAffinity(pod *chart.Pod) bool {
	if _, hasSelector := pod.Field(chart.NodeSelector); hasSelector {
		return false
	}
	entry := w.Config.Catalogue.For(krm.Header{APIVersion: pod.APIVersion, Kind: pod.Kind})
	if entry == nil || len(entry.Pods) == 0 {
		return false
	}
	_, hasSelector := entry.Pods[0].Place(chart.NodeSelector)
	_, hasAffinity := entry.Pods[0].Place(chart.NodeAffinity)
	return hasAffinity && !hasSelector
}

func unsetParts(spec *yamltree.Node) schedule.Fields {
	unset := schedule.AllFields
	for _, part := range schedule.Constrainable.Parts() {
		if spec.At(chart.SpecPath(part)) != nil {
			unset &^= schedule.FieldsNamed(part)
		}
	}
	return unset
}

// valueFor is the path of the pod's own value for a field, or nil.
func valueFor(pod *chart.Pod, field schedule.Field) yamltree.Path {
	if field == schedule.WholePod {
		own, _ := ownValuesOf(pod)
		return own
	}
	if found, listed := pod.Field(field.Part()); listed && len(found.Paths) > 0 {
		return found.Paths[0]
	}
	return nil
}
