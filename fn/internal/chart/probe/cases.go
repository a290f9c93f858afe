package probe

import (
	"maps"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// trySwitch notes which settings of a switch turn the pod off, and which change it.
func (p *prober) trySwitch(d *description, t *toggle, settings []*yamltree.Node) {
	on := settings[:1:1]
	var off []*yamltree.Node
	var changes []change
	for _, setting := range settings[1:] {
		turned := p.turn(d.seen.situation, t.path, setting)
		next := p.glance(turned)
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
		if variant := p.caseFor(d, t, next, pod); variant.Kind != "" || len(variant.Fields) > 0 {
			changes = addChange(changes, variant, setting)
		}
	}
	byDefault := p.layout.defaults.At(t.path)
	// A name that the user had to give is one of several ways to satisfy the chart more often than it is a switch.
	isRequirement := settings[0].Type() == yamltree.Text && len(t.texts) == 0 && chart.IsBlank(byDefault) && p.given.At(t.path) != nil
	if len(off) > 0 && !isRequirement {
		d.When = append(d.When, t.condition(on, off, byDefault))
	}
	for _, c := range changes {
		others := slices.DeleteFunc(slices.Clone(on), func(setting *yamltree.Node) bool { return slices.Contains(c.settings, setting) })
		c.When = []chart.Condition{t.condition(c.settings, others, byDefault)}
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
		if known.Kind == variant.Kind && maps.EqualFunc(known.Fields, variant.Fields, chart.Source.Equal) {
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
		looksSame = yamltree.Equal(specOf(p.bare(d.seen, d.pod)), specOf(p.bare(next, pod)))
	}
	if looksSame {
		return variant
	}
	sources, levels := p.survey(next, pod)
	d.levels = union(d.levels, levels)
	for _, field := range chart.FieldNames {
		if !sources[field].Equal(d.Fields[field]) {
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
