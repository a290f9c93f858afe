//go:build e2e

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func releaseFrom(url, version string) []byte {
	return []byte(`{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: r},
  spec: {source: {repoURL: "` + url + `", chart: shop, targetRevision: "` + version + `"}}}`)
}

func TestPullFetchesAChartWithTheUsersHelm(t *testing.T) {
	t.Parallel()
	dir := copyShop(t)
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		if _, password, _ := r.BasicAuth(); filepath.Dir(r.URL.Path) == "/private" && password != "open" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		http.ServeFile(w, r, filepath.Join(dir, "served", filepath.Base(r.URL.Path)))
	}))
	defer server.Close()
	for name, release := range map[string][]byte{
		"public.yaml":  releaseFrom(server.URL, "1.2.0"),
		"absent.yaml":  releaseFrom(server.URL, "9.x"),
		"private.yaml": releaseFrom(server.URL+"/private", "1.x"),
	} {
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), release, 0o600))
	}
	s := newSandbox(t)
	s.run(t, dir, "helm package shop --destination served && helm repo index served")
	const place = "set-scheduling --node-selector pool=a "

	assert.NotContains(t, s.run(t, dir, place+"public.yaml"), "pool")
	assert.Zero(t, requests.Load(), "nothing is fetched without --pull")

	first := s.try(t, dir, place+"--pull public.yaml")
	assert.Contains(t, first.stderr, "pulling shop 1.2.0\n")
	assert.Contains(t, first.stdout, "pool: a")
	fetched := requests.Load()
	assert.Equal(t, first.stdout, s.run(t, dir, place+"--pull public.yaml"))
	assert.Equal(t, fetched, requests.Load(), "a version is fetched once")

	for _, failing := range []string{"absent.yaml", "private.yaml"} {
		got := s.try(t, dir, place+"--pull "+failing)
		assert.Zero(t, got.exitCode)
		assert.Regexp(t, `warning: .* the chart shop could not be fetched .* \[unknown-chart\]`, got.stderr)
	}
	s.run(t, dir, "helm repo add ours "+server.URL+"/private --username me --password open")
	assert.Contains(t, s.run(t, dir, place+"--pull private.yaml"), "pool: a")
}
