package cli

import (
	"bufio"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/report"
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
	baseline finding.Baseline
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

func (r *run) failOn(file string, err error) {
	r.fail(finding.New(finding.InvalidInput, "%v", err).In(file))
}

// transform is the command without a subcommand.
func (r *run) transform() {
	defer r.releaseLock()
	r.evaluate(engine.Run)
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

// explain is the subcommand of that name.
func (r *run) explain(format report.Format) {
	r.evaluate(func(request engine.Request) engine.Result {
		request.Explain = true
		return engine.Run(request)
	})
	if format == report.JSON {
		format = report.PodJSON
	}
	if r.exitCode != finding.ExitBadInput {
		r.flush(r.writeReport(r.stdout, format))
	}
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

// finish says what the run found, and returns its exit code.
func (r *run) finish() int {
	r.flush(nil) // for what cobra wrote
	r.saveReport()
	err := r.writeReport(r.err, report.Log)
	// There is nowhere left to say why, but a lost warning must not pass for a clean run.
	// Under --write, though, the exit code is what tells whether the files were written.
	if err != nil && r.exitCode == finding.ExitDone && !r.write {
		return finding.ExitBadInput
	}
	return r.exitCode
}
