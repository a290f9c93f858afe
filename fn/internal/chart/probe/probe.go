// Package probe finds out by experiment which values of a chart place which of its pods.
//
// It gives every value that may be a scheduling field a marker of its own, renders the chart, and looks
// where the markers went. It empties the values that showed to see which lie behind them, and turns each
// switch to see which pods come, go or change. A field's entry must then predict every one of those
// renderings, or the field is marked as opaque.
package probe

import (
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Request names a chart to make an entry for.
type Request struct {
	Chart *render.Chart
	// Values are those without which the chart does not render. They may be nil.
	Values *yamltree.Node
	// Kinds says where the resources that the chart renders keep their pods.
	Kinds *sites.Catalogue
}

// prober holds what the experiments on one chart have shown so far.
type prober struct {
	layout   *layout
	podFiles []*podFile
	// given are the user's values.
	given *yamltree.Node
	lab   *lab

	// candidates are the values that get markers.
	candidates []*candidate
	// unsafe are former candidates, which reach pods in a way that no source explains.
	unsafe []*candidate
	// suspected is the next to count as unsafe. Once it is set, the exploration starts again.
	suspected *candidate

	// queue has the situations that are still to be looked at.
	queue []situation
	found []*description
}

// Derive makes the entry for a chart.
func Derive(request Request) (*chart.Entry, error) {
	layout, err := readLayout(request.Chart.Files)
	if err != nil {
		return nil, err
	}
	p := &prober{layout: layout, given: request.Values}
	p.lab = newLab(request.Chart, render.Release{Name: releaseName, Namespace: releaseName}, request.Kinds)
	start := situation{own: chart.Coalesce(yamltree.NewMapping(), request.Values)}
	if err := p.lab.render(start.own).err; err != nil {
		return nil, fmt.Errorf("the chart does not render: %w; give any values that it needs with --values", err)
	}
	var irrelevant map[string]bool
	p.podFiles, irrelevant = readTemplates(p.layout, request.Kinds)
	findSwitches(p.podFiles)
	p.candidates = findCandidates(p.layout, p.podFiles, p.valuesIn(start), request.Kinds)
	p.lab = p.lab.without(irrelevant, start.own)
	p.exploreSafely(start)
	return p.entry(start), nil
}

// without returns a lab that leaves some templates out, if the pods then stay the same.
// That renders faster, and an optional pod then renders without the values that it requires.
func (l *lab) without(sources map[string]bool, values *yamltree.Node) *lab {
	release := l.release
	release.Blank = func(source string) bool { return sources[source] }
	if slim := newLab(l.chart, release, l.kinds); hasSamePods(slim.render(values), l.render(values)) {
		return slim
	}
	return l
}

func hasSamePods(a, b *rendering) bool {
	return a.err == nil && slices.EqualFunc(a.pods, b.pods, func(x, y *observedPod) bool {
		return x.source == y.source && yamltree.Equal(x.spec, y.spec)
	})
}

// exploreSafely starts again without each value that proves unsafe, or that the chart's schema refuses.
func (p *prober) exploreSafely(start situation) {
	for {
		p.explore(start)
		if p.suspected != nil {
			p.unsafe = append(p.unsafe, p.suspected)
			p.candidates = without(p.candidates, p.unsafe)
			p.suspected = nil
			continue
		}
		refused := p.refusedByChart(start)
		if len(refused) == 0 {
			return
		}
		p.candidates = without(p.candidates, refused)
	}
}

// refusedByChart lists the values that reach a pod, but that the chart's schema or its own checks refuse.
func (p *prober) refusedByChart(start situation) []*candidate {
	var reaching []*candidate
	for _, known := range p.found {
		reaching = union(reaching, known.levels)
	}
	whole := newLab(p.lab.chart, render.Release{Name: releaseName, Namespace: releaseName}, p.lab.kinds)
	// A schema that cannot be read takes no value, which the test below finds.
	known, _ := whole.chart.Violations(render.Release{Values: start.own})
	taken := passingTogether(reaching, func(group []*candidate) bool {
		own := start.own
		for _, c := range group {
			own = p.set(own, c.path, c.marker)
		}
		violations, err := whole.chart.Violations(render.Release{Values: own})
		return err == nil && len(without(violations, known)) == 0 && whole.render(own).err == nil
	})
	return without(reaching, taken)
}
