package explain

import (
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// State says how far a pod gets what the config asks.
type State string

// A pod is Held if it is kept back from harm, and Unreached if it goes without something that could not be written.
const (
	Done      State = "done"
	Changes   State = "changes"
	Held      State = "held"
	Unreached State = "unreached"
	Skipped   State = "skipped"
)

// States has them in the order of the summary.
var States = []State{Done, Changes, Held, Unreached, Skipped}

// StateAfter is the state in which a finding leaves its pod. It is "" unless the finding says that something was not done.
func StateAfter(code finding.Code) State {
	switch code {
	case finding.Protected, finding.NodeLocalData, finding.NotMigrated, finding.Conflict:
		return Held
	case finding.Unreached, finding.UnknownChart, finding.UnknownWorkload, finding.UnsupportedField,
		finding.Templated, finding.NoPodSpec, finding.NoSelector, finding.NotVerified:
		return Unreached
	default:
		return ""
	}
}

// Restart is what applying a change does to the pods that run.
type Restart string

// None is for a pod that does not change, and ByOperator for a custom resource, whose controller decides.
const (
	None       Restart = "none"
	Rolls      Restart = "rolls"
	NextStart  Restart = "next-start"
	Recreate   Restart = "recreate"
	ByOperator Restart = "operator"
)

// RestartOf is for a workload whose pod changes. Its object is nil if only the kind is known.
func RestartOf(workload finding.Resource, object *yamltree.Node) Restart {
	switch workload.APIVersion {
	case "", "v1", "apps/v1", "apps/v1beta1", "apps/v1beta2", "extensions/v1beta1", "batch/v1", "batch/v1beta1":
	default:
		return ByOperator
	}
	switch workload.Kind {
	case "Deployment", "StatefulSet", "DaemonSet":
		if object.Get("spec", "updateStrategy", "type").Text() == "OnDelete" || object.Get("spec", "paused").Bool() {
			return NextStart
		}
		return Rolls
	case "CronJob", "ReplicaSet", "ReplicationController", "PodTemplate":
		return NextStart
	case "Job", "Pod":
		// Helm and Argo CD make a hook anew each time that they run it.
		annotations := object.Get("metadata", "annotations")
		if annotations.Get("helm.sh/hook") != nil || annotations.Get("argocd.argoproj.io/hook") != nil {
			return NextStart
		}
		return Recreate
	default:
		return ByOperator
	}
}
