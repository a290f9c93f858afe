package krm_test

import (
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var streams = map[string][]string{
	"a: 1\n---\nb: 2\n":                                    {"a: 1\n", "---\nb: 2\n"},
	"# c\n--- # d\na: |\n  ---\n...\n---":                  {"--- # d\na: |\n  ---\n"},
	"a: 1\n...\n%YAML 1.2\n# c\n---\nb: 2":                 {"a: 1\n", "%YAML 1.2\n# c\n---\nb: 2"},
	"a: 1\r\n---\r\n----: 2\r\n":                           {"a: 1\r\n", "---\r\n----: 2\r\n"},
	"{\"a\": \"}\"}\n{\"b\": 2}{\"c\": 3}\n":               {`{"a": "}"}`, "\n{\"b\": 2}", "{\"c\": 3}\n"},
	"a: 1\n---\n\ufeffb: 2\n\ufeff---\nc: 3\n":             {"a: 1\n", "b: 2\n", "---\nc: 3\n"},
	"{#\n---\n#}\na: 1\n---\n{#\n---\n":                    {"{#\n---\n#}\na: 1\n", "---\n{#\n"},
	"a: 1\n\ufeff# c\n---\n":                               {"a: 1\n"},
	"a: 1\n---# c\nb: 2\n--- \u00a0# d\r\nc: 3\n---\u3000": {"a: 1\n", "b: 2\n", "c: 3\n"},
	"---#\na: 1\n---\t# c\nb: 2\n---x: 3\n":                {"a: 1\n", "---\t# c\nb: 2\n---x: 3\n"},
	"{{- if .x }}\n{{- end }}\n":                           {"{{- if .x }}\n{{- end }}\n"},
}

func textsOf(stream string, pieces []krm.Piece) []string {
	var texts []string
	for _, piece := range pieces {
		texts = append(texts, piece.In(stream))
	}
	return texts
}

func TestSplit(t *testing.T) {
	for stream, want := range streams {
		assert.Equal(t, want, textsOf(stream, krm.Split(stream)), stream)
	}
}

var headers = map[string]*krm.Header{
	"apiVersion: v1 # c\nspec:\n  kind: Inner\nkind: 'Pod'\n": {APIVersion: "v1", Kind: "Pod"},
	"---\n  kind : Pod\r\n  data: |\r\n    kind: Text\r\n":    {Kind: "Pod"},
	`{"spec": {"kind": "Inner"}, "kind": "Pod"}`:              {Kind: "Pod"},
	"kind: Role\nrules:\n- kind: Inner\n":                     {Kind: "Role"},
	"- hosts: all\n  kind: Pod\n":                             {},
	`{"spec": {"kind": "Inner"}}`:                             {},
	`[{"kind": "Pod"}]`:                                       {},
	`{"k\u0069nd": "a#b", "apiVersion": {}}`:                  {Kind: "a#b"},
	`{"a": '}', "kind": "Pod"}`:                               nil,
	"replicas: 2\n":                                           {},
	"kind: Service\nkind: Pod\n":                              nil,
	"kind:\n  Pod\n":                                          nil,
	"\"kind\": Pod\n":                                         nil,
	"<<: {kind: Pod}\n":                                       nil,
	"{kind: Pod}\n":                                           nil,
	"kind: {{ .Values.kind }}\n":                              nil,
	" apiVersion: v1\nkind: Pod\n":                            nil,
}

func TestSniffIsSureOnlyOfPlainHeaders(t *testing.T) {
	for text, want := range headers {
		header, sure := krm.Sniff(text, krm.Piece{End: len(text)})
		if assert.Equal(t, want != nil, sure, text) && sure {
			assert.Equal(t, *want, header, text)
		}
	}
}

var lists = map[string][]string{
	"kind: List\nitems:\n- a: 1\n  b:\n  - 2\n# c\n- d: 3\nlast: 4\n": {"- a: 1\n  b:\n  - 2\n# c\n", "- d: 3\n"},
	"items: # c\n  - a: 1\n  -\n    b: 2\nkind: PodList":              {"  - a: 1\n", "  -\n    b: 2\n"},
	`{"kind": "List", "items": [{"a": "]"}, {"b": []}]}`:              {`{"a": "]"}`, `{"b": []}`},
	"kind: List\nitems: [{a: 1}]\n":                                   nil,
	"kind: List\nbase: &b {}\nitems:\n- *b\n":                         nil,
	"kind: List\nitems:\n- a: \"one\n- b: 2\n- c: three\"\n":          nil,
	"kind: List\nitems:\n- a: [one,\nb: 2]\n":                         nil,
	"kind: Pod\nitems:\n- a: 1\n":                                     nil,
}

func TestCutList(t *testing.T) {
	for text, want := range lists {
		var got []string
		if list := krm.CutList(text, krm.Piece{End: len(text)}); list != nil {
			got = textsOf(text, list.Items)
		}
		assert.Equal(t, want, got, text)
	}
}

func TestDocumentsOpensListsAndNamesAFaultsLine(t *testing.T) {
	roots, err := krm.Documents([]byte("kind: A\n---\napiVersion: v1\nkind: NodeList\nitems:\n- metadata: &m {name: n}\n- metadata: *m\n---\n- no resource\n"))
	require.NoError(t, err)
	var kinds []string
	for _, root := range roots {
		kinds = append(kinds, krm.HeaderOf(root).Kind)
	}
	assert.Equal(t, []string{"A", "Node", "Node"}, kinds)

	_, err = krm.Documents([]byte("kind: A\n---\nkind: B\na: b: c\n"))
	assert.ErrorContains(t, err, "line 4")
}

// documentsByKyaml counts the documents that are not empty, or returns -1 if the stream is no YAML.
func documentsByKyaml(stream string) int {
	decoder := yaml.NewDecoder(strings.NewReader(stream))
	for count := 0; ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return count
		} else if err != nil {
			return -1
		}
		if document.Content[0].Kind != yaml.ScalarNode {
			count++
		}
	}
}

