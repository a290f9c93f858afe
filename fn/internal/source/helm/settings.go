package helm

import (
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// setting is a value in the syntax of helm --set.
type setting struct {
	name string
	// value is nil if it comes from a file.
	value *yamltree.Node
}

// settingsLayers turns settings, which win over all else, into layers. Only a plain value can be seen.
func settingsLayers(name string, settings []setting) []*layer {
	plain := &layer{name: name, isReadOnly: true}
	var hidden []*layer
	for _, s := range settings {
		path := settingPath(s.name)
		text := s.value.Text()
		switch {
		case strings.Contains(s.name, "[") || s.value == nil || strings.HasPrefix(text, "{"):
			hidden = append(hidden, hiddenSetting(s.name+" in "+name, s.name))
		case slices.Contains([]string{"true", "false", "null", "0"}, text):
			plain.values = plain.values.With(path, &yamltree.Node{Value: text})
		default:
			plain.values = plain.values.With(path, yamltree.String(text))
		}
	}
	plain.input = plain.values
	return append([]*layer{plain}, hidden...)
}

// hiddenSetting is a layer with one setting, whose value cannot be seen.
func hiddenSetting(layerName, settingName string) *layer {
	return &layer{name: layerName, isHidden: true, hides: settingPath(settingName)}
}

// settingPath reads the name of a setting up to its first index. A dot after a backslash is a part of its key.
func settingPath(name string) yamltree.Path {
	const escapedDot = "\x00"
	dotted, _, _ := strings.Cut(name, "[")
	var path yamltree.Path
	for key := range strings.SplitSeq(strings.ReplaceAll(dotted, `\.`, escapedDot), ".") {
		path = path.Child(strings.ReplaceAll(key, escapedDot, "."))
	}
	return path
}
