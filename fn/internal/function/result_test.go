package function

import (
	"testing"

	sdk "github.com/kptdev/krm-functions-sdk/go/fn"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

func TestTheSDKReadsAResult(t *testing.T) {
	full := finding.New(finding.Overridden, "on: \"a\" {").In("a.yaml")
	full.Resource = finding.Resource{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "on", Ordinal: 3}
	full.Component = "server"
	full.Field = "spec"
	nameless := finding.New(finding.Templated, "text")
	nameless.Resource = finding.Resource{APIVersion: "v1", Kind: "Pod"}

	for f, want := range map[finding.Finding]sdk.Result{
		full: {
			Message: `on: "a" {`, Severity: sdk.Warning,
			ResourceRef: &sdk.ResourceRef{APIVersion: "v1", Kind: "Pod", Namespace: "shop", Name: "on"},
			Field:       &sdk.Field{Path: "spec"},
			File:        &sdk.File{Path: "a.yaml", Index: 2},
			Tags:        map[string]string{"code": "overridden", "component": "server"},
		},
		nameless: {Message: "text", Severity: sdk.Warning, Tags: map[string]string{"code": "templated", "resource": "Pod"}},
		finding.New(finding.Changed, "bare").In("<stdin>"): {Message: "bare", Severity: sdk.Info, Tags: map[string]string{"code": "changed"}},
	} {
		for _, asJSON := range []bool{false, true} {
			var got sdk.Result
			require.NoError(t, yaml.UnmarshalStrict([]byte(Result(f, "<stdin>", asJSON)), &got))
			assert.Equal(t, want, got)
		}
	}
}
