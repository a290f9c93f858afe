package helm

import (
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

// generatedSuffix is what kustomize appends to the name of a ConfigMap or a Secret that it generates.
var generatedSuffix = regexp.MustCompile(`-[245-9bcdfghkmt]{10}$`)

// configLayers are the values under a key of a ConfigMap or a Secret, which a kustomization may generate.
func (x *index) configLayers(from *manifest.Resource, id objectID, key string) []*layer {
	hidden := []*layer{hiddenLayer(id.String())}
	written := objectID{id.kind, generatedSuffix.ReplaceAllString(id.name, "")}
	if len(x.configs()[id]) == 0 {
		if original := x.asWritten(from, written, x.hasConfig); original != written {
			id = original
			written = original
		}
	}
	candidates := slices.Clone(x.configs()[id])
	for _, kustomization := range x.generators() {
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

// generatorFields has, for a kind, the field of a kustomization that generates it.
var generatorFields = map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}

func generatorOf(kustomization *manifest.Resource, id objectID) *yamltree.Node {
	for _, generator := range kustomization.Root.Get(generatorFields[id.kind]).Items() {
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
	return []*layer{hiddenLayer(id.String())}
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
