package probe

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Survey is how the values of one release place its pods.
type Survey struct {
	// Defaults are the values that lie below the release's. With Release.Defaults, those of the subcharts alone.
	Defaults *yamltree.Node
	// Pods has one for each pod of the release's Rendering. It predicts, so a rendering must confirm what it says.
	Pods []chart.Pod
}

type surveyKey struct {
	release  releaseKey
	specKeys string
}

// maxSuspects limits how often the experiments start again without a value that no source explains.
const maxSuspects = 3

// Survey finds the values that feed some keys of the PodSpecs of a release. It turns no switch, and needs a few
// renderings for all pods together. Releases that differ in nothing that bears on those keys share one.
func (c *Chart) Survey(release render.Release, specKeys []string) (*Survey, error) {
	return c.surveys.Do(surveyKey{keyOf(release), strings.Join(specKeys, " ")}, func() (*Survey, error) {
		plain, err := c.Install(release)
		if err != nil {
			return nil, err
		}
		layout, own := *c.layout(), release.Values
		if release.Defaults != nil {
			// The experiments can then take an entry out of the chart's own values, as an edit can.
			layout.defaults = layout.ofSubcharts
			own = chart.Coalesce(release.Defaults, own)
			release.Defaults = yamltree.NewMapping()
		}
		p, start := c.newProber(&layout, own)
		p.candidates = slices.DeleteFunc(p.candidates, func(c *candidate) bool { return !slices.Contains(specKeys, chart.SpecKey(c.field)) })
		return c.sharedSurveys.Do(p.surveyDigest(p.valuesIn(start), plain, specKeys), func() (*Survey, error) {
			p.lab = c.newQuickLab(release)
			if !p.lab.render(p.marked(start.own, p.candidates, p.candidates)).hasWorkloadsOf(plain) {
				p.lab = c.newLab(release)
			}
			pods := p.surveyAll(start, plain)
			// To do without some values is only worth it if that explains all fields.
			for tries := 0; p.suspected != nil && tries < maxSuspects; tries++ {
				p.candidates = without(p.candidates, []*candidate{p.suspected})
				p.suspected = nil
				if fewer := p.surveyAll(start, plain); !slices.ContainsFunc(fewer, hasOpaqueField) {
					pods = fewer
				}
			}
			return &Survey{Defaults: p.defaults, Pods: pods}, nil
		})
	})
}

func hasOpaqueField(pod chart.Pod) bool {
	return slices.ContainsFunc(pod.Fields, func(field chart.Field) bool { return field.Opaque })
}

// surveyDigest sums up what a survey depends on: the pods as they are, the values that may feed them,
// and the values in the conditions around their scheduling fields.
func (p *prober) surveyDigest(values *yamltree.Node, plain *Rendering, specKeys []string) [sha256.Size]byte {
	var text bytes.Buffer
	fmt.Fprintln(&text, specKeys, digest(p.defaults))
	for _, pod := range plain.Pods {
		fmt.Fprintln(&text, pod.File, pod.Kind, pod.Site.Component, digest(pod.Spec))
	}
	for _, c := range p.candidates {
		fmt.Fprintln(&text, c.path, c.field, digest(values.At(c.path)))
	}
	finder := collector{values: values}
	for _, file := range p.podFiles {
		for _, used := range file.influences {
			if !slices.ContainsFunc(used.fields, func(field string) bool { return slices.Contains(specKeys, field) }) {
				continue
			}
			for _, path := range finder.pathsOf(used.reference, file.chart) {
				if value := values.At(path); len(used.texts) > 0 {
					fmt.Fprintln(&text, path, digest(value))
				} else if chart.IsTrue(value) {
					fmt.Fprintln(&text, path)
				}
			}
		}
	}
	return sha256.Sum256(text.Bytes())
}

// surveyAll marks every candidate, and then empties the narrowest that show, until none shows in any pod.
func (p *prober) surveyAll(start situation, plain *Rendering) []chart.Pod {
	p.candidates = passingTogether(p.candidates, func(group []*candidate) bool {
		return p.lab.render(p.marked(start.own, group, group)).hasWorkloadsOf(plain)
	})
	seen := observation{Rendering: p.lab.render(p.marked(start.own, p.candidates, p.candidates)), situation: start, candidates: p.candidates}
	surveys := make([]*survey, len(plain.Pods))
	for i, pod := range plain.Pods {
		surveys[i] = &survey{prober: p, seen: seen, pod: cmp.Or(plain.follow(pod, seen.Rendering), pod)}
		surveys[i].results = []experiment{{values: p.valuesIn(start), spec: pod.Spec}}
	}
	bare := make([]*Pod, len(surveys))
	for on := p.candidates; ; {
		own := p.onlyMarked(seen, on...)
		next := p.lab.render(own)
		values := chart.Coalesce(p.defaults, own)
		var shown []*candidate
		for i, s := range surveys {
			bare[i] = s.note(values, next)
			levels := shownIn(bare[i], on)
			s.levels = union(s.levels, levels)
			shown = union(shown, levels)
		}
		if len(shown) == 0 {
			break
		}
		on = without(on, narrowestOfEachField(shown))
	}
	pods := make([]chart.Pod, len(surveys))
	for i, s := range surveys {
		pods[i] = s.describeAsRendered(plain.Pods[i], bare[i])
	}
	return pods
}

func shownIn(pod *Pod, marked []*candidate) []*candidate {
	shown := slices.DeleteFunc(slices.Clone(marked), func(c *candidate) bool { return !c.showsIn(pod) })
	slices.SortStableFunc(shown, narrowestFirst)
	return shown
}

// narrowestOfEachField leaves a wide value marked, as it may yet show in a pod from behind that pod's own.
func narrowestOfEachField(shown []*candidate) []*candidate {
	return slices.DeleteFunc(slices.Clone(shown), func(c *candidate) bool {
		return slices.ContainsFunc(shown, func(other *candidate) bool { return other.field == c.field && other.narrowness() > c.narrowness() })
	})
}

func (s *survey) describeAsRendered(pod *Pod, bare *Pod) chart.Pod {
	described := chart.Pod{Component: pod.Component, APIVersion: pod.APIVersion, Kind: pod.Kind}
	for _, name := range s.fields() {
		if field := s.fit(name, bare); len(field.Paths) > 0 {
			described.Fields = append(described.Fields, field)
		}
	}
	described.Predict(s.results[0].values)
	if object, seed := (&description{pod: s.pod, levels: s.levels}).seed(); seed != nil {
		described.Seeds = []chart.Write{{Path: object, Value: seed}}
	}
	return described
}
