package probe

import (
	"maps"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// description is what is known of one pod under one way of turning it on.
type description struct {
	chart.Template
	seen observation
	pod  *Pod
	// forms are the pod under each kind and name that a switch gives it, and files the templates of those.
	forms  []*Pod
	files  []string
	levels []*candidate
}

func (d *description) isAbout(pod *Pod) bool { return slices.ContainsFunc(d.forms, pod.is) }

func (d *description) addForm(pod *Pod) {
	if !d.isAbout(pod) {
		d.forms = append(d.forms, pod)
		d.files = union(d.files, []string{pod.File})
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

func (p *prober) describe(seen observation, pod *Pod) *description {
	d := &description{seen: seen, pod: pod}
	d.addForm(pod)
	d.Kind = pod.Kind
	d.HostPaths = pod.hostPaths
	d.Shadows = pod.Site.Pod.Shadows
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
	if i := slices.IndexFunc(p.podFiles, func(file *podFile) bool { return file.name == d.pod.File }); i >= 0 {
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
		pod := d.seen.follow(d.pod, next.Rendering)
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
	byDefault := p.defaults.At(t.path)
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
func (p *prober) caseFor(d *description, t *toggle, next observation, pod *Pod) chart.Case {
	variant := chart.Case{Fields: map[string]chart.Source{}}
	if pod.Kind != d.Kind {
		variant.Kind = pod.Kind
	}
	looksSame := variant.Kind == "" && yamltree.Equal(pod.Spec, d.pod.Spec)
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

func specOf(pod *Pod) *yamltree.Node {
	if pod == nil {
		return nil
	}
	return pod.Spec
}

// addOperatorRules carries over what the catalogue of kinds says about a pod whose object the chart
// copies from a value: it must not be brought into being, or needs a seed when it is.
func (p *prober) addOperatorRules(d *description) {
	shape := d.pod.Site.Pod
	object := d.objectInValues()
	if object == nil || shape.Shadows {
		return
	}
	if p.withoutMarkers(d.seen, d.pod) == nil {
		d.When = append(d.When, chart.Condition(catalog.Dotted(object)))
	}
	if _, seed := d.seed(); seed != nil {
		d.Seed = map[string]*yamltree.Node{catalog.Dotted(object): seed}
	}
}

// seed is what an operator needs in the value that the chart copies the pod's object from. It may be nil.
func (d *description) seed() (object yamltree.Path, seed *yamltree.Node) {
	shape := d.pod.Site.Pod
	object = d.objectInValues()
	create := catalog.Path(shape.Create, nil)
	if shape.Seed == nil || len(create) == 0 || !hasSuffix(object, create) {
		return nil, nil
	}
	// The operator's defaults are written too, as some versions of it drop them once there is a template.
	return object, chart.Coalesce(shape.Implied, shape.Seed)
}

// objectInValues is the path of the value that holds the pod's fields as its resource does, or nil.
func (d *description) objectInValues() yamltree.Path {
	for _, c := range d.levels {
		place, taken := d.pod.Site.Pod.Place(c.field)
		keys := yamltree.Path{}.Child(place.Keys...)
		if taken && len(c.path) > len(keys) && hasSuffix(c.path, keys) {
			return c.path[:len(c.path)-len(keys)]
		}
	}
	return nil
}

func hasSuffix(path, suffix yamltree.Path) bool {
	return len(path) >= len(suffix) && slices.Equal(path[len(path)-len(suffix):], suffix)
}
