package target

import (
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// KeysOfHiddenValues lists the labels of a nodeSelector, or the keys of tolerations, whose values are expressions.
func KeysOfHiddenValues(template *mask.Template, field *yamltree.Node) []string {
	var keys []string
	for _, entry := range keyedEntries(field) {
		if template.Opaque(entry.rest) {
			keys = append(keys, entry.key.Text())
		}
	}
	return keys
}

// HasHiddenKey reports whether the key of such a label or toleration is an expression too.
func HasHiddenKey(template *mask.Template, field *yamltree.Node) bool {
	return slices.ContainsFunc(keyedEntries(field), func(entry keyedEntry) bool {
		return template.Opaque(entry.key) || entry.key == nil && template.Opaque(entry.rest)
	})
}

// keyedEntry is a label of a nodeSelector, or a toleration.
type keyedEntry struct{ key, rest *yamltree.Node }

func keyedEntries(field *yamltree.Node) []keyedEntry {
	var entries []keyedEntry
	for key, value := range field.Entries() {
		entries = append(entries, keyedEntry{key, value})
	}
	for _, toleration := range field.Items() {
		entries = append(entries, keyedEntry{toleration.Get("key"), toleration})
	}
	return entries
}
