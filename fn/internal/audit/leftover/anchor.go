package leftover

import (
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// anchorSigns may stand before the brackets of a Kyverno anchor. That wraps a key, as in +(role), and says when the key applies.
const anchorSigns = "+=X^<"

// withoutAnchor returns the key that an anchor wraps, and any other key as it is.
func withoutAnchor(key string) string {
	inner, opens := strings.CutPrefix(strings.TrimLeft(key, anchorSigns), "(")
	inner, closes := strings.CutSuffix(inner, ")")
	if opens && closes {
		return inner
	}
	return key
}

// outsideAnchor takes the two halves of an anchor, if there is one, off the texts before and after a key.
func outsideAnchor(before, after string) (string, string) {
	lead, opens := strings.CutSuffix(before, "(")
	rest, closes := strings.CutPrefix(after, ")")
	if opens && closes {
		return strings.TrimRight(lead, anchorSigns), rest
	}
	return before, after
}

// fieldOf returns the text of an object's field, whose name may be in an anchor.
func fieldOf(object *yamltree.Node, name string) string {
	for key, value := range object.Entries() {
		if withoutAnchor(key.Value) == name {
			return value.Text()
		}
	}
	return ""
}
