package report

import (
	"bufio"
	"cmp"
	"fmt"
	"slices"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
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
	table := make([][]cell, 1+len(result.Pods))
	for _, col := range shown {
		table[0] = append(table[0], cell{col.title})
		for i := range result.Pods {
			table[1+i] = append(table[1+i], col.cell(result.Pods[i]))
		}
	}
	writeTable(out, table)
	return nil
}

// column is one column of explain's table.
type column struct {
	title string
	cell  func(*explain.Explanation) []string
}

// columns leaves out those that would tell nothing. CHANGES is last, as it is the widest.
func columns(result *Result) (shown []column) {
	if slices.ContainsFunc(result.Pods, func(pod *explain.Explanation) bool { return pod.Kustomization != "" || pod.Release != "" }) {
		shown = append(shown, column{"DEPLOYMENT", func(pod *explain.Explanation) []string { return []string{pod.Deployment} }})
	}
	if slices.ContainsFunc(result.Pods, func(pod *explain.Explanation) bool { return pod.Resource.Namespace != "" }) {
		shown = append(shown, column{"NAMESPACE", func(pod *explain.Explanation) []string { return []string{cmp.Or(pod.Resource.Namespace, "-")} }})
	}
	shown = append(shown, column{"WORKLOAD", func(pod *explain.Explanation) []string { return []string{pod.Name()} }}, column{"STATE", stateCell})
	if slices.ContainsFunc(result.Pods, func(pod *explain.Explanation) bool { return len(pod.Rules) > 0 }) {
		shown = append(shown, column{"RULES", func(pod *explain.Explanation) []string { return pod.Rules }})
	}
	if cluster := result.Cluster; cluster != nil {
		shown = append(shown,
			column{"NODES BEFORE", func(pod *explain.Explanation) []string { return nodesCell(cluster, pod, pod.Before) }},
			column{"NODES AFTER", func(pod *explain.Explanation) []string { return nodesCell(cluster, pod, pod.After) }})
	}
	return append(shown, column{"CHANGES", changesCell})
}

func stateCell(pod *explain.Explanation) []string {
	if pod.Restart == explain.None {
		return []string{string(pod.State)}
	}
	return []string{string(pod.State), "(" + string(pod.Restart) + ")"}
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
	if pod.Cause.Code != "" {
		lines = append(lines, "see ["+string(pod.Cause.Code)+"]")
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
