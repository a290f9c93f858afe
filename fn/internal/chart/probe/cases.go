package probe

import (
	"maps"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// trySwitch notes which settings of a switch turn the pod off, and which change it.
func (p *prober) trySwitch(d *description, t *toggle, settings []*yamltree.Node) {
	on := []*yamltree.Node{settings[0]}
	var off []*yamltree.Node
	var changes []change
	for _, setting := range settings[1:] {
		turned := p.turn(d.seen.situation, t.path, setting)
		next := p.observeQuickly(turned)
		if next.err != nil {
			continue
		}
		p.queue = append(p.queue, turned)
		pod := d.seen.follow(d.pod, next.rendering)
		if pod == nil {
			off = append(off, setting)
			continue
		}
		on = append(on, setting)
		d.addForm(pod)
		variant := p.caseFor(d, t, next, pod)
		if variant.Kind != "" || len(variant.Fields) > 0 {
			changes = addChange(changes, variant, setting)
		}
	}
	byDefault := p.layout.defaults.At(t.path)
	// A free text that the user had to give is seldom a switch. More often the chart requires it, or another like it.
	isFreeText := settings[0].Type() == yamltree.Text && len(t.texts) == 0
	isRequirement := isFreeText && chart.IsBlank(byDefault) && p.given.At(t.path) != nil
	if len(off) > 0 && !isRequirement {
		d.When = append(d.When, t.condition(on, off, byDefault))
	}
	for _, c := range changes {
		c.When = []chart.Condition{t.condition(c.settings, without(on, c.settings), byDefault)}
		d.Cases = append(d.Cases, c.Case)
	}
}

// change is a case with the settings that bring it about.
type change struct {
	chart.Case
	settings []*yamltree.Node
}

func addChange(changes []change, variant chart.Case, setting *yamltree.Node) []change {
	for i, known := range changes {
		if known.Kind == variant.Kind && maps.EqualFunc(known.Fields, variant.Fields, catalog.Equal) {
			changes[i].settings = append(known.settings, setting)
			return changes
		}
	}
	return append(changes, change{variant, []*yamltree.Node{setting}})
}

// caseFor is how the pod differs in another situation. It is surveyed again only if it looks different there.
func (p *prober) caseFor(d *description, t *toggle, next observation, pod *renderedPod) chart.Case {
	variant := chart.Case{Fields: map[string]chart.Source{}}
	if pod.Kind != d.Kind {
		variant.Kind = pod.Kind
	}
	looksSame := variant.Kind == "" && yamltree.Equal(pod.spec, d.pod.spec)
	if looksSame && len(t.fields) > 0 {
		looksSame = yamltree.Equal(specOf(p.withoutMarkers(d.seen, d.pod)), specOf(p.withoutMarkers(next, pod)))
	}
	if looksSame {
		return variant
	}
	sources, levels := p.survey(next, pod)
	d.levels = union(d.levels, levels)
	for _, field := range catalog.FieldNames {
		if !catalog.Equal(sources[field], d.Fields[field]) {
			variant.Fields[field] = sources[field]
		}
	}
	return variant
}

func specOf(pod *renderedPod) *yamltree.Node {
	if pod == nil {
		return nil
	}
	return pod.spec
}
