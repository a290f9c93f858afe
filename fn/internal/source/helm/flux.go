package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// fluxReleases reads a HelmRelease.
func fluxReleases(x *index, resource *workspace.Resource) []*release {
	spec := resource.Root.Get("spec")
	r := x.fluxChart(resource)
	r.at = keys("spec")
	r.namespace = textOf(resource, spec.Get("targetNamespace"))
	r.helmName = fluxReleaseName(resource)
	r.holderNamespace = textOf(resource, resource.Root.Get("metadata", "namespace"))
	r.isFragment = spec.Get("chartRef") == nil && lacks(resource, keys("spec", "chart", "spec", "chart"))
	var targeted []*layer
	for _, reference := range spec.Get("valuesFrom").Items() {
		id := objectID{reference.Get("kind").Text(), resource.Template.TextOf(reference.Get("name"))}
		if targetPath := reference.Get("targetPath").Text(); targetPath != "" {
			targeted = append(targeted, hiddenSetting(id.String(), targetPath))
			continue
		}
		l := x.configLayer(resource, id, cmp.Or(reference.Get("valuesKey").Text(), "values.yaml"))
		l.isFoundByName = true
		r.layers = append(r.layers, l)
	}
	// An entry with a targetPath wins even over the release's own values.
	r.layers = slices.Concat(r.layers, stack{dataLayer(resource, keys("spec", "values")).asMain()}, targeted)
	return []*release{r}
}

// fluxReleaseName is "" for a name that Flux shortens with a hash.
func fluxReleaseName(resource *workspace.Resource) string {
	const maxLength = 53
	spec := resource.Root.Get("spec")
	name := textOf(resource, resource.Root.Get("metadata", "name"))
	if namespace := textOf(resource, spec.Get("targetNamespace")); namespace != "" {
		name = namespace + "-" + name
	}
	if name = cmp.Or(textOf(resource, spec.Get("releaseName")), name); len(name) > maxLength {
		return ""
	}
	return name
}

// fluxChart starts the release of a HelmRelease with its chart, and the files that are taken as the chart's values.
func (x *index) fluxChart(resource *workspace.Resource) *release {
	reference := resource.Root.Get("spec", "chartRef")
	if reference == nil {
		return x.chartInSpec(resource, resource.Root.Get("spec", "chart", "spec"))
	}
	id := objectID{reference.Get("kind").Text(), resource.Template.TextOf(reference.Get("name"))}
	id = x.asWritten(resource, id, x.hasSource)
	sources := x.sources()[id].nearest(resource, cmp.Or(reference.Get("namespace").Text(), resource.ID().Namespace))
	if len(sources.resources) == 0 {
		return &release{chartID: chartID{whyUnnamed: id.String() + ", which names its chart, is not among the inputs"}}
	}
	found := x.chartOfSource(sources.resources[0])
	sources.once.Do(func() {
		sources.differ = slices.ContainsFunc(sources.resources[1:], func(source *workspace.Resource) bool {
			other := x.chartOfSource(source)
			return other.chart != found.chart || other.folder != found.folder
		})
	})
	if sources.differ {
		return &release{chartID: chartID{whyUnnamed: "the inputs have " + id.String() + " more than once, with different charts"}}
	}
	return found
}

func (x *index) chartOfSource(source *workspace.Resource) *release {
	spec := source.Root.Get("spec")
	if source.Header.Kind == "HelmChart" {
		return x.chartInSpec(source, spec)
	}
	return &release{chartID: chartAt(source, spec.Get("url"), cmp.Or(spec.Get("ref", "semver"), spec.Get("ref", "tag")))}
}

// chartInSpec reads the spec of a Flux HelmChart, or the like of it in a HelmRelease.
func (x *index) chartInSpec(resource *workspace.Resource, spec *yamltree.Node) *release {
	location := resource.Template.TextOf(spec.Get("chart"))
	source := objectID{spec.Get("sourceRef", "kind").Text(), spec.Get("sourceRef", "name").Text()}
	r := &release{chartID: chartAt(resource, spec.Get("chart"), spec.Get("version"))}
	isFolder := (source.kind == "GitRepository" || source.kind == "Bucket") && !strings.HasSuffix(location, ".tgz")
	switch {
	case !isFolder:
		r.origin = source.name
		if repositories := x.sources()[source].nearest(resource, "").resources; len(repositories) > 0 {
			r.origin = repositories[0].Root.Get("spec", "url").Text()
			r.repository = r.origin
		}
	case !x.hasFluxSource(spec.Get("sourceRef")):
		r.chartID = chartInOtherRepository(source.String())
	default:
		r.chartID, r.folder = x.chartInGit(location)
	}
	for _, file := range spec.Get("valuesFiles").Items() {
		name := resource.Template.TextOf(file)
		switch {
		case r.folder != nil:
			// These files take the place of the chart's values.yaml.
			r.replacesDefaults = true
			for _, l := range x.layersAt(x.fromTop(name), name, spec.Get("ignoreMissingValuesFiles").Bool()) {
				l.isDefaults = true
				r.layers = append(r.layers, l)
				break // Flux reads only the first document.
			}
		case path.Base(name) != "values.yaml":
			r.layers = append(r.layers, hiddenLayer("the chart's file "+name))
		}
	}
	return r
}
