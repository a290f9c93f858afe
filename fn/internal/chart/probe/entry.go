package probe

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// entry puts the descriptions together.
func (p *prober) entry(start situation) *chart.Entry {
	root := p.layout.charts[0]
	entry := &chart.Entry{Chart: root.Name, Version: root.Version}
	for i, d := range p.found {
		d.Component = p.componentOf(d, p.found[:i])
	}
	for _, d := range p.found {
		d.addNameCases()
		template := d.Template
		template.Files = mapSlice(d.sources, withinChart)
		if member := p.memberOf(d); member != nil {
			template = generalise(template, member, d.pod.site.Component)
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
	entry.KeepDefaults(p.layout.defaults)
	return entry
}

// addEmptyCollections lists the maps and lists whose members become pods, but that had none in the experiments.
// Nothing is known of those pods, but a run can name them.
func (p *prober) addEmptyCollections(entry *chart.Entry, file *podFile, start situation) {
	for _, used := range file.collections {
		collection := file.chart.pathOf(used.keys)
		each := catalog.Dotted(collection)
		isKnown := slices.ContainsFunc(entry.Pods, func(template chart.Template) bool { return template.Each == each })
		if !isKnown && isSettable(p.layout.defaults, collection) && p.valuesIn(start).At(collection).IsEmpty() {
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
		if copied.err == nil && copied.resources > p.lab.render(d.seen.own).resources {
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
		return mapSlice(conditions, func(c chart.Condition) chart.Condition { return chart.Condition(replacer.Replace(string(c))) })
	}
	fields := func(sources map[string]chart.Source) map[string]chart.Source {
		sources = maps.Clone(sources)
		for name, source := range sources {
			source.From = mapSlice(source.From, replacer.Replace)
			sources[name] = source
		}
		return sources
	}
	template.When = conditions(template.When)
	template.Fields = fields(template.Fields)
	template.Cases = mapSlice(template.Cases, func(variant chart.Case) chart.Case {
		return chart.Case{When: conditions(variant.When), Kind: variant.Kind, Fields: fields(variant.Fields)}
	})
	return template
}

// withinChart takes the chart's name off the start of what Helm calls a template.
func withinChart(source string) string {
	_, inner, _ := strings.Cut(source, "/")
	return inner
}

// unrendered is the template for a file that no experiment brought to render its pod. It has no fields,
// and is there so that a run names the pod in a release that has set what its conditions ask for.
func (p *prober) unrendered(file *podFile, start situation, others []chart.Template) (chart.Template, bool) {
	if p.hasRendered(file) {
		return chart.Template{}, false
	}
	inner := withinChart(file.source)
	template := chart.Template{Component: nameOfFile(inner, others), Files: []string{inner}}
	if len(file.kinds) == 1 {
		template.Kind = file.kinds[0]
	}
	for _, t := range p.switchesThatAreOff(file, p.valuesIn(start)) {
		template.When = append(template.When, chart.Condition(catalog.Dotted(t.path)))
	}
	return template, len(template.When) > 0 && len(file.collections) == 0
}

// nameOfFile names a pod after its template, or after the folder alone if the file's name adds nothing to that.
func nameOfFile(file string, others []chart.Template) string {
	inner := strings.NewReplacer("charts/", "", "templates/", "").Replace(strings.TrimSuffix(file, path.Ext(file)))
	folder, base := path.Split(inner)
	name := strings.Trim(strings.ReplaceAll(folder, "/", "-"), "-")
	addsNothing := slices.Contains([]string{"deployment", "daemonset", "statefulset", "job", "cronjob"}, base) ||
		strings.HasSuffix(strings.ReplaceAll(name, "-", ""), base)
	if name != "" && addsNothing && !slices.ContainsFunc(others, func(other chart.Template) bool { return other.Component == name }) {
		return name
	}
	return strings.ReplaceAll(inner, "/", "-")
}

// withoutChartName takes the chart's name off the start of a resource's. To keep a name short, a chart may have
// cut its own anywhere, as in kube-promethe-operator.
func withoutChartName(name, chartName string) string {
	const shortestCut = 10
	for length := len(chartName); length >= min(shortestCut, len(chartName)); length-- {
		if rest, found := strings.CutPrefix(name+"-", chartName[:length]+"-"); found {
			return strings.Trim(rest, "-")
		}
	}
	return name
}

// componentOf names a pod after its component label or its resource, less the names of the release and the chart.
func (p *prober) componentOf(d *description, earlier []*description) string {
	if i := slices.IndexFunc(earlier, func(other *description) bool { return other.isAbout(d.pod) }); i >= 0 {
		return earlier[i].Component
	}
	name := cmp.Or(d.pod.site.Component, p.shortName(d.pod))
	isTaken := func(name string) bool {
		return slices.ContainsFunc(earlier, func(other *description) bool {
			isTwin := other.pod.name == d.pod.name && other.pod.Kind == d.pod.Kind && other.pod.site.Component == d.pod.site.Component
			return other.Component == name && !isTwin
		})
	}
	if isTaken(name) {
		name += "-" + strings.ToLower(d.Kind)
	}
	unique := name
	for number := 2; isTaken(unique); number++ {
		unique = name + "-" + strconv.Itoa(number)
	}
	return unique
}

// nameNoise matches what is no part of a component's name: the release's, a marker, and a hash or a number at the end.
var nameNoise = regexp.MustCompile(releaseName + "|" + numberedTag.String() + `|-[0-9a-f]{10}$|-\d+$`)

func (p *prober) shortName(pod *observedPod) string {
	chartName := p.layout.charts[0].Name
	name := strings.Trim(nameNoise.ReplaceAllString(pod.name, ""), "-")
	name = withoutChartName(name, chartName)
	isAlone := !slices.ContainsFunc(p.found, func(other *description) bool { return !other.isAbout(pod) })
	switch {
	case name == "" && (isAlone || pod.componentLabel == ""):
		return chartName
	case name == "" || !strings.Contains(pod.source, "/charts/") && p.hasOwnComponentLabel(pod):
		return pod.componentLabel
	default:
		return name
	}
}

// hasOwnComponentLabel reports whether a pod's component label ends its name, and is no other pod's.
func (p *prober) hasOwnComponentLabel(pod *observedPod) bool {
	isShared := slices.ContainsFunc(p.found, func(other *description) bool {
		return other.pod.componentLabel == pod.componentLabel && !other.isAbout(pod)
	})
	return strings.HasSuffix(pod.name, "-"+pod.componentLabel) && !isShared
}
