package report

import (
	"bufio"
	"fmt"
	"strings"
	"unicode"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/fleet"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// markdownReport is for a pull request's comment, or a job's summary.
type markdownReport struct{}

const (
	// markdownMark starts the report. A bot can find its earlier comment by it.
	markdownMark = "<!-- set-scheduling report -->\n"
	// maxMarkdown is under GitHub's limit for a comment, 65,536 characters, even if each byte is one.
	maxMarkdown = 65000
	// maxMoves keeps the diagram readable, and far below Mermaid's limits.
	maxMoves = 15
	// maxName and maxMessage are in characters.
	maxName, maxMessage = 120, 600
)

// write shortens every list alike until the whole fits.
func (markdownReport) write(out *bufio.Writer, result *Result) error {
	for limit := 256; ; limit /= 2 {
		p := page{limit: limit}
		p.addAll(result)
		if p.Len() <= maxMarkdown || limit == 0 {
			_, err := out.WriteString(p.String())
			return err
		}
	}
}

// page is Markdown in the making. No list in it has more items than the limit.
type page struct {
	strings.Builder
	limit int
}

func (p *page) printf(format string, args ...any) { _, _ = fmt.Fprintf(p, format, args...) }

func (p *page) addAll(result *Result) {
	p.printf("%s## Scheduling\n\n", markdownMark)
	if result.Counts != nil {
		p.printf("%s%s.\n\n", result.Counts, countFindings(result.Findings))
	}
	if text := result.againstBaseline(); text != "" {
		p.printf("Checked %s.\n\n", text)
	}
	if len(result.Pods) > 0 {
		p.addTable(tallyTable(result.Pods), "|---|--:|--:|--:|--:|--:|---|")
	}
	p.addMoves(result.Pods)
	p.addLoads(result.Loads)
	p.addRestarts(result.Pods)
	p.addGaps(result)
	p.addFindings("Errors", result, func(f *finding.Finding) bool { return f.Severity == finding.Error })
	title := "Warnings"
	if result.Baseline != nil {
		title = "New warnings"
	}
	p.addFindings(title, result, func(f *finding.Finding) bool { return f.Severity == finding.Warning && !f.IsKnown })
}

// addTable takes a heading, and then lines that start with a name of the user's.
func (p *page) addTable(lines [][]string, alignment string) {
	p.printf("| %s |\n%s\n", strings.Join(lines[0], " | "), alignment)
	// A bar ends a cell even inside a code span.
	inCell := strings.NewReplacer(`\`, `\\`, "|", `\|`)
	for _, line := range lines[1:] {
		p.printf("| %s | %s |\n", inCell.Replace(code(line[0], maxName)), strings.Join(line[1:], " | "))
	}
	p.printf("\n")
}

func (p *page) addLoads(loads []fleet.PoolLoad) {
	if len(loads) == 0 {
		return
	}
	lines, leftOut := loadTable(loads)
	p.printf("### How full the pools get\n\n")
	p.addTable(lines, "|---|--:|--:|--:|--:|")
	p.addLeftOut(leftOut, "emptier pool")
}

// addMoves draws how many pods go from which node constraints to which.
func (p *page) addMoves(pods []*explain.Explanation) {
	moving := lists.Filter(pods, func(pod *explain.Explanation) bool { return pod.From != pod.To })
	moves := largestFirst(lists.GroupBy(moving, func(pod *explain.Explanation) [2]string { return [2]string{pod.From, pod.To} }))
	if len(moves) == 0 {
		return
	}
	p.printf("### Where pods go\n\n```mermaid\nflowchart LR\n")
	ids := map[string]int{}
	box := func(side, pool string) string {
		if id, isDrawn := ids[side+pool]; isDrawn {
			return fmt.Sprint(side, id)
		}
		ids[side+pool] = len(ids)
		return fmt.Sprintf(`%s%d["%s"]`, side, ids[side+pool], mermaidText(pool))
	}
	drawn := moves[:min(len(moves), maxMoves, p.limit)]
	for _, move := range drawn {
		p.printf("  %s -->|%d| %s\n", box("from", move[0].From), len(move), box("to", move[0].To))
	}
	p.printf("```\n\n")
	p.addLeftOut(len(moves)-len(drawn), "smaller move")
}

var restartTitles = []struct {
	explain.Restart
	title string
}{
	{explain.Recreate, "must be deleted and created again"},
	{explain.Rolls, "will roll"},
	{explain.ByOperator, "will restart as the operator decides"},
	{explain.NextStart, "will change at the next start"},
}

func (p *page) addRestarts(pods []*explain.Explanation) {
	heading := "### What restarts\n\n"
	for _, restart := range restartTitles {
		if same := lists.Filter(pods, func(pod *explain.Explanation) bool { return pod.Restart == restart.Restart }); len(same) > 0 {
			p.printf("%s<details><summary>%d %s</summary>\n\n", heading, len(same), restart.title)
			p.addPods(same)
			heading = ""
		}
	}
}

func (p *page) addGaps(result *Result) {
	all := gaps(result.Pods)
	if len(all) == 0 {
		return
	}
	p.printf("### What is not placed\n\n")
	shown := all[:min(len(all), p.limit)]
	for _, g := range shown {
		meaning, _ := g.Code.Describe()
		p.printf("<details><summary>%d %s: %s (%s)</summary>\n\n", len(g.pods), g.state, strings.TrimSuffix(meaning, "."), g.Code)
		p.printf("Way out: %s\n\n", code(g.Remedy, maxMessage))
		p.addPods(g.pods)
	}
	p.addLeftOut(len(all)-len(shown), "smaller cause")
}

// addPods ends a folded section.
func (p *page) addPods(pods []*explain.Explanation) {
	addItems(p, pods, func(pod *explain.Explanation) string {
		return code(pod.Name(), maxName) + " in " + code(pod.Deployment, maxName)
	})
}

func (p *page) addFindings(title string, result *Result, isMeant func(*finding.Finding) bool) {
	if meant := where(result.Findings, isMeant); len(meant) > 0 {
		p.printf("### %s\n\n<details><summary>%d in all</summary>\n\n", title, len(meant))
		addItems(p, fold(meant, true), func(f finding.Finding) string { return code(f.String(), maxMessage) })
	}
}

// addItems ends a folded section with a list.
func addItems[T any](p *page, items []T, describe func(T) string) {
	shown := items[:min(len(items), p.limit)]
	for _, item := range shown {
		p.printf("- %s\n", describe(item))
	}
	p.printf("\n")
	p.addLeftOut(len(items)-len(shown), "more line")
	p.printf("</details>\n\n")
}

func (p *page) addLeftOut(count int, noun string) {
	if count > 0 {
		p.printf("Left out for length: %s. `explain` and the JSON report have all.\n\n", finding.Plural(count, noun))
	}
}

// code makes a code span, in which GitHub sees no markup, link, mention or emoji.
func code(text string, limit int) string {
	text = clip(text, limit)
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}

// mermaidText spells by its number each character that Mermaid, or the HTML and Markdown in its labels, might read.
func mermaidText(text string) string {
	var spelled strings.Builder
	for _, r := range clip(text, maxName) {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune(" ,./=-", r) {
			spelled.WriteRune(r)
		} else {
			_, _ = fmt.Fprintf(&spelled, "#%d;", r)
		}
	}
	return spelled.String()
}

// clip makes one printable line of a text, and ends it with an ellipsis if it is too long.
func clip(text string, limit int) string {
	runes := []rune(finding.Printable(text))
	if len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return string(runes)
}
