package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// ValuesFiles says which inputs are a chart's values, beyond those that a carrier names.
type ValuesFiles struct {
	// Chart, as NAME or NAME@VERSION, is the chart of every input that is no resource.
	Chart string
	// Beside holds the Chart.yaml beside each values.yaml that has one, by the Path of that input.
	Beside map[string][]byte
}

// chartFolder is a chart whose values.yaml is among the inputs.
type chartFolder struct {
	// subcharts are the keys under which the values are a subchart's, and lie over its defaults.
	subcharts []string
	// templates are the chart's templates among the inputs, by their paths in the chart.
	templates map[string]*manifest.File
}

// valuesFileReleases reads a file of values. It returns no release if the file is none.
func (e *Editor) valuesFileReleases(file *manifest.File) (carrier *manifest.Resource, releases []*release) {
	metadata, isBesideChart := e.values.Beside[file.Path]
	base := path.Base(pathOf(file))
	if !isBesideChart && (e.values.Chart == "" || base == "Chart.yaml" || isKustomizationFile(file) || e.isTemplate(file)) {
		return nil, nil
	}
	documents := e.index.documentsOf(file)
	isResource := func(r *manifest.Resource) bool { return r.Header.APIVersion != "" && r.Header.Kind != "" }
	if !isBesideChart && slices.ContainsFunc(documents, isResource) {
		return nil, nil
	}
	if len(documents) == 0 || len(documents) != len(file.Documents) {
		e.unreadable = append(e.unreadable, file)
		return nil, nil
	}
	carrier = documents[0]
	whole := &release{chartID: chartNamed(e.values.Chart), layers: e.index.fileLayers(file, base)}
	if !isBesideChart {
		return carrier, []*release{whole}
	}
	parsed, err := yamltree.Parse(string(metadata))
	if err != nil || parsed.Root.Get("name").Text() == "" {
		whole.chartID = cmp.Or(whole.chartID, chartID{unnamed: "the Chart.yaml beside it does not parse, or has no name"})
		return carrier, []*release{whole}
	}
	return carrier, e.folderReleases(carrier, whole, parsed.Root)
}

// isTemplate reports whether a file is in the templates of a chart whose values.yaml is among the inputs.
func (e *Editor) isTemplate(file *manifest.File) bool {
	folder, _, isBelow := strings.Cut(pathOf(file), "/templates/")
	return isBelow && e.index.byPath()[folder+"/Chart.yaml"] != nil
}

// folderReleases reads a chart's own values.yaml. Unless the chart has an entry, which covers its subcharts,
// each dependency is a release of its own.
func (e *Editor) folderReleases(values *manifest.Resource, whole *release, metadata *yamltree.Node) []*release {
	if metadata.Get("type").Text() == "library" {
		return nil
	}
	whole.chartID = cmp.Or(whole.chartID, chartID{chart: metadata.Get("name").Text(), version: metadata.Get("version").Text()})
	whole.folder = &chartFolder{templates: e.templatesBeside(values.File)}
	var dependencies []*release
	wrapsNamesake := false
	for _, dependency := range metadata.Get("dependencies").Items() {
		key := cmp.Or(dependency.Get("alias"), dependency.Get("name")).Text()
		whole.folder.subcharts = append(whole.folder.subcharts, key)
		r := &release{chartID: chartAt(values, dependency.Get("name"), dependency.Get("version")), name: key}
		r.origin = dependency.Get("repository").Text()
		// The globals of the wrapping chart win over a dependency's, and are not one dependency's to change.
		globals := &layer{name: "global", isReadOnly: true, input: yamltree.NewMapping().Set("global", values.Root.Get("global"))}
		globals.values = globals.input
		r.layers = stack{dataLayer(values, keys(key)).asMain(), globals}
		wrapsNamesake = wrapsNamesake || r.chart == whole.chart
		isEditedByItself := e.hasOwnValuesFile(values.File, r.chart) && values.Root.Get(key).IsEmpty()
		if isOn(dependency, values.Root) && !isEditedByItself {
			dependencies = append(dependencies, r)
		}
	}
	switch {
	case e.Config.Charts.IsCustom(whole.chart), e.isKnown(whole) && !wrapsNamesake, len(whole.folder.subcharts) == 0:
		return []*release{whole}
	case len(whole.folder.templates) == 0 || wrapsNamesake:
		return dependencies
	default:
		// The advice to make an entry for the whole chart covers the dependencies that have none.
		return append([]*release{whole}, slices.DeleteFunc(dependencies, func(r *release) bool { return !e.isKnown(r) })...)
	}
}

// isKnown reports whether a release's chart has an entry. One that cannot be read is reported when it is used.
func (e *Editor) isKnown(r *release) bool {
	entry, err := e.lookUp(r.chartID)
	return entry != nil || err != nil
}

// isOn reports whether no condition in the values turns a dependency off.
func isOn(dependency, values *yamltree.Node) bool {
	for condition := range strings.SplitSeq(dependency.Get("condition").Text(), ",") {
		if value := values.Get(strings.Split(strings.TrimSpace(condition), ".")...); value.Type() == yamltree.Boolean {
			return value.Bool()
		}
	}
	return true
}

// hasOwnValuesFile reports whether a subchart is unpacked among the inputs, and so is edited by itself.
func (e *Editor) hasOwnValuesFile(parent *manifest.File, subchart string) bool {
	return e.index.fileBeside(parent, path.Join("charts", subchart, "values.yaml")) != nil
}

func (e *Editor) templatesBeside(values *manifest.File) map[string]*manifest.File {
	folder := path.Dir(pathOf(values)) + "/"
	templates := map[string]*manifest.File{}
	for _, file := range e.index.files {
		if inner, isBelow := strings.CutPrefix(pathOf(file), folder); isBelow && strings.Contains("/"+inner, "/templates/") {
			templates[inner] = file
		}
	}
	return templates
}

// ownEntry is an entry as the chart's own values.yaml sees it: what that file lacks has no default.
func (f *chartFolder) ownEntry(entry *chart.Entry) *chart.Entry {
	own := *entry
	own.Defaults = nil
	for _, key := range f.subcharts {
		own.Defaults = own.Defaults.Set(key, entry.Defaults.Get(key))
	}
	// A pod that no value reaches is edited in its template, if that is among the inputs.
	own.Pods = slices.DeleteFunc(slices.Clone(entry.Pods), func(pod chart.Template) bool {
		return !pod.IsReached() && slices.ContainsFunc(pod.Files, func(name string) bool { return f.templates[name] != nil })
	})
	return &own
}

// spareTemplates takes out of the run the templates whose pods the values reach.
func (f *chartFolder) spareTemplates(entry *chart.Entry) {
	needsEditing := map[string]bool{}
	for _, pod := range entry.Pods {
		for _, name := range pod.Files {
			needsEditing[name] = needsEditing[name] || !pod.IsReached()
		}
	}
	for name, file := range f.templates {
		// An entry that names no file at all is taken to be for all of them.
		needs, isNamed := needsEditing[name]
		if isNamed && !needs || len(needsEditing) == 0 && len(entry.Pods) > 0 {
			file.Documents = nil
		}
	}
}
