// Package engine runs a config over manifests, by calling the other packages in order. The function, the command
// and explain differ only in how they fill a Request and print a Result.
package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/fleet"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
	"github.com/setscheduling/set-scheduling/fn/internal/source/helm"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// Input is the content of one file, or of standard input.
type Input = workspace.Input

// Request is one run.
type Request struct {
	Inputs []Input
	// Partials are the .tpl files beside the inputs. They are searched, and never edited.
	Partials []Input
	// Config is the config file. Without one, a ResourceList's functionConfig is used.
	Config *Input
	// Nodes has the files of each --nodes.
	Nodes []inventory.Argument
	Flags config.Flags
	// Values says which inputs are the values of a Helm chart.
	Values helm.ValuesFiles
	// Faults say why Config or Nodes could not be read. With any, nothing is edited.
	Faults []finding.Finding
	// Strict fails the run on a warning.
	Strict bool
	// Baseline has the warnings that Strict lets pass.
	Baseline finding.Baseline
	// Details asks for info findings. A ResourceList gets them in any case.
	Details bool
	// Rows asks for Result.Pods, and Explain for those with the changes and the nodes of each.
	// A run that knows its cluster has rows in any case.
	Rows, Explain bool
	// Progress and Building, if set, are told how many inputs and how many builds of kustomizations are done.
	// Each is called by one goroutine at a time.
	Progress, Building func(done, total int)
	// Repository is needed only if the inputs are files on disk.
	Repository workspace.Repository
}

// Result is what a run found and would write. It has no Outputs if the config is bad.
type Result struct {
	workspace.Result
	// Found are the files that were edited for a kustomization's sake. Their outputs follow those of the inputs.
	Found []Input
	// ResourceList is the answer to an input that was one, to be printed whatever the exit code.
	ResourceList *krm.Stream
	ExitCode     int
	// Check is set if the config or the flags asked that nothing be changed.
	Check bool
	// Cluster is nil unless nodes were given.
	Cluster *nodes.Cluster
	// Loads has the pools whose nodes say what they can allocate.
	Loads []fleet.PoolLoad
}
