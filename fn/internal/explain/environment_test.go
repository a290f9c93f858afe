package explain

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEnvironments(t *testing.T) {
	for _, top := range []string{"", "../", "/home/dev/", "/srv/clusters/repo/"} {
		want := map[string]string{
			"clusters/eu-1/apps.yaml":  "eu-1",
			"apps/web/eu-1/web.yaml":   "eu-1",
			"chart/values-idf.yaml":    "idf",
			"chart/values-common.yaml": "",
			"ci/prod-values.yaml":      "prod",
			"ci/redis-values.yaml":     "",
			"values/prod.yaml":         "prod",
			"overlays/base/web.yaml":   "",
			"products/web.yaml":        "",
		}
		var rows []*Explanation
		for file := range want {
			rows = append(rows, &Explanation{File: top + file})
		}
		for _, row := range Complete(rows, nil) {
			assert.Equal(t, want[row.File[len(top):]], row.Environment, row.File)
		}
	}
}
