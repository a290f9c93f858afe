package probe

import (
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// observation is the rendering of a situation with every marker that it can take.
type observation struct {
	*rendering
	situation
	candidates []*candidate
}

// observe leaves out each candidate whose marker would break the rendering, or turn a workload on or off.
func (p *prober) observe(at situation) observation {
	plain := p.lab.render(at.own)
	if plain.err != nil {
		return observation{rendering: plain, situation: at}
	}
	usable := passingTogether(p.candidates, func(group []*candidate) bool {
		keepsResources := func(on []*candidate) bool { return p.lab.render(p.marked(at.own, group, on)).hasResourcesOf(plain) }
		return keepsResources(group) && keepsResources(nil)
	})
	marked := p.lab.render(p.marked(at.own, usable, usable))
	return observation{rendering: marked, situation: at, candidates: usable}
}

// observeQuickly is observe with one run of Helm, unless a marker breaks the rendering.
func (p *prober) observeQuickly(at situation) observation {
	marked := p.lab.render(p.marked(at.own, p.candidates, p.candidates))
	if marked.err != nil {
		return p.observe(at)
	}
	return observation{rendering: marked, situation: at, candidates: p.candidates}
}

// renderAhead renders situations side by side, so that observeQuickly finds each done.
func (p *prober) renderAhead(situations []situation) {
	experiments := make([]*yamltree.Node, len(situations))
	for i, at := range situations {
		experiments[i] = p.marked(at.own, p.candidates, p.candidates)
	}
	p.lab.renderAll(experiments...)
}

// onlyMarked returns the values of an observation with the markers of some candidates alone.
func (p *prober) onlyMarked(seen observation, on ...*candidate) *yamltree.Node {
	return p.marked(seen.own, seen.candidates, on)
}

// withoutMarkers finds a pod of an observation again while every candidate is empty. It returns nil if the pod is gone.
func (p *prober) withoutMarkers(seen observation, pod *renderedPod) *renderedPod {
	return seen.follow(pod, p.lab.render(p.onlyMarked(seen)))
}

func (r *rendering) hasResourcesOf(other *rendering) bool {
	return r.err == nil && r.resources == other.resources
}
