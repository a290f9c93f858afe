package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// chartFolder is a chart whose values.yaml is among the inputs.
type chartFolder struct {
	// subcharts are the keys under which the values are a subchart's, and lie over its defaults.
	subcharts []string
	// templates are the chart's templates among the inputs, by their paths in the chart.
	templates map[string]*workspace.File
}

// folderReleases reads a chart's own values.yaml. Unless the chart has an entry, which covers its subcharts,
// each dependency is a release of its own.
func (s *Source) folderReleases(values *workspace.Resource, whole *release, metadata *yamltree.Node) []*release {
	if metadata.Get("type").Text() == "library" {
		return nil
	}
	whole.chartID = cmp.Or(whole.chartID, chartID{chart: metadata.Get("name").Text(), version: metadata.Get("version").Text()})
	whole.folder = &chartFolder{templates: s.templatesBeside(values.File)}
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
		isEditedByItself := s.hasOwnValuesFile(values.File, r.chart) && values.Root.Get(key).IsEmpty()
		if isOn(dependency, values.Root) && !isEditedByItself {
			dependencies = append(dependencies, r)
		}
	}
	switch {
	case s.Config.Charts.IsCustom(whole.chart), s.isKnown(whole) && !wrapsNamesake, len(whole.folder.subcharts) == 0:
		return []*release{whole}
	case len(whole.folder.templates) == 0 || wrapsNamesake:
		return dependencies
	default:
		// The advice to make an entry for the whole chart covers the dependencies that have none.
		return append([]*release{whole}, slices.DeleteFunc(dependencies, func(r *release) bool { return !s.isKnown(r) })...)
	}
}

// isKnown reports whether a release's chart has an entry. One that cannot be read is reported when it is used.
func (s *Source) isKnown(r *release) bool {
	entry, err := s.lookUp(r.chartID)
	return entry != nil || err != nil
}

// isOn reports whether no condition in the values turns a dependency off.
func isOn(dependency, values *yamltree.Node) bool {
	for condition := range strings.SplitSeq(dependency.Get("condition").Text(), ",") {
		value := values.Get(strings.Split(strings.TrimSpace(condition), ".")...)
		if value.Type() == yamltree.Boolean {
			return value.Bool()
		}
	}
	return true
}

// hasOwnValuesFile reports whether a subchart is unpacked among the inputs, and so is edited by itself.
func (s *Source) hasOwnValuesFile(parent *workspace.File, subchart string) bool {
	return s.index.fileBeside(parent, path.Join("charts", subchart, "values.yaml")) != nil
}

func (s *Source) templatesBeside(values *workspace.File) map[string]*workspace.File {
	folder := path.Dir(pathOf(values)) + "/"
	templates := map[string]*workspace.File{}
	for _, file := range s.index.files {
		inner, isBelow := strings.CutPrefix(pathOf(file), folder)
		if isBelow && strings.Contains("/"+inner, "/templates/") {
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
func (f *chartFolder) spareTemplates(entry *chart.Entry, spared map[*workspace.File]bool) {
	needsEditing := map[string]bool{}
	for _, pod := range entry.Pods {
		for _, name := range pod.Files {
			needsEditing[name] = needsEditing[name] || !pod.IsReached()
		}
	}
	// An entry that has pods, and names no file for any, is taken to be for all files.
	isForAllFiles := len(entry.Pods) > 0 && len(needsEditing) == 0
	for name, file := range f.templates {
		needs, isNamed := needsEditing[name]
		if isForAllFiles || isNamed && !needs {
			spared[file] = true
		}
	}
}
