package probe

import (
	"crypto/sha256"
	"hash/maphash"
	"slices"
	"sync"
	"weak"

	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// AnyName stands for the name or the namespace of a release that is not known. What has it in it must not be written.
const AnyName = "release-name"

// Chart renders the releases of one chart. It is safe for concurrent use.
type Chart struct {
	*render.Chart
	kinds *sites.Catalogue
	// layout is read only when a release needs an edit.
	layout func() *layout
	// renderings keeps each only while it is in use, as most are of values that were merely tried.
	renderings, failures sync.Map
	// surveys is by release, and sharedSurveys by a digest of all that a survey depends on.
	surveys       parallel.Once[surveyKey, *Survey]
	sharedSurveys parallel.Once[[sha256.Size]byte, *Survey]
}

// Open prepares the experiments on a chart. Kinds says where the resources that it renders keep their pods.
func Open(loaded *render.Chart, kinds *sites.Catalogue) *Chart {
	return &Chart{Chart: loaded, kinds: kinds, layout: sync.OnceValue(func() *layout {
		l := &layout{}
		l.defaults = l.add(&chartUse{Chart: loaded.Loaded})
		l.readTemplates(kinds)
		return l
	})}
}

type releaseKey struct {
	name, namespace  string
	values, defaults uint64
	isLater          bool
}

func keyOf(release render.Release) releaseKey {
	return releaseKey{release.Name, release.Namespace, digest(release.Values), digest(release.Defaults), release.IsLater}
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
	rendering := c.render(release)
	if rendering.err != nil {
		c.failures.Store(key, rendering.err)
		return nil, rendering.err
	}
	// A level of an operator's resource that sets nothing is no pod of its own.
	rendering.Pods = slices.DeleteFunc(rendering.Pods, func(pod *Pod) bool { return pod.Site.Pod.Shadows && pod.Spec.IsEmpty() })
	c.nameComponents(rendering.Pods, release.Name)
	c.renderings.Store(key, weak.Make(rendering))
	return rendering, nil
}

// lab runs experiments on one chart, each only once.
type lab struct {
	chart *Chart
	// release has all but the values.
	release render.Release
	done    map[uint64]*Rendering
}

// anyRelease is the release of the experiments that are about no release in particular.
var anyRelease = render.Release{Name: AnyName, Namespace: AnyName}

func (c *Chart) newLab(release render.Release) *lab {
	return &lab{chart: c, release: release, done: map[uint64]*Rendering{}}
}

// newQuickLab leaves out the templates that have no bearing on any pod.
// That renders faster, and an optional pod then renders without the values that it requires.
func (c *Chart) newQuickLab(release render.Release) *lab {
	release.Blank = c.layout().irrelevant
	return c.newLab(release)
}

func (l *lab) render(values *yamltree.Node) *Rendering {
	l.renderAll(values)
	return l.done[digest(values)]
}

// renderAll runs the experiments that have not been run, side by side.
func (l *lab) renderAll(experiments ...*yamltree.Node) {
	var releases []render.Release
	var keys []uint64
	for _, values := range experiments {
		if key := digest(values); l.done[key] == nil && !slices.Contains(keys, key) {
			keys = append(keys, key)
			release := l.release
			release.Values = values
			releases = append(releases, release)
		}
	}
	for i, rendering := range parallel.Map(releases, l.chart.render) {
		l.done[keys[i]] = rendering
	}
}
