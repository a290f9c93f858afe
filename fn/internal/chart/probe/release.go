package probe

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// AnyName stands for the name or the namespace of a release that is not known. What has it in it must not be written.
const AnyName = releaseName

// Chart renders the releases of one chart, each only once. It is safe for concurrent use.
type Chart struct {
	*render.Chart
	kinds *sites.Catalogue
	// templates are read only when a release needs an edit.
	templates           func() (*templates, error)
	renderings, surveys sync.Map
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
		return &templates{layout, podFiles, irrelevant}, nil
	})}
}

// Rendering is what a release renders to.
type Rendering struct {
	Pods []Pod
	// Related are the resources that say something about a pod, such as a claim, or that install another chart.
	Related []*yamltree.Node

	*rendering
}

// Pod is one pod of a Rendering.
type Pod struct {
	krm.Header
	// Root is its resource, Entry that of the resource's kind, and Site its place there.
	Root  *yamltree.Node
	Entry *sites.Entry
	Site  sites.Site
	// Component is its name without those of the release and the chart.
	Component string
	// File is the template that renders it, by its path in the chart.
	File string
	// Spec has its scheduling fields, spelled as in a PodSpec.
	Spec *yamltree.Node
	// IsHook is set for a pod that Helm runs before or after it installs the rest.
	IsHook bool
	// IsScattered is set if its fields stand in more places than Site.
	IsScattered bool
}

type releaseKey struct {
	name, namespace, values, defaults string
	isLater                           bool
}

// remembered does some work once for each release.
func remembered[T any](results *sync.Map, release render.Release, work func() (T, error)) (T, error) {
	key := releaseKey{name: release.Name, namespace: release.Namespace, isLater: release.IsLater}
	if release.Values != nil {
		key.values = yamledit.JSON(release.Values)
	}
	if release.Defaults != nil {
		key.defaults = yamledit.JSON(release.Defaults)
	}
	result, _ := results.LoadOrStore(key, sync.OnceValues(work))
	return result.(func() (T, error))()
}

// Install renders a release, and finds its pods.
func (c *Chart) Install(release render.Release) (*Rendering, error) {
	return remembered(&c.renderings, release, func() (*Rendering, error) {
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
				Header: pod.Header, Root: pod.root, Entry: pod.entry, Site: pod.site, Spec: pod.spec,
				Component: result.unusedName(c.componentOf(pod, release.Name), pod),
				File:      withinChart(pod.source), IsHook: hooksOf(pod.root) != "", IsScattered: pod.places > 1,
			})
		}
		return result, nil
	})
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

// Survey is how the values of one release place its pods.
type Survey struct {
	// Defaults are the values that lie below the release's. With Release.Defaults, those of the subcharts alone.
	Defaults *yamltree.Node
	// Pods has one for each pod of the release's Rendering. It predicts, so a rendering must confirm what it says.
	Pods []chart.RenderedPod
}

// maxSuspects limits how often the experiments start again without a value that no source explains.
const maxSuspects = 3

// Survey finds the values that place the pods of a release. It turns no switch, and needs a few renderings for all pods together.
func (c *Chart) Survey(release render.Release) (*Survey, error) {
	return remembered(&c.surveys, release, func() (*Survey, error) {
		plain, err := c.Install(release)
		if err != nil {
			return nil, err
		}
		read, err := c.templates()
		if err != nil {
			return nil, err
		}
		p := &prober{layout: new(*read.layout), podFiles: read.podFiles}
		start := situation{own: chart.Coalesce(yamltree.NewMapping(), release.Values)}
		if release.Defaults != nil {
			// The experiments can then take an entry out of the chart's own values, as an edit can.
			p.layout.defaults = read.layout.ofSubcharts
			start.own = chart.Coalesce(release.Defaults, start.own)
			release.Defaults = yamltree.NewMapping()
		}
		p.candidates = findCandidates(p.layout, p.podFiles, p.valuesIn(start), c.kinds)
		// Most templates have no bearing on any pod, so the experiments do without them if they can.
		slim := release
		slim.Blank = func(source string) bool { return read.irrelevant[source] }
		p.lab = newLab(c.Chart, slim, c.kinds)
		if !p.lab.render(p.marked(start.own, p.candidates, p.candidates)).hasResourcesOf(plain.rendering) && !p.lab.render(start.own).hasResourcesOf(plain.rendering) {
			p.lab = newLab(c.Chart, release, c.kinds)
		}
		pods := p.surveyAll(start, plain)
		for tries := 0; p.suspected != nil && tries < maxSuspects; tries++ {
			p.candidates = without(p.candidates, []*candidate{p.suspected})
			p.suspected = nil
			pods = p.surveyAll(start, plain)
		}
		return &Survey{Defaults: p.layout.defaults, Pods: pods}, nil
	})
}

