package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/diff"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/report"
)

// writeReport writes what the run has found so far.
func (r *run) writeReport(out io.Writer, format report.Format) error {
	result := report.Result{Findings: r.findings, Pods: r.result.Pods, Cluster: r.result.Cluster, Loads: r.result.Loads}
	if r.exitCode != finding.ExitBadInput { // A run that has stopped has not corrected what it no longer finds.
		result.Baseline = r.baseline
	}
	if r.counted && r.overPaths() {
		result.Counts = &report.Counts{
			Workloads: r.result.Workloads, Edited: r.result.Edited,
			Releases: r.result.Releases, EditedReleases: r.result.EditedReleases,
			Files: len(r.files), ChangedFiles: len(r.changes()),
			Write: r.write, Printed: r.printedResult, ExitCode: r.exitCode,
		}
	}
	return report.Write(out, format, report.Options{
		Verbose: r.verbose, Quiet: r.quiet, Strict: r.strict,
		Version: version(debug.ReadBuildInfo()), PathOf: r.pathInRepository,
	}, &result)
}

// pathInRepository names a file as a patch does, since a pull request knows its files from the top of the work tree.
func (r *run) pathInRepository(name string) (string, error) {
	// GitHub refuses a whole report for one result without a file, so one about the run stands at its first path.
	if name == "" && len(r.paths) > 0 {
		name = r.paths[0]
	}
	if name == "" || name == files.Stdin || name == files.StdinName {
		return "", nil
	}
	resolved, err := files.RealPath(name)
	if err != nil {
		return filepath.ToSlash(name), nil //nolint:nilerr // It is missing, or only a host knows it.
	}
	workDir, err := files.WorkDir()
	return diff.Path(workDir, resolved), err
}

// reportState is what has become of --report so far.
type reportState struct {
	saved, failed bool
	// findings is how many the saved report holds.
	findings int
}

// saveReport writes the report, unless it is there already with all findings.
func (r *run) saveReport() {
	isCurrent := r.report.saved && r.report.findings == len(r.findings)
	// The findings of a run that has stopped are no new baseline.
	losesBaseline := r.exitCode == finding.ExitBadInput && isSameFile(r.baselinePath, r.reportPath)
	if r.reportPath == "" || r.report.failed || isCurrent || losesBaseline {
		return
	}
	// Bad usage is reported too, and then the path may not have been checked yet.
	if !r.report.saved && r.checkReportPath() != nil {
		return
	}
	file, err := os.OpenFile(r.reportPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err == nil {
		err = cmp.Or(r.writeReport(file, r.reportFormat), file.Close())
	}
	if err != nil {
		r.report.failed = true
		r.fail(finding.New(finding.InvalidInput, "the report cannot be written: %v; give --report another path", files.Cause(err)).In(r.reportPath))
		return
	}
	r.report = reportState{saved: true, findings: len(r.findings)}
}

// checkReportPath refuses a report that would replace one of the user's files.
func (o *options) checkReportPath() error {
	if o.reportPath == files.Stdin {
		return errors.New("--report needs a file, since standard output has the result")
	}
	existing, exists := regularFile(o.reportPath)
	if !exists {
		return nil
	}
	if slices.ContainsFunc(o.readPaths(), func(path string) bool { return isSameFile(path, o.reportPath) }) {
		return fmt.Errorf("--report would overwrite the input %s: name another file", o.reportPath)
	}
	if existing.Size() == 0 {
		return nil // As mktemp makes it.
	}
	content, err := os.ReadFile(o.reportPath)
	if err != nil {
		return fmt.Errorf("--report would overwrite %s, which cannot be read: %w", o.reportPath, files.Cause(err))
	}
	if report.IsEarlier(content) {
		return nil
	}
	// A manifest elsewhere is most often a path that was meant as an input, after a --report without its value.
	if files.IsInAny(o.reportPath, o.readPaths()) || seemsToBeManifest(o.reportPath, content) {
		return fmt.Errorf("--report would overwrite %s, which is no earlier report: name another file, or delete that one", o.reportPath)
	}
	return nil
}

// readBaseline comes before the report is saved, which may replace it.
func (r *run) readBaseline() {
	if r.baselinePath == "" {
		return
	}
	var stream *krm.Stream
	content, err := os.ReadFile(r.baselinePath)
	if err == nil {
		stream, err = krm.Decode(content)
	}
	if err == nil {
		r.baseline, err = report.ReadFindings([]byte(stream.Source()))
	}
	if err != nil {
		r.fail(finding.New(finding.InvalidConfig, "the baseline cannot be read: %v; give the JSON that --report writes", files.Cause(err)).In(r.baselinePath))
	}
}

func isSameFile(a, b string) bool {
	infoA, existsA := regularFile(a)
	infoB, existsB := regularFile(b)
	return existsA && existsB && os.SameFile(infoA, infoB)
}

func regularFile(path string) (os.FileInfo, bool) {
	info, err := os.Stat(path)
	return info, err == nil && info.Mode().IsRegular()
}

func seemsToBeManifest(path string, content []byte) bool {
	extension := filepath.Ext(path)
	return extension == ".yaml" || extension == ".yml" || len(krm.GuessKinds(string(content))) > 0
}
