package sites

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/yaml/yamltree"
)

// schemaShorthand spells out the schemas of the scheduling fields.
var schemaShorthand = strings.NewReplacer(
	"PAIR", "{properties: {schedulerName: {type: string}, runtimeClassName: {type: string}}}",
	"NAME", "{type: string}",
	"LABELS", "{type: object, additionalProperties: {type: string}}",
	"TOLERATIONS", "{type: array, items: {properties: {key: {}, operator: {}, effect: {}}}}",
	"SPREAD", "{type: array, items: {properties: {maxSkew: {}, topologyKey: {}}}}",
	"PART", "{properties: {requiredDuringSchedulingIgnoredDuringExecution: {}}}",
	"OPAQUE", "{x-kubernetes-preserve-unknown-fields: true}",
)

func deriveFrom(t *testing.T, documents ...string) ([]Entry, error) {
	t.Helper()
	var resources []*yamltree.Node
	for _, text := range documents {
		document, err := yamltree.Parse(schemaShorthand.Replace(text))
		require.NoError(t, err)
		resources = append(resources, document.Root)
	}
	return Derive(resources)
}

func gridDefinition(apiVersion, versions string) string {
	return `{apiVersion: apiextensions.k8s.io/` + apiVersion + `, kind: CustomResourceDefinition, metadata: {name: grids.example.com},
  spec: {group: example.com, names: {kind: Grid}, ` + versions + `}}`
}

func TestDerivePods(t *testing.T) {
	const pair = "fields: [schedulerName, runtimeClassName]"
	for _, test := range []struct{ name, spec, pods string }{
		{
			"a whole pod spec",
			`nodeSelector: LABELS, tolerations: TOLERATIONS, topologySpreadConstraints: SPREAD, priorityClassName: NAME, schedulerName: NAME,
  runtimeClassName: NAME, affinity: {properties: {nodeAffinity: PART, podAffinity: PART, podAntiAffinity: PART}}`,
			`{path: spec}`,
		},
		{"opaque fields", `affinity: OPAQUE, tolerations: {type: array, items: OPAQUE}`, `{path: spec, fields: [tolerations, affinity]}`},
		{
			"unwrapped affinity", `nodeAffinity: PART, podAntiAffinity: PART`,
			`{path: spec, fields: [nodeAffinity, podAntiAffinity], moved: {nodeAffinity: nodeAffinity, podAntiAffinity: podAntiAffinity}}`,
		},
		{
			"an operator's own affinity type",
			`podPriorityClassName: NAME, affinity: {properties: {nodeSelector: LABELS, nodeAffinity: PART}}`,
			`{path: spec, fields: [nodeSelector, nodeAffinity, priorityClassName],
  moved: {nodeSelector: affinity.nodeSelector, priorityClassName: podPriorityClassName}}`,
		},
		{
			"lists and maps",
			`workers: {items: {properties: {template: PAIR}}}, roles: {additionalProperties: PAIR}, template: PAIR`,
			`{component: workers, path: "spec.workers[].template", ` + pair + `}, {path: "spec.roles.*", ` + pair + `},
  {component: main, path: spec.template, ` + pair + `}`,
		},
		{"one field", `tolerations: TOLERATIONS`, ""},
		{"affinity counts once", `affinity: {properties: {nodeAffinity: PART, podAffinity: PART}}`, ""},
		{"names with other types", `nodeSelector: {type: object, properties: {matchLabels: LABELS}}, affinity: NAME, tolerations: {items: NAME}, schedulerName: NAME`, ""},
		{"a status", `status: PAIR`, ""},
		{"a key that no path can spell", `example.com/pod: PAIR`, ""},
		{"an opaque template", `template: OPAQUE`, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			entries, err := deriveFrom(t, gridDefinition("v1",
				`versions: [{name: v1, schema: {openAPIV3Schema: {properties: {status: PAIR, spec: {properties: {`+test.spec+`}}}}}}]`))
			require.NoError(t, err)
			if test.pods == "" {
				assert.Empty(t, entries)
				return
			}
			assert.Equal(t, entriesFrom(t, `[{group: example.com, kind: Grid, pods: [`+test.pods+`]}]`), entries)
		})
	}
}

func TestDeriveVersions(t *testing.T) {
	const (
		inSpec = `{openAPIV3Schema: {properties: {spec: PAIR}}}`
		inPod  = `{openAPIV3Schema: {properties: {pod: PAIR}}}`
	)
	for _, test := range []struct {
		name, apiVersion, versions string
		want                       [][]string
	}{
		{"all alike", "v1", `versions: [{name: v1, schema: ` + inSpec + `}, {name: v2, schema: ` + inSpec + `}]`, [][]string{nil}},
		{"one without pods", "v1", `versions: [{name: v1}, {name: v2, schema: ` + inSpec + `}]`, [][]string{{"v2"}}},
		{
			"two layouts", "v1", `versions: [{name: v1, schema: ` + inSpec + `}, {name: v2, schema: ` + inPod + `}, {name: v3, schema: ` + inSpec + `}]`,
			[][]string{{"v1", "v3"}, {"v2"}},
		},
		{"a single version", "v1beta1", `version: v1, validation: ` + inSpec, [][]string{nil}},
		{"a shared schema", "v1beta1", `version: v1, versions: [{name: v1}, {name: v2}], validation: ` + inSpec, [][]string{nil}},
	} {
		t.Run(test.name, func(t *testing.T) {
			entries, err := deriveFrom(t, `{apiVersion: v1, kind: Namespace}`, gridDefinition(test.apiVersion, test.versions))
			require.NoError(t, err)
			var versions [][]string
			for _, entry := range entries {
				versions = append(versions, entry.Versions)
			}
			assert.Equal(t, test.want, versions)
		})
	}
}

func TestDeriveRefusesOtherInput(t *testing.T) {
	_, err := deriveFrom(t, `{apiVersion: example.com/v1, kind: CustomResourceDefinition}`)
	require.ErrorContains(t, err, "no CustomResourceDefinition found")
	_, err = deriveFrom(t, gridDefinition("v1", "versions: []"))
	require.ErrorContains(t, err, `"grids.example.com": spec.group, spec.names.kind and spec.versions are required`)
}
