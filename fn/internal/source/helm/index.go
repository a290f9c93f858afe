package helm

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// index finds what a holder refers to among the inputs. It parses a sort of resource when the first is asked for.
// It is safe for concurrent use.
type index struct {
	files []*workspace.File

	// sources are the resources that say where a chart comes from, and configs the ConfigMaps and Secrets.
	sources, configs func() map[objectID][]*workspace.Resource
	// generators are the kustomizations that generate a ConfigMap or a Secret.
	generators func() []*workspace.Resource
	affixes    func() []affix
	byPath     func() map[string]*workspace.File
}

// objectID is what a reference to a resource has, but for the namespace.
type objectID struct{ kind, name string }

func newIndex(inputs *workspace.Workspace) *index {
	files := inputs.Files
	x := &index{files: files}
	x.sources = sync.OnceValue(func() map[objectID][]*workspace.Resource {
		return byName(inputs.OfKind("OCIRepository", "HelmChart", "HelmRepository", "HelmChartConfig"))
	})
	x.configs = sync.OnceValue(func() map[objectID][]*workspace.Resource {
		return byName(inputs.OfKind("ConfigMap", "Secret"))
	})
	x.generators = sync.OnceValue(func() []*workspace.Resource { return x.kustomizationsWith("Generator") })
	x.affixes = sync.OnceValue(x.findAffixes)
	x.byPath = sync.OnceValue(func() map[string]*workspace.File {
		byPath := map[string]*workspace.File{}
		for _, file := range files {
			byPath[pathOf(file)] = file
		}
		return byPath
	})
	return x
}

func byName(resources []*workspace.Resource) map[objectID][]*workspace.Resource {
	found := map[objectID][]*workspace.Resource{}
	for _, resource := range resources {
		id := objectID{resource.Header.Kind, resource.ID().Name}
		found[id] = append(found[id], resource)
	}
	return found
}

// kustomizationsWith parses the kustomizations that have a word in their text.
func (x *index) kustomizationsWith(word string) []*workspace.Resource {
	var found []*workspace.Resource
	for _, file := range x.files {
		if isKustomizationFile(file) && strings.Contains(file.Text, word) {
			documents, _ := file.Resources() // The reader of trees reports the faults.
			found = append(found, documents...)
		}
	}
	return found
}

func isKustomizationFile(file *workspace.File) bool {
	return krm.IsKustomizationName(path.Base(pathOf(file)))
}

// fileBeside finds the input at a path that starts at another input's folder.
func (x *index) fileBeside(file *workspace.File, relative string) *workspace.File {
	return x.byPath()[path.Join(path.Dir(pathOf(file)), relative)]
}

// fileInRepository finds the one input at a path that starts at the top of a repository.
func (x *index) fileInRepository(relative string) *workspace.File {
	suffix := path.Join("/", relative)
	var found *workspace.File
	for _, file := range x.files {
		if !strings.HasSuffix("/"+pathOf(file), suffix) {
			continue
		}
		if found != nil {
			return nil
		}
		found = file
	}
	return found
}

// pathOf is a file's place, with slashes.
func pathOf(file *workspace.File) string { return filepath.ToSlash(cmp.Or(file.Path, file.Name)) }

// originOf is the file that a resource is in, or that a host took it from.
func originOf(resource *workspace.Resource) string {
	if resource.FromHost {
		return krm.HostPath(resource.Root)
	}
	return pathOf(resource.File)
}

// nearest returns those of the candidates in a namespace that have the most folders in common with a resource.
// Kustomize may still set a namespace that is missing, so that matches any.
func nearest(candidates []*workspace.Resource, from *workspace.Resource, namespace string) []*workspace.Resource {
	var found []*workspace.Resource
	best := -1
	for _, candidate := range candidates {
		own := candidate.ID().Namespace
		if own != "" && namespace != "" && own != namespace {
			continue
		}
		score := closeness(originOf(candidate), originOf(from))
		switch {
		case score > best:
			best = score
			found = []*workspace.Resource{candidate}
		case score == best:
			found = append(found, candidate)
		}
	}
	// A build may have moved the resource, and what it refers to along with it, out of the namespace in their files.
	if len(found) == 0 && from.IsBuilt && namespace != "" && namespace == from.ID().Namespace {
		return nearest(candidates, from, "")
	}
	return found
}

// closeness grows with the number of names that two paths start with. Between equals, being in one folder wins.
func closeness(a, b string) int {
	first := strings.Split(a, "/")
	second := strings.Split(b, "/")
	shared := 0
	for shared < min(len(first), len(second)) && first[shared] == second[shared] {
		shared++
	}
	if path.Dir(a) == path.Dir(b) {
		return 2*shared + 1
	}
	return 2 * shared
}

func (id objectID) String() string { return "the " + id.kind + " " + id.name }
