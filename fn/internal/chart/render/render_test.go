package render

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/parallel"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// layOut writes files, given as names and contents in turn, into a new folder.
func layOut(t *testing.T, files ...string) string {
	t.Helper()
	top := t.TempDir()
	for i := 0; i < len(files); i += 2 {
		location := filepath.Join(top, files[i])
		require.NoError(t, os.MkdirAll(filepath.Dir(location), 0o700))
		require.NoError(t, os.WriteFile(location, []byte(files[i+1]), 0o600))
	}
	return top
}

func packed(t *testing.T, files ...string) string {
	t.Helper()
	var packed bytes.Buffer
	zipper, err := gzip.NewWriterLevel(&packed, gzip.BestSpeed)
	require.NoError(t, err)
	writer := tar.NewWriter(zipper)
	for i := 0; i < len(files); i += 2 {
		require.NoError(t, writer.WriteHeader(&tar.Header{Name: files[i], Size: int64(len(files[i+1])), Mode: 0o600}))
		_, err := writer.Write([]byte(files[i+1]))
		require.NoError(t, err)
	}
	require.NoError(t, writer.Close())
	require.NoError(t, zipper.Close())
	return packed.String()
}

func named(name string) string { return "apiVersion: v2\nname: " + name + "\nversion: 1.0.0\n" }

func load(t *testing.T, files ...string) *Chart {
	t.Helper()
	chart, err := Load(layOut(t, append([]string{"Chart.yaml", named("c")}, files...)...), nil)
	require.NoError(t, err)
	return chart
}

func values(t *testing.T, text string) *yamltree.Node {
	t.Helper()
	document, err := yamltree.Parse(text)
	require.NoError(t, err)
	return document.Root
}

func textOf(t *testing.T, chart *Chart, release Release) string {
	t.Helper()
	outputs, err := chart.Render(release)
	if err != nil {
		t.Error(err) // It is also called from other goroutines.
	}
	var texts []string
	for _, output := range outputs {
		texts = append(texts, output.Text)
	}
	return strings.Join(texts, "|")
}

func TestDependenciesComeFromWhereverTheyAre(t *testing.T) {
	const template = "{{ .Chart.Name }}={{ .Values.v }}"
	top := layOut(t,
		"app/Chart.yaml", named("app")+`dependencies:
- {name: near, version: 1.x, repository: "file://../near", alias: a, condition: a.enabled}
- {name: near, version: 1.x, repository: "file://../near", alias: b}
- {name: packed, version: 1.0.0, repository: "https://charts.example"}
- {name: pulled, version: 1.0.0, repository: "https://charts.example"}
- {name: absent, version: 2.0.0, repository: "https://charts.example"}`,
		"app/.helmignore", "ignored.yaml", "app/templates/ignored.yaml", "ignored", "app/templates/NOTES.txt", "notes",
		"app/charts/packed-1.0.0.tgz", packed(t, "packed/Chart.yaml", named("packed"), "packed/templates/t.yaml", template),
		"near/Chart.yaml", named("near"), "near/values.yaml", "v: 1", "near/templates/t.yaml", template,
		"pulled/Chart.yaml", named("pulled"), "pulled/templates/t.yaml", template)
	chart, err := Load(filepath.Join(top, "app"), func(needed Dependency) string {
		return map[string]string{"pulled": filepath.Join(top, "pulled")}[needed.Name]
	})
	require.NoError(t, err)
	assert.Equal(t, []Dependency{{Name: "absent", Version: "2.0.0", Repository: "https://charts.example"}}, chart.Missing)

	// What one rendering turns off or renames must not reach another.
	releases := []Release{{Values: values(t, "{a: {enabled: no}, b: {v: 0x10}}")}, {}}
	want := []string{"b=16|packed=|pulled=", "a=1|b=1|packed=|pulled="}
	parallel.For(20, func(i int) { assert.Equal(t, want[i%2], textOf(t, chart, releases[i%2])) })
}

