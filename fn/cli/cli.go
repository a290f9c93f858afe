// Package cli is the set-scheduling command: its flags, and the order of its steps.
package cli

import (
	"bufio"
	"io"
	"log"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	_ "github.com/setscheduling/set-scheduling/fn/cli/internal/startup" // It acts before Main.
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/report"
)

// Main runs the command on the process's arguments and standard streams, and returns its exit code.
// It tunes the garbage collector, handles signals and silences the log, so it is for a main function alone.
func Main() int {
	// A closed pipe is then an error with a message, and not a silent death.
	signal.Ignore(syscall.SIGPIPE)
	// Helm logs remarks on values, which may quote a secret.
	log.SetOutput(io.Discard)
	return execute(os.Args[1:], console{
		in: os.Stdin, out: os.Stdout, err: os.Stderr,
		isTerminal: isTerminal,
		collector:  tuneCollector(),
	})
}

// console is the process around a run.
type console struct {
	in         io.Reader
	out, err   io.Writer
	isTerminal func(stream any) bool
	// collector is nil unless the garbage collector is the command's to tune.
	collector *collector
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// outputBuffer is the size of a pipe's own buffer on Linux.
const outputBuffer = 64 << 10

func execute(args []string, con console) int {
	r := &run{console: con, stdout: bufio.NewWriterSize(con.out, outputBuffer)}
	root := r.rootCommand()
	root.SetArgs(append([]string{}, args...)) // cobra reads os.Args for a nil slice
	root.SetOut(r.stdout)
	root.SetErr(con.err)
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// Reads on past an unknown flag, since --report may follow it. The first error is the one to show.
		cmd.Flags().ParseErrorsAllowlist.UnknownFlags = true
		_ = cmd.Flags().Parse(args)
		r.paths = cmd.Flags().Args()
		return err
	})
	if cmd, err := root.ExecuteC(); err != nil {
		r.fail(finding.New(finding.InvalidConfig, "%v; see %s --help", err, cmd.CommandPath()))
	}
	return r.finish()
}

func (r *run) rootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "set-scheduling [flags] [PATH...]",
		Short:         "Set where the pods in Kubernetes manifests may run",
		Long:          rootHelp,
		Example:       rootExamples,
		Version:       version(debug.ReadBuildInfo()),
		Args:          cobra.ArbitraryArgs,
		SilenceErrors: true,
		SilenceUsage:  true,
		RunE:          r.withOptions(r.transform),

		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
	}
	root.SetHelpTemplate(helpTemplate)
	root.Flags().SortFlags = false
	root.Flags().BoolVarP(&r.write, "write", "w", false, "replace the files that change, all or none")
	root.Flags().BoolVarP(&r.diff, "diff", "d", false, "print the changes as a patch for git apply")
	r.bind(root)
	root.AddCommand(r.explainCommand(), r.admissionCommand(), r.sitesCommand(), r.schemaCommand())
	return root
}

// withOptions checks the options before it calls the action.
func (r *run) withOptions(action func()) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, paths []string) error {
		r.paths = paths
		if err := r.validate(cmd.Flags(), r.isTerminal(r.in)); err != nil {
			return err
		}
		action()
		return nil
	}
}

func (r *run) explainCommand() *cobra.Command {
	var output report.Format
	cmd := &cobra.Command{
		Use:     "explain [flags] [PATH...]",
		Short:   "Show what changes for each workload, and where it may run",
		Long:    explainHelp,
		Example: explainExamples,
		RunE:    r.withOptions(func() { r.explain(output) }),
	}
	cmd.Flags().SortFlags = false
	bindFormat(cmd, &output, "output", "o", "print a table, or json for scripts", "table", "json")
	r.bind(cmd)
	return cmd
}

func (r *run) schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "schema",
		Short: "Print the config's JSON Schema, for editors",
		Args:  cobra.NoArgs,
		Run:   func(*cobra.Command, []string) { r.print(config.Schema()) },

		ValidArgsFunction: cobra.NoFileCompletions,
	}
}

// version is the module's version, which the go command derives from the tag or the commit.
func version(info *debug.BuildInfo, ok bool) string {
	if !ok || info.Main.Version == "" {
		return "(devel)"
	}
	return info.Main.Version
}
