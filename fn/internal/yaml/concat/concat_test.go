package concat

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/kyaml/yaml"
)

func join(t *testing.T, files ...string) string {
	t.Helper()
	var out strings.Builder
	joiner := Joiner{Out: &out}
	for _, file := range files {
		require.NoError(t, joiner.Add(file))
	}
	return out.String()
}

func TestAdd(t *testing.T) {
	for name, test := range map[string]struct {
		files []string
		want  string
	}{
		"plain":               {[]string{"a: 1\n", "b: 2\n"}, "a: 1\n---\nb: 2\n"},
		"no final newline":    {[]string{"a: 1", "b: 2"}, "a: 1\n---\nb: 2\n"},
		"own marker":          {[]string{"a: 1\n", "--- # b\nb: 2\n"}, "a: 1\n--- # b\nb: 2\n"},
		"dashes in a key":     {[]string{"a: 1\n", "---b: 2\n"}, "a: 1\n---\n---b: 2\n"},
		"empty files":         {[]string{"", "a: 1\n", " \n", "b: 2\n"}, "a: 1\n---\nb: 2\n"},
		"directive":           {[]string{"a: 1\n", "# b\n%YAML 1.1\n---\nb: 2\n"}, "a: 1\n...\n# b\n%YAML 1.1\n---\nb: 2\n"},
		"JSON first":          {[]string{`{"a": 1}`, "b: 2\n"}, "---\n{\"a\": 1}\n---\nb: 2\n"},
		"concatenated JSON":   {[]string{"a: 1\n", "{\"b\": \"}{\"}\n {\"c\": 3}[4]\n"}, "a: 1\n---\n{\"b\": \"}{\"}\n---\n{\"c\": 3}\n---\n[4]\n"},
		"flow style":          {[]string{"a: 1\n", "{b: 2}\n---\n{c: 3}\n"}, "a: 1\n---\n{b: 2}\n---\n{c: 3}\n"},
		"template":            {[]string{"{{ if .on }}\na: |\n  x\n{{ end }}", "b: 2\n"}, "{{ if .on }}\na: |\n  x\n{{ end }}\n---\nb: 2\n"},
		"open block scalar":   {[]string{"a: | # x\n  one |\n  two", "b: 2\n"}, "a: |- # x\n  one |\n  two\n---\nb: 2\n"},
		"closed block scalar": {[]string{"a: |\n  one\n# end", "b: 2\n"}, "a: |\n  one\n# end\n---\nb: 2\n"},
	} {
		t.Run(name, func(t *testing.T) { assert.Equal(t, test.want, join(t, test.files...)) })
	}
}

func documents(t *testing.T, text string) (all []any) {
	t.Helper()
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document any
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return all
		}
		require.NoError(t, err, text)
		if document != nil {
			all = append(all, document)
		}
	}
}

func TestEveryPairKeepsItsData(t *testing.T) {
	files := []string{
		"", "# only a comment", "a: 1", "a: 1\r\n", "a: 1\n...\n", "a: 1\n---", "\n\n# head\n---\na: 1\n",
		"%YAML 1.1\n---\na: 1\n", `{"a": [1]}`, "a: |+\n  kept\n\n", "a: |+\n  open", "a: >2\n   open",
		"a: |+\n  kept\n  ", "a: |-\n  stripped", "a: |", "z: 1\n---\n- &x !!str |\n  open", "a: &x |\n  closed\nb: *x",
		"a: &x {k: 1}\nb:\n  c: |\n    closed\n  <<: *x", "a: &x {k: 1}\nb:\n  <<: *x\n  c: |\n    open",
	}
	for _, first := range files {
		for _, second := range files {
			want := append(documents(t, first), documents(t, second)...)
			assert.Equal(t, want, documents(t, join(t, first, second)), "%q and %q", first, second)
		}
	}
}
