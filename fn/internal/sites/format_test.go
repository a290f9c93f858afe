package sites

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

// The catalogue uses every key of the format, so this fails for one that Format forgets.
func TestFormatKeepsEveryKey(t *testing.T) {
	assert.YAMLEq(t, CatalogueText(), Format(entriesFrom(t, CatalogueText())))
}

func TestFormatKeepsTextAsText(t *testing.T) {
	entries := []Entry{{
		Group: "", Kind: "No", Versions: []string{"1.10"},
		Pods: []PodEntry{{Component: "a: b # c\n- d", Path: "*.pods[]", Unless: map[string]string{"on": "true"}}},
	}}
	assert.Equal(t, entries, entriesFrom(t, Format(entries)))
}
