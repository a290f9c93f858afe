package helm

import (
	"cmp"
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// fluxReleases reads a HelmRelease.
func fluxReleases(x *index, resource *manifest.Resource) []*release {
	spec := resource.Root.Get("spec")
	r := &release{at: keys("spec"), namespace: textOf(resource, spec.Get("targetNamespace"))}
	var packaged *yamltree.Node
	r.chartID, packaged = x.fluxChart(resource)
	for _, file := range packaged.Items() {
		if path.Base(file.Text()) != "values.yaml" {
			r.layers = append(r.layers, hiddenLayer("the chart's file "+file.Text(), nil))
		}
	}
	var targeted []*layer
	for _, reference := range spec.Get("valuesFrom").Items() {
		id := objectID{reference.Get("kind").Text(), resource.Template.TextOf(reference.Get("name"))}
		if targetPath := reference.Get("targetPath").Text(); targetPath != "" {
			dotted, _, _ := strings.Cut(targetPath, "[")
			targeted = append(targeted, hiddenLayer(id.String(), keys(splitSetting(dotted)...)))
			continue
		}
		key := cmp.Or(reference.Get("valuesKey").Text(), "values.yaml")
		r.layers = append(r.layers, x.configLayers(resource, id, key)...)
	}
	// An entry with a targetPath wins even over the release's own values.
	r.layers = slices.Concat(r.layers, stack{dataLayer(resource, keys("spec", "values")).asMain()}, targeted)
	return []*release{r}
}

func (id objectID) String() string { return "the " + id.kind + " " + id.name }

// fluxChart identifies a HelmRelease's chart, and lists the files in it that are taken as values.
func (x *index) fluxChart(resource *manifest.Resource) (chartID, *yamltree.Node) {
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
		return chartID{unnamed: id.String() + ", which names its chart, is not among the inputs"}, nil
	}
	found := x.chartOfSource(sources[0])
	for _, other := range sources[1:] {
		if x.chartOfSource(other).chart != found.chart {
			return chartID{unnamed: "the inputs have " + id.String() + " more than once, with different charts"}, nil
		}
	}
	return found, sources[0].Root.Get("spec", "valuesFiles")
}

func (x *index) chartOfSource(source *manifest.Resource) chartID {
	spec := source.Root.Get("spec")
	if source.Header.Kind == "HelmChart" {
		return x.chartInSpec(source, spec)
	}
	return chartAt(source, spec.Get("url"), cmp.Or(spec.Get("ref", "semver"), spec.Get("ref", "tag")))
}

// chartInSpec reads the spec of a Flux HelmChart, or the like of it in a HelmRelease.
func (x *index) chartInSpec(resource *manifest.Resource, spec *yamltree.Node) chartID {
	id := chartAt(resource, spec.Get("chart"), spec.Get("version"))
	source := objectID{spec.Get("sourceRef", "kind").Text(), spec.Get("sourceRef", "name").Text()}
	id.origin = source.name
	if repositories := nearest(x.sources()[source], resource, ""); len(repositories) > 0 {
		id.origin = repositories[0].Root.Get("spec", "url").Text()
	}
	return id
}

// generatedSuffix is what kustomize appends to the name of a ConfigMap or a Secret that it generates.
var generatedSuffix = regexp.MustCompile(`-[245-9bcdfghkmt]{10}$`)

// configLayers are the values under a key of a ConfigMap or a Secret, which a kustomization may generate.
func (x *index) configLayers(from *manifest.Resource, id objectID, key string) []*layer {
	hidden := []*layer{hiddenLayer(id.String(), nil)}
	written := objectID{id.kind, generatedSuffix.ReplaceAllString(id.name, "")}
	if len(x.configs()[id]) == 0 {
		if original := x.asWritten(from, written, x.hasConfig); original != written {
			id = original
			written = original
		}
	}
	candidates := slices.Clone(x.configs()[id])
	for _, kustomization := range x.kustomizations() {
		generator := generatorOf(kustomization, written)
		switch {
		case generator == nil:
		case !slices.Contains([]string{"", "create"}, generator.Get("behavior").Text()):
			// An overlay changes it, so it has no one content.
			return hidden
		default:
			candidates = append(candidates, kustomization)
		}
	}
	found := nearest(candidates, from, from.ID().Namespace)
	if len(found) != 1 || found[0].Root.Get("sops") != nil {
		return hidden
	}
	if generator := generatorOf(found[0], written); generator != nil {
		return x.generatedLayers(found[0], generator, id, key)
	}
	if l := objectLayer(found[0], key); l != nil {
		l.name = id.String()
		object := target.Resource{Input: found[0].Root, Template: found[0].Template}
		l.isReadOnly = l.isReadOnly || object.Skips() != policy.No
		return []*layer{l}
	}
	return hidden
}

func generatorOf(kustomization *manifest.Resource, id objectID) *yamltree.Node {
	list := map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}[id.kind]
	for _, generator := range kustomization.Root.Get(list).Items() {
		if generator.Get("name").Text() == id.name {
			return generator
		}
	}
	return nil
}

func (x *index) generatedLayers(kustomization *manifest.Resource, generator *yamltree.Node, id objectID, key string) []*layer {
	for _, source := range generator.Get("files").Items() {
		name, file, isRenamed := strings.Cut(source.Text(), "=")
		if !isRenamed {
			file = name
			name = path.Base(file)
		}
		if name == key {
			return x.fileLayers(x.fileBeside(kustomization.File, file), fmt.Sprintf("the file %s of %s", file, id))
		}
	}
	return []*layer{hiddenLayer(id.String(), nil)}
}

// objectLayer is the values under a key of a ConfigMap or a Secret, or nil if they cannot be read.
func objectLayer(object *manifest.Resource, key string) *layer {
	root := object.Root
	switch {
	case root.Get("stringData", key) != nil:
		return textLayer(object, keys("stringData", key))
	case root.Get("data", key) == nil:
		return nil
	case object.Header.Kind == "ConfigMap":
		return textLayer(object, keys("data", key))
	}
	text, err := base64.StdEncoding.DecodeString(root.Get("data", key).Text())
	if err != nil {
		return nil
	}
	l := &layer{isReadOnly: true}
	l.parse(string(text))
	return l
}
