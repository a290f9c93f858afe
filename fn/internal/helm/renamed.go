package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/manifest"
)

// affix is what one kustomization puts around the names of its resources.
type affix struct{ prefix, suffix string }

func (x *index) findAffixes() []affix {
	var found []affix
	for _, file := range x.files {
		renames := strings.Contains(file.Text, "namePrefix") || strings.Contains(file.Text, "nameSuffix")
		if !isKustomizationFile(file) || !renames {
			continue
		}
		for _, kustomization := range x.documentsOf(file) {
			own := affix{kustomization.Root.Get("namePrefix").Text(), kustomization.Root.Get("nameSuffix").Text()}
			if own != (affix{}) && !slices.Contains(found, own) {
				found = append(found, own)
			}
		}
	}
	return found
}

// asWritten takes the prefixes and suffixes of a build off the name in a reference, until isInput knows it.
// It returns the reference as it came if the resource's own file spells it so, or if nothing fits.
func (x *index) asWritten(from *manifest.Resource, id objectID, isInput func(objectID) bool) objectID {
	if !isBuilt(from) || strings.Contains(from.File.Text, id.name) {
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

func (x *index) hasSource(id objectID) bool { return len(x.sources()[id]) > 0 }

// hasConfig reports whether the inputs have a ConfigMap or a Secret, or generate it.
func (x *index) hasConfig(id objectID) bool {
	generates := func(kustomization *manifest.Resource) bool { return generatorOf(kustomization, id) != nil }
	return len(x.configs()[id]) > 0 || slices.ContainsFunc(x.generators(), generates)
}
