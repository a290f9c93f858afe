package helm

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// argoReleases reads each source of an Application or an ApplicationSet that installs a chart.
func argoReleases(x *index, resource *workspace.Resource) []*release {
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
		templatePatch := resource.Root.Get("spec", "templatePatch").Text()
		if resource.Header.Kind == "ApplicationSet" && strings.Contains(templatePatch, "helm") {
			r.layers = append(r.layers, hiddenLayer("spec.templatePatch"))
		}
		releases = append(releases, r)
	}
	return releases
}

func argoChart(resource *workspace.Resource, source *yamltree.Node) chartID {
	repository := source.Get("repoURL")
	location := source.Get("chart")
	if location.IsNull() && strings.HasPrefix(repository.Text(), "oci://") {
		location = repository
	}
	if location.IsNull() {
		// A folder named after a chart often holds another that only wraps it.
		return chartID{whyUnnamed: "its chart is a folder in Git"}
	}
	id := chartAt(resource, location, source.Get("targetRevision"))
	id.origin = repository.Text()
	return id
}

func (x *index) argoLayers(resource *workspace.Resource, at yamltree.Path) stack {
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
	var settings []setting
	for _, parameter := range slices.Concat(helm.Get("parameters").Items(), helm.Get("fileParameters").Items()) {
		settings = append(settings, setting{name: parameter.Get("name").Text(), value: parameter.Get("value")})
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
		return []*layer{hiddenLayer(name)}
	case strings.HasPrefix(reference, "$") || isInGit && reference == "":
		return x.fileLayers(x.fileInRepository(inRepository), name)
	case path.Clean(file) == "values.yaml":
		// These are the chart's defaults.
		return nil
	case isInGit:
		return x.fileLayers(x.fileInRepository(path.Join(source.Get("path").Text(), file)), name)
	default:
		return []*layer{hiddenLayer(name)}
	}
}
