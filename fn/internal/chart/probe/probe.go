// Package probe finds out by experiment which values of a chart place which of its pods.
//
// It gives every value that may be a scheduling field a marker of its own, renders the chart, and looks
// where the markers went. It empties the values that showed to see which lie behind them, and turns each
// switch to see which pods come, go or change. A field's entry must then predict every one of those
// renderings, or the field is marked as opaque.
package probe

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Request names a chart to make an entry for.
type Request struct {
	// Chart is the path of a folder or an archive.
	Chart string
	// Values are those without which the chart does not render. They may be nil.
	Values   *yamltree.Node
	Renderer Renderer
	// Kinds says where the resources that the chart renders keep their pods.
	Kinds *sites.Catalogue
}

// prober holds what the experiments on one chart have shown so far.
type prober struct {
	layout   *layout
	podFiles []*podFile
	// given are the user's values.
	given *yamltree.Node
	// lab renders a copy of the chart that is quicker and checks no values, and original the chart itself.
	lab, original *lab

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
func Derive(ctx context.Context, request Request) (entry *chart.Entry, err error) {
	files, err := readChart(request.Chart)
	if err != nil {
		return nil, err
	}
	p := &prober{given: request.Values}
	p.layout, err = readLayout(files)
	if err != nil {
		return nil, err
	}
	// An absolute path can be taken neither for a flag nor for a chart in a repository.
	location, err := filepath.Abs(request.Chart)
	if err != nil {
		return nil, err
	}
	p.original = lab{ctx: ctx, renderer: request.Renderer, kinds: request.Kinds}.at(location)
	start := situation{own: chart.Coalesce(yamltree.NewMapping(), request.Values)}
	if err := p.original.render(start.own).err; err != nil {
		return nil, fmt.Errorf("helm cannot render the chart: %w; give any values that it needs with --values", err)
	}

	folder, err := os.MkdirTemp("", "set-scheduling-")
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(folder)) }()
	if err := p.copyChart(folder, start); err != nil {
		return nil, err
	}
	p.exploreSafely(start)
	entry = p.entry(start)
	return entry, ctx.Err()
}

// copyChart copies the chart without its schemas and, if its pods stay the same, without the templates that
// have none. That renders faster, and an optional pod then renders without the values that it requires.
func (p *prober) copyChart(folder string, start situation) error {
	var irrelevant map[string]bool
	p.podFiles, irrelevant = readTemplates(p.layout, p.original.kinds)
	p.candidates = findCandidates(p.layout, p.podFiles, p.valuesIn(start), p.original.kinds)
	for _, isSlim := range []bool{true, false} {
		p.lab = p.original.at(filepath.Join(folder, fmt.Sprint("slim-", isSlim)))
		err := p.layout.files.writeTo(p.lab.location, func(name string, data []byte) []byte {
			switch {
			case path.Base(name) == "values.schema.json", isSlim && strings.HasPrefix(name, "crds/"):
				return nil
			case isSlim && irrelevant[name]:
				return []byte{}
			default:
				return data
			}
		})
		if err != nil || hasSamePods(p.lab.render(start.own), p.original.render(start.own)) {
			return err
		}
	}
	return p.lab.render(start.own).err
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

// refusedByChart lists the values that reach a pod of the copy, but that the chart itself does not take.
func (p *prober) refusedByChart(start situation) []*candidate {
	var reaching []*candidate
	for _, known := range p.found {
		reaching = union(reaching, known.levels)
	}
	taken := passingTogether(reaching, func(group []*candidate) bool {
		own := start.own
		for _, c := range group {
			own = p.set(own, c.path, c.marker)
		}
		return p.original.render(own).err == nil
	})
	return without(reaching, taken)
}
