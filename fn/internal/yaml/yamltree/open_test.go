package yamltree

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEndsOpen(t *testing.T) {
	for text, want := range map[string]bool{
		"a: \"one\n":                            true,
		"- a:\n    b: 'it''s\n":                 true,
		"a: &x !!str \"one \\\"\n":              true,
		"a: [1,\n":                              true,
		"a: {b: \"}\", # }\n":                   true,
		"a: |\n  text\nb:\n  \"one\n":           true,
		"- a: plain\n  \"b\": [\n":              true,
		"- - plain\n  - 'one\n":                 true,
		"a: \"one\ntwo\"\n":                     false,
		"a: it's 5\" [wide\n":                   false,
		"a: plain\n  \"goes on\n":               false,
		"- a: | # \"\n    \"text\n\n    [\n":    false,
		"a: [it's, 'b]', {c: d}] # '\n":         false,
		"a: {{ include \"b\" . | quote }}\n":    false,
		"# \"\n\"a\": b # [\nurl: http://c/'\n": false,
	} {
		assert.Equal(t, want, EndsOpen(text), text)
	}
}
