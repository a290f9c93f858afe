package yamledit_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func parse(t require.TestingT, text string) *yamltree.Document {
	document, err := yamltree.Parse(text)
	require.NoError(t, err, text)
	return document
}

// rewrites sets a dotted path to a value, or deletes it if there is none.
var rewrites = []struct{ name, text, path, value, want string }{
	{"scalar keeps its quotes and comment", "a: 'x'  # c\n", "a", "z", "a: 'z'  # c\n"},
	{"scalar is quoted for YAML 1.1", "a: x\n", "a", "'on'", "a: \"on\"\n"},
	{"key is quoted for YAML 1.1", "m:\n  a: x\n", "m.no", "'1.10'", "m:\n  a: x\n  \"no\": \"1.10\"\n"},
	{"entry goes before trailing comments", "m:\n  a: x\n\n# next\nz: 1\n", "m.b", "w", "m:\n  a: x\n  b: w\n\n# next\nz: 1\n"},
	{"entry goes after deeper comments", "l:\n- a: x\n  # b: w\n# c\n", "l", "[{a: x}, d]", "l:\n- a: x\n  # b: w\n- d\n# c\n"},
	{"a copy keeps its plain scalars", "a: &x [2001-01-01]\nb: *x\n", "a", "", "b:\n- 2001-01-01\n"},
	{"entry follows the quoting", "m:\n  \"a\": 'x'\n", "m.b", "w", "m:\n  \"a\": 'x'\n  \"b\": 'w'\n"},
	{"nesting follows the document", "m:\n    l:\n      -   a: x\n", "m.k", "{o: [{p: q, r: s}]}",
		"m:\n    l:\n      -   a: x\n    k:\n        o:\n          -   p: q\n              r: s\n"},
	{"item follows flow items", "l:\n- {a: x}\n", "l", "[{a: x}, {b: w}]", "l:\n- {a: x}\n- {b: w}\n"},
	{"item in the middle", "l:\n- a # one\n- c # three\n", "l", "[a, b, c]", "l:\n- a # one\n- b\n- c # three\n"},
	{"item goes with its comment", "l:\n- a # one\n# about b\n- b\n", "l", "[b]", "l:\n# about b\n- b\n"},
	{"first entry on a dash", "l:\n- a: x\n  b: w\n", "l", "[{b: w}]", "l:\n- b: w\n"},
	{"null keeps its comment", "a: ~ # c\nb: 1\n", "a", "[x]", "a: # c\n- x\nb: 1\n"},
	{"empty on its own line", "a:\n  {}\nb: 1\n", "a", "{k: v}", "a:\n  k: v\nb: 1\n"},
	{"CRLF", "m:\r\n  a: x\r\n", "m.b", "[w]", "m:\r\n  a: x\r\n  b:\r\n  - w\r\n"},
	{"no final newline", "m:\n  a: x", "m.b", "w", "m:\n  a: x\n  b: w"},
	{"no final newline after a delete", "a: x\nb: w", "b", "", "a: x"},
	{"open block scalar in a mapping", "a: x\nb: |\n  t", "c", "w", "a: x\nc: w\nb: |\n  t"},
	{"open block scalar in a list", "l:\n- |\n  t", "l", "[t, u]", "l:\n- |-\n  t\n- u"},
	{"block scalar becomes last", "a: |\n  t\nb: w", "b", "", "a: |\n  t\n"},
	{"blank line would join a kept scalar", "a: |+\n  t\nb: w\n\nc: 1\n", "b", "", "a: |+\n  t\nc: 1\n"},
	{"comment would join a block scalar", "a: |\n  t\nb: w\n  # c\nc: 1\n", "b", "", "a: |\n  t\n# c\nc: 1\n"},
	{"a stray tab that still parses stays", "a: x\n \t\n", "b", "w", "a: x\nb: w\n \t\n"},
	{"a stray tab that would not goes", "a: x\n \t\n", "b", "'1'", "a: x\nb: \"1\"\n\n"},
	{"explicit key", "? a\n: x\n? b\n", "b", "w", "? a\n: x\nb: w\n"},
	{"very long key", "a: x\n", strings.Repeat("k", 1100), "w", "a: x\n? " + strings.Repeat("k", 1100) + "\n: w\n"},
	{"flow append", "m: { a: x }\n", "m.b", "[w]", "m: { a: x, b: [w] }\n"},
	{"flow delete first", "m: {a: x, b: w}\n", "m.a", "", "m: {b: w}\n"},
	{"flow delete last", "m: {a: x, b: w}\n", "m.b", "", "m: {a: x}\n"},
	{"flow over lines", "m: {\n  a: x # c\n}\n", "m.b", "w", "m: {\n  a: x, # c\n  b: w\n}\n"},
	{"flow with trailing commas", "m: {\n  a: \"x\",\n}\n", "m.b", "w", "m: {\n  a: \"x\",\n  b: \"w\",\n}\n"},
	{"comments in an empty flow list", "l: [\n  # none yet\n]\n", "l", "[a]", "l: [a\n  # none yet\n]\n"},
	{"comments in a replaced flow mapping", "m: {\n  # why\n  a: x\n}\n", "m", "{b: w}", "m: {b: w\n  # why\n}\n"},
	{"compact JSON", `{"a":{"b":1}}`, "a.c", "[{k: v}]", `{"a":{"b":1,"c":[{"k":"v"}]}}`},
	{"JSON with tabs", "{\n\t\"a\": {},\n\t\"b\": 1\n}\n", "a", "{k: [v]}", "{\n\t\"a\": {\n\t\t\"k\": [\n\t\t\t\"v\"\n\t\t]\n\t},\n\t\"b\": 1\n}\n"},
	{"JSON delete last", "{\n  \"a\": 1,\n  \"b\": 2\n}\n", "b", "", "{\n  \"a\": 1\n}\n"},
	{"alias is written out", "a: &x\n  k: v\nb: *x\n", "b.l", "w", "a: &x\n  k: v\nb:\n  k: v\n  l: w\n"},
	{"anchor's aliases keep their data", "a: &x\n  k: v\nb: *x\n", "a.l", "w", "a: &x\n  k: v\n  l: w\nb:\n  k: v\n"},
	{"deleted anchor", "a: &x v\nb: *x\n", "a", "", "b: v\n"},
	{"other aliases stay", "a: &x v\nb: *x\nc: 1\n", "c", "w", "a: &x v\nb: *x\nc: w\n"},
	{"inherited key is overridden", "a: &x {k: v}\nb:\n  <<: *x\n", "b.k", "w", "a: &x {k: v}\nb:\n  <<: *x\n  k: w\n"},
	{"inherited key is deleted", "a: &x {k: v, l: w}\nb:\n  <<: *x\n  k: u\n", "b.k", "", "a: &x {k: v, l: w}\nb:\n  l: w\n"},
	{"duplicates all go", "m:\n  a: 1\n  b: 2\n  a: 3\n", "m.a", "", "m:\n  b: 2\n"},
	{"text stays text", "a: x\n", "b", `"q\"\n\u2028: #"`, "a: x\nb: \"q\\\"\\n\\u2028: #\"\n"},
}

