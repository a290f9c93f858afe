package mask

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

var fieldPath = yamltree.Path{}.Child("spec", "field")

// templates say whether the template decides spec.field.
var templates = map[string]bool{
	"spec:\n  other: {{ a | default('}}') }}:{{ b }}\n":                          false,
	"{# a\ncomment #}\nspec:\n  field: [a]\n":                                    false,
	"{{- if .on }}\nspec:\n  field: [a]\n{{- end }}\n":                           false,
	"spec:\n  field:\n  - a\n{% if x %}\n  other: 1\n{% endif %}\n":              false,
	"spec:\n  other:\n    {{- toYaml . | nindent 4 }}\n":                         false,
	"spec:\n  others:\n{{ toYaml .moreOthers | indent 2 }}\n":                    false,
	"spec:\n  other: [${A}, ${B:-b}]\n":                                          false,
	"spec:\n  run: |\n    {{- if .x }}\n    echo ${#a}\n    {{- end }}\n":        false,
	"spec:\n  a: \"{{\"\n  field: [x]\n  b: \"}}\"\n":                            false,
	"spec:\n  run: \"{{ with never closed }}\"\n  field: [x]\n":                  false,
	"spec:\n  {{- $x := 1 }}\n  {{/* }} */}}\n  other: 1\n":                      false,
	"spec:\n  other: 1\n  {{- with .x }}\n  field: [a]\n  {{- end }}\n":          true,
	"spec:\n  other: a\n    {{- if .x }}\n  field: [a]\n    {{- end }}\n":        true,
	"spec:\n#{% if x %}\n  field: [a]\n#{% endif %}\n":                           true,
	"spec:\n  field: {{- toYaml . | nindent 4 }}\n":                              true,
	"spec:\n  field:\n  - a\n{{ toYaml . | indent 2 }}\n":                        true,
	"spec:\n  field:\n{% for x in y %}\n  - {{ x }}\n{% endfor %}\n":             true,
	"spec:\n  field: [{% for x in y %}\"{{ x }}\",{% endfor %}]\n":               true,
	"spec:\n{% if x %}\n  field: [a]\n{% else %}\n  field: [b]\n{% endif %}\n":   true,
	"{{ if .x }}\nspec:\n  a: 1\n{{ else }}\nspec:\n  a: 2\n{{ end }}\n":         true,
	"spec:\n  other: 1\n  {{- include \"rest\" . | nindent 2 }}\n":               true,
	"spec:\n  other: 1\n{% include 'rest.j2' %}\n":                               true,
	"spec:\n  context:\n  {{- include \"rest\" . | nindent 2 }}\n":               true,
	"spec:\n  run: |\n    a\n    {{- include \"rest\" . | nindent 2 }}\n":        true,
	`{"spec": {"run": "{{ if a }}b{{ else }}c{{ end }}"}}`:                       false,
	"spec:\n  run: |\n    {{ if .a }}\n  field: [a]\n  last: |\n    {{ end }}\n": true,
	"spec:\n  other: [${A:-${B}}]\n":                                             false,
	"spec:\n  # {{ end }}\n  field: [a]\n":                                       false,
	"spec:\n  {{ key }}: 1\n":                                                    true,
	"spec: {{ spec }}\n":                                                         true,
	"spec:\n  other: 1\n  ${REST}\n":                                             true,
}

func decidesField(template *Template) bool {
	return template.Decides(template.Root, fieldPath, 1) || template.Overrides(template.Root, fieldPath, 1)
}

func TestDecides(t *testing.T) {
	for text, want := range templates {
		template, fault := Parse(text)
		require.Nil(t, fault, text)
		assert.Equal(t, want, decidesField(template), text)
	}
}

func TestOpaqueScalarsKeepTheirText(t *testing.T) {
	template, fault := Parse("a: x-{{ b }}\nc: \"{{ f \"g\" }}\"\nd: plain\n")
	require.Nil(t, fault)
	assert.Equal(t, "x-{{ b }}", template.TextOf(template.Root.Get("a")))
	assert.Equal(t, `{{ f "g" }}`, template.TextOf(template.Root.Get("c")))
	assert.True(t, template.Opaque(template.Root.Get("a")))
	assert.False(t, template.Opaque(template.Root.Get("d")))
}

func TestAFaultIsTheTemplatesOnlyIfAnExpressionIsStructure(t *testing.T) {
	for text, want := range map[string]bool{
		"{% if x %}\na: b: c\n{% endif %}\n":         true,
		"z: {{ x }}\na: b: c\n":                      true,
		"z: \"{{ x }}\"\na: b: c\n":                  false,
		"z: image:{{ x }} # {{ y }}\na: b: c\n":      false,
		"z: |\n  {{ if x }}\n  {{ end }}\na: b: c\n": false,
		"z: ${X}\na: b: c\n":                         false,
	} {
		_, fault := Parse(text)
		require.NotNil(t, fault, text)
		assert.Equal(t, want, fault.Templated, text)
	}
}

// withField adds an item to spec.field, as the engine would.
func withField(template *Template) (want *yamltree.Node, result string) {
	items := append(template.Root.At(fieldPath).Items(), yamltree.String("added"))
	want, _ = template.OrderNewKeys(template.Root.With(fieldPath, yamltree.NewSequence(items...)))
	return want, yamledit.Apply(template.Source, yamledit.Rewrite(template.Document, want, "\n"))
}

func TestNewKeysStayOutOfConditions(t *testing.T) {
	for text, want := range map[string]string{
		"spec:\n{% if x %}\n  a: 1\n{% endif %}\n":             "spec:\n  field:\n  - added\n{% if x %}\n  a: 1\n{% endif %}\n",
		"spec:\n  a:\n    {{- toYaml . | nindent 4 }}\n":       "spec:\n  field:\n  - added\n  a:\n    {{- toYaml . | nindent 4 }}\n",
		"spec:\n{% if x %}\n  a: 1\n{% endif %}\n  b: 2\n":     "spec:\n{% if x %}\n  a: 1\n{% endif %}\n  b: 2\n  field:\n  - added\n",
		"spec:\n  a:\n{{if .x}}\nb:\n{{else}}\n  - c\n{{end}}": "spec:\n  field:\n    - added\n  a:\n{{if .x}}\nb:\n{{else}}\n  - c\n{{end}}",
		"spec:\n  a: |\n    {{ if .x }}\n    {{ end -}}\n":     "spec:\n  field:\n  - added\n  a: |\n    {{ if .x }}\n    {{ end -}}\n",
		"{{ if .x }}\r\nspec:\r\n  a: {{ b }}\r\n{{ end }}":    "{{ if .x }}\r\nspec:\r\n  a: {{ b }}\r\n  field:\r\n  - added\r\n{{ end }}",
	} {
		template, fault := Parse(text)
		require.Nil(t, fault)
		_, got := withField(template)
		assert.Equal(t, want, got)
	}
}
