package yamltree

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEditedTextSharesWhatLiesBeforeTheEdit(t *testing.T) {
	const text = "meta:\n  name: web\nspec:\n  list:\n  - a: 1\n  - b: 2\n"
	earlier, err := Parse(text)
	require.NoError(t, err)

	edited, ok := (*Arena)(nil).ParseUsual(text+"    c: 3\n", earlier)

	require.True(t, ok)
	assert.Same(t, earlier.Root.Get("meta"), edited.Root.Get("meta"))
	items := edited.Root.Get("spec", "list").Items()
	assert.Same(t, earlier.Root.Get("spec", "list").Items()[0], items[0])
	assert.Equal(t, "3", items[1].Get("c").Text())
}

func TestNoEditMakesTheSharedNodesWrong(t *testing.T) {
	for _, text := range quickSamples {
		for offset := range len(text) + 1 {
			for _, added := range []string{"", " ", "\n", "#", "\t", "\r", "\u2028", "\x80", "- ", "--- ", "'", "x: 1\n", "  x: 1\n", "\n    more\n"} {
				requireSameAsUnaided(t, text, text[:offset]+added)
				requireSameAsUnaided(t, text, text[:offset]+added+text[offset:])
			}
		}
	}
}

// FuzzReparse holds the shortcut to the scanner that reads all of the text.
func FuzzReparse(f *testing.F) {
	for _, text := range quickSamples {
		f.Add(text, "last: 1\n", "  more\n")
	}
	f.Fuzz(func(t *testing.T, start, oldEnd, newEnd string) {
		requireSameAsUnaided(t, start+oldEnd, start+newEnd)
	})
}

func requireSameAsUnaided(t *testing.T, before, after string) {
	t.Helper()
	earlier, err := Parse(before)
	if err != nil {
		return
	}
	want, wantOK := (*Arena)(nil).ParseUsual(after, nil)
	got, ok := (*Arena)(nil).ParseUsual(after, earlier)
	require.Equal(t, wantOK, ok, after)
	if ok {
		require.Equal(t, dump(want.Root), dump(got.Root), after)
	}
}