// surveyAll marks every candidate, and then empties the narrowest that show, until none shows in any pod.
func (p *prober) surveyAll(start situation, plain *Rendering) []chart.RenderedPod {
	p.candidates = passingTogether(p.candidates, func(group []*candidate) bool {
		return p.lab.render(p.marked(start.own, group, group)).hasResourcesOf(plain.rendering)
	})
	seen := observation{rendering: p.lab.render(p.marked(start.own, p.candidates, p.candidates)), situation: start, candidates: p.candidates}
	surveys := make([]*survey, len(plain.pods))
	for i, pod := range plain.pods {
		surveys[i] = &survey{prober: p, seen: seen, pod: cmp.Or(plain.follow(pod, seen.rendering), pod)}
		surveys[i].results = []experiment{{values: p.valuesIn(start), spec: pod.spec}}
	}
	bare := make([]*observedPod, len(surveys))
	for on := p.candidates; ; {
		own := p.onlyMarked(seen, on...)
		next := p.lab.render(own)
		values := chart.Coalesce(p.layout.defaults, own)
		var shown []*candidate
		for i, s := range surveys {
			bare[i] = cmp.Or(seen.follow(s.pod, next), &observedPod{})
			if next.err == nil {
				s.results = append(s.results, experiment{values: values, spec: bare[i].spec})
			}
			levels := shownIn(bare[i], on)
			s.levels = union(s.levels, levels)
			shown = union(shown, levels)
		}
		if len(shown) == 0 {
			break
		}
		on = without(on, narrowestOfEachField(shown))
	}
	pods := make([]chart.RenderedPod, len(surveys))
	for i, s := range surveys {
		pods[i] = s.describeAsRendered(plain.Pods[i], bare[i])
	}
	return pods
}

func shownIn(pod *observedPod, marked []*candidate) []*candidate {
	if pod.spec == nil {
		return nil
	}
	text := yamledit.JSON(pod.spec)
	shown := slices.DeleteFunc(slices.Clone(marked), func(c *candidate) bool { return !strings.Contains(text, c.tag) || !c.showsIn(pod) })
	slices.SortStableFunc(shown, narrowestFirst)
	return shown
}

// narrowestOfEachField leaves a wide value marked, as it may yet show in a pod from behind that pod's own.
func narrowestOfEachField(shown []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(shown), func(c *candidate) bool {
		return slices.ContainsFunc(shown, func(other *candidate) bool { return other.field == c.field && other.narrowness() > c.narrowness() })
	})
}

func (s *survey) describeAsRendered(pod Pod, bare *observedPod) chart.RenderedPod {
	described := chart.RenderedPod{Component: pod.Component, APIVersion: pod.APIVersion, Kind: pod.Kind, Unknown: map[string]string{}}
	values := s.results[0].values
	for _, name := range s.fields() {
		field := chart.Field{Source: s.fit(name, bare), Name: name}
		for _, dotted := range field.From {
			i := slices.IndexFunc(s.levels, func(c *candidate) bool { return catalog.Dotted(c.path) == dotted })
			field.Paths = append(field.Paths, s.levels[i].path)
		}
		if len(field.Paths) == 0 {
			continue
		}
		described.Fields = append(described.Fields, field)
		if _, unknown := field.Render(values); unknown != "" {
			described.Unknown[name] = unknown
		}
	}
	described.Spec = described.SpecWith(values)
	if object, seed := (&description{pod: s.pod, levels: s.levels}).seed(); seed != nil {
		described.Seeds = []chart.Write{{Path: object, Value: seed}}
	}
	return described
}
