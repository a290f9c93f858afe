package cli

import (
	"fmt"
	"io"

	"github.com/spf13/cobra"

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
