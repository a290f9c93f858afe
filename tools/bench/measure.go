//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// Each command runs at most maxRuns times, and is not started again after patience.
const (
	maxRuns  = 10
	patience = 4 * time.Second
)

// measurement is the best wall time and the highest peak of memory.
type measurement struct {
	time   time.Duration
	peakMB float64
}

// measure runs a command in dir with a file as standard input. Its output must have mark on at least edits lines.
func measure(dir, stdin string, edits int, command ...string) (measurement, error) {
	var best measurement
	for runs, start := 0, time.Now(); runs < maxRuns && time.Since(start) < patience; runs++ {
		once, err := runOnce(dir, stdin, command)
		if err != nil {
			return best, fmt.Errorf("%s: %w", command[0], err)
		}
		if runs == 0 || once.time < best.time {
			best.time = once.time
		}
		best.peakMB = max(best.peakMB, once.peakMB)
	}
	marked, err := countMarks(filepath.Join(dir, "output"))
	if err == nil && marked < edits {
		err = fmt.Errorf("%s edited %d of %d Deployments", command[0], marked, edits)
	}
	return best, err
}

func runOnce(dir, stdin string, command []string) (m measurement, err error) {
	in, err := os.Open(filepath.Join(dir, stdin))
	if err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, in.Close()) }()
	out, err := os.Create(filepath.Join(dir, "output"))
	if err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, out.Close()) }()

	cmd := exec.Command(command[0], command[1:]...)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = dir, in, out, os.Stderr
	start := time.Now()
	if err := cmd.Run(); err != nil {
		return m, err
	}
	m.time = time.Since(start)
	if usage, ok := cmd.ProcessState.SysUsage().(*syscall.Rusage); ok {
		m.peakMB = float64(usage.Maxrss) / 1024
	}
	return m, nil
}

func countMarks(path string) (int, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	count, lines := 0, bufio.NewScanner(file)
	for lines.Scan() {
		if bytes.Contains(lines.Bytes(), []byte(mark+":")) {
			count++
		}
	}
	return count, errors.Join(lines.Err(), file.Close())
}
