// Package engine runs a config over manifests. The function, the command and explain differ only
// in how they fill a Request and print a Result.
package engine

import (
	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
	"github.com/setscheduling/set-scheduling/fn/internal/nodes"
)

// Input is the content of one file, or of standard input.
type Input struct {
	// Name is what findings call it.
	Name string
	// Data must not change until the Result is no longer used.
	Data []byte
	// Patch marks a kustomize patch, which is migrated and gains nothing.
	Patch bool
}

// Request is one run.
type Request struct {
	Inputs []Input
	// Config is the config file. Without one, a ResourceList's functionConfig is used.
	Config *Input
	// Nodes is what kubectl get nodes printed.
	Nodes *Input
	Flags config.Flags
	// Faults say why Config or Nodes could not be read. With any, nothing is edited.
	Faults []finding.Finding
	// Strict fails the run on a warning.
	Strict bool
	// Details asks for info findings. A ResourceList gets them in any case.
	Details bool
	// Explain asks for Result.Pods.
	Explain bool
	// Progress, if set, is told how many inputs are done. It is called by one goroutine at a time.
	Progress func(done int)
}

// Result is what a run found and would write.
type Result struct {
	// Outputs has one stream for each input, with the edits in it even if the run failed.
	// It is empty if the config is bad, and an entry is nil if its input could not be decoded.
	Outputs []*krm.Stream
	// ResourceList is the answer to an input that was one, to be printed whatever the exit code.
	ResourceList *krm.Stream
	Findings     []finding.Finding
	ExitCode     int
	// Check is set if the config or the flags asked that nothing be changed.
	Check bool
	// Workloads counts the resources that hold a pod, and Edited those that changed.
	Workloads, Edited int
	Pods              []Pod
	// Cluster is nil unless nodes were given.
	Cluster *nodes.Cluster
}

// Pod explains what happened to one pod spec.
type Pod struct {
	Resource  finding.Resource
	Component string
	File      string
	Line      int
	// Skipped is why the pod was left out, if it was.
	Skipped string
	// Rules names the rules that matched.
	Rules   []string
	Changes []Change
	// Judged is set if nodes were given, and enough is known of the pod to tell which it fits.
	Judged bool
	// Before and After are those nodes.
	Before, After nodes.Set
}

// Change is one field that differs between input and output.
type Change struct {
	// Field is named as in a PodSpec.
	Field string
	// Removed and Added are its entries, each spelled on one short line.
	Removed, Added []string
}
