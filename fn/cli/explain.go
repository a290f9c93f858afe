package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func (r *run) explainCommand() *cobra.Command {
	format := tableFormat
	cmd := &cobra.Command{
		Use:     "explain [flags] [PATH...]",
		Short:   "Show what changes for each workload, and where it may run",
		Long:    explainHelp,
		Example: explainExamples,
		RunE:    r.withOptions(func() { r.explain(format) }),
	}
	cmd.Flags().SortFlags = false
	cmd.Flags().VarP(&format, "output", "o", "print a table, or json for scripts")
	offer(cmd, "output", string(tableFormat), string(jsonFormat))
	r.bind(cmd)
	return cmd
}

// outputFormat is the value of explain's --output.
type outputFormat string

const (
	tableFormat outputFormat = "table"
	jsonFormat  outputFormat = "json"
)

func (f *outputFormat) String() string { return string(*f) }
func (f *outputFormat) Type() string   { return "FORMAT" }

func (f *outputFormat) Set(value string) error {
	if *f = outputFormat(value); *f != tableFormat && *f != jsonFormat {
		return fmt.Errorf("use %s or %s", tableFormat, jsonFormat)
	}
	return nil
}

func (r *run) explain(format outputFormat) {
	if r.evaluate(true); r.exitCode == finding.ExitBadInput {
		return
	}
	r.print(func(out io.Writer) error {
		if format == jsonFormat {
			return writeExplanation(out, &r.result)
		}
		return writeTable(out, &r.result)
	})
}

// explanation is one pod spec in explain's JSON. Before and After are null unless nodes were given.
type explanation struct {
	Resource  finding.Resource `json:"resource"`
	Component string           `json:"component"`
	File      string           `json:"file"`
	Line      int              `json:"line"`
	Skipped   string           `json:"skipped"`
	Rules     []string         `json:"rules"`
	Changes   []fieldChange    `json:"changes"`
	Judged    bool             `json:"judged"`
	Before    []string         `json:"before"`
	After     []string         `json:"after"`
}

type fieldChange struct {
	Field   string   `json:"field"`
	Removed []string `json:"removed"`
	Added   []string `json:"added"`
}

func writeExplanation(out io.Writer, result *engine.Result) error {
	return writeJSONList(out, "workloads", len(result.Pods), func(i int) explanation {
		pod := &result.Pods[i]
		item := explanation{
			Resource: pod.Resource, Component: pod.Component, File: pod.File, Line: pod.Line,
			Skipped: pod.Skipped, Rules: neverNull(pod.Rules), Changes: []fieldChange{}, Judged: pod.Judged,
		}
		for _, change := range pod.Changes {
			item.Changes = append(item.Changes, fieldChange{change.Field, neverNull(change.Removed), neverNull(change.Added)})
		}
		if result.Cluster != nil {
			item.Before, item.After = result.Cluster.Names(pod.Before), result.Cluster.Names(pod.After)
		}
		return item
	})
}

func neverNull(list []string) []string {
	if list == nil {
		return []string{}
	}
	return list
}
