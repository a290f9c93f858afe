//go:build e2e

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/internal/checkout"
)

// copyShop gives a folder with the chart that the unit tests of sites use, and the entry that they expect of it.
func copyShop(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join(checkout.Root(t), "fn/internal/chart/probe/testdata"))))
	return dir
}

func TestHelmGivesTheEntryOfAChart(t *testing.T) {
	t.Parallel()
	s := newSandbox(t)
	dir := copyShop(t)
	want := read(t, dir, "shop.yaml")
	assert.Equal(t, want, s.run(t, dir, "set-scheduling sites shop"))

	s.run(t, dir, "helm package shop")
	assert.Equal(t, want, s.run(t, dir, "set-scheduling sites shop-1.2.0.tgz"))
}

func TestHelmRendersAReleaseToWhatTheFunctionMakesOfItsRendering(t *testing.T) {
	t.Parallel()
	// The cleanup Job has no values, so it is the one pod that cannot be reached.
	const everythingOn = "agent: {enabled: true, token: t}, sessions: {enabled: true}, monitoring: {enabled: true}, cleanup: {enabled: false}"
	const pool = "nodeSelector: {example.com/pool: shop}\ntolerations: [{key: dedicated, operator: Exists}]"
	s := newSandbox(t)
	for _, c := range []struct{ name, spec, values, warning string }{
		{name: "every pod", spec: pool, values: everythingOn},
		{
			name:   "values of the user's own",
			spec:   pool,
			values: everythingOn + ", global: {nodeSelector: {nodename: edge1}}, workers: {sms: {tolerations: [{key: own, operator: Exists}]}}",
		},
		{name: "one kind left out", spec: pool + "\nexclude: [{kind: DaemonSet}]", values: everythingOn},
		{
			name:   "defaults of the chart removed",
			spec:   "remove: {nodeLabels: [kubernetes.io/os], tolerations: [example.com/agents]}",
			values: everythingOn,
		},
		{name: "a pod without values", spec: pool + "\ninclude: [{kind: Job}]", values: "api: {}", warning: "the pod cleanup of the chart shop"},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := copyShop(t)
			spec := c.spec + "\ncharts:\n" + read(t, dir, "shop.yaml")
			header := "apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: shop}\nspec:"
			write(t, dir, "config.yaml", header+strings.ReplaceAll("\n"+spec, "\n", "\n  "))
			write(t, dir, "prod.yaml", "{"+c.values+"}\n")
			const render = "helm template r shop --values prod.yaml"
			before := s.run(t, dir, render)
			want := s.run(t, dir, render+" | set-scheduling --config config.yaml")

			edit := s.try(t, dir, "set-scheduling --config config.yaml --chart shop --write prod.yaml")
			require.Zero(t, edit.exitCode, edit.stderr)
			if c.warning != "" {
				assert.Contains(t, edit.stderr, c.warning)
				assert.Equal(t, before, s.run(t, dir, render))
				return
			}
			assert.NotContains(t, edit.stderr, "goes without")
			assert.NotEqual(t, want, before)
			assert.Equal(t, withoutEmpties(t, want), withoutEmpties(t, s.run(t, dir, render)))
		})
	}
}

// withoutEmpties is the documents of a stream as JSON, where a field that was emptied counts as one that was deleted.
func withoutEmpties(t *testing.T, stream string) []string {
	t.Helper()
	all := documents(t, stream)
	for i, document := range all {
		all[i] = strings.NewReplacer(`"nodeSelector":{},`, "", `,"nodeSelector":{}`, "").Replace(document)
	}
	return all
}
