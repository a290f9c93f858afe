package probe

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// description is what is known of one pod under one way of turning it on.
type description struct {
	chart.Template
	seen observation
	pod  *renderedPod
	// forms are the pod under each kind and name that a switch gives it, and sources the files of those.
	forms   []*renderedPod
	sources []string
	levels  []*candidate
}

func (d *description) isAbout(pod *renderedPod) bool { return slices.ContainsFunc(d.forms, pod.is) }

func (d *description) addForm(pod *renderedPod) {
	if !d.isAbout(pod) {
		d.forms = append(d.forms, pod)
		d.sources = union(d.sources, []string{pod.source})
	}
}

// item is the path of the list item that the pod is made from, or nil.
func (d *description) item() yamltree.Path {
	for _, c := range d.levels {
		if i := slices.IndexFunc(c.path, isIndex); i >= 0 {
			return c.path[:i+1]
		}
	}
	return nil
}

func (p *prober) describe(seen observation, pod *renderedPod) *description {
	d := &description{seen: seen, pod: pod}
	d.addForm(pod)
	d.Kind = pod.Kind
	d.HostPaths = pod.hostPaths
	d.Shadows = pod.site.Pod.Shadows
	if pod.APIVersion != chart.BuiltInAPIVersion(pod.Kind) {
		d.APIVersion = pod.APIVersion
	}
	d.Fields, d.levels = p.survey(seen, pod)
	p.addOperatorRules(d)

	values := p.valuesIn(seen.situation)
	switches := p.togglesFor(d, values)
	p.renderAhead(p.turnEach(seen.situation, switches))
	var unreadable toggles
	for _, t := range switches {
		settings := p.settingsOf(t, values)
		if len(settings) > 1 {
			p.trySwitch(d, t, settings)
		} else if t.direct && len(t.fields) > 0 && !chart.IsTrue(settings[0]) {
			unreadable = append(unreadable, t)
		}
	}
	for _, t := range unreadable {
		d.addOpaqueCase(t.path, t.fields)
	}
	p.addUnsafeCases(d)
	p.queueOtherWaysOn(d, switches)
	return d
}

func (p *prober) turnEach(at situation, switches toggles) []situation {
	values := p.valuesIn(at)
	var turned []situation
	for _, t := range switches {
		for _, setting := range p.settingsOf(t, values)[1:] {
			turned = append(turned, p.turn(at, t.path, setting))
		}
	}
	return turned
}

func (p *prober) togglesFor(d *description, values *yamltree.Node) toggles {
	var switches toggles
	if i := slices.IndexFunc(p.podFiles, func(file *podFile) bool { return file.source == d.pod.source }); i >= 0 {
		switches = p.togglesOf(p.podFiles[i], d.levels, values)
	}
	for _, path := range d.seen.changed {
		switches.at(path).decidesResource = true
	}
	return switches
}

// addOpaqueCase gives up on some fields while a value is set whose effect on them is not known.
func (d *description) addOpaqueCase(path yamltree.Path, fields []string) {
	variant := chart.Case{When: []chart.Condition{chart.Condition(catalog.Dotted(path))}, Fields: map[string]chart.Source{}}
	for _, name := range catalog.FieldNames {
		source, listed := d.Fields[name]
		if listed && slices.Contains(fields, chart.SpecKey(name)) {
			variant.Fields[name] = chart.Source{From: source.From, Opaque: true}
		}
	}
	isRepeat := func(known chart.Case) bool { return slices.Equal(known.When, variant.When) }
	if len(variant.Fields) > 0 && !slices.ContainsFunc(d.Cases, isRepeat) {
		d.Cases = append(d.Cases, variant)
	}
}

// addUnsafeCases covers the values that reach the pod in a way that no source explains.
func (p *prober) addUnsafeCases(d *description) {
	for _, c := range p.unsafe {
		alone := p.lab.render(p.replace(p.onlyMarked(d.seen), c.path, c.marker))
		if c.showsIn(d.seen.follow(d.pod, alone)) {
			d.addOpaqueCase(c.path, []string{chart.SpecKey(c.field)})
		}
	}
}

// queueOtherWaysOn looks for a second switch that keeps the pod on while one of its conditions fails.
func (p *prober) queueOtherWaysOn(d *description, switches toggles) {
	values := p.valuesIn(d.seen.situation)
	for _, needed := range switches {
		if !slices.Contains(d.When, chart.Condition(catalog.Dotted(needed.path))) || !needed.isFlag(values.At(needed.path)) {
			continue
		}
		at := p.turn(d.seen.situation, needed.path, scalar("false"))
		for _, other := range switches {
			value := values.At(other.path)
			mustBeOff := slices.Contains(d.When, chart.Condition("!"+catalog.Dotted(other.path)))
			if other != needed && other.decidesResource && other.isFlag(value) && !value.Bool() && !mustBeOff {
				at = p.turn(at, other.path, scalar("true"))
			}
		}
		p.queue = append(p.queue, at)
	}
}
