// Package probe finds out by experiment which values of a chart place which of its pods.
//
// It gives every value that may be a scheduling field a marker of its own, renders the chart, and looks
// where the markers went. It empties the values that showed to see which lie behind them, and turns each
// switch to see which pods come, go or change. A field's entry must then predict every one of those
// renderings, or the field is marked as opaque.
//
// Derive does all that to make an entry. Chart.Survey is for one release, and so turns no switch.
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
	*layout
	// given are the user's values.
	given *yamltree.Node
	lab   *lab

	// candidates are the values that get markers.
	candidates []*candidate
	// unsafe are former candidates, which reach pods in a way that no chart.Source describes. They are never written.
	unsafe []*candidate
	// suspected is the next to count as unsafe. Once it is set, the exploration starts again.
	suspected *candidate

	// queue has the situations that are still to be looked at.
	queue []situation
	found []*description
}

// Derive makes the entry for a chart.
func Derive(request Request) (*chart.Entry, error) {
	c := Open(request.Chart, request.Kinds)
	p, start := c.newProber(c.layout(), request.Values)
	plain := c.render(render.Release{Name: AnyName, Namespace: AnyName, Values: start.own})
	if plain.err != nil {
		return nil, fmt.Errorf("the chart does not render: %w; give any values that it needs with --values", plain.err)
	}
	p.lab = c.newQuickLab(anyRelease)
	if !hasSamePods(p.lab.render(start.own), plain) {
		p.lab = c.newLab(anyRelease)
	}
	p.exploreSafely(start)
	return p.entry(start), nil
}

// newProber finds the values that are worth an experiment. It also returns the situation that all start from.
func (c *Chart) newProber(l *layout, given *yamltree.Node) (*prober, situation) {
	p := &prober{layout: l, given: given}
	start := situation{own: chart.Coalesce(yamltree.NewMapping(), given)}
	p.candidates = findCandidates(l, p.valuesIn(start), c.kinds)
	return p, start
}

func hasSamePods(a, b *Rendering) bool {
	return a.err == nil && slices.EqualFunc(a.Pods, b.Pods, func(x, y *Pod) bool {
		return x.File == y.File && yamltree.Equal(x.Spec, y.Spec)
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
	whole := p.lab.chart.newLab(anyRelease)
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
