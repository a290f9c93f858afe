package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// carrierKind is a kind of resource that describes releases.
type carrierKind struct {
	group, kind string
	releases    func(*index, *manifest.Resource) []*release
}

// carrierKinds lacks the kustomization, which needs no kind.
var carrierKinds = []carrierKind{
	{"helm.toolkit.fluxcd.io", "HelmRelease", fluxReleases},
	{"argoproj.io", "Application", argoReleases},
	{"argoproj.io", "ApplicationSet", argoReleases},
	{"helm.cattle.io", "HelmChart", k3sReleases},
	{"helm.cattle.io", "HelmChartConfig", k3sConfigReleases},
}

// textOf is a scalar's text for selectors.
func textOf(resource *manifest.Resource, n *yamltree.Node) string {
	if resource.Template.Opaque(n) {
		return policy.Unknown
	}
	return n.Text()
}

// argoReleases reads each source of an Application or an ApplicationSet that installs a chart.
func argoReleases(x *index, resource *manifest.Resource) []*release {
	spec := keys("spec")
	if resource.Header.Kind == "ApplicationSet" {
		spec = keys("spec", "template", "spec")
	}
	var sources []yamltree.Path
	for i := range resource.Root.At(spec).Get("sources").Items() {
		sources = append(sources, spec.Child("sources").Item(i))
	}
	// Argo CD ignores source beside sources.
	if len(sources) == 0 {
		sources = append(sources, spec.Child("source"))
	}
	var releases []*release
	for _, at := range sources {
		source := resource.Root.At(at)
		if source.Get("chart").IsNull() && source.Get("helm") == nil {
			continue
		}
		namespace := cmp.Or(source.Get("helm", "namespace"), resource.Root.At(spec).Get("destination", "namespace"))
		r := &release{chartID: argoChart(resource, source), at: at, namespace: textOf(resource, namespace)}
		r.layers = x.argoLayers(resource, at)
		if resource.Header.Kind == "ApplicationSet" && strings.Contains(resource.Root.Get("spec", "templatePatch").Text(), "helm") {
			r.layers = append(r.layers, hiddenLayer("spec.templatePatch", nil))
		}
		releases = append(releases, r)
	}
	return releases
}

func argoChart(resource *manifest.Resource, source *yamltree.Node) chartID {
	repository := source.Get("repoURL")
	location := source.Get("chart")
	if location.IsNull() && strings.HasPrefix(repository.Text(), "oci://") {
		location = repository
	}
	if location.IsNull() {
		// A folder named after a chart often holds another that only wraps it.
		return chartID{unnamed: "its chart is a folder in Git"}
	}
	id := chartAt(resource, location, source.Get("targetRevision"))
	id.origin = repository.Text()
	return id
}

func (x *index) argoLayers(resource *manifest.Resource, at yamltree.Path) stack {
	source := resource.Root.At(at)
	helm := source.Get("helm")
	var layers stack
	for _, file := range helm.Get("valueFiles").Items() {
		layers = append(layers, x.argoFileLayers(source, resource.Template.TextOf(file))...)
	}
	// Argo CD ignores the text beside an object.
	if helm.Get("valuesObject").IsNull() && !helm.Get("values").IsNull() {
		layers = append(layers, textLayer(resource, at.Child("helm", "values")).asMain())
	} else {
		object := dataLayer(resource, at.Child("helm", "valuesObject")).asMain()
		// kubectl apply takes a null for the deletion of the key from the Application.
		object.dropsNulls = true
		layers = append(layers, object)
	}
	var settings [][2]*yamltree.Node
	for _, parameter := range slices.Concat(helm.Get("parameters").Items(), helm.Get("fileParameters").Items()) {
		settings = append(settings, [2]*yamltree.Node{parameter.Get("name"), parameter.Get("value")})
	}
	return append(layers, settingsLayers("helm.parameters", settings)...)
}

// argoFileLayers finds an entry of valueFiles. It starts at another source's repository, or at the chart.
func (x *index) argoFileLayers(source *yamltree.Node, file string) []*layer {
	name := "the file " + file
	reference, inRepository, _ := strings.Cut(file, "/")
	isInGit := source.Get("chart").IsNull()
	switch {
	case strings.ContainsAny(file, "{*") || strings.Contains(file, "://"):
		return x.fileLayers(nil, name)
	case strings.HasPrefix(reference, "$") || isInGit && reference == "":
		return x.fileLayers(x.fileInRepository(inRepository), name)
	case path.Clean(file) == "values.yaml":
		// These are the chart's defaults.
		return nil
	case isInGit:
		return x.fileLayers(x.fileInRepository(path.Join(source.Get("path").Text(), file)), name)
	default:
		return x.fileLayers(nil, name)
	}
}