func TestCountingStepsChangesNoOutput(t *testing.T) {
	for template, want := range map[string]string{
		"{{ range until 2 -}}\n  a\n{{- end }}":                                 "aa",
		"{{range until 2}} a{{end}}":                                            " a a",
		"{{ `{{ range x }} tpl y` }}{{/* it's }} tpl x */}}":                    "{{ range x }} tpl y",
		`{{ define "d" -}} x{{ end }}{{ include "d" . }}`:                       "x",
		`{{ tpl (tpl (print "{{" " 1 }}" | trim) .) . | quote }}`:               `"1"`,
		"{{ $a := 1 }}{{ $a = .Values.none -}}\n{{ $a }} {{ $a = 2 }} {{ $a }}": "  2",
		`{{ define "d" -}} x{{ end }}{{ template "d" }}{{ include "d" nil }}`:   "xx",
		`{{ $tpl := "{{ 2 -}} " }}{{ . | tpl $tpl }}`:                           "2",
	} {
		assert.Equal(t, want, textOf(t, load(t, "templates/t.yaml", template), Release{}), template)
	}
}

func TestATemplateThatNeverEndsIsRefused(t *testing.T) {
	for _, template := range []string{
		"{{ range until 100000000000 }}{{ end }}",
		"{{ range 100000000000 }}x{{ end }}",
		`{{ repeat 100000000000 "x" }}`,
		"{{ tpl .Values.loop . }}",
		`{{ $s := "x" }}{{ range until 64 }}{{ $s = printf "%s%s" $s $s }}{{ end }}`,
		`{{ $l := list 1 }}{{ range until 64 }}{{- $l = concat $l $l -}}{{ end }}`,
		`{{ $d := dict "s" "x" }}{{ range until 64 }}{{ $_ := set $d "s" (cat $d.s $d.s) }}{{ end }}`,
		`{{ define "d" }}{{ include "d" (repeat 2 .) }}{{ end }}{{ include "d" "x" }}`,
		`{{ define "d" }}{{ include "d" (dict "s" (print .s .s)) }}{{ end }}{{ include "d" (dict "s" "x") }}`,
	} {
		_, err := load(t, "templates/t.yaml", template, "values.yaml", `loop: "{{ tpl .Values.loop . }}"`).Render(Release{})
		assert.ErrorContains(t, err, "does not come to an end", template)
	}
}

func TestOnlyALaterRenderingHasOtherRandomValues(t *testing.T) {
	for _, expression := range []string{"randAlphaNum 5", "uuidv4", `now | date "2006"`, `(genSignedCert "a" nil nil 1 (genCA "b" 1)).Key`, ".Release.Revision"} {
		chart := load(t, "templates/t.yaml", "{{ "+expression+" }}")
		first := textOf(t, chart, Release{})
		assert.Equal(t, first, textOf(t, chart, Release{}), expression)
		assert.NotEqual(t, first, textOf(t, chart, Release{IsLater: true}), expression)
	}
}

func TestNothingIsFetched(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the schema was fetched") }))
	defer server.Close()
	chart := load(t,
		"templates/t.yaml", `[{{ getHostByName "localhost" }}] {{ lookup "v1" "Secret" "a" "b" }}`,
		"values.schema.json", `{"additionalProperties": false, "properties": {"a": {"$ref": "`+server.URL+`/s.json#/a"}, "b": {"type": "number"}}}`)
	assert.Equal(t, "[] map[]", textOf(t, chart, Release{}))
	violations, err := chart.Violations(Release{Values: values(t, "{a: 1, b: hunter2, c: 3}")})
	require.NoError(t, err)
	assert.Equal(t, []string{"b (type)", "c (additionalProperties)"}, violations)
}

func TestLimitsOnLoading(t *testing.T) {
	// Each archive is within the limit by itself.
	large := packed(t, "s/Chart.yaml", named("s"), "s/zeros", strings.Repeat("0", maxBytes/4))
	_, err := Load(layOut(t, "Chart.yaml", named("c"), "charts/a.tgz", large, "charts/b.tgz", large, "charts/c.tgz", large, "charts/d.tgz", large), nil)
	require.ErrorContains(t, err, "limit of 100 MiB")

	_, err = Load(layOut(t, "Chart.yaml", named("c")+`dependencies: [{name: c, repository: "file://."}]`), nil)
	assert.ErrorContains(t, err, "do they form a loop?")
}
