package function

import (
	sdk "github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamledit"
)

// Result is a finding as the KRM functions specification has it.
// unnamed is what findings call an input that is no file of the host's.
func Result(f finding.Finding, unnamed string) *sdk.Result {
	result := &sdk.Result{Message: f.Message, Severity: sdk.Severity(f.Severity), Tags: map[string]string{codeTag: string(f.Code)}}
	if f.Component != "" {
		result.Tags[componentTag] = f.Component
	}
	if r := f.Resource; canBeReferredTo(r) {
		result.ResourceRef = &sdk.ResourceRef{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
	}
	if description := withoutReference(f.Resource); description != "" {
		result.Tags[resourceTag] = description
	}
	if f.Field != "" {
		result.Field = &sdk.Field{Path: f.Field}
	}
	if isInHostFile(f, unnamed) {
		result.File = &sdk.File{Path: f.File, Index: max(f.Resource.Ordinal-1, 0)}
	}
	return result
}

const (
	codeTag      = "code"
	componentTag = "component"
	resourceTag  = "resource"
)

// spell writes the Result of a finding on one line, with the data that the SDK's own encoder would give.
// That one is many times slower, and leaves "on" unquoted.
// It also leaves out an index of 0, which is written here if a host gave it.
func spell(f finding.Finding, unnamed string, asJSON bool) string {
	line := yamledit.NewLine(asJSON)
	line.Strings("message", f.Message, "severity", string(f.Severity))
	if r := f.Resource; canBeReferredTo(r) {
		line.Mapping("resourceRef", "apiVersion", r.APIVersion, "kind", r.Kind, "name", r.Name, "namespace", r.Namespace)
	}
	if f.Field != "" {
		line.Mapping("field", "path", f.Field)
	}
	if isInHostFile(f, unnamed) {
		line.Open("file")
		line.Strings("path", f.File)
		if f.Resource.Ordinal > 0 {
			line.Number("index", f.Resource.Ordinal-1)
		}
		line.Close()
	}
	line.Mapping("tags", codeTag, string(f.Code), componentTag, f.Component, resourceTag, withoutReference(f.Resource))
	return line.End()
}

// isInHostFile reports whether a finding names a file that the host knows.
func isInHostFile(f finding.Finding, unnamed string) bool { return f.File != "" && f.File != unnamed }

// canBeReferredTo reports whether a resource has all that the specification requires in a reference.
func canBeReferredTo(r finding.Resource) bool {
	return r.APIVersion != "" && r.Kind != "" && r.Name != ""
}

// withoutReference describes a resource that cannot be referred to. It is "" for any other.
func withoutReference(r finding.Resource) string {
	if r.Kind == "" || canBeReferredTo(r) {
		return ""
	}
	return r.String()
}
