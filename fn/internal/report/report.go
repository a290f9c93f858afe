// Package report writes the result of a run for people and for programs. Each format has a file.
package report

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/fleet"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// Result is all that a report may tell.
type Result struct {
	Findings []finding.Finding
	Pods     []*explain.Explanation
	// Cluster is nil unless nodes were given.
	Cluster *nodes.Cluster
	Loads   []fleet.PoolLoad
	// Baseline is nil unless one was given.
	Baseline finding.Baseline
	// Counts is nil if there is nothing to count, or no wish to.
	Counts *Counts
}

// Format names a report.
type Format string

// Log, JSON and SARIF list the findings, and Markdown sums a run up. PodTable and PodJSON list the pods, for explain.
const (
	Log      Format = "log"
	JSON     Format = "json"
	SARIF    Format = "sarif"
	Markdown Format = "markdown"
	PodTable Format = "table"
	PodJSON  Format = "pod-json"
)

// Options say how to write a result.
type Options struct {
	// Verbose, Quiet and Strict are the command's flags.
	Verbose, Quiet, Strict bool
	// Version is that of the program.
	Version string
	// PathOf turns a finding's file into its path in the repository, or into "" if there is none.
	PathOf func(file string) (string, error)
}

// report is one format. It need not check each write, as out keeps the first error until it is flushed.
type report interface {
	write(out *bufio.Writer, result *Result) error
}

// Write writes a result in a format.
func Write(out io.Writer, format Format, options Options, result *Result) error {
	var chosen report
	switch format {
	case Log:
		chosen = logReport{options}
	case JSON:
		chosen = jsonReport{}
	case SARIF:
		chosen = sarifReport{options}
	case Markdown:
		chosen = markdownReport{}
	case PodTable:
		chosen = podTable{}
	case PodJSON:
		chosen = podJSON{}
	default:
		return fmt.Errorf("there is no report format %q", format)
	}
	buffered := bufio.NewWriterSize(out, 64<<10)
	return cmp.Or(chosen.write(buffered, result), buffered.Flush())
}
