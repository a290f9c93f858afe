package mask

import (
	"math/rand/v2"
	"strings"
	"testing"
	"text/template"

	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// chartLines are what charts are made of. Each byte of a fuzz input picks one.
var chartLines = []string{
	"  name: a", "  name: b", "  image: {{ .text }}", "  image: {{ .text -}}", "  other: '{{ .text }}'", "  <<: {merged: m}",
	"  field:", "  - own", "    - deeper", "  field: [own]", "  field: []", "  field: {{- .list | nindent 2 }}", "  volumes:", "  context:", "    inner: i",
	"  run: |", "    text", "", "  # comment", "    # {{ if .a }}", "last: l", "spec:",
	"{{- if .a }}", "  {{- if .b }}", "    {{ if .b }}", "{{- else }}", "{{- end }}", "  {{- end }}", "    {{ end }}", "{{/* note */}}",
	"  {{- .keys | nindent 2 }}", "    {{- .keys | nindent 4 }}", "{{ .keys | indent 4 }}", "    {{- .list | nindent 4 }}",
	"  {{- .list | nindent 2 }}", "  {{- toYaml .extraVolumes | nindent 2 }}", "  {{- toYaml .keys | nindent 2 }}", "other:",
	`  {{- include "any" . | nindent 2 }}`, `{{ include "any" . | indent 2 }}`, ` {{ include "any" . | indent 1 }}`,
	`  {{ include "any" . | nindent 2 | trim }}`, `  {{- nindent 2 (include "any" .) }}`, `    {{- include "any" . | nindent .width }}`,
	`{{- include "any" . | indent 1 | nindent 1 }}`, `    {{- include "any" . | nindent 4 }}`,
	`  # {{ include "any" . | nindent 2 }} and more`, `    # {{ template "placed" . }}`, `  name: c {{- include "any" . | nindent 2 }}`,
	`  name: "d" {{- template "placed" . }}`, `    {{- template "placed" . }}`, `{{ include "placed" . }}`, `    {{ template "placed" . }}`,
	`{{- $lines := include "any" . | nindent 2 }}`, "  name: e{{ $lines }}", "    {{- $lines }}",
	"{{- if .a }}\n  context:\n{{- end }}", "{{- if .b }}\nother:\n{{- else }}\n  field: [else]\n{{- end }}",
	"{{- if .b }}\nother:\n  key:\n{{- else }}\n    - else\n{{- end }}",
}

func chartOf(choices []byte) string {
	chart := "spec:\n"
	for _, choice := range choices {
		chart += chartLines[int(choice)%len(chartLines)] + "\n"
	}
	return chart
}

// helpers are defined apart from the chart, as in a _helpers.tpl. The one that is "placed" brings its own indentation.
const helpers = `{{ define "any" }}{{ .helper }}{{ end }}{{ define "placed" }}{{ .helper | nindent 2 }}{{ end }}`

// settings are the values that each chart is rendered with.
func settings() []map[string]any {
	const keys = "field: [printed]"
	const list = `- "printed"`
	var all []map[string]any
	for _, helper := range []string{"", keys, list, list + "\n" + keys, "more: 'm'\n" + keys} {
		for conditions := range 4 {
			all = append(all, map[string]any{
				"a": conditions&1 == 0, "b": conditions&2 == 0, "helper": helper,
				"text": "t", "width": 2, "list": list, "extraVolumes": list, "keys": keys,
			})
		}
	}
	return all
}

// compile prepares a chart for Go's template engine with Helm's functions. It returns nil if the chart is no template.
func compile(chart string) *template.Template {
	indent := func(columns int, text string) string {
		blanks := strings.Repeat(" ", columns)
		return blanks + strings.ReplaceAll(text, "\n", "\n"+blanks)
	}
	compiled := template.New("")
	compiled.Funcs(template.FuncMap{
		"indent":  indent,
		"nindent": func(columns int, text string) string { return "\n" + indent(columns, text) },
		"trim":    strings.TrimSpace,
		"toYaml":  func(text string) string { return text },
		"include": func(name string, values any) (string, error) {
			var output strings.Builder
			err := compiled.ExecuteTemplate(&output, name, values)
			return output.String(), err
		},
	})
	if _, err := compiled.Parse(helpers + chart); err != nil {
		return nil
	}
	return compiled
}

func render(t *testing.T, chart *template.Template, values map[string]any) string {
	var output strings.Builder
	require.NoError(t, chart.Execute(&output, values))
	return output.String()
}

// dataOf returns nil for a text that is no YAML.
func dataOf(text string) *yamltree.Node {
	document, err := yamltree.Parse(text)
	if err != nil {
		return nil
	}
	return document.Root
}

// editAsEngine adds an item to spec.field. It reports false where the engine would give a finding instead.
func editAsEngine(chart string) (string, bool) {
	masked, fault := Parse(chart)
	if fault != nil {
		return "", false
	}
	spec := masked.Root.Get("spec")
	field := masked.Root.At(fieldPath)
	isInvalid := !spec.IsMapping() || spec.Count("field") > 1 || !field.IsEmpty() && !field.IsSequence()
	if isInvalid || decidesField(masked) {
		return "", false
	}
	want, result := withField(masked)
	edited, fault := Parse(result)
	return result, fault == nil && yamltree.Equal(edited.Root, want) && masked.Preserves(edited)
}

// checkRenders edits a chart. Under every setting that gave YAML, the output must then differ from what it was
// in the added item and nothing else. It reports whether it had an output to compare.
func checkRenders(t *testing.T, chart string) bool {
	result, isEdited := editAsEngine(chart)
	if !isEdited {
		return false
	}
	original := compile(chart)
	if original == nil {
		return false
	}
	edited := compile(result)
	require.NotNil(t, edited, result)

	// Most settings give the same output, which need not be read again.
	outputs := map[[2]string]map[string]any{}
	for _, values := range settings() {
		outputs[[2]string{render(t, original, values), render(t, edited, values)}] = values
	}
	compared := false
	for output, values := range outputs {
		before := dataOf(output[0])
		if before == nil {
			continue
		}
		items := append(before.At(fieldPath).Items(), yamltree.String("added"))
		expected := before.With(fieldPath, yamltree.NewSequence(items...))
		after := dataOf(output[1])
		if after == nil || !yamltree.Equal(expected, after) || after.Get("spec").Count("field") != expected.Get("spec").Count("field") {
			require.Failf(t, "wrong edit", "%s\nedited to\n%s\nshould give %s\nwith %q", chart, result, yamledit.Inline(expected), values)
		}
		compared = true
	}
	return compared
}

func TestEditedChartsRenderAsTheyShould(t *testing.T) {
	compared := 0
	for seed := range uint64(20000) {
		random := rand.New(rand.NewPCG(seed, 0))
		choices := make([]byte, 1+random.IntN(7))
		for i := range choices {
			choices[i] = byte(random.IntN(len(chartLines)))
		}
		if checkRenders(t, chartOf(choices)) {
			compared++
		}
	}
	require.Greater(t, compared, 1000)
}

// FuzzMask checks that masking moves no byte and hides only expressions, and that edited charts render rightly.
func FuzzMask(f *testing.F) {
	for text := range templates {
		f.Add(text, []byte{22, 0, 25, 1, 26, 2, 23, 4, 27})
	}
	f.Fuzz(func(t *testing.T, text string, choices []byte) {
		checkRenders(t, chartOf(choices))

		masked, fault := Parse(text)
		if fault != nil {
			require.LessOrEqual(t, fault.Offset, len(text))
			return
		}
		require.Len(t, masked.Text, len(text))
		for i := range len(text) {
			if masked.Text[i] != text[i] && text[i] != ' ' && text[i] != '\t' {
				require.NotEmpty(t, masked.between(i, i+1), "byte %d was hidden", i)
			}
		}
		require.True(t, masked.Root == nil || masked.Preserves(masked))
	})
}
