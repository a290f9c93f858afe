package helm

import (
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/store"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// chartFolder is a chart that lies unpacked among the inputs, or in their repository. Each has only one.
type chartFolder struct {
	// path is its place, as pathOf gives it, and name is what the user would call that.
	path, name string
	// id is what its Chart.yaml says.
	id           chartID
	isLibrary    bool
	dependencies []dependency
	// values is its values.yaml, or nil.
	values *workspace.File
	// templates are the chart's templates among the inputs, by their paths in the chart.
	templates    map[string]*workspace.File
	hasTemplates bool
}

// isGiven reports whether a chart's values.yaml is among the inputs.
func (f *chartFolder) isGiven() bool { return f != nil && f.values != nil && !f.values.IsOutside }

func (f *chartFolder) hasLocalDependency() bool {
	return f != nil && slices.ContainsFunc(f.dependencies, func(d dependency) bool { return d.place != "" })
}

// folderAt is nil if there is no Chart.yaml at a place.
func (x *index) folderAt(place string) *chartFolder {
	type folderAt string
	return workspace.Index(x.inputs, folderAt(place), func() *chartFolder {
		metadata := x.fileAt(path.Join(place, "Chart.yaml"))
		if place == "" || metadata == nil {
			return nil
		}
		if resolved, err := filepath.EvalSymlinks(place); err == nil && x.isOnDisk(place) && filepath.ToSlash(resolved) != place {
			return x.folderAt(filepath.ToSlash(resolved))
		}
		return x.readFolder(place, metadata)
	})
}

func (x *index) readFolder(place string, metadata *workspace.File) *chartFolder {
	f := &chartFolder{path: place, name: filepath.Dir(metadata.Name), values: x.fileAt(path.Join(place, "values.yaml")), templates: x.templates()[place]}
	f.hasTemplates = len(f.templates) > 0 || len(x.namesIn(path.Join(place, "templates"))) > 0
	documents, faults := metadata.Resources()
	if len(faults) > 0 || len(documents) == 0 || documents[0].Root.Get("name").Text() == "" {
		f.id = chartID{whyUnnamed: metadata.Name + " does not parse, or has no name"}
		return f
	}
	declares := documents[0]
	f.id = chartID{chart: declares.Root.Get("name").Text(), version: declares.Root.Get("version").Text()}
	f.isLibrary = declares.Root.Get("type").Text() == "library"
	if requirements := x.fileAt(path.Join(place, "requirements.yaml")); requirements != nil {
		if documents, _ := requirements.Resources(); len(documents) > 0 { // Helm refuses a chart with a faulty one.
			declares = documents[0]
		}
	}
	vendored := x.namesIn(path.Join(place, "charts"))
	for _, item := range declares.Root.Get("dependencies").Items() {
		text := func(key string) string { return declares.Template.TextOf(item.Get(key)) }
		d := newDependency(render.Dependency{
			Name: text("name"), Version: text("version"), Repository: text("repository"), Alias: text("alias"), Condition: text("condition"),
		})
		d.place = path.Join(place, "charts", d.chart)
		if relative, isLocal := strings.CutPrefix(d.origin, "file://"); isLocal && x.fileAt(path.Join(d.place, "Chart.yaml")) == nil {
			d.place = path.Join(place, relative)
		}
		isArchive := func(name string) bool {
			packed, _, _ := store.ParseArchiveName(name)
			return packed == d.chart
		}
		if d.chart == "" || slices.ContainsFunc(vendored, isArchive) {
			d.place = ""
		}
		f.dependencies = append(f.dependencies, d)
	}
	return f
}

// namesIn lists a folder of the repository. One that cannot be read has nothing to deploy.
func (x *index) namesIn(place string) []string {
	if !x.isOnDisk(place) {
		return nil
	}
	entries, _ := os.ReadDir(filepath.FromSlash(place))
	return lists.Map(entries, os.DirEntry.Name)
}

func (x *index) hasKustomization(place string) bool {
	return slices.ContainsFunc(x.namesIn(place), krm.IsKustomizationName)
}

// chartInGit finds the chart at a path from the top of this repository. A folder's name does not tell the chart,
// as it often holds another that only wraps it.
func (x *index) chartInGit(location string) (chartID, *chartFolder) {
	if isPattern(location) {
		return chartID{whyUnnamed: "a template expression decides its chart"}, nil
	}
	return x.chartIn(x.fromTop(location), location)
}

func (x *index) chartIn(place, name string) (chartID, *chartFolder) {
	folder := x.folderAt(place)
	if folder == nil {
		return chartID{whyUnnamed: "no Chart.yaml was found in " + name}, nil
	}
	return folder.id, folder
}

// chartOfTemplate is nil for a file that is not in the templates of a chart.
func (x *index) chartOfTemplate(file *workspace.File) *chartFolder {
	place := pathOf(file)
	last := strings.LastIndex(place, "/templates/")
	if last < 0 {
		return nil
	}
	return x.folderAt(path.Clean(place[:last]))
}

func (x *index) findTemplates() map[string]map[string]*workspace.File {
	byFolder := map[string]map[string]*workspace.File{}
	for _, file := range x.inputs.Files {
		place := pathOf(file)
		last := strings.LastIndex("/"+place, "/templates/")
		if last < 0 {
			continue
		}
		// The templates of a subchart are also those of the charts around it.
		for folder := path.Clean(place[:last]); ; folder = path.Dir(folder) {
			if byFolder[folder] == nil {
				byFolder[folder] = map[string]*workspace.File{}
			}
			byFolder[folder][strings.TrimPrefix(place, folder+"/")] = file
			if path.Dir(folder) == folder {
				break
			}
		}
	}
	return byFolder
}

// ownEntry is an entry as the chart's own values.yaml sees it: what that file lacks has no default.
func (f *chartFolder) ownEntry(entry *chart.Entry) *chart.Entry {
	own := *entry
	own.Defaults = nil
	for _, d := range f.dependencies {
		own.Defaults = own.Defaults.Set(d.key, entry.Defaults.Get(d.key))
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