// k3sReleases reads a HelmChart of k3s and RKE2. A HelmChartConfig of the same name wins over it.
func k3sReleases(x *index, resource *manifest.Resource) []*release {
	spec := resource.Root.Get("spec")
	r := &release{at: keys("spec"), namespace: textOf(resource, spec.Get("targetNamespace"))}
	r.chartID = chartAt(resource, spec.Get("chart"), spec.Get("version"))
	r.origin += " " + spec.Get("repo").Text()
	r.layers = k3sLayers(resource)
	r.layers[0].isMain = true
	id := objectID{"HelmChartConfig", resource.ID().Name}
	for _, config := range nearest(x.sources()[id], resource, resource.ID().Namespace) {
		for _, l := range k3sLayers(config) {
			l.name += " of " + id.String()
			r.layers = append(r.layers, l)
		}
	}
	var settings [][2]*yamltree.Node
	for name, value := range spec.Get("set").Entries() {
		settings = append(settings, [2]*yamltree.Node{name, value})
	}
	r.layers = append(r.layers, settingsLayers("spec.set", settings)...)
	return []*release{r}
}

// k3sConfigReleases reads a HelmChartConfig whose HelmChart is not among the inputs, such as one that k3s brings.
func k3sConfigReleases(x *index, resource *manifest.Resource) []*release {
	id := objectID{"HelmChart", resource.ID().Name}
	if len(nearest(x.sources()[id], resource, resource.ID().Namespace)) > 0 {
		return nil
	}
	own := k3sLayers(resource)
	own[0].isMain = true
	return []*release{{
		at:      keys("spec"),
		chartID: chartID{unnamed: id.String() + ", which names its chart, is not among the inputs"},
		layers:  slices.Concat(stack{hiddenLayer(id.String(), nil)}, own),
	}}
}

func k3sLayers(resource *manifest.Resource) stack {
	spec := resource.Root.Get("spec")
	layers := stack{textLayer(resource, keys("spec", "valuesContent"))}
	if spec.Get("values") != nil {
		layers = append(layers, dataLayer(resource, keys("spec", "values")))
	}
	for _, secret := range spec.Get("valuesSecrets").Items() {
		layers = append(layers, hiddenLayer(objectID{"Secret", secret.Get("name").Text()}.String(), nil))
	}
	return layers
}

// kustomizationReleases reads the helmCharts of a kustomization.
func kustomizationReleases(x *index, resource *manifest.Resource) []*release {
	var releases []*release
	for i, item := range resource.Root.Get("helmCharts").Items() {
		r := &release{at: keys("helmCharts").Item(i), chartID: chartAt(resource, item.Get("name"), item.Get("version"))}
		r.origin = item.Get("repo").Text()
		r.name = textOf(resource, cmp.Or(item.Get("releaseName"), item.Get("name")))
		r.namespace = textOf(resource, cmp.Or(resource.Root.Get("namespace"), item.Get("namespace")))
		r.layers = x.kustomizationLayers(resource, r.at)
		if item.IsMapping() {
			releases = append(releases, r)
		}
	}
	return releases
}

func (x *index) kustomizationLayers(resource *manifest.Resource, at yamltree.Path) stack {
	item := resource.Root.At(at)
	beside := func(file *yamltree.Node) []*layer {
		return x.fileLayers(x.fileBeside(resource.File, file.Text()), "the file "+file.Text())
	}
	inline := dataLayer(resource, at.Child("valuesInline")).asMain()
	// Kustomize merges the inline values into the file itself, where a null only deletes the file's key.
	inline.dropsNulls = true
	var file stack
	if name := item.Get("valuesFile"); name.Text() != "" {
		file = beside(name)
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
		layers = stack{inline, hiddenLayer("the chart's values.yaml, which wins under valuesMerge: merge,", nil)}
	default:
		layers = slices.Concat(file, stack{inline})
	}
	for _, name := range item.Get("additionalValuesFiles").Items() {
		layers = append(layers, beside(name)...)
	}
	return layers
}
