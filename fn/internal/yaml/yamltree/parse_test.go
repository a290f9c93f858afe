package yamltree

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var quickSamples = []string{
	"a: 1\nb:\n  c: [x, 'y z', {k: \"v\"}]\n  d:\n  - e: f\n    g:\n  -\n  - - h\n",
	"# head\n--- # marker\nkey: plain text # note\n\n  # stray\nlast: it's a#b\r\n",
	"text: |\n  one\n\n   two\n\n\nkept: |+\n  x\n\nfolded: >-\n  a\n  b\n",
	"long: a plain\n  scalar over lines\nquoted: \"a\n  b \\u00e9\"\nsingle: 'it''s'\n",
	"  - 'k': -v\n    \"q\": http://h:80/p\n  -   x:\n        y\n",
	"name: Zürich 東京 🚀\nempty: {}\nnone: []\nnull:",
	"a: \"x\\ty\\\\ \\\"z\\\"\\n\"\nb: |-\n  c\n    \n  d\n\ne: |\n  f\n   \n \n",
	`{"a": [1, true, null, "x"], "b": {"c": "\u00e9"}}`,
}

func parsed(t testing.TB, text string) *Node {
	t.Helper()
	document, err := Parse(text)
	require.NoError(t, err)
	return document.Root
}

// dump shows all that a parser decides.
func dump(n *Node) string {
	children := make([]string, len(n.Content))
	for i, child := range n.Content {
		children[i] = dump(child)
	}
	return fmt.Sprintf("%d/%d@%d-%d%q%v", n.Kind, n.Style, n.Start, n.End, n.Value, children)
}

func TestTheScannerTakesOrdinaryManifests(t *testing.T) {
	for _, text := range quickSamples {
		_, ok := (*Arena)(nil).ParseUsual(text, nil)
		assert.True(t, ok, text)
	}
}

// FuzzParse holds the scanner to kyaml: whatever it takes is valid, and gives the same tree.
func FuzzParse(f *testing.F) {
	for _, text := range quickSamples {
		f.Add(text)
	}
	f.Add("a: &x !t {b: c}\n? d\n: *x\ne:\n  <<: [*x]\n")
	f.Fuzz(func(t *testing.T, text string) {
		full, err := parseWithKyaml(text)
		quick, ok := (*Arena)(nil).ParseUsual(text, nil)
		if !ok || quick.JSON && (err != nil || !hasUsualCharacters(text)) { // JSON allows some text that YAML does not.
			return
		}
		require.NoError(t, err)
		require.Equal(t, dump(full.Root), dump(quick.Root))
	})
}

func TestNodesKnowTheirBytes(t *testing.T) {
	for text, want := range map[string]string{
		"é: 1\nv: &a !!str 'x' # c\n":       "&a !!str 'x'",
		"v: !!map\n  a: b # c\nw: 1\n":      "!!map\n  a: b",
		"v: [a,\n  b, # ]\n]\n":             "[a,\n  b, # ]\n]",
		"v: |2\n    a\n  b\n\n# c\n":        "|2\n    a\n  b",
		"v: |+\n  a\n\n\nw: 1\n":            "|+\n  a\n\n",
		"? v\n: one\n\n  two\n":             "one\n\n  two",
		"a: &long [1]\nv: *long # c\n":      "*long",
		"%YAML 1.2\n---\nv:\t\"a\\\"b\"\n":  `"a\"b"`,
		"{\n\t\"v\": \"\\ud83d\\ude80\"\n}": `"\ud83d\ude80"`,
	} {
		n := parsed(t, text).Get("v")
		assert.Equal(t, want, text[n.Start:n.End], text)
	}
}

