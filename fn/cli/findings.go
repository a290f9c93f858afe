package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// writeFindings writes the findings and the counts to standard error.
func (r *run) writeFindings() error {
	out := bufio.NewWriter(r.err)
	for _, f := range r.findings {
		if r.shows(f.Severity) {
			if _, err := fmt.Fprintln(out, f); err != nil {
				return err
			}
		}
	}
	if r.counted && r.overPaths() && !r.quiet {
		if _, err := fmt.Fprintln(out, r.counts()); err != nil {
			return err
		}
	}
	return out.Flush()
}

func (r *run) shows(severity finding.Severity) bool {
	switch severity {
	case finding.Info:
		return r.verbose
	case finding.Warning:
		// Under --strict a warning is why the run fails.
		return !r.quiet || r.strict
	default:
		return true
	}
}

// counts is the last line of a run over paths.
func (r *run) counts() string {
	changed := fmt.Sprintf("%d of %s", r.result.Edited, plural(r.result.Workloads, "workload"))
	where := fmt.Sprintf("%d of %s", len(r.changes()), plural(len(r.files), "file"))
	var line string
	switch {
	case r.exitCode == finding.ExitBadInput:
		line = "failed after reading " + plural(len(r.files), "file")
	case r.write && r.exitCode == finding.ExitDone:
		line = changed + " changed, " + where + " written"
	case r.write:
		line = changed + " would change, no file written"
	case r.printedResult:
		line = changed + " changed, in " + where
	default:
		line = changed + " would change, in " + where
	}

	tally := map[finding.Severity]int{}
	for i := range r.findings {
		tally[r.findings[i].Severity]++
	}
	var notes []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if tally[severity] > 0 {
			notes = append(notes, plural(tally[severity], string(severity)))
		}
	}
	if len(notes) > 0 {
		line += "; " + strings.Join(notes, ", ")
	}
	return line
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