// FuzzSplit holds the shortcuts to the parser: pieces lose no document, a header that is sure is right,
// and the items of a list that is cut are those of the whole.
func FuzzSplit(f *testing.F) {
	for stream := range streams {
		f.Add(stream)
	}
	for text := range headers {
		f.Add(text)
	}
	for text := range lists {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, input string) {
		decoded, err := krm.Decode([]byte(input))
		if err != nil {
			return
		}
		stream := decoded.Source()
		end, collections, readable := 0, 0, true
		for _, piece := range krm.Split(stream) {
			require.True(t, end <= piece.Start && piece.Start < piece.End && piece.End <= len(stream))
			end = piece.End
			header, sure := krm.Sniff(stream, piece)
			list := krm.CutList(stream, piece)
			document, err := yamltree.Parse(piece.In(stream))
			if err != nil {
				readable = false
				continue
			}
			if document.Root != nil && document.Root.Kind != yamltree.Scalar {
				collections++
			}
			if want := krm.HeaderOf(document.Root); sure && want.Kind != "" {
				require.Equal(t, want, header)
			}
			if list != nil {
				checkItems(t, stream, list, document.Root.Get("items").Items())
			}
		}
		// kyaml takes a byte order mark inside a stream for text, and so a separator that only kubectl knows.
		isPlain := !strings.Contains(stream, "\ufeff") && !slices.ContainsFunc(strings.Split(stream, "\n"), yamltree.IsLooseSeparator)
		if want := documentsByKyaml(stream); want >= 0 && readable && isPlain {
			require.Equal(t, want, collections)
		}
	})
}

func checkItems(t *testing.T, stream string, list *krm.List, want []*yamltree.Node) {
	var got []*yamltree.Node
	for _, item := range list.Items {
		document, err := yamltree.Parse(item.In(stream))
		if fault, failed := errors.AsType[*yamltree.ParseError](err); failed && fault.ForeignAlias {
			return // The engine then reads the list whole.
		}
		require.NoError(t, err)
		got = append(got, item.Root(document.Root))
	}
	require.True(t, yamltree.Equal(yamltree.NewSequence(want...), yamltree.NewSequence(got...)))
}
