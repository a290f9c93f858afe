package cli

import (
	"bufio"
	"encoding/json"
	"errors"
	"io"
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
	return errors.Join(writeJSONList(file, "findings", len(findings), func(i int) *finding.Finding { return &findings[i] }), file.Close())
}

// writeJSONList writes {"key": [...]} with an item on each line. It holds one item at a time, as
// the whole can be many times the size of the input.
func writeJSONList[T any](out io.Writer, key string, count int, item func(i int) T) error {
	buffered := bufio.NewWriter(out)
	encoder := json.NewEncoder(lineJoiner{buffered})
	encoder.SetEscapeHTML(false)
	lead, end := `{"`+key+`": [`, "]}\n"
	for i := range count {
		if _, err := buffered.WriteString(lead + "\n  "); err != nil {
			return err
		}
		if err := encoder.Encode(item(i)); err != nil {
			return err
		}
		lead, end = ",", "\n]}\n"
	}
	if count == 0 {
		end = lead + end
	}
	if _, err := buffered.WriteString(end); err != nil {
		return err
	}
	return buffered.Flush()
}

// lineJoiner drops the newline that a json.Encoder puts after a value, where the comma belongs.
type lineJoiner struct{ io.Writer }

func (w lineJoiner) Write(value []byte) (int, error) {
	if last := len(value) - 1; last >= 0 && value[last] == '\n' {
		n, err := w.Writer.Write(value[:last])
		return n + 1, err
	}
	return w.Writer.Write(value)
}
