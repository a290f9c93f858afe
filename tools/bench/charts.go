//go:build linux

package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// The repository of charts has those of "helm create", each with several environments.
const (
	chartCount       = 100
	environmentCount = 5
)

// printCharts times --write and then --check on a repository of charts, beside one helm template for each environment.
func printCharts() (err error) {
	dir, err := os.MkdirTemp("", "bench")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, os.RemoveAll(dir)) }()
	if err := writeCharts(dir); err != nil {
		return err
	}
	var ours, theirs time.Duration
	var peakKB int64
	for _, mode := range []string{"--write", "--check"} {
		cmd := exec.Command("set-scheduling", "--quiet", "--strict", "--config", "config.yaml", mode, "charts")
		cmd.Dir, cmd.Stderr = dir, os.Stderr
		start := time.Now()
		if err := cmd.Run(); err != nil {
			return fmt.Errorf("set-scheduling %s: %w", mode, err)
		}
		ours += time.Since(start)
		if usage, isKnown := cmd.ProcessState.SysUsage().(*syscall.Rusage); isKnown {
			peakKB = max(peakKB, usage.Maxrss)
		}
	}
	for chart := range chartCount {
		for environment := range environmentCount {
			output, took, err := timed(dir, "helm", "template", "r", chartFolder(chart), "--values", environmentFile(chart, environment))
			if err != nil {
				return err
			}
			if !strings.Contains(output, "key: dedicated") {
				return fmt.Errorf("%s renders without the toleration", environmentFile(chart, environment))
			}
			theirs += took
		}
	}
	fmt.Println("\n| Charts | `--write` and `--check` | Peak memory | `helm template` on each | Ratio |")
	fmt.Println("|---|---|---|---|---|")
	fmt.Printf("| %d with %d environments each | %d ms | %d MB | %d ms | %.2f |\n",
		chartCount, environmentCount, ours.Milliseconds(), peakKB/1000, theirs.Milliseconds(), ours.Seconds()/theirs.Seconds())
	return nil
}

func chartFolder(chart int) string { return fmt.Sprint("charts/app-", chart) }

func environmentFile(chart, environment int) string {
	return fmt.Sprintf("%s/values-%d.yaml", chartFolder(chart), environment)
}

func writeCharts(dir string) error {
	if err := errors.Join(os.Mkdir(filepath.Join(dir, "charts"), 0o755), os.WriteFile(filepath.Join(dir, "config.yaml"), []byte(config), 0o644)); err != nil {
		return err
	}
	for chart := range chartCount {
		if _, _, err := timed(dir, "helm", "create", chartFolder(chart)); err != nil {
			return err
		}
		for environment := range environmentCount {
			values := fmt.Sprintf("replicaCount: %d\nimage:\n  tag: v%d\n", environment+1, environment)
			if environment%2 == 1 {
				values += "tolerations:\n- key: spot\n  operator: Exists\n"
			}
			if err := os.WriteFile(filepath.Join(dir, environmentFile(chart, environment)), []byte(values), 0o644); err != nil {
				return err
			}
		}
	}
	return nil
}
