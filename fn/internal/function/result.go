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
	// The specification requires all three in a reference.
	if r := f.Resource; r.APIVersion != "" && r.Kind != "" && r.Name != "" {
		result.ResourceRef = &sdk.ResourceRef{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
	} else if r.Kind != "" {
		result.Tags[resourceTag] = r.String()
	}
	if f.Field != "" {
		result.Field = &sdk.Field{Path: f.Field}
	}
	if f.File != "" && f.File != unnamed {
		result.File = &sdk.File{Path: f.File, Index: max(f.Resource.Ordinal-1, 0)}
	}
	return result
}

const (
	codeTag      = "code"
	componentTag = "component"
	resourceTag  = "resource"
)

// spell writes a result on one line, with the data that the SDK's own encoder would give.
// That one is many times slower, and leaves "on" unquoted.
// It also leaves out an index of 0, which is written here if hasIndex says that a host gave it.
func spell(result *sdk.Result, hasIndex, asJSON bool) string {
	line := yamledit.NewLine(asJSON)
	line.Strings("message", result.Message, "severity", string(result.Severity))
	if r := result.ResourceRef; r != nil {
		line.Mapping("resourceRef", "apiVersion", r.APIVersion, "kind", r.Kind, "name", r.Name, "namespace", r.Namespace)
	}
	if result.Field != nil {
		line.Mapping("field", "path", result.Field.Path)
	}
	if result.File != nil {
		line.Open("file")
		line.Strings("path", result.File.Path)
		if hasIndex {
			line.Number("index", result.File.Index)
		}
		line.Close()
	}
	line.Mapping("tags", codeTag, result.Tags[codeTag], componentTag, result.Tags[componentTag], resourceTag, result.Tags[resourceTag])
	return line.End()
}
