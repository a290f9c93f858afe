package finding

import (
	"cmp"
	"slices"
)

// Severity says whether a finding fails the run.
type Severity string

// The severities, named as in a ResourceList's results.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// The exit codes of a run.
const (
	ExitDone     = 0
	ExitFailed   = 1
	ExitBadInput = 2
)

// Code is the stable name of a kind of finding. docs/findings.md explains each.
type Code string

// The codes, each with its severity, the exit code that it gives a run, its meaning and the way out.
var (
	Changed  = define("changed", Info, ExitDone, "A scheduling field gains or replaces entries.", "Read the change with --diff.")
	Migrated = define("migrated", Info, ExitDone, "An old node label or taint is renamed.", "Give the nodes the new one before you apply it.")
	Removed  = define("removed", Info, ExitDone, "A scheduling field loses entries.", "Read the change with --diff.")
	Kept     = define("kept", Info, ExitDone, "The workload wins a conflict with the config.", "Set onConflict to override if the config should win.")
	Skipped  = define("skipped", Info, ExitDone, "An annotation or an exclude keeps the pod out.", "Remove that if the pod should be placed.")

	Overridden          = define("overridden", Warning, ExitDone, "The config replaces what the workload asks for.", "Exclude the workload, or set onConflict to keep.")
	Protected           = define("protected", Warning, ExitDone, "A node agent, a pod with a device or a protected field stays as it is.", "Exclude the workload, or consent as the message says.")
	NotMigrated         = define("not-migrated", Warning, ExitDone, "An old label cannot be converted safely.", "Add the value to the migration, or edit by hand.")
	ConfigMigrated      = define("config-migrated", Warning, ExitDone, "The config itself has an old label.", "Update the config.")
	NodeLocalData       = define("node-local-data", Warning, ExitDone, "The pod has data on its node.", "Move the data, exclude the pod, or accept this to let it go.")
	ControlPlaneExposed = define("control-plane-exposed", Warning, ExitDone, "A privileged pod newly tolerates a control-plane taint.", "Exclude it, or keep it off those nodes.")
	DaemonSetNarrowed   = define("daemonset-narrowed", Warning, ExitDone, "A DaemonSet is newly kept off some nodes.", "Exclude it if it must run everywhere.")
	NodeName            = define("node-name", Warning, ExitDone, "A pod with nodeName gets node constraints.", "Check that its node meets them, or remove nodeName.")
	NoSelector          = define("no-selector", Warning, ExitDone, "An entry is left out, as no labels of the pod are known.", "Give the entry a labelSelector.")
	Unsatisfiable       = define("unsatisfiable", Warning, ExitDone, "The workload's own constraints match no possible node.", "Correct the workload.")
	NoMatch             = define("no-match", Warning, ExitDone, "A part of the config selects nothing.", "Check the selector and the paths.")
	NoNamespace         = define("no-namespace", Warning, ExitDone, "A selector asks for a namespace that is not known.", "Set the namespace earlier, or add it to the inputs.")
	NoPodSpec           = define("no-pod-spec", Warning, ExitDone, "A resource has no pod spec where its kind should.", "Correct the resource or its entry.")
	UnknownWorkload     = define("unknown-workload", Warning, ExitDone, "An unknown kind seems to hold a pod.", "Add the entry in the message to customResources.")
	UnsupportedField    = define("unsupported-field", Warning, ExitDone, "The operator's kind has no place for a constraint.", "Exempt it with a rule.")
	FeatureFlag         = define("feature-flag", Warning, ExitDone, "The operator refuses a field until a flag is on.", "Turn on the flag in the message.")
	Templated           = define("templated", Warning, ExitDone, "A template decides the field.", "Edit it by hand, or run on the template's output.")
	NoFit               = define("no-fit", Warning, ExitDone, "The pod fits no node, and fitted none before.", "Correct the workload, or the nodes.")
	NotVerified         = define("not-verified", Warning, ExitDone, "A kustomization or a patch could not be built.", "Read its output, or run on the build.")
	UnknownChart        = define("unknown-chart", Warning, ExitDone, "The values that place a release's pods are not known.", "Give the chart with --pull or --chart-dir.")
	Unreached           = define("unreached", Warning, ExitDone, "A pod stands where it cannot be edited.", "Edit it by hand, or run on its source.")
	Leftover            = define("leftover", Warning, ExitDone, "An old label still stands where it is not converted.", "Change it by hand before it comes off the nodes.")
	NoEffect            = define("no-effect", Warning, ExitDone, "The config's tolerationSeconds is overruled.", "Put the narrower toleration first, or exempt DaemonSets.")
	NotRelabelled       = define("not-relabelled", Warning, ExitDone, "A node has the old label without the new.", "Run the kubectl command in the message.")
	SpreadBlocked       = define("spread-blocked", Warning, ExitDone, "A hard spread counts a domain where the pod fits no node.", "Set the policy in the message.")
	NoRoom              = define("no-room", Warning, ExitDone, "The pods request more than their nodes can allocate.", "Add nodes first, or move fewer pods.")
	ReplicasBlocked     = define("replicas-blocked", Warning, ExitDone, "A workload's own anti-affinity leaves a replica no node.", "Add nodes, or make the term preferred.")
	AgentLeftBehind     = define("agent-left-behind", Warning, ExitDone, "Pods move to nodes on which a DaemonSet beside them cannot run.", "Give the DaemonSet the toleration alone.")
	NoNewNode           = define("no-new-node", Warning, ExitDone, "The pod fits a node that runs, but its pool could not make another.", "Give the pool the label, or ask for one that it has.")
	NamespaceSelector   = define("namespace-selector", Warning, ExitDone, "The selector of the pod's Namespace contradicts the config.", "Change the Namespace's annotation, or exclude the namespace.")
	SelectorOverlap     = define("selector-overlap", Warning, ExitDone, "An anti-affinity term also matches another workload.", "Give the term a labelSelector or matchLabelKeys.")
	DefinedTwice        = define("defined-twice", Warning, ExitDone, "Two files define a node, pool, volume or class differently.", "Give one cluster at a time.")

	Stranded       = define("stranded", Error, ExitFailed, "The pod would lose its last node.", "Change the config or the nodes, or exclude the pod.")
	Conflict       = define("conflict", Error, ExitFailed, "The config contradicts the workload or itself.", "Change one of them, or set onConflict.")
	PendingChange  = define("pending-change", Error, ExitFailed, "A run would change the file.", "Run with --write, and commit the result.")
	OverlayDiffers = define("overlay-differs", Error, ExitFailed, "A build would break, or differ from what the config asks.", "Correct the patch in the message, or exclude the workload.")
	InvalidConfig  = define("invalid-config", Error, ExitBadInput, "The config or a flag has a fault.", "Correct it as the message says.")
	InvalidInput   = define("invalid-input", Error, ExitBadInput, "An input cannot be read or written.", "Correct it, or leave it out with --ignore.")
	Limit          = define("limit", Error, ExitBadInput, "An input is beyond a limit.", "Make it smaller, or leave it out with --ignore.")
)

