package helm

import (
	"cmp"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
)

// index finds what a carrier refers to among the inputs. It parses a sort of resource when the first is asked for.
// It is safe for concurrent use.
type index struct {
	files manifest.Files

	// sources are the resources that say where a chart comes from, and configs the ConfigMaps and Secrets.
	sources, configs func() map[objectID][]*manifest.Resource
	// generators are the kustomizations that generate a ConfigMap or a Secret.
	generators func() []*manifest.Resource
	affixes    func() []affix
	byPath     func() map[string]*manifest.File

	lock sync.Mutex
	// parsed holds the documents of the files that have been asked for as values.
	parsed map[*manifest.File][]*manifest.Resource
	// isSealed is set once the inputs are being edited, and a file without a document can no longer be given one.
	isSealed bool
}

// objectID is what a reference to a resource has, but for the namespace.
type objectID struct{ kind, name string }

func newIndex(files manifest.Files) *index {
	x := &index{files: files, parsed: map[*manifest.File][]*manifest.Resource{}}
	x.sources = sync.OnceValue(func() map[objectID][]*manifest.Resource {
		return byName(files.OfKind("OCIRepository", "HelmChart", "HelmRepository", "HelmChartConfig"))
	})
	x.configs = sync.OnceValue(func() map[objectID][]*manifest.Resource {
		return byName(files.OfKind("ConfigMap", "Secret"))
	})
	x.generators = sync.OnceValue(x.findGenerators)
	x.affixes = sync.OnceValue(x.findAffixes)
	x.byPath = sync.OnceValue(func() map[string]*manifest.File {
		byPath := map[string]*manifest.File{}
		for _, file := range files {
			byPath[pathOf(file)] = file
		}
		return byPath
	})
	return x
}

func byName(resources []*manifest.Resource) map[objectID][]*manifest.Resource {
	found := map[objectID][]*manifest.Resource{}
	for _, resource := range resources {
		id := objectID{resource.Header.Kind, resource.ID().Name}
		found[id] = append(found[id], resource)
	}
	return found
}

func (x *index) findGenerators() []*manifest.Resource {
	var found []*manifest.Resource
	for _, file := range x.files {
		if isKustomizationFile(file) && strings.Contains(file.Text, "Generator") {
			found = append(found, x.documentsOf(file)...)
		}
	}
	return found
}

func isKustomizationFile(file *manifest.File) bool {
	return krm.IsKustomizationName(path.Base(pathOf(file)))
}

// documentsOf parses a file once, so that all who ask for it get the same resources.
func (x *index) documentsOf(file *manifest.File) []*manifest.Resource {
	x.lock.Lock()
	defer x.lock.Unlock()
	documents, isParsed := x.parsed[file]
	if !isParsed && (!x.isSealed || len(file.Documents) > 0) {
		documents = file.Resources()
		x.parsed[file] = documents
	}
	return documents
}

// fileBeside finds the input at a path that starts at another input's folder.
func (x *index) fileBeside(file *manifest.File, relative string) *manifest.File {
	return x.byPath()[path.Join(path.Dir(pathOf(file)), relative)]
}

// fileInRepository finds the one input at a path that starts at the top of a repository.
func (x *index) fileInRepository(relative string) *manifest.File {
	suffix := path.Join("/", relative)
	var found *manifest.File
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
func pathOf(file *manifest.File) string { return filepath.ToSlash(cmp.Or(file.Path, file.Name)) }

// originOf is the file that a resource is in, or that a host took it from.
func originOf(resource *manifest.Resource) string {
	if resource.FromHost {
		return krm.HostPath(resource.Root)
	}
	return pathOf(resource.File)
}

// nearest returns those of the candidates in a namespace that have the most folders in common with a resource.
// Kustomize may still set a namespace that is missing, so that matches any.
func nearest(candidates []*manifest.Resource, from *manifest.Resource, namespace string) []*manifest.Resource {
	var found []*manifest.Resource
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
			found = []*manifest.Resource{candidate}
		case score == best:
			found = append(found, candidate)
		}
	}
	// A build may have moved the resource, and what it refers to along with it, out of the namespace in their files.
	if len(found) == 0 && isBuilt(from) && namespace != "" && namespace == from.ID().Namespace {
		return nearest(candidates, from, "")
	}
	return found
}

// isBuilt reports whether a resource is a part of a kustomize build.
func isBuilt(resource *manifest.Resource) bool { return resource.Choices != nil }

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
