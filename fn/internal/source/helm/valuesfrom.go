package helm

import (
	"encoding/base64"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/policy"
	"github.com/setscheduling/set-scheduling/fn/internal/target"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// generatedSuffix is what kustomize appends to the name of a ConfigMap or a Secret that it generates.
var generatedSuffix = regexp.MustCompile(`-[245-9bcdfghkmt]{10}$`)

// configs are the ConfigMaps and Secrets, and the kustomizations that generate one.
type configs struct {
	byName map[objectID]*namesakes
	// isWritten has those that are resources, and isChanged those that a generator merges into or replaces.
	isWritten, isChanged map[objectID]bool
}

func (x *index) findConfigs() *configs {
	found := &configs{byName: map[objectID]*namesakes{}, isWritten: map[objectID]bool{}, isChanged: map[objectID]bool{}}
	for _, kind := range []string{"ConfigMap", "Secret"} {
		for _, object := range x.inputs.Visible(kind) {
			id := objectID{kind, object.ID().Name}
			found.byName[id] = found.byName[id].with(object)
			found.isWritten[id] = true
		}
		for _, kustomization := range x.documentsWith(generatorFields[kind], isKustomizationFile) {
			for _, generator := range kustomization.Root.Get(generatorFields[kind]).Items() {
				id := objectID{kind, generator.Get("name").Text()}
				found.byName[id] = found.byName[id].with(kustomization)
				found.isChanged[id] = found.isChanged[id] || !slices.Contains([]string{"", "create"}, generator.Get("behavior").Text())
			}
		}
	}
	return found
}

// configLayer is the values under a key of a ConfigMap or a Secret, which a kustomization may generate.
// Flux reads only their first document.
func (x *index) configLayer(from *workspace.Resource, id objectID, key string) *layer {
	hidden := hiddenLayer(id.String())
	written := objectID{id.kind, generatedSuffix.ReplaceAllString(id.name, "")}
	configs := x.configs()
	if !configs.isWritten[id] {
		id = x.asWritten(from, written, x.hasConfig)
		written = id
	}
	// If an overlay changes it, it has no one content.
	found := configs.byName[id].nearest(from, from.ID().Namespace).resources
	if configs.isChanged[written] || len(found) != 1 || found[0].Root.Get("sops") != nil {
		return hidden
	}
	if generator := generatorOf(found[0], written); generator != nil {
		return x.generatedLayer(found[0], generator, id, key)
	}
	if l := objectLayer(found[0], key); l != nil {
		l.name = id.String()
		object := target.Resource{Input: found[0].Root, Template: found[0].Template}
		l.isReadOnly = l.isReadOnly || object.Skips() != policy.No
		return l
	}
	return hidden
}

// generatorFields has, for a kind, the field of a kustomization that generates it.
var generatorFields = map[string]string{"ConfigMap": "configMapGenerator", "Secret": "secretGenerator"}

func generatorOf(kustomization *workspace.Resource, id objectID) *yamltree.Node {
	for _, generator := range kustomization.Root.Get(generatorFields[id.kind]).Items() {
		if generator.Get("name").Text() == id.name {
			return generator
		}
	}
	return nil
}

func (x *index) generatedLayer(kustomization *workspace.Resource, generator *yamltree.Node, id objectID, key string) *layer {
	for _, source := range generator.Get("files").Items() {
		name, file, isRenamed := strings.Cut(source.Text(), "=")
		if !isRenamed {
			file = name
			name = path.Base(file)
		}
		if name == key {
			return fileLayers(x.fileAt(beside(kustomization.File, file)), fmt.Sprintf("the file %s of %s", file, id))[0]
		}
	}
	return hiddenLayer(id.String())
}

// objectLayer is the values under a key of a ConfigMap or a Secret, or nil if they cannot be read.
func objectLayer(object *workspace.Resource, key string) *layer {
	root := object.Root
	switch {
	case root.Get("stringData", key) != nil:
		return textLayer(object, keys("stringData", key), afterFirstDocument(root.Get("stringData", key).Text()))
	case root.Get("data", key) == nil:
		return nil
	case object.Header.Kind == "ConfigMap":
		return textLayer(object, keys("data", key), afterFirstDocument(root.Get("data", key).Text()))
	}
	text, err := base64.StdEncoding.DecodeString(root.Get("data", key).Text())
	if err != nil {
		return nil
	}
	l := &layer{isReadOnly: true, end: afterFirstDocument(string(text))}
	l.parse(string(text))
	return l
}

// affix is what one kustomization puts around the names of its resources.
type affix struct{ prefix, suffix string }

func (x *index) findAffixes() []affix {
	var found []affix
	seen := map[affix]bool{{}: true}
	for _, kustomization := range slices.Concat(x.documentsWith("namePrefix", isKustomizationFile), x.documentsWith("nameSuffix", isKustomizationFile)) {
		own := affix{kustomization.Root.Get("namePrefix").Text(), kustomization.Root.Get("nameSuffix").Text()}
		if !seen[own] {
			seen[own] = true
			found = append(found, own)
		}
	}
	return found
}

// asWritten takes the prefixes and suffixes of a build off the name in a reference, until isInput knows it.
// It returns the reference as it came if the resource's own file spells it so, or if nothing fits.
func (x *index) asWritten(from *workspace.Resource, id objectID, isInput func(objectID) bool) objectID {
	if !from.IsBuilt || strings.Contains(from.File.Text, id.name) {
		return id
	}
	names := []string{id.name}
	for i := 0; i < len(names); i++ {
		if candidate := (objectID{id.kind, names[i]}); isInput(candidate) {
			return candidate
		}
		for _, around := range x.affixes() {
			inner, hasPrefix := strings.CutPrefix(names[i], around.prefix)
			inner, hasSuffix := strings.CutSuffix(inner, around.suffix)
			if hasPrefix && hasSuffix && !slices.Contains(names, inner) {
				names = append(names, inner)
			}
		}
	}
	return id
}

func (x *index) hasSource(id objectID) bool { return x.sources()[id] != nil }

// hasConfig reports whether the inputs have a ConfigMap or a Secret, or generate it.
func (x *index) hasConfig(id objectID) bool { return x.configs().byName[id] != nil }
