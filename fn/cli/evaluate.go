package cli

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/report"
	"github.com/setscheduling/set-scheduling/fn/internal/source/helm"
)

// evaluate reads all that the options name, gives it to a function of the engine, and saves the report. The report
// comes before any output, so that a run that cannot write it prints and changes nothing.
func (r *run) evaluate(work func(engine.Request) engine.Result) {
	if r.overPaths() && !r.quiet && r.isTerminal(r.err) {
		r.progress = startProgress(r.err, progressDelay)
	}
	defer r.progress.clear()

	charts, err := r.chartStore()
	if err != nil {
		r.fail(finding.New(finding.InvalidConfig, "%v", err))
		return
	}
	r.readBaseline()
	reader := files.Reader{Stdin: r.in, Limit: krm.MaxInput, Skip: []string{r.reportPath, r.baselinePath}, Partials: true}
	request := engine.Request{
		Config:   r.readOption(reader, r.configPath),
		Nodes:    r.readNodes(reader),
		Flags:    r.flags,
		Strict:   r.strict,
		Details:  r.verbose || r.reportPath != "",
		Baseline: r.baseline,
		Rows:     r.overPaths() && !r.quiet,
		Explain:  r.reportFormat == report.Markdown,
		Building: r.progress.phaseOf("building", "build"),
	}
	request.Faults = slices.Clone(r.findings)

	reader.Skip = append(reader.Skip, inventory.Dumps(request.Nodes)...)
	reader.Ignore = r.ignore
	reader.Progress = r.progress.phase("reading")
	found := reader.Find(r.inputs())
	if err := r.takeLock(found); err != nil {
		r.fail(finding.New(finding.InvalidInput, "%v", err))
		return
	}
	read, faults := reader.Read(found)
	r.fail(pointToIgnore(faults, found)...)
	// With some inputs missing the rest is still judged, so that one run names every broken file.
	if len(read) == 0 && len(faults) > 0 {
		return
	}
	r.addInputs(&request, read)
	request.Repository = found.Repository()
	request.Values = helm.ValuesFiles{Chart: r.chart, Store: charts}
	r.collector.budgetFor(sizeOf(&request), charts != nil || slices.ContainsFunc(request.Inputs, isBuilt))

	r.result = work(request)
	for _, input := range r.result.Found {
		r.files = append(r.files, &files.File{Input: input, Incidental: true})
	}
	if len(faults) > 0 {
		r.result.ResourceList = nil // It was not the only input.
	}
	r.counted = len(request.Faults) == 0
	// The engine's findings have the faults that it was given, but not those of reading the inputs.
	ofReading := r.findings[len(request.Faults):]
	ofEngine := pointToIgnore(r.result.Findings, found)
	r.findings = slices.Insert(slices.Clip(ofEngine), 0, ofReading...)
	r.exitCode = max(r.exitCode, r.result.ExitCode)
	if r.write && r.exitCode == finding.ExitDone {
		r.fail(found.CheckSymlinks(r.changes())...)
	}
	r.saveReport()
}

func (r *run) readOption(reader files.Reader, path string) *engine.Input {
	if path == "" {
		return nil
	}
	file, faults := reader.One(path)
	r.fail(faults...)
	if file == nil {
		return nil
	}
	return &file.Input
}

// readNodes reads the file or the folder of each --nodes.
func (r *run) readNodes(reader files.Reader) []inventory.Argument {
	reader.Limit = krm.MaxDump
	var arguments []inventory.Argument
	for _, path := range r.nodesPaths {
		found, faults := reader.Paths([]string{path})
		r.fail(faults...)

		argument := inventory.Argument{Name: path}
		if path == files.Stdin {
			argument.Name = files.StdinName
		} else if info, err := os.Stat(path); err == nil {
			argument.IsFolder = info.IsDir()
		}
		for _, file := range found {
			argument.Files = append(argument.Files, file.Input)
		}
		arguments = append(arguments, argument)
	}
	return arguments
}

func (r *run) addInputs(request *engine.Request, read []*files.File) {
	for _, file := range read {
		if file.Partial && helm.IsHelmfileTemplate(file.Name, file.Data) {
			file.Partial, file.IsInFolder, file.Incidental = false, true, true
		}
		if file.Partial {
			request.Partials = append(request.Partials, file.Input)
			continue
		}
		r.files = append(r.files, file)
		request.Inputs = append(request.Inputs, file.Input)
	}
	if tell := r.progress.phase("editing"); tell != nil {
		tell(0, len(r.files))
		request.Progress = tell
	}
}

// isBuilt reports whether an input is a kustomization or belongs to a chart.
func isBuilt(input engine.Input) bool {
	return len(input.Kustomizes) > 0 || filepath.Base(input.Path) == "Chart.yaml"
}

// sizeOf counts the bytes of all that was read for a request.
func sizeOf(request *engine.Request) int64 {
	inputs := slices.Concat(request.Inputs, request.Partials)
	if request.Config != nil {
		inputs = append(inputs, *request.Config)
	}
	for _, argument := range request.Nodes {
		inputs = append(inputs, argument.Files...)
	}
	var size int64
	for _, input := range inputs {
		size += int64(len(input.Data))
	}
	return size
}

// pointToIgnore adds the way around a broken file in a folder, which may well be none that the user deploys.
func pointToIgnore(findings []finding.Finding, found *files.Found) []finding.Finding {
	for i := range findings {
		f := &findings[i]
		stopsTheRun := f.Code == finding.InvalidInput || f.Code == finding.Limit
		if stopsTheRun && found.CameFromFolder(f.File) {
			f.Message += "; to leave it out, use --ignore"
		}
	}
	return findings
}
