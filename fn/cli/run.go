package cli

import (
	"bufio"
	"io"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

// run is one call of the command.
type run struct {
	console
	options
	stdout   *bufio.Writer
	progress *progress

	// lock is held from before the files are read until they are written.
	lock     *files.Lock
	files    []*files.File
	result   engine.Result
	findings []finding.Finding
	exitCode int
	// counted is set once the engine has run, and so there is something to count.
	counted bool
	// printedResult is set if standard output has the edited manifests.
	printedResult bool
	report        reportState
	// outputFailed is set once standard output has failed, which is said only once.
	outputFailed bool
}

// fail ends the run with exit code 2 if there is any fault.
func (r *run) fail(faults ...finding.Finding) {
	if len(faults) > 0 {
		r.findings = append(r.findings, faults...)
		r.exitCode = finding.ExitBadInput
	}
}

// transform is the command without a subcommand.
func (r *run) transform() {
	defer r.releaseLock()
	r.evaluate(false)
	switch {
	case r.diff && r.result.ResourceList != nil && !r.overPaths():
		// kpt would take a patch, or the lack of one, for a package with no files left.
		r.fail(finding.New(finding.InvalidConfig, "--diff cannot answer a ResourceList on standard input; leave it out, or name the list as a file"))
		r.answer()
	case r.diff:
		if r.exitCode != finding.ExitBadInput {
			r.printDiff()
		}
	case r.write:
	case r.result.ResourceList != nil:
		r.answer()
	case r.exitCode == finding.ExitDone && (!r.result.Check || !r.overPaths()):
		r.printResult(r.manifests()...)
	}
	if r.write && r.exitCode == finding.ExitDone {
		r.replaceFiles()
	}
}

// answer prints a ResourceList even after a failure, as kpt takes no answer for an empty package.
func (r *run) answer() {
	if len(r.findings) == len(r.result.Findings) {
		r.printResult(r.result.ResourceList)
		return
	}
	// The engine's answer knows nothing of the command's own faults, and may have edits.
	r.print(func(out io.Writer) error {
		_, err := out.Write(r.files[0].Data)
		return err
	})
}

func (r *run) printResult(streams ...*krm.Stream) {
	r.print(func(out io.Writer) error { return writeStreams(out, streams) })
	r.printedResult = r.exitCode == finding.ExitDone
}

// manifests are the outputs that go into the stream.
func (r *run) manifests() []*krm.Stream {
	var streams []*krm.Stream
	for i, output := range r.result.Outputs {
		if !r.files[i].Incidental {
			streams = append(streams, output)
		}
	}
	return streams
}

// changes pairs each file that differs with its new content.
func (r *run) changes() (changes []files.Change) {
	for i, output := range r.result.Outputs {
		if output != nil && output.Changed() {
			changes = append(changes, files.Change{File: r.files[i], Content: output})
		}
	}
	return changes
}

// print writes to standard output, and fails the run if that does not take it all.
func (r *run) print(write func(io.Writer) error) {
	err := write(r.stdout)
	if err == nil {
		err = r.stdout.Flush()
	}
	if err != nil && !r.outputFailed {
		r.outputFailed = true
		r.fail(finding.New(finding.InvalidInput,
			"cannot write to standard output: %v; the output is not whole, so check the disk or the program that reads it", files.Cause(err)))
	}
}

// finish says what the run found, and returns its exit code.
func (r *run) finish() int {
	r.print(func(io.Writer) error { return nil }) // flushes what cobra wrote
	r.saveReport()
	err := r.writeFindings()
	// There is nowhere left to say why, but a lost warning must not pass for a clean run.
	// Under --write, though, the exit code is what tells whether the files were written.
	if err != nil && r.exitCode == finding.ExitDone && !r.write {
		return finding.ExitBadInput
	}
	return r.exitCode
}
