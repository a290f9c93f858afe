package helm

import (
	"cmp"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// k3sReleases reads a HelmChart of k3s and RKE2. A HelmChartConfig of the same name wins over it.
func k3sReleases(x *index, resource *workspace.Resource) []*release {
	spec := resource.Root.Get("spec")
	r := &release{at: keys("spec"), namespace: textOf(resource, spec.Get("targetNamespace"))}
	r.chartID = chartAt(resource, spec.Get("chart"), spec.Get("version"))
	r.origin = cmp.Or(spec.Get("repo").Text(), r.origin)
	r.repository = cmp.Or(spec.Get("repo").Text(), r.repository)
	r.helmName = textOf(resource, resource.Root.Get("metadata", "name"))
	r.layers = k3sLayers(resource)
	r.layers[0].isMain = true
	id := objectID{"HelmChartConfig", resource.ID().Name}
	for _, config := range x.sources()[id].nearest(resource, resource.ID().Namespace).resources {
		for _, l := range k3sLayers(config) {
			l.name += " of " + id.String()
			l.isFoundByName = true
			r.layers = append(r.layers, l)
		}
	}
	var settings []setting
	for name, value := range spec.Get("set").Entries() {
		settings = append(settings, setting{name: name.Value, value: value})
	}
	r.layers = append(r.layers, settingsLayers("spec.set", settings)...)
	return []*release{r}
}

// k3sConfigReleases reads a HelmChartConfig whose HelmChart is not among the inputs, such as one that k3s brings.
func k3sConfigReleases(x *index, resource *workspace.Resource) []*release {
	id := objectID{"HelmChart", resource.ID().Name}
	if len(x.sources()[id].nearest(resource, resource.ID().Namespace).resources) > 0 {
		return nil
	}
	own := k3sLayers(resource)
	own[0].isMain = true
	return []*release{{
		at:      keys("spec"),
		chartID: chartID{whyUnnamed: id.String() + ", which names its chart, is not among the inputs"},
		layers:  slices.Concat(stack{hiddenLayer(id.String())}, own),
	}}
}

func k3sLayers(resource *workspace.Resource) stack {
	spec := resource.Root.Get("spec")
	layers := stack{textLayer(resource, keys("spec", "valuesContent"), "")}
	if spec.Get("values") != nil {
		layers = append(layers, dataLayer(resource, keys("spec", "values")))
	}
	for _, secret := range spec.Get("valuesSecrets").Items() {
		layers = append(layers, hiddenLayer(objectID{"Secret", secret.Get("name").Text()}.String()))
	}
	return layers
}
