package catalog

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

type entry struct {
	Name   string            `json:"name"`
	Tags   []string          `json:"tags,omitempty"`
	On     bool              `json:"enabled,omitempty"`
	Values *yamltree.Node    `json:"values,omitempty"`
	Moved  map[string]string `json:"moved,omitempty"`
	Parts  []entry           `json:"parts,omitempty"`
}

func TestFormatIsTheInverseOfParse(t *testing.T) {
	const text = `- name: "no"
  tags: [a, "1.10"]
  enabled: true
  values:
    b: {c: [1]}
    a: {}
  moved:
    tolerations: taints
    affinity: peers
  parts:
  - name: ""
`
	entries, err := Parse[entry](text)
	require.NoError(t, err)
	assert.Equal(t, text, Format(entries))
}

func TestEqualIgnoresTheOrderOfKeys(t *testing.T) {
	entries, err := Parse[entry](`[{values: {a: {b: 1, c: 2}}}, {values: {a: {c: 2, b: 1}}}, {values: {a: {b: 1}}}]`)
	require.NoError(t, err)
	assert.True(t, Equal(entries[0], entries[1]))
	assert.False(t, Equal(entries[0], entries[2]))
}

func TestBuiltInParsesOnlyWhatIsAskedFor(t *testing.T) {
	texts := map[string]string{"good": "[{name: a}]", "bad": "[{title: a}]"}
	var asked []string
	builtIn := BuiltIn[entry]{Text: func(name string) string {
		asked = append(asked, name)
		return texts[name]
	}}
	for range 2 {
		entries, err := builtIn.Entries("good")
		require.NoError(t, err)
		assert.Equal(t, []entry{{Name: "a"}}, entries)
	}
	assert.Equal(t, []string{"good"}, asked)
	_, err := builtIn.Entries("bad")
	assert.ErrorContains(t, err, "[0].title: unknown field")
}

func TestPath(t *testing.T) {
	path := Path("workers.*.tolerations", yamltree.Path{}.Child("workers").Item(1))
	assert.Equal(t, "workers[1].tolerations", path.String())
	assert.Equal(t, "workers.*.tolerations", Dotted(path))
}
