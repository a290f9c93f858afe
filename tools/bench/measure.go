//go:build linux

package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"time"
)

// must ends the program on an error, and leaves the inputs to be looked at.
func must(err error) {
	if err != nil {
		folder, _ := os.Getwd() // The error matters more than its place.
		log.Fatalf("error: in %s: %v", folder, err)
	}
}

// inNewFolder calls work in a working folder that has only the config, and removes that afterwards.
func inNewFolder(work func()) {
	folder, err := os.MkdirTemp("", "bench")
	must(err)
	must(os.Chdir(folder))
	save("config.yaml", config)
	work()
	must(errors.Join(os.Chdir(os.TempDir()), os.RemoveAll(folder)))
}

// save adds a text to the end of a file. A large file is saved piece by piece, since on Linux a child's peak of
// memory counts that of the process that started it.
func save(name, text string) {
	must(os.MkdirAll(filepath.Dir(name), 0o755))
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o644)
	must(err)
	_, err = file.WriteString(text)
	must(errors.Join(err, file.Close()))
}

// cost is a wall time and a peak of memory.
type cost struct {
	time   time.Duration
	peakMB int64
}

// outputFile has the standard output of the last command.
const outputFile = "output"

// run runs a command with a file as its standard input.
func run(stdin string, command ...string) cost {
	in, err := os.Open(stdin)
	must(err)
	out, err := os.Create(outputFile)
	must(err)
	cmd := exec.Command(command[0], command[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = in, out, os.Stderr

	start := time.Now()
	if err := cmd.Run(); err != nil {
		must(fmt.Errorf("%s: %w", cmd, err))
	}
	spent := cost{time: time.Since(start)}
	if usage, isKnown := cmd.ProcessState.SysUsage().(*syscall.Rusage); isKnown {
		spent.peakMB = usage.Maxrss / 1024
	}
	must(errors.Join(in.Close(), out.Close()))
	return spent
}

// requireEdited fails unless the last command has printed a number of Deployments with the config's constraints.
func requireEdited(deployments int) {
	file, err := os.Open(outputFile)
	must(err)
	var selectors, tolerations int
	lines := bufio.NewScanner(file)
	for lines.Scan() {
		selectors += bytes.Count(lines.Bytes(), []byte("example.com/pool:"))
		tolerations += bytes.Count(lines.Bytes(), []byte("key: dedicated"))
	}
	must(errors.Join(lines.Err(), file.Close()))
	if edited := min(selectors, tolerations); edited < deployments {
		must(fmt.Errorf("%s has the constraints in %d of %d Deployments", outputFile, edited, deployments))
	}
}
