package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/files"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/report"
)

// options is the command line.
type options struct {
	paths, nodesPaths      []string
	ignoredGlobs           []string
	configPath, reportPath string
	baselinePath           string
	reportFormat           report.Format
	chart, chartDir        string
	pull                   bool
	flags                  config.Flags
	write, diff            bool
	strict, quiet, verbose bool

	// inputIsOptional is set for a command that reads standard input only if a path names it.
	inputIsOptional bool
	// ignore is made of ignoredGlobs by validate.
	ignore files.Ignore
}

// bind adds the flags that a run, explain and admission share.
func (o *options) bind(cmd *cobra.Command) {
	set := cmd.Flags()
	set.BoolVar(&o.flags.Check, "check", false, "change nothing, and fail if anything would change")
	set.StringVarP(&o.configPath, "config", "c", "", "read a SetScheduling or a ConfigMap from `FILE`")
	set.StringArrayVar(&o.flags.NodeSelector, "node-selector", nil, "require the node label `K=V` (repeatable)")
	set.StringArrayVar(&o.flags.Tolerations, "toleration", nil, "tolerate a taint; `SPEC` is key[=value][:Effect] (repeatable)")
	for i, name := range config.NameFlags {
		set.StringVar(&o.flags.Names[i], name.Flag, "", "set "+name.Field.Key()+" to `NAME`")
	}
	set.StringVar(&o.flags.OnConflict, "on-conflict", "", "`POLICY` where a workload disagrees: override (default), keep or fail")
	set.StringArrayVar(&o.flags.Migrate, "migrate", nil, "rename by `PRESETS`: beta-labels, control-plane, karpenter")
	set.BoolVar(&o.flags.EitherLabel, "either-label", false, "let migrated pods take nodes with the old label or the new")
	set.BoolVar(&o.flags.KeepNodename, "keep-nodename", false, "do not convert nodename selectors to nodetype")
	set.BoolVar(&o.flags.Track, "track", false, "record what is applied, so that a later run can take it back")
	set.StringVar(&o.chart, "chart", "", "take inputs that are no resources for values of the Helm chart `NAME`")
	set.StringVar(&o.chartDir, "chart-dir", "", "render releases with the charts in `DIR`, packed or not")
	set.BoolVar(&o.pull, "pull", false, "fetch the charts of releases with helm pull, into --chart-dir or the cache")
	set.StringArrayVar(&o.nodesPaths, "nodes", nil, "check pods against the nodes and pools in `PATH` (repeatable)")
	set.StringArrayVar(&o.ignoredGlobs, "ignore", nil, "leave out the paths that match `GLOB`, which may have ** (repeatable)")
	set.StringVar(&o.reportPath, "report", "", "write all findings to `FILE`, also on failure")
	bindFormat(cmd, &o.reportFormat, "report-format", "", "write the report as json, sarif (code scanning) or markdown (a pull request)", "json", "sarif", "markdown")
	set.BoolVar(&o.strict, "strict", false, "fail on a warning")
	set.StringVar(&o.baselinePath, "baseline", "", "let the warnings in an earlier JSON report, `FILE`, pass --strict")
	set.StringArrayVar(&o.flags.Accept, "accept", nil, "turn the warning `CODE` into information (repeatable)")
	set.BoolVarP(&o.quiet, "quiet", "q", false, "hide warnings, the summary and the counts")
	set.BoolVarP(&o.verbose, "verbose", "v", false, "list every warning, and each change")

	offer(cmd, "on-conflict", "override", "keep", "fail")
	offer(cmd, "accept", finding.Warnings()...)
	offer(cmd, "migrate", "beta-labels", "control-plane", "karpenter")
	for _, name := range []string{"node-selector", "toleration", "priority-class", "scheduler-name", "runtime-class", "chart"} {
		offer(cmd, name)
	}
}

// offer makes the shell complete a flag with these values, and not with file names.
func offer(cmd *cobra.Command, flag string, values ...string) {
	// It fails only for a flag that is not defined, which the completion script test would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp))
}

func (o *options) validate(set *pflag.FlagSet, typing bool) error {
	stdinUses := 0
	for _, path := range o.readPaths() {
		if path == files.Stdin {
			stdinUses++
		}
	}
	switch empty := emptyFlag(set); {
	case empty != "":
		// Most often an unset shell variable. Going on without it would pass for success.
		return fmt.Errorf("--%s has an empty value", empty)
	case slices.Contains(o.paths, ""):
		return errors.New("a path is empty")
	case o.quiet && o.verbose:
		return errors.New("--quiet and --verbose exclude each other")
	case o.write && o.flags.Check:
		return errors.New("--check changes nothing, so it cannot go with --write")
	case o.write && slices.Contains(o.inputs(), files.Stdin):
		return errors.New("--write needs files or folders, and cannot replace standard input")
	case stdinUses > 1:
		return errors.New("standard input can be read only once: give the others as files")
	case set.Changed("report-format") && o.reportPath == "":
		return errors.New("--report-format needs --report FILE")
	case o.baselinePath != "" && o.reportFormat != report.JSON && isSameFile(o.baselinePath, o.reportPath):
		return errors.New("--report would replace the baseline with another format: name another file")
	case len(o.paths) == 0 && typing && !o.inputIsOptional:
		return errors.New("no input: name files or folders, or pipe manifests in")
	}
	var err error
	o.ignore, err = files.NewIgnore(o.ignoredGlobs)
	if err != nil {
		return fmt.Errorf("--ignore: %w", err)
	}
	return o.checkReportPath()
}

func emptyFlag(set *pflag.FlagSet) (name string) {
	set.Visit(func(flag *pflag.Flag) {
		list, isList := flag.Value.(pflag.SliceValue)
		if isList && slices.Contains(list.GetSlice(), "") || flag.Value.String() == "" {
			name = flag.Name
		}
	})
	return name
}

// inputs are the paths of the manifests.
func (o *options) inputs() []string {
	if len(o.paths) == 0 && !o.inputIsOptional {
		return []string{files.Stdin}
	}
	return o.paths
}

// readPaths are the paths of all that a run reads.
func (o *options) readPaths() []string {
	return slices.Concat(o.inputs(), []string{o.configPath}, o.nodesPaths)
}

// overPaths is false for a run over standard input alone, or over nothing.
func (o *options) overPaths() bool {
	return len(o.paths) > 0 && !slices.Equal(o.paths, []string{files.Stdin})
}

// formatFlag is a flag that takes one of a few formats.
type formatFlag struct {
	chosen  *report.Format
	allowed []string
}

// bindFormat adds such a flag. The first of the formats is its default.
func bindFormat(cmd *cobra.Command, chosen *report.Format, name, shorthand, usage string, formats ...string) {
	*chosen = report.Format(formats[0])
	cmd.Flags().VarP(formatFlag{chosen, formats}, name, shorthand, usage)
	offer(cmd, name, formats...)
}

func (f formatFlag) String() string { return string(*f.chosen) }
func (f formatFlag) Type() string   { return "FORMAT" }

func (f formatFlag) Set(value string) error {
	if !slices.Contains(f.allowed, value) {
		return fmt.Errorf("use %s", strings.Join(f.allowed, " or "))
	}
	*f.chosen = report.Format(value)
	return nil
}
