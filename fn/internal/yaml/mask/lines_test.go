package mask

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

func parsed(t *testing.T, text string) *Template {
	t.Helper()
	template, fault := Parse(text)
	require.Nil(t, fault, text)
	return template
}

func TestColumns(t *testing.T) {
	none := columns{-1, -1}
	for ending, want := range map[string]columns{
		// Helm's indents.
		"\n  {{- include \"x\" . | nindent 6 }}":                          only(6),
		"\n  {{- nindent 6 (include \"x\" .) }}":                          only(6),
		"\n  {{- include \"x\" .|nindent 6}}":                             only(6),
		"\n{{ include \"x\" . | indent 6 }}":                              only(6),
		"\n  {{- include \"x\" . | indent 6 }}":                           only(6),
		"\n  {{ include \"x\" . | indent 4 }}":                            {4, 6},
		"\n  {{- toYaml .x | indent 4 }}":                                 {4, farRight},
		"\n  {{ if .a -}}\n      {{ toYaml . | indent 4 }}\n{{ end }}":    {4, 6},
		"\n      {{ toYaml .x | nindent 6 | trim }}":                      only(6),
		"\n  {{ toYaml .x | nindent 6 | trim }}":                          {2, 6},
		"\n  {{- toYaml .x | trim | nindent 6 }}":                         only(6),
		"\n  {{- toYaml .x | nindent 6 | trimSuffix \"\\n\" }}":           only(6),
		"\n  {{- toYaml .x | indent 2 | nindent 4 }}":                     only(6),
		"\n  {{- nindent 4 (indent 2 (toYaml .x)) }}":                     only(6),
		"\n  {{- tpl (toYaml .x | nindent 6) $ }}":                        only(6),
		"\n  {{- include \"x\" (toYaml . | nindent 2) | nindent 6 }}":     only(6),
		"\n  {{- include \"x | nindent 2\" . | nindent 6 }}":              only(6),
		"\n  {{- include \"x\" . | indent .n | nindent 6 }}":              {6, farRight},
		"\n  {{- toYaml .x | nindent .n }}":                               anyColumn,
		"\n  {{- toYaml .x | nindent (add 2 4) }}":                        anyColumn,
		"\n  {{- toYaml .x | nindent (int .n) }}":                         anyColumn,
		"\n  {{- toYaml .x | nindent 99999999999999999999 }}":             anyColumn,
		"\n  {{- toYaml .x | nindent 8 | replace \"  \" \" \" }}":         anyColumn,
		"\n  {{- include \"x\" . | nindent 0 }}":                          anyColumn,
		"\n  {{- " + strings.Repeat("(", 2*maxGroups) + " | nindent 6 }}": anyColumn,

		// No indent.
		"\n      {{ template \"x\" . }}":                   anyColumn,
		"\n      {{ include \"x\" . }}":                    anyColumn,
		"\n      {{ tpl .x . }}":                           anyColumn,
		"\n      {{ block \"x\" . }}{{ end }}":             anyColumn,
		"\n      {{ .x }}":                                 only(6),
		"\n      {{ toYaml .x }}":                          only(6),
		"\n      ${REST}":                                  only(6),
		"\n{{ .x }}":                                       anyColumn,
		"\n      {{- .x }}":                                anyColumn,
		"\n      {{- .x | quote }}":                        only(farRight),
		"\n      {{ printf \"a: b\\n  c: %s\" .x }}":       anyColumn,
		"\n      {{ template \"x\" . }}\n    inner: value": {4, farRight},

		// Inside a line.
		" {{ template \"x\" . }}":                                none,
		" a-{{ include \"x\" . }}":                               none,
		" a {{ .x }}":                                            none,
		" a {{ include \"x\" . | quote }}":                       none,
		" \"{{ include `x` . | nindent 2 }}\"":                   none,
		" {{ if .a }}{{ .b }}{{ else }} {{ tpl .c . }}{{end}}":   none,
		" {{- template \"x\" . }}":                               anyColumn,
		" a {{ template \"x\" . }}":                              anyColumn,
		" a {{ if .a }}{{ template \"x\" . }}{{ end }}":          anyColumn,
		" {{ .a }}{{- template \"x\" . }}":                       anyColumn,
		" \"a\"{{ template \"x\" . }}":                           anyColumn,
		" [] {{- include \"x\" . | indent 2 }}":                  only(2),
		" a # {{ include \"x\" . | nindent 2 }} and more":        only(2),
		" a\n  # {{ toYaml .x | indent 2 }}":                     only(2),
		" a\n  # {{ template \"x\" . }}":                         anyColumn,
		" a\n  # {{ .Chart.Name }}":                              none,
		" a\n  {{/* {{ include \"x\" . | nindent 2 }} */}}":      none,
		" |\n    a\n    {{- include \"x\" . | nindent 2 }}":      only(2),
		" |\n    a\n    {{- include \"x\" . | nindent 4 }}":      none,
		" |\n    a\n    {{- template \"x\" . }}":                 anyColumn,
		" |\n    a\n    {{- template \"x\" . }}\n    b":          none,
		" |\n    a\n    {{- .x }}":                               none,
		" |\n    a {{ include \"x\" . | nindent 2 }}{{/* b */}}": only(2),

		// Variables.
		" a\n{{- $x := include \"x\" . | nindent 2 }}\n      {{- $x }}":              only(2),
		" {{- $x := include \"x\" . | nindent 2 }} a{{ $x }}":                        only(2),
		" a\n{{- $x := .a }}{{ $x = toYaml .b | nindent 2 }}\n      {{ $x }}":        anyColumn,
		"\n      {{ $fromAnEarlierDocument }}":                                       anyColumn,
		"\n{{- range $i, $x := .a }}\n      {{ $x }}\n{{- end }}":                    only(6),
		"\n{{- with include \"x\" . | nindent 2 }}\n      {{ . }}\n{{- end }}":       only(2),
		"\n{{- with include \"x\" . }}{{ else }}\n      {{ . }}\n{{- end }}":         only(6),
		"\n{{- if $x := include \"x\" . | nindent 2 }}\n      {{ $x }}\n{{- end }}":  only(2),
		"\n{{- with .a }}{{ else with include \"x\" . }}\n      {{ . }}\n{{- end }}": anyColumn,
		"\n{% set x = y | indent(2) %}\n      {{ x }}":                               {2, 6},
		"\n{% set x %}{% endset %}\n      {{ x }}":                                   anyColumn,

		// Jinja.
		"\n      {{ x | to_nice_yaml(indent=2) | indent(6) }}":      only(6),
		"\n      {{ x | to_nice_yaml | indent(width=6) }}":          only(6),
		"\n      {{ x | indent(2) }}":                               {2, 6},
		"\n      {{ x | indent }}":                                  {4, 6},
		"\n{{ x | indent(6, True) }}":                               only(6),
		"\n{{ x | indent(first=true, width=6) }}":                   only(6),
		"\n{{ x | indent(width=6, first=true, blank=false) }}":      only(6),
		"\n{{ x | indent(6, true) if x else '' }}":                  only(6),
		"\n      {{ x | indent(n) }}":                               anyColumn,
		"\n      {{ x | indent(6 - n) }}":                           anyColumn,
		"\n      {{ placement(x) }}":                                anyColumn,
		"\n      {{ placement(x) | indent(6) }}":                    only(6),
		"\n      {{ lookup('template', 'x.j2') }}":                  anyColumn,
		"\n      {% include 'x.j2' %}":                              anyColumn,
		"\n{% call wrap() %}{% endcall %}":                          anyColumn,
		"\n{% filter indent(2, true) %}\nfield: a\n{% endfilter %}": anyColumn,
	} {
		got := none
		for _, l := range parsed(t, "spec:\n  key:"+ending+"\n").lines {
			if l.printer != nil {
				got = l.columns
			}
		}
		assert.Equal(t, want, got, ending)
	}
}

