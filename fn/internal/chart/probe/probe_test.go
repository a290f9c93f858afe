package probe

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
	"github.com/setscheduling/set-scheduling/fn/internal/chart/render"
	"github.com/setscheduling/set-scheduling/fn/internal/sites"
)

var update = flag.Bool("update", false, "rewrite testdata/shop.yaml")

func derive(location string) (*chart.Entry, error) {
	loaded, err := render.Load(location, nil)
	if err != nil {
		return nil, err
	}
	return Derive(Request{Chart: loaded, Kinds: sites.NewCatalogue(nil)})
}

// archive packs files, given as names and contents in turn.
func archive(t *testing.T, files ...string) string {
	t.Helper()
	var packed bytes.Buffer
	zipper := gzip.NewWriter(&packed)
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

func save(t *testing.T, content string) string {
	t.Helper()
	location := filepath.Join(t.TempDir(), "chart.tgz")
	require.NoError(t, os.WriteFile(location, []byte(content), 0o600))
	return location
}

func TestTheEntryOfAChart(t *testing.T) {
	entry, err := derive("testdata/shop")
	require.NoError(t, err)
	if *update {
		require.NoError(t, os.WriteFile("testdata/shop.yaml", []byte(chart.Format(entry)), 0o600))
	}
	want, err := os.ReadFile("testdata/shop.yaml")
	require.NoError(t, err)
	assert.Equal(t, string(want), chart.Format(entry))
}

func pod(name, nodeSelector string) string {
	return "apiVersion: v1\nkind: Pod\nmetadata: {name: " + name + "}\nspec:\n  containers: []\n  nodeSelector: {{ toJson (" + nodeSelector + ") }}\n"
}

func TestAValueThatLeaksIsNeverWritten(t *testing.T) {
	// Merging into the shared value carries the first pod's labels on to the second.
	leaky := func(name string) string {
		return "{{ if .Values.global.nodeSelector }}" + pod(name, "merge .Values.global.nodeSelector .Values."+name+".nodeSelector") +
			"{{ else }}" + pod(name, ".Values."+name+".nodeSelector") + "{{ end }}"
	}
	entry, err := derive(save(t, archive(t,
		"c/Chart.yaml", "{name: c, version: 1.0.0}",
		"c/values.yaml", "{global: {nodeSelector: {}}, a: {nodeSelector: {}}, b: {nodeSelector: {}}}",
		"c/templates/a.yaml", leaky("a"),
		"c/templates/b.yaml", leaky("b"),
	)))
	require.NoError(t, err)
	require.Len(t, entry.Pods, 2)
	for _, pod := range entry.Pods {
		assert.Equal(t, []string{pod.Component + ".nodeSelector"}, pod.Fields[chart.NodeSelector].From)
		require.Len(t, pod.Cases, 1)
		assert.Equal(t, []chart.Condition{"global.nodeSelector"}, pod.Cases[0].When)
		assert.True(t, pod.Cases[0].Fields[chart.NodeSelector].Opaque)
	}
}

func TestAPodThatNoExperimentRendersIsStillNamed(t *testing.T) {
	entry, err := derive(save(t, archive(t,
		"c/Chart.yaml", "{name: c, version: 1.0.0}",
		"c/values.yaml", "{backup: {enabled: false}, jobs: []}",
		"c/templates/backup.yaml", `{{ if .Values.backup.enabled }}{{ fail "needs a bucket" }}`+"\n"+pod("backup", "dict")+"{{ end }}",
		"c/templates/jobs.yaml", "{{ range .Values.jobs }}\n"+pod("job", "dict")+"{{ end }}",
	)))
	require.NoError(t, err)
	backup := chart.Template{Component: "backup", Kind: "Pod", Files: []string{"templates/backup.yaml"}, When: []chart.Condition{"backup.enabled"}}
	assert.Equal(t, []chart.Template{backup, {Each: "jobs"}}, entry.Pods)
}

func TestASubchartInAnArchive(t *testing.T) {
	subchart := archive(t, "s/Chart.yaml", "{name: s, version: 1.0.0}", "s/values.yaml", "{nodeSelector: {}}", "s/templates/p.yaml", pod("p", ".Values.nodeSelector"))
	entry, err := derive(save(t, archive(t, "c/Chart.yaml", "{name: c, version: 1.0.0}", "c/charts/s-1.0.0.tgz", subchart)))
	require.NoError(t, err)
	require.Len(t, entry.Pods, 1)
	assert.Equal(t, []string{"s.nodeSelector"}, entry.Pods[0].Fields[chart.NodeSelector].From)
}

func TestBadCharts(t *testing.T) {
	for want, content := range map[string]string{
		"not a chart's archive":      "plain text",
		"outside the chart":          archive(t, "c/../../escape.yaml", "a: b"),
		"Chart.yaml file is missing": archive(t, "c/values.yaml", "a: b"),
		"cannot load values.yaml":    archive(t, "c/Chart.yaml", "{name: c, version: 1.0.0}", "c/values.yaml", "[a]"),
		"--values":                   archive(t, "c/Chart.yaml", "{name: c, version: 1.0.0}", "c/templates/a.yaml", `{{ fail "no" }}`),
	} {
		_, err := derive(save(t, content))
		assert.ErrorContains(t, err, want)
	}
}
