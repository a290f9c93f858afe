package finding

// Severity says whether a finding fails the run.
type Severity string

// The severities, spelled as in a ResourceList's results.
const (
	Info    Severity = "info"
	Warning Severity = "warning"
	Error   Severity = "error"
)

// Code is the stable name of a kind of finding. docs/findings.md explains each.
type Code string

// Codes of severity Info.
const (
	Changed  Code = "changed"
	Migrated Code = "migrated"
	Removed  Code = "removed"
	Kept     Code = "kept"
	Skipped  Code = "skipped"
)

// Codes of severity Warning.
const (
	Overridden          Code = "overridden"
	Protected           Code = "protected"
	NotMigrated         Code = "not-migrated"
	ConfigMigrated      Code = "config-migrated"
	NodeLocalData       Code = "node-local-data"
	ControlPlaneExposed Code = "control-plane-exposed"
	DaemonSetNarrowed   Code = "daemonset-narrowed"
	NodeName            Code = "node-name"
	NoSelector          Code = "no-selector"
	Unsatisfiable       Code = "unsatisfiable"
	NoMatch             Code = "no-match"
	NoNamespace         Code = "no-namespace"
	NoPodSpec           Code = "no-pod-spec"
	UnknownWorkload     Code = "unknown-workload"
	UnsupportedField    Code = "unsupported-field"
	FeatureFlag         Code = "feature-flag"
	Templated           Code = "templated"
	NoFit               Code = "no-fit"
	NotVerified         Code = "not-verified"
	UnknownChart        Code = "unknown-chart"
	Unreached           Code = "unreached"
	Leftover            Code = "leftover"
	NoEffect            Code = "no-effect"
	NotRelabelled       Code = "not-relabelled"
	SpreadBlocked       Code = "spread-blocked"
	SelectorOverlap     Code = "selector-overlap"
	DefinedTwice        Code = "defined-twice"
)

// Warnings lists the codes above, which are those that can be accepted.
func Warnings() []string {
	codes := []Code{
		Overridden, Protected, NotMigrated, ConfigMigrated, NodeLocalData, ControlPlaneExposed, DaemonSetNarrowed,
		NodeName, NoSelector, Unsatisfiable, NoMatch, NoNamespace, NoPodSpec, UnknownWorkload,
		UnsupportedField, FeatureFlag, Templated, NoFit, NotVerified, UnknownChart, Unreached,
		Leftover, NoEffect, NotRelabelled, SpreadBlocked, SelectorOverlap, DefinedTwice,
	}
	names := make([]string, len(codes))
	for i, code := range codes {
		names[i] = string(code)
	}
	return names
}

// Codes of severity Error.
const (
	Stranded       Code = "stranded"
	Conflict       Code = "conflict"
	PendingChange  Code = "pending-change"
	OverlayDiffers Code = "overlay-differs"
	InvalidConfig  Code = "invalid-config"
	InvalidInput   Code = "invalid-input"
	Limit          Code = "limit"
)

// Severity is the severity that findings of this code have, unless they are accepted.
func (c Code) Severity() Severity {
	switch c {
	case Changed, Migrated, Removed, Kept, Skipped:
		return Info
	case Stranded, Conflict, PendingChange, OverlayDiffers, InvalidConfig, InvalidInput, Limit:
		return Error
	default:
		return Warning
	}
}
