package helm

import (
	"cmp"
	"path"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// fluxReleases reads a HelmRelease.
func fluxReleases(x *index, resource *workspace.Resource) []*release {
	spec := resource.Root.Get("spec")
	r := &release{at: keys("spec"), namespace: textOf(resource, spec.Get("targetNamespace"))}
	var valuesFiles *yamltree.Node
	r.chartID, valuesFiles = x.fluxChart(resource)
	for _, file := range valuesFiles.Items() {
		if path.Base(file.Text()) != "values.yaml" {
			r.layers = append(r.layers, hiddenLayer("the chart's file "+file.Text()))
		}
	}
	var targeted []*layer
	for _, reference := range spec.Get("valuesFrom").Items() {
		id := objectID{reference.Get("kind").Text(), resource.Template.TextOf(reference.Get("name"))}
		if targetPath := reference.Get("targetPath").Text(); targetPath != "" {
			targeted = append(targeted, hiddenSetting(id.String(), targetPath))
			continue
		}
		key := cmp.Or(reference.Get("valuesKey").Text(), "values.yaml")
		r.layers = append(r.layers, x.configLayers(resource, id, key)...)
	}
	// An entry with a targetPath wins even over the release's own values.
	r.layers = slices.Concat(r.layers, stack{dataLayer(resource, keys("spec", "values")).asMain()}, targeted)
	return []*release{r}
}

// fluxChart identifies a HelmRelease's chart, and lists the files in it that are taken as values.
func (x *index) fluxChart(resource *workspace.Resource) (chartID, *yamltree.Node) {
	reference := resource.Root.Get("spec", "chartRef")
	if reference == nil {
		spec := resource.Root.Get("spec", "chart", "spec")
		return x.chartInSpec(resource, spec), spec.Get("valuesFiles")
	}
	id := objectID{reference.Get("kind").Text(), resource.Template.TextOf(reference.Get("name"))}
	id = x.asWritten(resource, id, x.hasSource)
	namespace := cmp.Or(reference.Get("namespace").Text(), resource.ID().Namespace)
	sources := nearest(x.sources()[id], resource, namespace)
	if len(sources) == 0 {
		return chartID{whyUnnamed: id.String() + ", which names its chart, is not among the inputs"}, nil
	}
	found := x.chartOfSource(sources[0])
	for _, other := range sources[1:] {
		if x.chartOfSource(other).chart != found.chart {
			return chartID{whyUnnamed: "the inputs have " + id.String() + " more than once, with different charts"}, nil
		}
	}
	return found, sources[0].Root.Get("spec", "valuesFiles")
}

func (x *index) chartOfSource(source *workspace.Resource) chartID {
	spec := source.Root.Get("spec")
	if source.Header.Kind == "HelmChart" {
		return x.chartInSpec(source, spec)
	}
	return chartAt(source, spec.Get("url"), cmp.Or(spec.Get("ref", "semver"), spec.Get("ref", "tag")))
}

// chartInSpec reads the spec of a Flux HelmChart, or the like of it in a HelmRelease.
func (x *index) chartInSpec(resource *workspace.Resource, spec *yamltree.Node) chartID {
	id := chartAt(resource, spec.Get("chart"), spec.Get("version"))
	source := objectID{spec.Get("sourceRef", "kind").Text(), spec.Get("sourceRef", "name").Text()}
	id.origin = source.name
	if repositories := nearest(x.sources()[source], resource, ""); len(repositories) > 0 {
		id.origin = repositories[0].Root.Get("spec", "url").Text()
	}
	return id
}
