package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// logReport is what standard error gets: a line for each finding, and then the counts.
type logReport struct{ Options }

func (l logReport) write(out *bufio.Writer, result *Result) error {
	var shown []finding.Finding
	for _, f := range result.Findings {
		if l.shows(f.Severity) {
			shown = append(shown, f)
		}
	}
	// A log or a program gets every line, and so does a person who asks with --verbose.
	if l.IsTerminal && !l.Verbose {
		shown = sumUp(shown)
	}
	for _, f := range shown {
		_, _ = fmt.Fprintln(out, f)
	}
	if result.Counts != nil && !l.Quiet {
		_, _ = fmt.Fprintln(out, result.Counts.String()+countFindings(result.Findings))
	}
	return nil
}

func (l logReport) shows(severity finding.Severity) bool {
	switch severity {
	case finding.Info:
		return l.Verbose
	case finding.Warning:
		// Under --strict a warning is why the run fails.
		return !l.Quiet || l.Strict
	default:
		return true
	}
}

// maxOfOneCode is how many warnings of one code a terminal shows, before it sums up the rest.
const maxOfOneCode = 5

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

// Counts is how much a run has read and changed.
type Counts struct {
	// Workloads and Edited include the Helm releases.
	Workloads, Edited        int
	Releases, EditedReleases int
	Files, ChangedFiles      int
	// Write is set under --write, and Printed if standard output has the edited manifests.
	Write, Printed bool
	ExitCode       int
}

func (c *Counts) String() string {
	edited := c.editedOfAll()
	where := fmt.Sprintf("%d of %s", c.ChangedFiles, Plural(c.Files, "file"))
	switch {
	case c.ExitCode == finding.ExitBadInput:
		return "failed after reading " + Plural(c.Files, "file")
	case c.Write && c.ExitCode == finding.ExitDone:
		return edited + " changed, " + where + " written"
	case c.Write:
		return edited + " would change, no file written"
	case c.Printed:
		return edited + " changed, in " + where
	default:
		return edited + " would change, in " + where
	}
}

// editedOfAll names Helm releases apart, as one of them may stand for many workloads.
func (c *Counts) editedOfAll() string {
	workloads := fmt.Sprintf("%d of %s", c.Edited-c.EditedReleases, Plural(c.Workloads-c.Releases, "workload"))
	releases := fmt.Sprintf("%d of %s", c.EditedReleases, Plural(c.Releases, "Helm release"))
	switch {
	case c.Releases == 0:
		return workloads
	case c.Releases == c.Workloads && c.EditedReleases == c.Edited:
		return releases
	default:
		return workloads + " and " + releases
	}
}

// countFindings ends the line of counts, as in "; 1 error, 2 warnings".
func countFindings(findings []finding.Finding) string {
	const accepted = "accepted warning"
	tally := map[string]int{}
	for i := range findings {
		tally[string(findings[i].Severity)]++
		if findings[i].Accepted() {
			tally[accepted]++
		}
	}
	var notes []string
	for _, noun := range []string{string(finding.Error), string(finding.Warning), accepted} {
		if tally[noun] > 0 {
			notes = append(notes, Plural(tally[noun], noun))
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "; " + strings.Join(notes, ", ")
}

// Plural is a count with its noun: "1 file", "2 files".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}
