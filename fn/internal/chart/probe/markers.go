package probe

import (
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Markers are valid values, so that a chart's schema takes them. TAG stands for the candidate's tag.
// The label "level" is in every nodeSelector, and so shows which of two merged values wins.
const (
	nodeTerm   = `{"matchExpressions": [{"key": "TAG", "operator": "Exists"}]}`
	podTerm    = `{"topologyKey": "TAG", "labelSelector": {"matchLabels": {"app": "TAG"}}}`
	nodeMarker = `{"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": [` + nodeTerm + `]},
		"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "preference": ` + nodeTerm + `}]}`
	podMarker = `{"requiredDuringSchedulingIgnoredDuringExecution": [` + podTerm + `],
		"preferredDuringSchedulingIgnoredDuringExecution": [{"weight": 1, "podAffinityTerm": ` + podTerm + `}]}`
)

func markerText(field string) string {
	switch field {
	case chart.NodeSelector:
		return `{"TAG": "marker", "level": "TAG"}`
	case chart.Tolerations:
		return `[{"key": "TAG", "operator": "Equal", "value": "marker", "effect": "NoSchedule"}]`
	case chart.Affinity:
		return `{"nodeAffinity": ` + nodeMarker + `, "podAffinity": ` + podMarker + `, "podAntiAffinity": ` + podMarker + `}`
	case chart.NodeAffinity:
		return nodeMarker
	case "podAffinity", "podAntiAffinity":
		return podMarker
	case chart.Spread:
		return `[{"maxSkew": 1, "topologyKey": "TAG", "whenUnsatisfiable": "ScheduleAnyway",
			"labelSelector": {"matchLabels": {"app": "TAG"}}}]`
	default:
		return `"TAG"`
	}
}

func newCandidate(path yamltree.Path, field string, number int) *candidate {
	tag := fmt.Sprintf("probe-%d-marker", number)
	document, _ := yamltree.Parse(strings.ReplaceAll(markerText(field), "TAG", tag)) // The texts above are valid JSON.
	return &candidate{path: path, field: field, tag: tag, marker: document.Root}
}

// showsIn reports whether the candidate's marker is in the field of a pod that it is meant for.
func (c *candidate) showsIn(pod *Pod) bool {
	return pod != nil && mentions(pod.Spec.At(chart.SpecPath(c.field)), c.tag)
}

func mentions(value *yamltree.Node, text string) bool {
	if value == nil {
		return false
	}
	return strings.Contains(value.Value, text) || slices.ContainsFunc(value.Content, func(child *yamltree.Node) bool { return mentions(child, text) })
}

// set returns the release's own values with one more. A list is copied from the defaults before its item is changed.
func (p *prober) set(own *yamltree.Node, path yamltree.Path, value *yamltree.Node) *yamltree.Node {
	if i := slices.IndexFunc(path, isIndex); i >= 0 && own.At(path[:i+1]) == nil {
		own = own.With(path[:i], p.defaults.At(path[:i]))
	}
	return own.With(path, value)
}

func isIndex(step yamltree.Step) bool { return step.InList }

// marked returns values in which some of the candidates have their markers, and the others are empty.
func (p *prober) marked(own *yamltree.Node, candidates, on []*candidate) *yamltree.Node {
	for _, c := range candidates {
		var want *yamltree.Node
		if slices.Contains(on, c) {
			want = c.marker
		}
		own = p.replace(own, c.path, want)
	}
	return own
}

// replace returns values in which a path has exactly the given value, with nothing of its default.
func (p *prober) replace(own *yamltree.Node, path yamltree.Path, want *yamltree.Node) *yamltree.Node {
	if slices.ContainsFunc(path, isIndex) {
		return p.set(own, path, want)
	}
	return own.With(path, chart.Override(p.defaults.At(path), nil, want))
}

// observation is the rendering of a situation with every marker that it can take.
type observation struct {
	*Rendering
	situation
	candidates []*candidate
}

// observe leaves out each candidate whose marker would break the rendering, or turn a workload on or off.
func (p *prober) observe(at situation) observation {
	plain := p.lab.render(at.own)
	if plain.err != nil {
		return observation{Rendering: plain, situation: at}
	}
	usable := passingTogether(p.candidates, func(group []*candidate) bool {
		keepsResources := func(on []*candidate) bool { return p.lab.render(p.marked(at.own, group, on)).hasWorkloadsOf(plain) }
		return keepsResources(group) && keepsResources(nil)
	})
	marked := p.lab.render(p.marked(at.own, usable, usable))
	return observation{Rendering: marked, situation: at, candidates: usable}
}

// observeQuickly is observe with one rendering, unless a marker breaks the rendering.
func (p *prober) observeQuickly(at situation) observation {
	marked := p.lab.render(p.marked(at.own, p.candidates, p.candidates))
	if marked.err != nil {
		return p.observe(at)
	}
	return observation{Rendering: marked, situation: at, candidates: p.candidates}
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
func (p *prober) withoutMarkers(seen observation, pod *Pod) *Pod {
	return seen.follow(pod, p.lab.render(p.onlyMarked(seen)))
}
