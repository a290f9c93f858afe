package cli

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/sarif"
)

// reportState is what has become of --report so far.
type reportState struct {
	saved, failed bool
	// findings is how many the saved report holds.
	findings int
}

// saveReport writes the report, unless it is there already with all findings.
func (r *run) saveReport() {
	isCurrent := r.report.saved && r.report.findings == len(r.findings)
	if r.reportPath == "" || r.report.failed || isCurrent {
		return
	}
	// Bad usage is reported too, and then the path may not have been checked yet.
	if !r.report.saved && r.checkReportPath() != nil {
		return
	}
	if err := r.writeReport(); err != nil {
		r.report.failed = true
		r.fail(finding.New(finding.InvalidInput, "the report cannot be written: %v; give --report another path", files.Cause(err)).In(r.reportPath))
		return
	}
	r.report = reportState{saved: true, findings: len(r.findings)}
}

func (r *run) writeReport() error {
	file, err := os.OpenFile(r.reportPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o666)
	if err != nil {
		return err
	}
	if r.reportFormat == sarifFormat {
		err = r.writeSARIF(file)
	} else {
		err = writeJSONList(file, "findings", len(r.findings), func(line *jsonLine, i int) error { return line.encode(&r.findings[i]) })
	}
	return errors.Join(err, file.Close())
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
	isInput := slices.ContainsFunc(o.readPaths(), func(path string) bool {
		input, exists := regularFile(path)
		return exists && os.SameFile(existing, input)
	})
	if isInput {
		return fmt.Errorf("--report would overwrite the input %s: name another file", o.reportPath)
	}
	if existing.Size() == 0 {
		return nil // As mktemp makes it.
	}
	content, err := os.ReadFile(o.reportPath)
	if err != nil {
		return fmt.Errorf("--report would overwrite %s, which cannot be read: %w", o.reportPath, files.Cause(err))
	}
	if isEarlierReport(content) {
		return nil
	}
	// A manifest elsewhere is most often a path that was meant as an input, after a --report without its value.
	if files.IsInAny(o.reportPath, o.readPaths()) || seemsToBeManifest(o.reportPath, content) {
		return fmt.Errorf("--report would overwrite %s, which is no earlier report: name another file, or delete that one", o.reportPath)
	}
	return nil
}

func regularFile(path string) (os.FileInfo, bool) {
	info, err := os.Stat(path)
	return info, err == nil && info.Mode().IsRegular()
}

func seemsToBeManifest(path string, content []byte) bool {
	extension := filepath.Ext(path)
	return extension == ".yaml" || extension == ".yml" || len(krm.GuessKinds(string(content))) > 0
}

// isEarlierReport takes a report in either format, also after a tool has laid it out anew.
func isEarlierReport(content []byte) bool {
	var report struct {
		Findings []finding.Finding `json:"findings"`
	}
	decoder := json.NewDecoder(bytes.NewReader(content))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(&report)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		// A run that was killed, or met a full disk, has left only the start.
		return bytes.HasPrefix(content, []byte(`{"findings": [`)) || sarif.IsOurs(content)
	}
	isAll := len(bytes.TrimSpace(content[decoder.InputOffset():])) == 0
	return err == nil && report.Findings != nil && isAll || sarif.IsOurs(content)
}