type definition struct {
	severity Severity
	exitCode int
	// meaning and wayOut hold for every finding of the code. Its message has the particulars.
	meaning, wayOut string
}

var (
	definitions = map[Code]definition{}
	warnings    []string
)

func define(code Code, severity Severity, exitCode int, meaning, wayOut string) Code {
	definitions[code] = definition{severity, exitCode, meaning, wayOut}
	if severity == Warning {
		warnings = append(warnings, string(code))
	}
	return code
}

// Warnings lists the codes that can be accepted.
func Warnings() []string { return slices.Clone(warnings) }

// Severity is the severity that findings of this code have, unless they are accepted. An unknown code is a Warning.
func (c Code) Severity() Severity { return cmp.Or(definitions[c].severity, Warning) }

// Describe says what a code means, and what to do about it, in a sentence each.
func (c Code) Describe() (meaning, wayOut string) {
	return definitions[c].meaning, definitions[c].wayOut
}

// ExitCode is the exit code of a run with these findings. Under strict, a warning fails the run unless it is known.
func ExitCode(findings []Finding, strict bool) int {
	code := ExitDone
	for i := range findings {
		code = max(code, definitions[findings[i].Code].exitCode)
		if strict && findings[i].Severity == Warning && !findings[i].IsKnown {
			code = max(code, ExitFailed)
		}
	}
	return code
}
