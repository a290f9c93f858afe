//go:build linux

package main

import (
	"fmt"
	"os"
	"time"
)

// The repository of charts has those of "helm create", each with several environments.
const (
	chartCount       = 100
	environmentCount = 5
)

// printChartsRow times --write and then --check on a repository of charts, beside one helm template for each environment.
func printChartsRow() {
	saveCharts()
	written := run(os.DevNull, "set-scheduling", "--quiet", "--strict", "--config", "config.yaml", "--write", "charts")
	checked := run(os.DevNull, "set-scheduling", "--quiet", "--strict", "--config", "config.yaml", "--check", "charts")
	ours := written.time + checked.time

	var theirs time.Duration
	for chart := range chartCount {
		for environment := range environmentCount {
			theirs += run(os.DevNull, "helm", "template", "r", chartFolder(chart), "--values", environmentFile(chart, environment)).time
			requireEdited(1)
		}
	}
	fmt.Printf("| %d with %d environments each | %d ms | %d MB | %d ms | %.2f |\n", chartCount, environmentCount,
		ours.Milliseconds(), max(written.peakMB, checked.peakMB), theirs.Milliseconds(), ours.Seconds()/theirs.Seconds())
}

func chartFolder(chart int) string { return fmt.Sprint("charts/app-", chart) }

func environmentFile(chart, environment int) string {
	return fmt.Sprintf("%s/values-%d.yaml", chartFolder(chart), environment)
}

func saveCharts() {
	must(os.Mkdir("charts", 0o755))
	for chart := range chartCount {
		run(os.DevNull, "helm", "create", chartFolder(chart))
		for environment := range environmentCount {
			values := fmt.Sprintf("replicaCount: %d\nimage:\n  tag: v%d\n", environment+1, environment)
			if environment%2 == 1 {
				values += "tolerations:\n- key: spot\n  operator: Exists\n"
			}
			save(environmentFile(chart, environment), values)
		}
	}
}
