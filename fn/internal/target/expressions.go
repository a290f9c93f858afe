package target

import (
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// KeysOfHiddenValues lists the labels of a nodeSelector, or the keys of tolerations, whose values are expressions.
// It reports false if a key is one too.
func KeysOfHiddenValues(template *mask.Template, field *yamltree.Node) (keys []string, allKnown bool) {
	for _, entry := range keyedEntries(field) {
		if template.Opaque(entry.key) || entry.key == nil && template.Opaque(entry.rest) {
			return nil, false
		}
		if template.Opaque(entry.rest) {
			keys = append(keys, entry.key.Text())
		}
	}
	return keys, true
}
