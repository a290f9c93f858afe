package main

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/catalog"
	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

// writeRelease makes a chart whose pod takes its tolerations from a value.
func writeRelease(t *testing.T, charts, version, value string) {
	t.Helper()
	folder := filepath.Join(charts, "shop-"+version)
	require.NoError(t, os.MkdirAll(filepath.Join(folder, "templates"), 0o700))
	for name, text := range map[string]string{
		"Chart.yaml":  "{apiVersion: v2, name: shop, version: " + version + "}",
		"values.yaml": "{tolerations: [], podTolerations: []}",
		"templates/pod.yaml": "apiVersion: v1\nkind: Pod\nmetadata: {name: web, annotations: {taints: '{{ .Values.taints }}'}}\n" +
			"spec:\n  containers: [{name: web}]\n  tolerations: {{ toJson .Values." + value + " }}\n",
	} {
		require.NoError(t, os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600))
	}
}

func TestEachEntryHasTheVersionsThatGaveIt(t *testing.T) {
	charts, file := t.TempDir(), filepath.Join(t.TempDir(), "shop.yaml")
	for version, value := range map[string]string{
		"1.0.0": "tolerations", "1.1.0": "tolerations", "1.1.1": "podTolerations", "1.2.0": "podTolerations",
		"1.10.0": "missing.value", "2.0.0": "tolerations", "2.1.0-rc.1": "podTolerations",
	} {
		writeRelease(t, charts, version, value)
	}
	listing := chart.Listing{Chart: "shop"}
	require.NoError(t, update(listing, charts, file, false))
	text, err := os.ReadFile(file)
	require.NoError(t, err)
	entries, err := catalog.Parse[chart.Entry](string(text))
	require.NoError(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, fmt.Sprintln(entry.Since, entry.Version, entry.Before, entry.Pods[0].Fields[chart.Tolerations].From))
	}
	assert.Equal(t, []string{"2.0.0 2.0.0  [tolerations]\n", "1.1.1 1.2.0 1.3.0 [podTolerations]\n", "1.0.0 1.1.0 1.1.1 [tolerations]\n"}, got)

	require.NoError(t, update(listing, charts, file, true))
	writeRelease(t, charts, "2.0.0", "podTolerations")
	assert.ErrorContains(t, update(listing, charts, file, true), "is not what these charts give")
}

func TestAMisspeltPathOfAnIndirectPodIsAnError(t *testing.T) {
	charts, file := t.TempDir(), filepath.Join(t.TempDir(), "shop.yaml")
	writeRelease(t, charts, "1.0.0", "tolerations")
	listing := func(path string) chart.Listing {
		pod := chart.Template{Component: "worker", Fields: map[string]chart.Source{chart.Tolerations: {From: []string{path}}}}
		return chart.Listing{Chart: "shop", IndirectPods: []chart.Template{pod}}
	}
	require.NoError(t, update(listing("taints"), charts, file, false))
	assert.ErrorContains(t, update(listing("tiants"), charts, file, false), "no release passes tiants on")
}
