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

// The codes, each with its severity and the exit code that it gives a run.
var (
	Changed  = define("changed", Info, ExitDone)
	Migrated = define("migrated", Info, ExitDone)
	Removed  = define("removed", Info, ExitDone)
	Kept     = define("kept", Info, ExitDone)
	Skipped  = define("skipped", Info, ExitDone)

	Overridden          = define("overridden", Warning, ExitDone)
	Protected           = define("protected", Warning, ExitDone)
	NotMigrated         = define("not-migrated", Warning, ExitDone)
	ConfigMigrated      = define("config-migrated", Warning, ExitDone)
	NodeLocalData       = define("node-local-data", Warning, ExitDone)
	ControlPlaneExposed = define("control-plane-exposed", Warning, ExitDone)
	DaemonSetNarrowed   = define("daemonset-narrowed", Warning, ExitDone)
	NodeName            = define("node-name", Warning, ExitDone)
	NoSelector          = define("no-selector", Warning, ExitDone)
	Unsatisfiable       = define("unsatisfiable", Warning, ExitDone)
	NoMatch             = define("no-match", Warning, ExitDone)
	NoNamespace         = define("no-namespace", Warning, ExitDone)
	NoPodSpec           = define("no-pod-spec", Warning, ExitDone)
	UnknownWorkload     = define("unknown-workload", Warning, ExitDone)
	UnsupportedField    = define("unsupported-field", Warning, ExitDone)
	FeatureFlag         = define("feature-flag", Warning, ExitDone)
	Templated           = define("templated", Warning, ExitDone)
	NoFit               = define("no-fit", Warning, ExitDone)
	NotVerified         = define("not-verified", Warning, ExitDone)
	UnknownChart        = define("unknown-chart", Warning, ExitDone)
	Unreached           = define("unreached", Warning, ExitDone)
	Leftover            = define("leftover", Warning, ExitDone)
	NoEffect            = define("no-effect", Warning, ExitDone)
	NotRelabelled       = define("not-relabelled", Warning, ExitDone)
	SpreadBlocked       = define("spread-blocked", Warning, ExitDone)
	SelectorOverlap     = define("selector-overlap", Warning, ExitDone)
	DefinedTwice        = define("defined-twice", Warning, ExitDone)

	Stranded       = define("stranded", Error, ExitFailed)
	Conflict       = define("conflict", Error, ExitFailed)
	PendingChange  = define("pending-change", Error, ExitFailed)
	OverlayDiffers = define("overlay-differs", Error, ExitFailed)
	InvalidConfig  = define("invalid-config", Error, ExitBadInput)
	InvalidInput   = define("invalid-input", Error, ExitBadInput)
	Limit          = define("limit", Error, ExitBadInput)
)

type definition struct {
	severity Severity
	exitCode int
}

var (
	definitions = map[Code]definition{}
	warnings    []string
)

func define(code Code, severity Severity, exitCode int) Code {
	definitions[code] = definition{severity, exitCode}
	if severity == Warning {
		warnings = append(warnings, string(code))
	}
	return code
}

// Warnings lists the codes that can be accepted.
func Warnings() []string { return slices.Clone(warnings) }

// Severity is the severity that findings of this code have, unless they are accepted. An unknown code is a Warning.
func (c Code) Severity() Severity { return cmp.Or(definitions[c].severity, Warning) }

// ExitCode is the exit code of a run with these findings. Under strict, a warning fails the run.
func ExitCode(findings []Finding, strict bool) int {
	code := ExitDone
	for i := range findings {
		code = max(code, definitions[findings[i].Code].exitCode)
		if strict && findings[i].Severity == Warning {
			code = max(code, ExitFailed)
		}
	}
	return code
}
