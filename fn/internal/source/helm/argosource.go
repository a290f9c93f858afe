package helm

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/gitops"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// argoSource is one source of an Application, or of those that an ApplicationSet's generator makes.
type argoSource struct {
	resource *workspace.Resource
	// paths lead to the mappings that make it up. The first that has a field decides it.
	paths []yamltree.Path
	// siblings are all sources of its Application.
	siblings  []yamltree.Path
	namespace *yamltree.Node
	// variant tells it from the same source under other generators.
	variant string
	// needsText is set if a valuesObject would make Argo CD ignore a generator's values.
	needsText bool
}

// argoSources lists the sources as each generator's template leaves them.
func argoSources(resource *workspace.Resource) []argoSource {
	root := resource.Root
	own := gitops.ArgoSources(resource)
	namespace := root.At(gitops.ArgoSpec(resource)).Get("destination", "namespace")
	templates, isOwnUsed := generatorTemplates(root, keys("spec", "generators"))
	needsText := slices.ContainsFunc(templates, func(spec yamltree.Path) bool { return !root.At(spec).Get("source", "helm", "values").IsNull() })
	if isOwnUsed {
		templates = slices.Insert(templates, 0, nil)
	}
	var sources []argoSource
	for _, spec := range templates {
		var over *yamltree.Node
		if spec != nil {
			over = root.At(spec)
		}
		siblings := own
		if list := over.Get("sources").Items(); len(list) > 0 {
			siblings = nil
			for i := range list {
				siblings = append(siblings, spec.Child("sources").Item(i))
			}
		} else if len(own) == 0 && over.Get("source").IsMapping() {
			siblings = []yamltree.Path{spec.Child("source")}
		}
		for _, at := range siblings {
			source := argoSource{resource: resource, paths: []yamltree.Path{at}, siblings: siblings, variant: spec.String(), needsText: needsText}
			source.namespace = cmp.Or(over.Get("destination", "namespace"), namespace)
			if over.Get("source").IsMapping() && at[len(at)-1].Key == "source" {
				source.paths = []yamltree.Path{spec.Child("source"), at}
			}
			sources = append(sources, source)
		}
	}
	return sources
}

// generatorTemplates leads to the spec in each generator's template that has a say in a release. It also reports
// whether an Application may be made without any.
func generatorTemplates(root *yamltree.Node, list yamltree.Path) (specs []yamltree.Path, isOwnUsed bool) {
	for i, item := range root.At(list).Items() {
		for kind, generator := range item.Entries() {
			if kind.Value == "selector" {
				continue
			}
			at := list.Item(i).Child(kind.Value)
			spec := generator.Get("template", "spec")
			if spec.Get("source").IsEmpty() && spec.Get("sources").IsEmpty() && spec.Get("destination", "namespace").IsEmpty() {
				isOwnUsed = true
			} else {
				specs = append(specs, at.Child("template", "spec"))
			}
			// Argo CD may pass over the templates within a matrix or a merge, so they come on top of the others.
			nested, _ := generatorTemplates(root, at.Child("generators"))
			specs = append(specs, nested...)
		}
	}
	return specs, isOwnUsed || len(specs) == 0
}

// get returns a field. An empty one does not replace that of the ApplicationSet's template.
func (s argoSource) get(names ...string) *yamltree.Node {
	var value *yamltree.Node
	for _, at := range s.paths {
		value = cmp.Or(s.resource.Root.At(at).Get(names...), value)
		if !chart.IsBlank(value) {
			break
		}
	}
	return value
}

// ownerOfValues leads to the mapping whose inline values count. Without any, that is the ApplicationSet's own.
func (s argoSource) ownerOfValues() yamltree.Path {
	for _, field := range []string{"valuesObject", "values"} {
		for _, at := range s.paths {
			if value := s.resource.Root.At(at).Get("helm", field); value.IsMapping() || !chart.IsBlank(value) {
				return at
			}
		}
	}
	return s.paths[len(s.paths)-1]
}

// repositoryOf is the URL of the source that has a ref, or "".
func (s argoSource) repositoryOf(ref string) string {
	for _, at := range s.siblings {
		if source := s.resource.Root.At(at); source.Get("ref").Text() == ref {
			return source.Get("repoURL").Text()
		}
	}
	return ""
}
