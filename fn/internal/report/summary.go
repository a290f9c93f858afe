package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// This file counts the rows of explain, for the log and for Markdown alike.

// tally is one line of the summary's table.
type tally struct {
	environment string
	pods        map[explain.State]int
}

func (t tally) total() (sum int) {
	for _, count := range t.pods {
		sum += count
	}
	return sum
}

// maxEnvironments keeps the table to a glance. The smallest of more environments share a line.
const maxEnvironments = 10

// tallies has a line for each environment, and ends with one for all.
func tallies(pods []*explain.Explanation) []tally {
	all := tally{"all", map[explain.State]int{}}
	byName := map[string]tally{}
	for i := range pods {
		name := pods[i].Environment
		if byName[name].pods == nil {
			byName[name] = tally{name, map[explain.State]int{}}
		}
		byName[name].pods[pods[i].State]++
		all.pods[pods[i].State]++
	}
	other := tally{"(other)", map[explain.State]int{}}
	maps.Copy(other.pods, byName[""].pods)
	delete(byName, "")

	byEnvironment := func(a, b tally) int { return strings.Compare(a.environment, b.environment) }
	lines := slices.SortedFunc(maps.Values(byName), func(a, b tally) int { return cmp.Or(b.total()-a.total(), byEnvironment(a, b)) })
	if len(lines) > maxEnvironments {
		for _, small := range lines[maxEnvironments:] {
			for state, count := range small.pods {
				other.pods[state] += count
			}
		}
		other.environment = fmt.Sprintf("(%d more, other)", len(lines)-maxEnvironments)
		lines = lines[:maxEnvironments]
	}
	slices.SortFunc(lines, byEnvironment)
	if len(lines) > 0 && other.total() > 0 {
		lines = append(lines, other)
	}
	if len(lines) == 1 {
		return lines
	}
	return append(lines, all)
}

// cells are the counts by state, and then a bar for the share that is placed. Skipped pods are not meant to be.
func (t tally) cells() (cells []string) {
	for _, state := range explain.States {
		cells = append(cells, fmt.Sprint(t.pods[state]))
	}
	meant := t.total() - t.pods[explain.Skipped]
	if meant == 0 {
		return append(cells, "-")
	}
	// It is rounded down, so that only all is 100%.
	percent := 100 * (t.pods[explain.Done] + t.pods[explain.Changes]) / meant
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
	notPlaced := only(pods, func(pod *explain.Explanation) bool {
		return pod.State == explain.Held || pod.State == explain.Unreached
	})
	var all []gap
	for _, group := range largestFirst(groupBy(notPlaced, func(pod *explain.Explanation) finding.Cause { return pod.Cause })) {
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

func only(pods []*explain.Explanation, meets func(*explain.Explanation) bool) []*explain.Explanation {
	return slices.DeleteFunc(slices.Clone(pods), func(pod *explain.Explanation) bool { return !meets(pod) })
}

// groupBy keeps the order in which the keys first appear.
func groupBy[T any, K comparable](items []T, keyOf func(T) K) (groups [][]T) {
	indexes := map[K]int{}
	for _, item := range items {
		key := keyOf(item)
		if _, isKnown := indexes[key]; !isKnown {
			indexes[key] = len(groups)
			groups = append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], item)
	}
	return groups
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
	return fmt.Sprintf("against the baseline: %s, %d known, %d gone", Plural(len(added), "new warning"), len(known), r.Baseline.Gone(r.Findings))
}
