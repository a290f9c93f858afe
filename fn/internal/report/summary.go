package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/lists"
)

// This file counts the rows of explain, for the log and for Markdown alike.

// maxEnvironments keeps the table to a glance. The smallest of more environments share a line.
const maxEnvironments = 10

// tallyTable has a line for each environment, and ends with one for all. Its first line is the heading.
func tallyTable(pods []*explain.Explanation) [][]string {
	other := lists.Filter(pods, func(pod *explain.Explanation) bool { return pod.Environment == "" })
	named := lists.Filter(pods, func(pod *explain.Explanation) bool { return pod.Environment != "" })
	environments := lists.GroupBy(named, func(pod *explain.Explanation) string { return pod.Environment })

	byName := func(a, b []*explain.Explanation) int { return strings.Compare(a[0].Environment, b[0].Environment) }
	slices.SortFunc(environments, byName)
	otherName := "(other)"
	if len(environments) > maxEnvironments {
		small := largestFirst(environments)[maxEnvironments:]
		other = append(other, slices.Concat(small...)...)
		otherName = fmt.Sprintf("(%d more, other)", len(small))
		environments = environments[:maxEnvironments]
		slices.SortFunc(environments, byName)
	}

	table := [][]string{{"Environment", "Done", "Changes", "Held", "Unreached", "Skipped", "Placed"}}
	for _, ofOne := range environments {
		table = append(table, tally(ofOne[0].Environment, ofOne))
	}
	if len(environments) > 0 && len(other) > 0 {
		table = append(table, tally(otherName, other))
	}
	if len(environments) == 1 && len(other) == 0 {
		return table
	}
	return append(table, tally("all", pods))
}

// tally is a name, the counts by state, and a bar for the share that is placed. Skipped pods are not meant to be.
func tally(name string, pods []*explain.Explanation) []string {
	counts := map[explain.State]int{}
	for _, pod := range pods {
		counts[pod.State]++
	}
	cells := []string{name}
	for _, state := range explain.States {
		cells = append(cells, fmt.Sprint(counts[state]))
	}
	meant := len(pods) - counts[explain.Skipped]
	if meant == 0 {
		return append(cells, "-")
	}
	// It is rounded down, so that only all is 100%.
	percent := 100 * (counts[explain.Done] + counts[explain.Changes]) / meant
	bar := strings.Repeat("█", percent/10) + strings.Repeat("░", 10-percent/10)
	return append(cells, fmt.Sprintf("%s %d%%", bar, percent))
}

// gap is the pods that one cause leaves held or unreached.
type gap struct {
	finding.Cause
	state explain.State
	pods  []*explain.Explanation
}

// gaps come largest first.
func gaps(pods []*explain.Explanation) []gap {
	notPlaced := lists.Filter(pods, func(pod *explain.Explanation) bool {
		return pod.State == explain.Held || pod.State == explain.Unreached
	})
	var all []gap
	for _, group := range largestFirst(lists.GroupBy(notPlaced, func(pod *explain.Explanation) finding.Cause { return pod.Cause })) {
		all = append(all, gap{group[0].Cause, group[0].State, group})
	}
	return all
}

// where points to the findings that meet a condition.
func where(findings []finding.Finding, meets func(*finding.Finding) bool) (found []*finding.Finding) {
	for i := range findings {
		if meets(&findings[i]) {
			found = append(found, &findings[i])
		}
	}
	return found
}

func largestFirst[T any](groups [][]T) [][]T {
	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })
	return groups
}

// aFew names the first items that differ in name, and counts the rest: "a, b, c and 9 more".
func aFew[T any](items []T, nameOf func(T) string) string {
	var names []string
	for i := 0; i < len(items) && len(names) < 3; i++ {
		if name := nameOf(items[i]); !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	if rest := len(items) - len(names); rest > 0 {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), rest)
	}
	return strings.Join(names, ", ")
}

// againstBaseline is "" without one.
func (r *Result) againstBaseline() string {
	if r.Baseline == nil {
		return ""
	}
	known := where(r.Findings, func(f *finding.Finding) bool { return f.IsKnown })
	added := where(r.Findings, func(f *finding.Finding) bool { return f.Severity == finding.Warning && !f.IsKnown })
	return fmt.Sprintf("against the baseline: %s, %d known, %d gone", finding.Plural(len(added), "new warning"), len(known), r.Baseline.Gone(r.Findings))
}
