package cli

import (
	"bufio"
	"context"
	"io"
	"os"
	"os/signal"
	"slices"
	"syscall"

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
	r.evaluate(false)
	switch done := r.exitCode == finding.ExitDone; {
	case r.diff && r.result.ResourceList != nil && !r.overPaths():
		// kpt would take a patch, or the lack of one, for a package with no files left.
		r.fail(finding.New(finding.InvalidConfig, "--diff cannot answer a ResourceList on standard input; leave it out, or name the list as a file"))
		r.answer()
	case r.diff:
		if r.exitCode != finding.ExitBadInput {
			r.print(r.writeDiff)
		}
	case r.write:
	case r.result.ResourceList != nil:
		r.answer()
	case done && (!r.result.Check || !r.overPaths()):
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

// evaluate reads all that the options name, runs the engine on it, and saves the report. The report
// comes before any output, so that a run that cannot write it prints and changes nothing.
func (r *run) evaluate(explain bool) {
	if r.overPaths() && !r.quiet && r.isTerminal(r.err) {
		r.progress = startProgress(r.err, progressDelay)
	}
	defer r.progress.clear()

	reader := files.Reader{Stdin: r.in, Limit: krm.MaxInput, Skip: r.reportPath, Partials: true, Progress: r.progress.phase("reading")}
	request := engine.Request{
		Config:   r.readOption(reader, r.configPath),
		Nodes:    r.readNodes(reader),
		Flags:    r.flags,
		Strict:   r.strict,
		Details:  r.verbose || r.reportPath != "",
		Explain:  explain,
		IsGiven:  files.Within(r.paths),
		Building: r.progress.phaseOf("building", "build"),
	}
	request.Faults = slices.Clone(r.findings)
	found, faults := reader.Paths(r.inputs())
	r.fail(faults...)
	// With some inputs missing the rest is still judged, so that one run names every broken file.
	if len(found) == 0 && len(faults) > 0 {
		return
	}

	size := sizeOfNodes(request.Nodes)
	for _, file := range found {
		size += len(file.Data)
		if file.Partial {
			request.Partials = append(request.Partials, inputOf(file))
			continue
		}
		r.files = append(r.files, file)
		request.Inputs = append(request.Inputs, inputOf(file))
	}
	request.Values = r.valuesFiles(reader, r.files)
	if request.Config != nil {
		size += len(request.Config.Data)
	}
	isKustomization := func(input engine.Input) bool { return len(input.Kustomizes) > 0 }
	r.budgetMemory(int64(size), slices.ContainsFunc(request.Inputs, isKustomization))
	if tell := r.progress.phase("editing"); tell != nil {
		tell(0, len(r.files))
		request.Progress = func(done int) { tell(done, len(r.files)) }
	}

	result := engine.Run(request)
	for _, input := range result.Found {
		r.files = append(r.files, &files.File{Name: input.Name, Real: input.Path, Data: input.Data, Incidental: true})
	}
	if len(faults) > 0 {
		result.ResourceList = nil // it was not the only input
	}
	r.result, r.counted = result, len(request.Faults) == 0
	r.findings = append(r.findings[len(request.Faults):], result.Findings...)
	r.exitCode = max(r.exitCode, result.ExitCode)
	r.saveReport()
}

func inputOf(file *files.File) engine.Input {
	return engine.Input{Name: file.Name, Path: file.Real, Data: file.Data, Kustomizes: file.Kustomizes}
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

func (r *run) readOption(reader files.Reader, path string) *engine.Input {
	if path == "" {
		return nil
	}
	file, faults := reader.One(path)
	if r.fail(faults...); file == nil {
		return nil
	}
	return &engine.Input{Name: file.Name, Data: file.Data}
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

func (r *run) replaceFiles() {
	// A signal that the caller ignores, as nohup does, must stay ignored.
	stops := slices.DeleteFunc([]os.Signal{os.Interrupt, syscall.SIGHUP}, signal.Ignored)
	ctx, stop := signal.NotifyContext(context.Background(), append(stops, syscall.SIGTERM)...)
	defer stop()
	defer r.progress.clear()
	r.fail(files.Writer{Progress: r.progress.phase("writing")}.Replace(ctx, r.changes())...)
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
	if err := r.writeFindings(); err != nil && r.exitCode == finding.ExitDone {
		// There is nowhere left to say why, but a lost warning must not pass for a clean run.
		return finding.ExitBadInput
	}
	return r.exitCode
}
