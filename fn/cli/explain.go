package cli

import (
	"io"

	"github.com/spf13/cobra"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func (r *run) explainCommand() *cobra.Command {
	var output format
	cmd := &cobra.Command{
		Use:     "explain [flags] [PATH...]",
		Short:   "Show what changes for each workload, and where it may run",
		Long:    explainHelp,
		Example: explainExamples,
		RunE:    r.withOptions(func() { r.explain(output) }),
	}
	cmd.Flags().SortFlags = false
	bindFormat(cmd, &output, "output", "o", "print a table, or json for scripts", tableFormat, jsonFormat)
	r.bind(cmd)
	return cmd
}

func (r *run) explain(output format) {
	r.evaluate(true)
	if r.exitCode == finding.ExitBadInput {
		return
	}
	r.print(func(out io.Writer) error {
		if output == jsonFormat {
			return writeExplanation(out, &r.result)
		}
		return writeTable(out, &r.result)
	})
}