func TestRewrite(t *testing.T) {
	for _, c := range rewrites {
		t.Run(c.name, func(t *testing.T) {
			document := parse(t, c.text)
			var value *yamltree.Node
			if c.value != "" {
				value = parse(t, yamledit.JSON(parse(t, "["+c.value+"]").Root)).Root.Content[0]
			}
			want := document.Root.With(yamltree.Path{}.Child(strings.Split(c.path, ".")...), value)
			assert.Equal(t, c.want, yamledit.Apply(c.text, yamledit.Rewrite(document, want, "\n")))
		})
	}
}

func TestAPairWithoutBracesIsEditedInPlace(t *testing.T) {
	document := parse(t, "l: [a: {k: 'v'}]\n")
	want := document.Root.With(yamltree.Path{}.Child("l").Item(0).Child("a", "m"), yamltree.String("w"))
	assert.Equal(t, "l: [a: {k: 'v', m: 'w'}]\n", yamledit.Apply(document.Text, yamledit.Rewrite(document, want, "\n")))
}

func TestARenamedKeyKeepsItsLine(t *testing.T) {
	document := parse(t, "old: x # c\nother: 1\n")
	want := yamltree.NewMapping(yamltree.RenamedKey("old", "new"), yamltree.String("w"), document.Root.Content[2], document.Root.Content[3])
	assert.Equal(t, "new: w # c\nother: 1\n", yamledit.Apply(document.Text, yamledit.Rewrite(document, want, "\n")))
}

func TestAliasesThatGetTheSameEditStayShared(t *testing.T) {
	document := parse(t, "a: &x [v]\nb: *x\n")
	want := parse(t, "{a: [v, w], b: [v, w]}").Root
	assert.Equal(t, "a: &x [v, w]\nb: *x\n", yamledit.Apply(document.Text, yamledit.Rewrite(document, want, "\n")))
}
