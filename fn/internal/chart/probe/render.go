package probe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// releaseName is the name and the namespace of the release in every experiment.
// What a chart renders with this text in it differs from release to release.
const releaseName = "release-name"

// observedPod is a pod in a rendering.
type observedPod struct {
	krm.Header
	root         *yamltree.Node
	name, source string
	// componentLabel is the resource's app.kubernetes.io/component.
	componentLabel string
	// hostPaths are the folders of the kubelet and the CNI among its volumes.
	hostPaths []string
	// site is the pod's place in its resource.
	site  sites.Site
	entry *sites.Entry
	// places counts the sites that make it up. Only the first is in site.
	places int
	// spec has the scheduling fields, spelled as in a PodSpec.
	spec *yamltree.Node
}

// rendering is the outcome of one experiment.
type rendering struct {
	pods []*observedPod
	// resources counts those that can hold a pod.
	resources int
	// census counts the resources of each kind, and by template those that do not parse.
	census  map[string]int
	related []Resource
	err     error
}

// lab runs experiments on one chart, each only once.
type lab struct {
	chart *render.Chart
	// release has all but the values.
	release render.Release
	kinds   *sites.Catalogue
	done    map[uint64]*rendering
}

func newLab(c *render.Chart, release render.Release, kinds *sites.Catalogue) *lab {
	return &lab{chart: c, release: release, kinds: kinds, done: map[uint64]*rendering{}}
}

func (l *lab) render(values *yamltree.Node) *rendering {
	l.renderAll(values)
	return l.done[digest(values)]
}

// renderAll runs the experiments that have not been run, side by side.
func (l *lab) renderAll(experiments ...*yamltree.Node) {
	var releases []render.Release
	var results []*rendering
	for _, values := range experiments {
		if input := digest(values); l.done[input] == nil {
			l.done[input] = &rendering{}
			release := l.release
			release.Values = values
			releases = append(releases, release)
			results = append(results, l.done[input])
		}
	}
	parallel.For(len(releases), func(i int) {
		outputs, err := l.chart.Render(releases[i])
		if err == nil {
			err = results[i].read(outputs, l.kinds)
		}
		results[i].err = err
	})
}

// relatedKinds are those that say something about a pod, or that install another chart.
var relatedKinds = []string{
	"PersistentVolumeClaim", "PersistentVolume", "StorageClass", "HorizontalPodAutoscaler", "ScaledObject", "Namespace",
	"Application", "ApplicationSet", "HelmRelease", "HelmRepository", "OCIRepository", "GitRepository",
}

func (r *rendering) read(outputs []render.Output, kinds *sites.Catalogue) error {
	r.census = map[string]int{}
	for _, output := range outputs {
		for piece := range krm.Pieces(output.Text) {
			text := piece.In(output.Text)
			header, isSure := krm.Sniff(output.Text, piece)
			if isSure && header.Kind == "CustomResourceDefinition" {
				continue // They are large, and have no pod.
			}
			// A copy, so that a pod does not keep all the output in memory.
			documents, err := krm.Documents([]byte(text))
			if err != nil && (strings.Contains(text, "containers") || kinds.For(header) != nil) {
				return fmt.Errorf("what %s renders cannot be read: %w", output.Source, err)
			}
			if err != nil {
				r.census[output.Source]++
			}
			for _, root := range documents {
				r.addResource(root, output.Source, kinds)
			}
		}
	}
	slices.SortStableFunc(r.pods, inInstallOrder)
	return nil
}

func (r *rendering) addResource(root *yamltree.Node, source string, kinds *sites.Catalogue) {
	switch header := krm.HeaderOf(root); {
	case strings.Contains(hooksOf(root), "test"):
	case header.IsList():
		for _, item := range root.Get("items").Items() {
			r.addResource(item, source, kinds)
		}
	case slices.Contains(relatedKinds, header.Kind):
		r.related = append(r.related, Resource{Header: header, Root: root, File: withinChart(source)})
		fallthrough
	default:
		r.census[header.Kind]++
		r.add(root, source, kinds)
	}
}

func hooksOf(root *yamltree.Node) string {
	return root.Get("metadata", "annotations", "helm.sh/hook").Text()
}

// installOrder is that of Helm, which puts other kinds after these, and hooks last.
var installOrder = []string{"DaemonSet", "Pod", "ReplicationController", "ReplicaSet", "Deployment", "StatefulSet", "Job", "CronJob"}

func inInstallOrder(a, b *observedPod) int {
	rank := func(pod *observedPod) int {
		position := slices.Index(installOrder, pod.Kind)
		if position < 0 {
			position = len(installOrder)
		}
		if hooksOf(pod.root) != "" {
			position += len(installOrder) + 1
		}
		return position
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Kind, b.Kind))
}

func (r *rendering) add(root *yamltree.Node, source string, kinds *sites.Catalogue) {
	header := krm.HeaderOf(root)
	group, version := header.GroupVersion()
	entry := kinds.Lookup(group, version, header.Kind)
	if entry == nil && root.Get("spec", "template", "spec", "containers") != nil {
		entry = sites.UsualTemplate
	}
	if entry == nil || len(entry.Pods) == 0 {
		return
	}
	r.resources++
	byComponent := map[string]*observedPod{}
	for _, site := range entry.Find(root).Sites {
		pod := byComponent[site.Component]
		if pod == nil {
			pod = &observedPod{Header: header, root: root, source: source, site: site}
			pod.name = cmp.Or(root.Get("metadata", "name").Text(), root.Get("metadata", "generateName").Text())
			pod.entry = entry
			pod.componentLabel = root.Get("metadata", "labels", "app.kubernetes.io/component").Text()
			byComponent[site.Component] = pod
			r.pods = append(r.pods, pod)
		}
		pod.places++
		for _, volume := range root.At(site.Object).Get("volumes").Items() {
			if folder := volume.Get("hostPath", "path").Text(); policy.IsAgentFolder(folder) {
				pod.hostPaths = append(pod.hostPaths, folder)
			}
		}
		pod.spec = chart.Coalesce(pod.spec, chart.SpecAt(root.At(site.Object), site.Pod))
	}
}

func (p *observedPod) hasSiteOf(other *observedPod) bool {
	return p.site.Component == other.site.Component && p.site.Pod.Shadows == other.site.Pod.Shadows
}

func (p *observedPod) is(other *observedPod) bool {
	return p.name == other.name && p.Kind == other.Kind && p.hasSiteOf(other)
}

// follow finds a pod of one rendering in another, or returns nil. A switch may have changed its kind or its name.
func (r *rendering) follow(pod *observedPod, next *rendering) *observedPod {
	if i := slices.IndexFunc(next.pods, pod.is); i >= 0 {
		return next.pods[i]
	}
	var sameFile *observedPod
	for _, other := range next.pods {
		switch {
		case !pod.hasSiteOf(other) || slices.ContainsFunc(r.pods, other.is): // It is another pod.
		case other.name == pod.name:
			return other
		case other.source == pod.source && sameFile == nil:
			sameFile = other
		}
	}
	return sameFile
}