func TestLinesThatMayBeTheField(t *testing.T) {
	const (
		helper     = "  {{- include \"x\" . | nindent 2 }}\n"
		anyHelper  = "{{- template \"x\" . }}\n"
		containers = "  containers:\n  - name: a\n"
		volumes    = containers + "  volumes:\n"
	)
	for _, c := range []struct {
		name, spec string
		decided    bool
	}{
		{"before the first key", anyHelper + containers, true},
		{"after a printed list", containers + "  volumes:\n    {{- toYaml . | nindent 4 }}\n" + helper, true},
		{"right under a list's key", containers + "  volumes:\n" + helper, true},
		{"a value that is named for an empty key", volumes + "  {{- toYaml .Values.extraVolumes | nindent 2 }}\n", false},
		{"the same by with", volumes + "{{- with .Values.extraVolumes }}\n{{ tpl (toYaml .) $ | indent 2 }}\n{{- end }}\n", false},
		{"a value of another name", volumes + "  {{- toYaml .Values.extraConfigs | nindent 2 }}\n", true},
		{"a helper that is named for an empty key", volumes + "  {{- include \"volumes\" . | nindent 2 }}\n", true},
		{"a value after written items", containers + "  {{- toYaml .Values.extraContainers | nindent 2 }}\n", true},
		{"at the end of a container", containers + anyHelper, true},
		{"in the middle of a container", containers + anyHelper + "    image: b\n", false},
		{"before a container's conditional rest", containers + anyHelper + "{{- if .a }}\n    image: b\n{{- end }}\n", true},
		{"in a branch of its own", containers + "{{- if .a }}\n" + anyHelper + "{{- else }}\n    image: b\n{{- end }}\n", true},
		{"a stated column in a container", containers + helper + "    image: b\n", true},
		{"further left at the end", containers + "{{ toYaml .a | indent 0 }}\n", false},
		{"a helper that has to bring more blanks", "  a: b\n{{ include \"x\" . | indent 1 }}\n" + containers, true},
		{"under a later key", containers + "other:\n" + helper, false},
		{"under a later key that may be missing", containers + "{{- if .a }}\nother:\n{{- end }}\n" + helper, true},
		{"in the branch of a later key", containers + "{{- if .a }}\nother:\n" + helper + "{{- end }}\n", false},
		{"text in the other branch", containers + "{{- if .a }}\nother:\n{{- else }}\n  field: [a]\n{{- end }}\n", true},
		{"another key in the other branch", containers + "{{- if .a }}\nother:\n{{- else }}\n  more: [a]\n{{- end }}\n", false},
		{"a second one that wins", "  field: [a]\n" + helper, true},
		{"a second one that loses", helper + "  field: [a]\n", false},
		{"a second one beside a merge", helper + "  <<: {field: [a]}\n", true},
		{"items past a conditional key", "  field:\n  - a\n{{- if .a }}\n  other:\n{{- end }}\n  - b\n", true},
		{"lines without any key", "{{- if .a }}\n  other:\n{{- end }}\n    a: b\n", true},
	} {
		for _, newline := range []string{"\n", "\r\n"} {
			text := strings.ReplaceAll("spec:\n"+c.spec, "\n", newline)
			assert.Equal(t, c.decided, decidesField(parsed(t, text)), c.name)
		}
	}
}

func TestMayHaveMoreItems(t *testing.T) {
	for text, want := range map[string]bool{
		"list:\n- a: 1\n{{- toYaml . | nindent 0 }}\n":                     true,
		"list:\n  {{- include \"x\" . | nindent 2 }}\n  - a: 1\n":          true,
		"list:\n  - a: 1\n    {{- toYaml . | nindent 4 }}\n":               false,
		"list:\n  - a: 1\n{{ template \"x\" . }}\n    b: 2\n":              false,
		"list:\n  - a: 1\n{{ if .a }}\nother:\n{{ else }}\n  - b\n{{end}}": true,
	} {
		template := parsed(t, text)
		assert.Equal(t, want, template.MayHaveMoreItems(template.Root, yamltree.Path{}.Child("list")), text)
	}
}
