package cli

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// maxOfOneCode is how many warnings of one code a terminal shows, before it sums up the rest.
const maxOfOneCode = 5

// writeFindings writes the findings and the counts to standard error.
func (r *run) writeFindings() error {
	var shown []finding.Finding
	for _, f := range r.findings {
		if r.shows(f.Severity) {
			shown = append(shown, f)
		}
	}
	// A log or a program gets every line, and so does a person who asks with --verbose.
	if r.isTerminal(r.err) && !r.verbose {
		shown = sumUp(shown)
	}
	out := bufio.NewWriter(r.err)
	for _, f := range shown {
		if _, err := fmt.Fprintln(out, f); err != nil {
			return err
		}
	}
	if r.counted && r.overPaths() && !r.quiet {
		if _, err := fmt.Fprintln(out, r.counts()); err != nil {
			return err
		}
	}
	return out.Flush()
}

// sumUp keeps the first few warnings of each code, and ends with one line for the others of that code.
func sumUp(findings []finding.Finding) []finding.Finding {
	total := map[finding.Code]int{}
	for i := range findings {
		total[findings[i].Code]++
	}
	var kept, sums []finding.Finding
	seen := map[finding.Code]int{}
	for _, f := range findings {
		seen[f.Code]++
		// A sum of one warning would save no line.
		others := total[f.Code] - maxOfOneCode
		switch {
		case f.Severity != finding.Warning || others < 2 || seen[f.Code] <= maxOfOneCode:
			kept = append(kept, f)
		case seen[f.Code] == total[f.Code]:
			sums = append(sums, finding.New(f.Code, "%d more of this kind; --verbose or --report lists them all", others))
		}
	}
	return append(kept, sums...)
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
	changed := r.editedOfAll()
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
	accepted := 0
	for i := range r.findings {
		tally[r.findings[i].Severity]++
		if r.findings[i].Accepted() {
			accepted++
		}
	}
	var notes []string
	for _, severity := range []finding.Severity{finding.Error, finding.Warning} {
		if tally[severity] > 0 {
			notes = append(notes, plural(tally[severity], string(severity)))
		}
	}
	if accepted > 0 {
		notes = append(notes, plural(accepted, "accepted warning"))
	}
	if len(notes) > 0 {
		line += "; " + strings.Join(notes, ", ")
	}
	return line
}

// editedOfAll names Helm releases apart, as one of them may stand for many workloads.
func (r *run) editedOfAll() string {
	result := &r.result
	workloads := fmt.Sprintf("%d of %s", result.Edited-result.EditedReleases, plural(result.Workloads-result.Releases, "workload"))
	releases := fmt.Sprintf("%d of %s", result.EditedReleases, plural(result.Releases, "Helm release"))
	switch {
	case result.Releases == 0:
		return workloads
	case result.Releases == result.Workloads && result.EditedReleases == result.Edited:
		return releases
	default:
		return workloads + " and " + releases
	}
}

func plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
