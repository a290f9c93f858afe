package cli

import (
	"errors"
	"os"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// reportState is what has become of --report so far.
type reportState struct {
	saved, failed bool
	// findings is how many the saved report holds.
	findings int
}

// saveReport writes the report, unless it is there already with all findings.
func (r *run) saveReport() {
	if r.report.failed || r.report.saved && r.report.findings == len(r.findings) || !r.mayReport() {
		return
	}
	if err := writeReport(r.reportPath, r.findings); err != nil {
		r.report.failed = true
		fault := finding.New(finding.InvalidInput, "the report cannot be written: %v; give --report another path", files.Cause(err))
		fault.File = r.reportPath
		r.fail(fault)
		return
	}
	r.report = reportState{saved: true, findings: len(r.findings)}
}

// mayReport is false without a report file, and for one that is also an input.
func (o *options) mayReport() bool {
	if o.reportPath == "" || o.reportPath == files.Stdin {
		return false
	}
	report, err := os.Stat(o.reportPath)
	return err != nil || !report.Mode().IsRegular() || !slices.ContainsFunc(o.readPaths(), func(path string) bool {
		input, err := os.Stat(path)
		return err == nil && os.SameFile(report, input)
	})
}

func writeReport(path string, findings []finding.Finding) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	err = writeJSONList(file, "findings", len(findings), func(line *jsonLine, i int) error { return line.encode(&findings[i]) })
	return errors.Join(err, file.Close())
}
