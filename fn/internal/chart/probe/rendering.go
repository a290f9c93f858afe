package probe

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Rendering is what a release renders to.
type Rendering struct {
	Pods []*Pod
	// Related are the resources that say something about a pod, such as a claim, or that install another chart.
	Related []Resource

	// workloads counts the resources that can hold a pod.
	workloads int
	// countByKind counts all resources. Those that do not parse are counted by their template.
	countByKind map[string]int
	err         error
}

// Resource is one document of a Rendering.
type Resource struct {
	krm.Header
	Root *yamltree.Node
	// File is the template that renders it, by its path in the chart.
	File string
}

// Pod is one pod of a Rendering.
type Pod struct {
	Resource
	// Entry is that of the resource's kind, and Site the pod's place in the resource.
	Entry *sites.Entry
	Site  sites.Site
	// Component is its name without those of the release and the chart.
	Component string
	// Spec has its scheduling fields, spelled as in a PodSpec.
	Spec *yamltree.Node
	// IsHook is set for a pod that Helm runs before or after it installs the rest.
	IsHook bool
	// IsScattered is set if its fields stand in more places than Site.
	IsScattered bool

	// name and componentLabel are the resource's name and its app.kubernetes.io/component.
	name, componentLabel string
	// hostPaths are the folders of the kubelet and the CNI among its volumes.
	hostPaths []string
}

// relatedKinds are those that say something about a pod, or that install another chart.
var relatedKinds = []string{
	"PersistentVolumeClaim", "PersistentVolume", "StorageClass", "HorizontalPodAutoscaler", "ScaledObject", "Namespace",
	"Application", "ApplicationSet", "HelmRelease", "HelmRepository", "OCIRepository", "GitRepository",
}

func (c *Chart) render(release render.Release) *Rendering {
	outputs, err := c.Render(release)
	r := &Rendering{countByKind: map[string]int{}, err: err}
	for _, output := range outputs {
		for piece := range krm.Pieces(output.Text) {
			text := piece.In(output.Text)
			header, isSure := krm.Sniff(output.Text, piece)
			if isSure && header.Kind == "CustomResourceDefinition" {
				continue // They are large, and have no pod.
			}
			// A copy, so that a pod does not keep all the output in memory.
			documents, err := krm.Documents([]byte(text))
			if err != nil && (strings.Contains(text, "containers") || c.kinds.For(header) != nil) {
				r.err = fmt.Errorf("what %s/%s renders cannot be read: %w", c.Loaded.Name(), output.File, err)
				return r
			}
			if err != nil {
				r.countByKind[output.File]++
			}
			for _, root := range documents {
				r.add(root, output.File, c.kinds)
			}
		}
	}
	slices.SortStableFunc(r.Pods, inInstallOrder)
	return r
}

func (r *Rendering) add(root *yamltree.Node, file string, kinds *sites.Catalogue) {
	switch resource := (Resource{Header: krm.HeaderOf(root), Root: root, File: file}); {
	case strings.Contains(hooksOf(root), "test"):
	case resource.IsList():
		for _, item := range root.Get("items").Items() {
			r.add(item, file, kinds)
		}
	case slices.Contains(relatedKinds, resource.Kind):
		r.Related = append(r.Related, resource)
		fallthrough
	default:
		r.countByKind[resource.Kind]++
		r.addPods(resource, kinds)
	}
}

func hooksOf(root *yamltree.Node) string {
	return root.Get("metadata", "annotations", "helm.sh/hook").Text()
}

// installOrder is that of Helm, which puts other kinds after these, and hooks last.
var installOrder = []string{"DaemonSet", "Pod", "ReplicationController", "ReplicaSet", "Deployment", "StatefulSet", "Job", "CronJob"}

func inInstallOrder(a, b *Pod) int {
	rank := func(pod *Pod) int {
		position := slices.Index(installOrder, pod.Kind)
		if position < 0 {
			position = len(installOrder)
		}
		if pod.IsHook {
			position += len(installOrder) + 1
		}
		return position
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.Kind, b.Kind))
}

func (r *Rendering) addPods(resource Resource, kinds *sites.Catalogue) {
	root, metadata := resource.Root, resource.Root.Get("metadata")
	entry := kinds.For(resource.Header)
	if entry == nil && root.Get("spec", "template", "spec", "containers") != nil {
		entry = sites.UsualTemplate
	}
	if entry == nil || len(entry.Pods) == 0 {
		return
	}
	r.workloads++
	byComponent := map[string]*Pod{}
	for _, site := range entry.Find(root).Sites {
		pod, isKnown := byComponent[site.Component]
		if !isKnown {
			pod = &Pod{Resource: resource, Entry: entry, Site: site, IsHook: hooksOf(root) != ""}
			pod.name = cmp.Or(metadata.Get("name").Text(), metadata.Get("generateName").Text())
			pod.componentLabel = metadata.Get("labels", "app.kubernetes.io/component").Text()
			byComponent[site.Component] = pod
			r.Pods = append(r.Pods, pod)
		}
		pod.IsScattered = isKnown
		for _, volume := range root.At(site.Object).Get("volumes").Items() {
			if folder := volume.Get("hostPath", "path").Text(); policy.IsAgentFolder(folder) {
				pod.hostPaths = append(pod.hostPaths, folder)
			}
		}
		pod.Spec = chart.Coalesce(pod.Spec, chart.SpecAt(root.At(site.Object), site.Pod))
	}
}

func (p *Pod) hasSiteOf(other *Pod) bool {
	return p.Site.Component == other.Site.Component && p.Site.Pod.Shadows == other.Site.Pod.Shadows
}

func (p *Pod) is(other *Pod) bool {
	return p.name == other.name && p.Kind == other.Kind && p.hasSiteOf(other)
}

// follow finds a pod of one rendering in another, or returns nil. A switch may have changed its kind or its name.
func (r *Rendering) follow(pod *Pod, next *Rendering) *Pod {
	if i := slices.IndexFunc(next.Pods, pod.is); i >= 0 {
		return next.Pods[i]
	}
	var sameFile *Pod
	for _, other := range next.Pods {
		switch {
		case !pod.hasSiteOf(other) || slices.ContainsFunc(r.Pods, other.is): // It is another pod.
		case other.name == pod.name:
			return other
		case other.File == pod.File && sameFile == nil:
			sameFile = other
		}
	}
	return sameFile
}

// HasResourcesOf reports whether no pod or other resource has come or gone. The pods then have the same indexes in both.
// Their names may differ, as a chart may name a Job after a hash of its values.
func (r *Rendering) HasResourcesOf(other *Rendering) bool {
	return maps.Equal(r.countByKind, other.countByKind) && slices.EqualFunc(r.Pods, other.Pods, func(a, b *Pod) bool {
		return a.File == b.File && a.Kind == b.Kind && a.hasSiteOf(b)
	})
}

// hasWorkloadsOf is the looser test for experiments, whose markers may bring a level of an operator's resource into being.
func (r *Rendering) hasWorkloadsOf(other *Rendering) bool {
	return r.err == nil && r.workloads == other.workloads
}
