package helm

import (
	"cmp"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/gitops"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// index finds what a holder refers to. It parses a sort of resource when the first is asked for.
// A place is the real path of a file or a folder, with slashes.
// It is safe for concurrent use.
type index struct {
	inputs *workspace.Workspace
	// views are where references by name are looked up: the inputs and, for a holder outside them, the work tree.
	views []*workspace.Workspace

	// sources are the resources that say where a chart comes from.
	sources func() map[objectID]*namesakes
	configs func() *configs
	affixes func() []affix
	// includers has the helmfiles that list a file under bases.
	includers func() map[*workspace.File][]*workspace.File
	byPath    func() map[string]*workspace.File
	// templates has the inputs below each chart's templates, by the chart's folder and their paths in it.
	templates func() map[string]map[string]*workspace.File
}

// objectID is what a reference to a resource has, but for the namespace.
type objectID struct{ kind, name string }

func (id objectID) String() string { return "the " + id.kind + " " + id.name }

func newIndex(inputs *workspace.Workspace, around ...*workspace.Workspace) *index {
	x := &index{inputs: inputs, views: append([]*workspace.Workspace{inputs}, around...)}
	x.sources = sync.OnceValue(x.findSources)
	x.configs = sync.OnceValue(x.findConfigs)
	x.affixes = sync.OnceValue(x.findAffixes)
	x.includers = sync.OnceValue(x.findIncluders)
	x.templates = sync.OnceValue(x.findTemplates)
	x.byPath = sync.OnceValue(func() map[string]*workspace.File {
		byPath := map[string]*workspace.File{}
		for _, file := range inputs.Files {
			byPath[pathOf(file)] = file
		}
		return byPath
	})
	return x
}

func (x *index) findSources() map[objectID]*namesakes {
	found := map[objectID]*namesakes{}
	for _, view := range x.views {
		for _, resource := range view.OfKind("OCIRepository", "HelmChart", "HelmRepository", "HelmChartConfig") {
			id := objectID{resource.Header.Kind, resource.ID().Name}
			found[id] = found[id].with(resource)
		}
	}
	return found
}

// documentsWith parses the files of a sort that have a word in their text. Others report their faults.
func (x *index) documentsWith(word string, isOfSort func(*workspace.File) bool) []*workspace.Resource {
	var found []*workspace.Resource
	for _, view := range x.views {
		for _, file := range view.Files {
			if isOfSort(file) && strings.Contains(file.Text, word) {
				documents, _ := file.Resources()
				found = append(found, documents...)
			}
		}
	}
	return found
}

func isKustomizationFile(file *workspace.File) bool {
	return krm.IsKustomizationName(path.Base(pathOf(file)))
}

// fileAt finds an input, or else a file on disk. It is nil if there is neither.
func (x *index) fileAt(place string) *workspace.File {
	if file := x.byPath()[place]; file != nil || !x.isOnDisk(place) {
		return file
	}
	resolved, err := filepath.EvalSymlinks(filepath.FromSlash(place))
	if err != nil {
		return nil
	}
	return x.inputs.FileAt(resolved)
}

// isOnDisk reports whether a place lies in the repository. If it has no file there, that file does not exist.
func (x *index) isOnDisk(place string) bool {
	top := x.inputs.Repository.Top.Path
	below, err := filepath.Rel(top, filepath.FromSlash(place))
	return top != "" && err == nil && filepath.IsLocal(below)
}

// fromTop is the place of a path that starts at the top of the repository, or "" if the inputs lie in none.
func (x *index) fromTop(relative string) string {
	repository := &x.inputs.Repository
	if found, exists := repository.Locate(relative); exists {
		return filepath.ToSlash(found.Path)
	}
	if repository.Top.Path == "" || !filepath.IsLocal(path.Join(".", relative)) {
		return ""
	}
	return path.Join(filepath.ToSlash(repository.Top.Path), relative)
}

// isThisRepository asks the inputs and then the rest of the work tree, as either may have Flux's sources.
func (x *index) isThisRepository(is func(*gitops.Repository) bool) bool {
	return is(gitops.Of(x.inputs)) || is(gitops.Of(x.inputs.Outside()))
}

func (x *index) hasURL(url string) bool {
	return x.isThisRepository(func(r *gitops.Repository) bool { return r.HasURL(url) })
}

func (x *index) hasFluxSource(reference *yamltree.Node) bool {
	return x.isThisRepository(func(r *gitops.Repository) bool { return r.HasFluxSource(reference) })
}

// pathOf is a file's place.
func pathOf(file *workspace.File) string { return filepath.ToSlash(cmp.Or(file.Path, file.Name)) }

// beside is the place of a path that starts at a file's folder.
func beside(file *workspace.File, relative string) string {
	if path.IsAbs(relative) {
		return relative
	}
	return path.Join(path.Dir(pathOf(file)), relative)
}

// isPattern reports whether a path is only known when it is deployed.
func isPattern(text string) bool {
	return strings.ContainsAny(text, "{*") || strings.Contains(text, "://")
}

// hasAny reports whether a text has one of the words.
func hasAny(text string, words ...string) bool {
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}