func TestDataIsReadAsKubernetesReadsIt(t *testing.T) {
	for text, want := range map[string]string{
		"a: &x {k: 1, l: 2}\nv: {<<: *x, l: 3}":         "{k: 1, l: 3}",
		"a: &x {k: 1}\nb: &y {k: 2}\nv: {<<: [*x, *y]}": "{k: 1}",
		"v: {k: 1, k: 2}":           "{k: 2}",
		"v: {'<<': text}":           `{"<<": text}`,
		"v: {a: ~, b: }":            "{b: null, a: null}",
		`{"v": ["\ud83d\ude80\/"]}`: "[🚀/]",
	} {
		got := parsed(t, text).Get("v")
		assert.True(t, Equal(parsed(t, want), got), text)
		assert.Equal(t, Hash(parsed(t, want)), Hash(got), text)
	}
	assert.False(t, Equal(parsed(t, "[1]"), parsed(t, "['1']")))
	assert.False(t, Equal(parsed(t, "{a: 1}"), parsed(t, "{a: 1, b: 2}")))
}

func TestScalarsHaveTheirYAML11Types(t *testing.T) {
	for want, texts := range map[Type][]string{
		Null:    {"~", "null"},
		Boolean: {"on", "No", "y", "TRUE"},
		Integer: {"010", "0x1F", "-3", "1_000"},
		Float:   {"1.10", "1e3", ".inf"},
		Text:    {"'on'", "!!str 1", "10Gi", "1.2.3", "2024-01-01", "oN"},
	} {
		for _, text := range texts {
			assert.Equal(t, want, parsed(t, "v: "+text).Get("v").Type(), text)
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	bomb := "a0: &a0 [x, x, x, x, x, x, x, x, x, x]\n"
	for i := 1; i < 9; i++ {
		bomb += fmt.Sprintf("a%d: &a%d [%s]\n", i, i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	for _, c := range []struct {
		text, message string
		line          int
		limit         bool
	}{
		{"a: 1\nb:\n  c: 1\n  d: 2\n e: 3\n", "did not find expected key", 5, false},
		{"a: 1\nb: *nowhere\n", "unknown anchor", 2, false},
		{"a:\n\tb: 1\n", "spaces, not tabs", 2, false},
		{"a:\u00a0 1\nb: 2\n", "no-break space", 2, false},
		{"a: 1\nb:\u00a02\nc: 3\n", "no-break space", 2, false},
		{"a: 1\nb: caf\xe9\n", "UTF-8", 2, false},
		{"a: 1\nb: &self\n  c: *self\n", "part of what it refers to", 3, false},
		{"a: 1\nb: {<<: text}\n", "<< takes a mapping", 2, false},
		{"{a: 1}\n{b: 2}\n", "document start", 2, false},
		{"a: " + strings.Repeat("[", MaxDepth) + strings.Repeat("]", MaxDepth), "200 levels", 1, true},
		{"a: " + strings.Repeat("[", 20000), "200 levels", 1, true},
		{bomb, "100000 nodes", 5, true},
	} {
		_, err := Parse(c.text)
		var fault *ParseError
		require.ErrorAs(t, err, &fault, c.message)
		lines := Lines{Text: c.text}
		assert.Contains(t, fault.Message, c.message)
		assert.Equal(t, c.line, lines.At(fault.Offset), c.message)
		assert.Equal(t, c.limit, fault.Limit, c.message)
	}
}

func TestAlignPairsEqualItemsAndThenLikeOnes(t *testing.T) {
	before := parsed(t, "[{k: a}, {k: b, v: 1}, {k: c}, {k: d}]").Content
	after := parsed(t, "[{k: new}, {k: b, v: 2}, {k: x}, {k: y}, {k: d}, {k: e}]").Content
	assert.Equal(t, []int{0, 1, 2, -1, 3, -1}, Align(before, after))
}

func TestWithLeavesTheTreeAlone(t *testing.T) {
	root := parsed(t, "{a: {b: {c: 1}}, l: [{k: 1}]}")
	changed := root.With(Path{}.Child("l").Item(0).Child("m", "o"), String("x")).Prune(Path{}.Child("a", "b", "c"), 1)
	assert.True(t, Equal(parsed(t, "{a: {}, l: [{k: 1, m: {o: x}}]}"), changed))
	assert.True(t, Equal(parsed(t, "{a: {b: {c: 1}}, l: [{k: 1}]}"), root))
}
