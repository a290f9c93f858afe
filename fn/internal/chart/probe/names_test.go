package probe

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/chart"
)

func TestAComponentLacksTheChartsNameWhereverThatIsCut(t *testing.T) {
	for name, want := range map[string]string{
		"kube-prometheus-stack-operator": "operator",
		"kube-promethe-operator":         "operator",
		"kube-prometheus-prometheus":     "prometheus",
		"kube-state-metrics":             "kube-state-metrics",
		"kube-prometheus-stack":          "",
	} {
		assert.Equal(t, want, withoutChartName(name, "kube-prometheus-stack"))
	}
}

func TestAPodThatNeverRenderedIsNamedAfterItsFile(t *testing.T) {
	for file, want := range map[string]string{
		"templates/dns-proxy/daemonset.yaml":            "dns-proxy",
		"templates/label-namespace/labelnamespace.yaml": "label-namespace",
		"templates/taken/job.yaml":                      "taken-job",
		"charts/cache/templates/backup.yaml":            "cache-backup",
		"templates/job.yaml":                            "job",
	} {
		assert.Equal(t, want, nameOfFile(file, []chart.Template{{Component: "taken"}}))
	}
}
