package target

import (
	"cmp"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/mask"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// HiddenEntries lists the labels of a nodeSelector, or the keys of tolerations, whose values are expressions.
// It also reports whether any such key is an expression itself.
func HiddenEntries(template *mask.Template, field *yamltree.Node) (keys []string, hasHiddenKey bool) {
	check := func(key, value *yamltree.Node) {
		if template.Opaque(value) {
			keys = append(keys, key.Text())
		}
		hasHiddenKey = hasHiddenKey || template.Opaque(cmp.Or(key, value))
	}
	for key, value := range field.Entries() {
		check(key, value)
	}
	for _, toleration := range field.Items() {
		check(toleration.Get("key"), toleration)
	}
	return keys, hasHiddenKey
}
