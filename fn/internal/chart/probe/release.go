package probe

import (
	"cmp"
	"hash/maphash"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"
	"weak"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// AnyName stands for the name or the namespace of a release that is not known. What has it in it must not be written.
const AnyName = releaseName

// Chart renders the releases of one chart. It is safe for concurrent use.
type Chart struct {
	*render.Chart
	kinds *sites.Catalogue
	// templates are read only when a release needs an edit.
	templates func() (*templates, error)
	// renderings keeps each only while it is in use, as most are of values that were merely tried.
	renderings, failures sync.Map
	// surveys is by release, and shared by all that a survey depends on.
	surveys, shared sync.Map
}

// templates is what the text of a chart tells.
type templates struct {
	layout     *layout
	podFiles   []*podFile
	irrelevant map[string]bool
}

// Open prepares the experiments on a chart. Kinds says where the resources that it renders keep their pods.
func Open(loaded *render.Chart, kinds *sites.Catalogue) *Chart {
	return &Chart{Chart: loaded, kinds: kinds, templates: sync.OnceValues(func() (*templates, error) {
		layout, err := readLayout(loaded.Files)
		if err != nil {
			return nil, err
		}
		podFiles, irrelevant := readTemplates(layout, kinds)
		findSwitches(podFiles)
		return &templates{layout, podFiles, irrelevant}, nil
	})}
}

// Rendering is what a release renders to.
type Rendering struct {
	Pods []Pod
	// Related are the resources that say something about a pod, such as a claim, or that install another chart.
	Related []Resource

	*rendering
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
}

type releaseKey struct {
	name, namespace  string
	values, defaults uint64
	isLater          bool
}

func keyOf(release render.Release) releaseKey {
	return releaseKey{release.Name, release.Namespace, digest(release.Values), digest(release.Defaults), release.IsLater}
}

// remembered does some work once for each key.
func remembered[Key comparable, T any](results *sync.Map, key Key, work func() (T, error)) (T, error) {
	result, _ := results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (T, error))()
}

var digestSeed = maphash.MakeSeed()

// digest is the same for values that Helm reads alike, whatever the order of their keys.
func digest(n *yamltree.Node) uint64 {
	type scalar struct {
		kind yamltree.Type
		text string
	}
	type entry struct {
		key   string
		value uint64
	}
	if n == nil {
		return 0
	}
	sum := maphash.Comparable(digestSeed, scalar{n.Type(), n.Value})
	for key, value := range n.Entries() {
		sum += maphash.Comparable(digestSeed, entry{key.Value, digest(value)})
	}
	for _, item := range n.Items() {
		sum = maphash.Comparable(digestSeed, [2]uint64{sum, digest(item)})
	}
	return sum
}

// Install renders a release, and finds its pods.
func (c *Chart) Install(release render.Release) (*Rendering, error) {
	key := keyOf(release)
	if known, isKnown := c.renderings.Load(key); isKnown {
		if rendering := known.(weak.Pointer[Rendering]).Value(); rendering != nil {
			return rendering, nil
		}
	}
	if err, hasFailed := c.failures.Load(key); hasFailed {
		return nil, err.(error)
	}
	rendering, err := c.install(release)
	if err != nil {
		c.failures.Store(key, err)
		return nil, err
	}
	c.renderings.Store(key, weak.Make(rendering))
	return rendering, nil
}

func (c *Chart) install(release render.Release) (*Rendering, error) {
	outputs, err := c.Render(release)
	if err != nil {
		return nil, err
	}
	result := &Rendering{rendering: &rendering{}}
	if err := result.read(outputs, c.kinds); err != nil {
		return nil, err
	}
	// A level of an operator's resource that sets nothing is no pod of its own.
	result.pods = slices.DeleteFunc(result.pods, func(pod *observedPod) bool { return pod.site.Pod.Shadows && pod.spec.IsEmpty() })
	result.Related = result.related
	for _, pod := range result.pods {
		result.Pods = append(result.Pods, Pod{
			Resource: Resource{Header: pod.Header, Root: pod.root, File: withinChart(pod.source)},
			Entry:    pod.entry, Site: pod.site, Spec: pod.spec,
			Component: result.unusedName(c.componentOf(pod, release.Name), pod),
			IsHook:    hooksOf(pod.root) != "", IsScattered: pod.places > 1,
		})
	}
	return result, nil
}

func (c *Chart) componentOf(pod *observedPod, release string) string {
	name := pod.name + "-"
	for _, prefix := range []string{release, c.Name} {
		name = strings.TrimPrefix(name, prefix+"-")
	}
	return cmp.Or(pod.site.Component, strings.Trim(nameNoise.ReplaceAllString(strings.Trim(name, "-"), ""), "-"), c.Name)
}

func (r *Rendering) unusedName(name string, pod *observedPod) string {
	isTaken := func(name string) bool {
		return slices.ContainsFunc(r.Pods, func(other Pod) bool { return other.Component == name && other.Root != pod.root })
	}
	if isTaken(name) {
		name += "-" + strings.ToLower(pod.Kind)
	}
	unique := name
	for number := 2; isTaken(unique); number++ {
		unique = name + "-" + strconv.Itoa(number)
	}
	return unique
}

// HasResourcesOf reports whether no pod or other resource has come or gone. The pods then have the same indexes in both.
// Their names may differ, as a chart may name a Job after a hash of its values.
func (r *Rendering) HasResourcesOf(other *Rendering) bool {
	return maps.Equal(r.census, other.census) && slices.EqualFunc(r.pods, other.pods, func(a, b *observedPod) bool {
		return a.source == b.source && a.Kind == b.Kind && a.hasSiteOf(b)
	})
}
