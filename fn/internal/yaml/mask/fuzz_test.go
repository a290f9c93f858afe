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
	"  field:", "  - own", "    - deeper", "  field: [own]", "  field: []", "  field: {{- .list | nindent 2 }}", "  volumes:\n  {{- .list | nindent 2 }}\n  after: v", "  context:", "    inner: i",
	"  run: |", "    text", "", "  # comment", "    # {{ if .a }}", "last: l", "spec:",
	"{{- if .a }}", "  {{- if .b }}", "    {{ if .b }}", "{{- else }}", "{{- end }}", "  {{- end }}", "    {{ end }}", "{{/* note */}}",
	"  {{- .keys | nindent 2 }}", "    {{- .keys | nindent 4 }}", "{{ .keys | indent 4 }}", "    {{- .list | nindent 4 }}",
}

func chartOf(choices []byte) string {
	chart := "spec:\n"
	for _, choice := range choices {
		chart += chartLines[int(choice)%len(chartLines)] + "\n"
	}
	return chart
}

// render returns the data that Helm's template engine makes of a chart, or nil if that is no YAML.
func render(chart string, a, b bool) *yamltree.Node {
	indent := func(columns int, text string) string { return strings.Repeat(" ", columns) + text }
	parsed, err := template.New("").Funcs(template.FuncMap{
		"indent": indent, "nindent": func(columns int, text string) string { return "\n" + indent(columns, text) },
	}).Parse(chart)
	var output strings.Builder
	if err != nil || parsed.Execute(&output, map[string]any{"a": a, "b": b, "text": "t", "list": "- printed", "keys": "field: [printed]"}) != nil {
		return nil
	}
	document, err := yamltree.Parse(output.String())
	// A chart that prints lines without the key that they are indented under works only by chance.
	if err != nil || document.Root.Get("spec").IsMapping() && yamltree.Column(document.Text, document.Root.Get("spec").Body()) != 2 {
		return nil
	}
	return document.Root
}

// checkRenders edits a chart as the engine would. Under every setting, the output must then differ from what it
// was in the added item and nothing else. It reports whether it had an output to compare.
func checkRenders(t *testing.T, chart string) bool {
	masked, fault := Parse(chart)
	if fault != nil || !masked.Root.Get("spec").IsMapping() || masked.Decides(masked.Root, fieldPath, 1) {
		return false
	}
	if field := masked.Root.At(fieldPath); !field.IsEmpty() && !field.IsSequence() || masked.Root.Get("spec").Count("field") > 1 {
		return false
	}
	want, result := withField(masked)
	if edited, fault := Parse(result); fault != nil || !yamltree.Equal(edited.Root, want) || !masked.Preserves(edited) {
		return false
	}
	for setting := range 4 {
		if spec := render(chart, setting&1 == 0, setting&2 == 0).Get("spec"); !spec.IsMapping() || spec.Count("field") > 1 {
			return false // The chart is broken by itself.
		}
	}
	for setting := range 4 {
		before, after := render(chart, setting&1 == 0, setting&2 == 0), render(result, setting&1 == 0, setting&2 == 0)
		expected := before.With(fieldPath, yamltree.NewSequence(append(before.At(fieldPath).Items(), yamltree.String("added"))...))
		require.True(t, after != nil && yamltree.Equal(expected, after), "setting %d of\n%s\nedited to\n%s\nshould give %s", setting, chart, result, yamledit.Inline(expected))
	}
	return true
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
