// Package gitops reads what Flux and Argo CD resources say of where their manifests are.
package gitops

import (
	"regexp"
	"strings"
	"sync"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// The API groups.
const (
	FluxKustomizeGroup = "kustomize.toolkit.fluxcd.io"
	ArgoGroup          = "argoproj.io"
)

// fluxSystem is the name of the source that Flux is installed from.
const fluxSystem = "flux-system"

// Repository tells the repository that the inputs lie in from others.
type Repository struct {
	urls map[string]bool
	// fluxSources are the names of the GitRepository resources that have one of the URLs.
	fluxSources map[string]bool
}

// Of goes by the work tree's remotes, and by Flux's own source among the inputs.
func Of(inputs *workspace.Workspace) *Repository {
	for inputs.Outer != nil {
		inputs = inputs.Outer
	}
	type thisRepository struct{}
	return workspace.Index(inputs, thisRepository{}, func() *Repository {
		r := &Repository{urls: map[string]bool{}, fluxSources: map[string]bool{fluxSystem: true}}
		for _, url := range inputs.Repository.Remotes {
			r.urls[canonicalURL(url)] = true
		}
		sources := inputs.OfKind("GitRepository")
		for _, source := range sources {
			if url := source.Root.Get("spec", "url").Text(); url != "" && source.ID().Name == fluxSystem {
				r.urls[canonicalURL(url)] = true
			}
		}
		for _, source := range sources {
			if r.HasURL(source.Root.Get("spec", "url").Text()) {
				r.fluxSources[source.ID().Name] = true
			}
		}
		return r
	})
}

// HasURL reports whether a URL is this repository's, in any of Git's spellings.
func (r *Repository) HasURL(url string) bool { return r.urls[canonicalURL(url)] }

// HasFluxSource reports whether a Flux sourceRef names this repository.
func (r *Repository) HasFluxSource(reference *yamltree.Node) bool {
	name := reference.Get("name").Text()
	return name == fluxSystem || reference.Get("kind").Text() == "GitRepository" && r.fluxSources[name]
}

// gitURL has the host and the path of a URL, or of Git's short form for SSH.
var gitURL = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:[a-z+]+://)?(?:[^@/]+@)?([^:/]*)(?::\d+/|[:/])/*(.*?)(?:\.git)?/*$`)
})

func canonicalURL(url string) string {
	url = strings.ToLower(strings.TrimSpace(url))
	if match := gitURL().FindStringSubmatch(url); match != nil {
		return match[1] + "/" + match[2]
	}
	return url
}

// ArgoSpec leads to the spec of an Application, or of those that an ApplicationSet makes.
func ArgoSpec(resource *workspace.Resource) yamltree.Path {
	if resource.Header.Kind == "ApplicationSet" {
		return yamltree.Path{}.Child("spec", "template", "spec")
	}
	return yamltree.Path{}.Child("spec")
}

// ArgoSources leads to each source of an Application or ApplicationSet.
func ArgoSources(resource *workspace.Resource) []yamltree.Path {
	spec := ArgoSpec(resource)
	if dry := spec.Child("sourceHydrator", "drySource"); resource.Root.At(dry).IsMapping() {
		return []yamltree.Path{dry}
	}
	var sources []yamltree.Path
	for i := range resource.Root.At(spec).Get("sources").Items() {
		sources = append(sources, spec.Child("sources").Item(i))
	}
	// Argo CD ignores source beside sources.
	if len(sources) == 0 && resource.Root.At(spec).Get("source").IsMapping() {
		sources = append(sources, spec.Child("source"))
	}
	return sources
}
