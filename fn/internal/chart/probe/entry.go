package probe

import (
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// entry puts the descriptions together.
func (p *prober) entry(start situation) *chart.Entry {
	root := p.charts[0].Metadata
	entry := &chart.Entry{Chart: root.Name, Version: root.Version}
	for i, d := range p.found {
		d.Component = p.componentOf(d, p.found[:i])
	}
	for _, d := range p.found {
		d.addNameCases()
		template := d.Template
		template.Files = d.files
		if member := p.memberOf(d); member != nil {
			template = generalise(template, member, d.pod.Site.Component)
		}
		isRepeat := func(earlier chart.Template) bool {
			return earlier.Each == template.Each && earlier.Component == template.Component &&
				slices.Equal(earlier.When, template.When)
		}
		if !slices.ContainsFunc(entry.Pods, isRepeat) {
			entry.Pods = append(entry.Pods, template)
		}
	}
	for _, file := range p.podFiles {
		if template, guessed := p.unrendered(file, start, entry.Pods); guessed {
			entry.Pods = append(entry.Pods, template)
		}
		p.addEmptyCollections(entry, file, start)
	}
	entry.KeepDefaults(p.defaults)
	return entry
}

// addEmptyCollections lists the maps and lists whose members become pods, but that had none in the experiments.
// Nothing is known of those pods, but a run can name them.
func (p *prober) addEmptyCollections(entry *chart.Entry, file *podFile, start situation) {
	for _, used := range file.collections {
		collection := file.chart.pathOf(used.keys)
		each := catalog.Dotted(collection)
		isKnown := slices.ContainsFunc(entry.Pods, func(template chart.Template) bool { return template.Each == each })
		if !isKnown && isSettable(p.defaults, collection) && p.valuesIn(start).At(collection).IsEmpty() {
			entry.Pods = append(entry.Pods, chart.Template{Each: each})
		}
	}
}

// addNameCases marks a default with a label selector as unknown under nameOverride, which changes those labels.
func (d *description) addNameCases() {
	variant := chart.Case{When: []chart.Condition{"nameOverride"}, Fields: map[string]chart.Source{}}
	for name, source := range d.Fields {
		if mentions(source.Implied, "labelSelector") {
			source.Implied = nil
			source.Computed = true
			variant.Fields[name] = source
		}
	}
	if len(variant.Fields) > 0 {
		d.Cases = append(d.Cases, variant)
	}
}

// memberOf is the path of the list item or map value that a pod is made from, if the chart makes one for each.
func (p *prober) memberOf(d *description) yamltree.Path {
	if item := d.item(); item != nil || len(d.levels) == 0 {
		return item
	}
	narrowest := slices.MinFunc(d.levels, narrowestFirst).path
	values := p.valuesIn(d.seen.situation)
	for length := 2; length < len(narrowest); length++ {
		member := narrowest[:length]
		if !values.At(member).IsMapping() || p.isNamedByTemplate(member) {
			continue
		}
		// If a copy of the mapping beside it gives another workload, the chart makes one for each member.
		copied := p.lab.render(d.seen.own.With(member[:length-1].Child("probe-copy"), values.At(member)))
		if copied.err == nil && copied.workloads > p.lab.render(d.seen.own).workloads {
			return member
		}
	}
	return nil
}

func (p *prober) isNamedByTemplate(value yamltree.Path) bool {
	return slices.ContainsFunc(p.podFiles, func(file *podFile) bool {
		return slices.ContainsFunc(file.references, func(used reference) bool {
			return used.rooted && chart.HasPrefix(file.chart.pathOf(used.keys), value)
		})
	})
}

// generalise turns the template for one member into that for each.
func generalise(template chart.Template, member yamltree.Path, component string) chart.Template {
	template.Component = component
	template.Each = catalog.Dotted(member[:len(member)-1])
	replacer := strings.NewReplacer(catalog.Dotted(member)+".", template.Each+".*.")
	conditions := func(conditions []chart.Condition) []chart.Condition {
		return lists.Map(conditions, func(c chart.Condition) chart.Condition { return chart.Condition(replacer.Replace(string(c))) })
	}
	fields := func(sources map[string]chart.Source) map[string]chart.Source {
		sources = maps.Clone(sources)
		for name, source := range sources {
			source.From = lists.Map(source.From, replacer.Replace)
			sources[name] = source
		}
		return sources
	}
	template.When = conditions(template.When)
	template.Fields = fields(template.Fields)
	template.Cases = lists.Map(template.Cases, func(variant chart.Case) chart.Case {
		return chart.Case{When: conditions(variant.When), Kind: variant.Kind, Fields: fields(variant.Fields)}
	})
	return template
}

// unrendered is the template for a file that no experiment brought to render its pod. It has no fields,
// and is there so that a run names the pod in a release that has set what its conditions ask for.
func (p *prober) unrendered(file *podFile, start situation, others []chart.Template) (chart.Template, bool) {
	if p.hasRendered(file) {
		return chart.Template{}, false
	}
	template := chart.Template{Component: nameOfFile(file.name, others), Files: []string{file.name}}
	if len(file.kinds) == 1 {
		template.Kind = file.kinds[0]
	}
	for _, t := range p.switchesThatAreOff(file, p.valuesIn(start)) {
		template.When = append(template.When, chart.Condition(catalog.Dotted(t.path)))
	}
	return template, len(template.When) > 0 && len(file.collections) == 0
}
