package report

import (
	"bufio"
	"fmt"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// logReport is what standard error gets: the findings, the summary of a run over paths, and then the counts.
type logReport struct{ Options }

func (l logReport) write(out *bufio.Writer, result *Result) error {
	shown := where(result.Findings, l.shows)
	hasSummary := result.Counts != nil && result.Counts.ExitCode != finding.ExitBadInput && !l.Quiet && len(result.Pods) > 0
	var causes []gap
	if hasSummary {
		causes = gaps(result.Pods)
	}

	// A warning that says why pods are not placed stands below their count, and only there.
	below := map[finding.Cause][]*finding.Finding{}
	for _, g := range causes {
		below[g.Cause] = nil
	}
	var above []*finding.Finding
	for _, f := range shown {
		if _, isCause := below[f.Cause()]; isCause && f.Severity == finding.Warning && !l.Verbose {
			below[f.Cause()] = append(below[f.Cause()], f)
		} else {
			above = append(above, f)
		}
	}
	l.writeFindings(out, above, true)
	if hasSummary {
		if len(above) > 0 {
			_, _ = fmt.Fprintln(out)
		}
		writeSummary(out, tallyTable(result.Pods), 0)
		if len(result.Loads) > 0 {
			lines, leftOut := loadTable(result.Loads)
			writeSummary(out, lines, leftOut)
		}
	}
	for _, g := range causes {
		_, _ = fmt.Fprintln(out, finding.Printable(fmt.Sprintf("%d %s: %s", len(g.pods), g.state, aFew(g.pods, (*explain.Explanation).Name))))
		l.writeFindings(out, below[g.Cause], false)
		if len(below[g.Cause]) == 0 { // It is accepted, known, or listed above.
			_, _ = fmt.Fprintf(out, "  %s: %s\n", g.Code, finding.Printable(g.Remedy))
		}
	}
	if len(causes) > 0 {
		_, _ = fmt.Fprintln(out)
	}

	if text := result.againstBaseline(); text != "" && !l.Quiet {
		_, _ = fmt.Fprintln(out, text)
	}
	if result.Counts != nil && !l.Quiet {
		_, _ = fmt.Fprintln(out, result.Counts.String()+countFindings(result.Findings))
	}
	return nil
}

func (l logReport) writeFindings(out *bufio.Writer, findings []*finding.Finding, namesOthers bool) {
	if l.Verbose {
		for _, f := range findings {
			_, _ = fmt.Fprintln(out, f)
		}
		return
	}
	for _, f := range fold(findings, namesOthers) {
		_, _ = fmt.Fprintln(out, f)
	}
}

// writeSummary writes a table with its heading in capitals, and says how many pools it lacks.
func writeSummary(out *bufio.Writer, lines [][]string, leftOut int) {
	table := make([][]cell, len(lines))
	for i, line := range lines {
		for _, text := range line {
			if i == 0 {
				text = strings.ToUpper(text)
			}
			table[i] = append(table[i], cell{text})
		}
	}
	writeTable(out, table)
	if leftOut > 0 {
		_, _ = fmt.Fprintln(out, "and "+finding.Plural(leftOut, "emptier pool"))
	}
	_, _ = fmt.Fprintln(out)
}

func (l logReport) shows(f *finding.Finding) bool {
	switch {
	case f.Severity == finding.Info || f.IsKnown:
		return l.Verbose
	case f.Severity == finding.Warning:
		// Under --strict a warning is why the run fails.
		return !l.Quiet || l.Strict
	default:
		return true
	}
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
	where := fmt.Sprintf("%d of %s", c.ChangedFiles, finding.Plural(c.Files, "file"))
	switch {
	case c.ExitCode == finding.ExitBadInput:
		return "failed after reading " + finding.Plural(c.Files, "file")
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
	workloads := fmt.Sprintf("%d of %s", c.Edited-c.EditedReleases, finding.Plural(c.Workloads-c.Releases, "workload"))
	releases := fmt.Sprintf("%d of %s", c.EditedReleases, finding.Plural(c.Releases, "Helm release"))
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
			notes = append(notes, finding.Plural(tally[noun], noun))
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "; " + strings.Join(notes, ", ")
}
