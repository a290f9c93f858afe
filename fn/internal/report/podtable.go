package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// podTable is explain's output for people.
type podTable struct{}

func (podTable) write(out *bufio.Writer, result *Result) error {
	if len(result.Pods) == 0 {
		_, err := fmt.Fprintln(out, "No workloads.")
		return err
	}
	shown := columns(result)
	table := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	cells := make([][]string, len(shown))
	for i, col := range shown {
		cells[i] = []string{col.title}
	}
	writeRow(table, cells)
	for i := range result.Pods {
		for j, col := range shown {
			if cells[j] = col.cell(&result.Pods[i]); len(cells[j]) == 0 {
				cells[j] = []string{"-"}
			}
		}
		writeRow(table, cells)
	}
	return table.Flush()
}

// column is one column of explain's table. A cell may have several lines.
type column struct {
	title string
	cell  func(*explain.Explanation) []string
}

// columns leaves out those that would be empty throughout. CHANGES is last, as it is the widest.
func columns(result *Result) (shown []column) {
	if slices.ContainsFunc(result.Pods, func(pod explain.Explanation) bool { return pod.Kustomization != "" }) {
		shown = append(shown, column{"KUSTOMIZATION", func(pod *explain.Explanation) []string { return []string{cmp.Or(pod.Kustomization, "-")} }})
	}
	if slices.ContainsFunc(result.Pods, func(pod explain.Explanation) bool { return pod.Resource.Namespace != "" }) {
		shown = append(shown, column{"NAMESPACE", func(pod *explain.Explanation) []string { return []string{cmp.Or(pod.Resource.Namespace, "-")} }})
	}
	shown = append(shown, column{"WORKLOAD", workloadCell})
	if slices.ContainsFunc(result.Pods, func(pod explain.Explanation) bool { return len(pod.Rules) > 0 }) {
		shown = append(shown, column{"RULES", func(pod *explain.Explanation) []string { return pod.Rules }})
	}
	if cluster := result.Cluster; cluster != nil {
		shown = append(shown,
			column{"NODES BEFORE", func(pod *explain.Explanation) []string { return nodesCell(cluster, pod, pod.Before) }},
			column{"NODES AFTER", func(pod *explain.Explanation) []string { return nodesCell(cluster, pod, pod.After) }})
	}
	return append(shown, column{"CHANGES", changesCell})
}

func workloadCell(pod *explain.Explanation) []string {
	if pod.Component == "" {
		return []string{pod.Resource.String()}
	}
	return []string{pod.Resource.String() + " (" + pod.Component + ")"}
}

func nodesCell(cluster *nodes.Cluster, pod *explain.Explanation, set nodes.Set) []string {
	if !pod.Judged {
		return []string{"unknown"}
	}
	return []string{cluster.Describe(set)}
}

func changesCell(pod *explain.Explanation) (lines []string) {
	if pod.Skipped != "" {
		lines = append(lines, "skipped: "+pod.Skipped)
	}
	for _, change := range pod.Changes {
		for _, entry := range change.Removed {
			lines = append(lines, "- "+change.Field.String()+": "+entry)
		}
		for _, entry := range change.Added {
			lines = append(lines, "+ "+change.Field.String()+": "+entry)
		}
	}
	if len(lines) == 0 {
		return []string{"none"}
	}
	return lines
}

// writeRow writes as many lines as its tallest cell has.
func writeRow(table io.Writer, cells [][]string) {
	height := len(slices.MaxFunc(cells, func(a, b []string) int { return len(a) - len(b) }))
	for line := range height {
		texts := make([]string, len(cells))
		for i, cell := range cells {
			if line < len(cell) {
				// tabwriter takes the byte 0xff, which is never part of UTF-8, for an escape.
				texts[i] = finding.Printable(strings.ToValidUTF8(cell[line], "\ufffd"))
			}
		}
		_, _ = fmt.Fprintln(table, strings.Join(texts, "\t"))
	}
}
