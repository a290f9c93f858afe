package engine_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
)

const (
	benchRelease = `apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: app}
spec:
  chartRef: {kind: OCIRepository, name: chart}
  valuesFrom: [{kind: ConfigMap, name: values}]
`
	benchReferences = `apiVersion: source.toolkit.fluxcd.io/v1
kind: OCIRepository
metadata: {name: chart}
spec: {url: "oci://example.com/metrics-server"}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: values}
data: {values.yaml: "replicas: 2"}
`
)

// BenchmarkNamesakes has a folder for each release, and the same names in all.
func BenchmarkNamesakes(b *testing.B) {
	reportTenfold(b, func(i int) map[string]string {
		return map[string]string{fmt.Sprintf("app-%d/release.yaml", i): benchRelease, fmt.Sprintf("app-%d/references.yaml", i): benchReferences}
	})
}

// BenchmarkSharedValues has one ConfigMap for all releases.
func BenchmarkSharedValues(b *testing.B) {
	reportTenfold(b, func(i int) map[string]string {
		return map[string]string{fmt.Sprintf("app-%d/release.yaml", i): benchRelease, "references.yaml": benchReferences}
	})
}

// reportTenfold reports how many times as long a run takes with ten times the releases.
func reportTenfold(b *testing.B, filesOf func(release int) map[string]string) {
	timer := func(releases int) func() time.Duration {
		request := engine.Request{Config: configFile("{nodeSelector: {pool: a}}")}
		isAdded := map[string]bool{}
		for i := range releases {
			for name, text := range filesOf(i) {
				if !isAdded[name] {
					isAdded[name] = true
					request.Inputs = append(request.Inputs, engine.Input{Name: name, Data: []byte(text)})
				}
			}
		}
		return func() time.Duration {
			start := time.Now()
			result := engine.Run(request)
			require.Empty(b, result.Findings)
			require.Equal(b, releases, result.EditedReleases)
			return time.Since(start)
		}
	}
	timeFew, timeMany := timer(200), timer(2000)
	var few, many time.Duration
	for b.Loop() {
		few += timeFew()
		many += timeMany()
	}
	b.ReportMetric(float64(many)/float64(few), "times-a-tenth")
}
