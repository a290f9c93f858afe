package function

import (
	sdk "github.com/kptdev/krm-functions-sdk/go/fn"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// Result is a finding as the KRM functions specification has it.
// unnamed is what findings call an input that is no file of the host's.
func Result(f finding.Finding, unnamed string) *sdk.Result {
	result := &sdk.Result{Message: f.Message, Severity: sdk.Severity(f.Severity), Tags: map[string]string{codeTag: string(f.Code)}}
	if f.Component != "" {
		result.Tags[componentTag] = f.Component
	}
	if r := f.Resource; r != (finding.Resource{}) {
		result.ResourceRef = &sdk.ResourceRef{APIVersion: r.APIVersion, Kind: r.Kind, Namespace: r.Namespace, Name: r.Name}
	}
	if f.Field != "" {
		result.Field = &sdk.Field{Path: f.Field}
	}
	if f.File != "" && f.File != unnamed {
		result.File = &sdk.File{Path: f.File}
	}
	return result
}

const (
	codeTag      = "code"
	componentTag = "component"
)

// nodeOf gives the data that the SDK's own encoder would. That one is many times slower, and leaves "on" unquoted.
func nodeOf(result *sdk.Result) *yamltree.Node {
	node := yamltree.Strings("message", result.Message, "severity", string(result.Severity))
	if r := result.ResourceRef; r != nil {
		node = node.Set("resourceRef", yamltree.Strings("apiVersion", r.APIVersion, "kind", r.Kind, "name", r.Name, "namespace", r.Namespace))
	}
	if result.Field != nil {
		node = node.Set("field", yamltree.Strings("path", result.Field.Path))
	}
	if result.File != nil {
		node = node.Set("file", yamltree.Strings("path", result.File.Path))
	}
	return node.Set("tags", yamltree.Strings(codeTag, result.Tags[codeTag], componentTag, result.Tags[componentTag]))
}
