package helm

import (
	"cmp"
	"path"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// kustomizationReleases reads the helmCharts of a kustomization.
func kustomizationReleases(x *index, resource *workspace.Resource) []*release {
	var releases []*release
	for i, item := range resource.Root.Get("helmCharts").Items() {
		if !item.IsMapping() {
			continue
		}
		r := &release{at: keys("helmCharts").Item(i), chartID: chartAt(resource, item.Get("name"), item.Get("version"))}
		r.origin = item.Get("repo").Text()
		r.repository = r.origin
		r.helmName = textOf(resource, item.Get("releaseName"))
		if r.origin == "" {
			home := cmp.Or(resource.Root.Get("helmGlobals", "chartHome").Text(), "charts")
			if folder := x.folderAt(beside(resource.File, path.Join(home, item.Get("name").Text()))); folder != nil {
				r.chartID, r.folder = folder.id, folder
			}
		}
		r.name = textOf(resource, cmp.Or(item.Get("releaseName"), item.Get("name")))
		r.namespace = textOf(resource, cmp.Or(resource.Root.Get("namespace"), item.Get("namespace")))
		r.layers = x.kustomizationLayers(resource, r)
		releases = append(releases, r)
	}
	return releases
}

func (x *index) kustomizationLayers(resource *workspace.Resource, r *release) stack {
	at := r.at
	item := resource.Root.At(at)
	listed := func(file *yamltree.Node) []*layer {
		return x.layersAt(beside(resource.File, file.Text()), file.Text(), false)
	}
	inline := dataLayer(resource, at.Child("valuesInline")).asMain()
	// Kustomize merges the inline values into the file itself, where a null only deletes the file's key.
	inline.dropsNulls = true
	var file stack
	if name := item.Get("valuesFile"); name.Text() != "" {
		file = listed(name)
	} else if item.Get("valuesMerge").Text() == "merge" && r.folder != nil && r.folder.values != nil {
		file = fileLayers(r.folder.values, "the chart's values.yaml")
	}
	var layers stack
	switch merge := item.Get("valuesMerge").Text(); {
	case merge == "replace" && !inline.input.IsEmpty():
		layers = stack{inline}
	case merge == "replace" && file != nil:
		// The first inline value would take the place of the whole file.
		layers = file
	case merge == "merge" && file != nil:
		layers = slices.Concat(stack{inline}, file)
	case merge == "merge":
		layers = stack{inline, hiddenLayer("the chart's values.yaml, which wins under valuesMerge: merge,")}
	default:
		layers = slices.Concat(file, stack{inline})
	}
	for _, name := range item.Get("additionalValuesFiles").Items() {
		layers = append(layers, listed(name)...)
	}
	return layers
}

// hasCharts reports whether a resource is a kustomization with helmCharts. It need not say its kind.
func (s *Source) hasCharts(resource *workspace.Resource) bool {
	if !slices.ContainsFunc(resource.Root.Get("helmCharts").Items(), (*yamltree.Node).IsMapping) {
		return false
	}
	group, _ := resource.Header.GroupVersion()
	isKustomization := group == krm.KustomizeGroup || group == "" && isKustomizationFile(resource.File)
	return isKustomization && !s.Config.Catalogue.IsCustom(krm.KustomizeGroup, "Kustomization")
}
