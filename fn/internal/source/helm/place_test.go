package helm_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const toleration = "{key: a, operator: Exists}"

func TestPlacing(t *testing.T) {
	const wide = "global: {nodeSelector: {pool: a}, tolerations: [" + toleration + "]}"
	check(t, []example{
		{
			name:  "the widest exact value, and only the new key of a map with defaults",
			input: release("shop", "x: 1"),
			want:  release("shop", "x: 1, api: {nodeSelector: {pool: a}}, "+wide),
		},
		{
			name:  "a default list is written out, and fixed entries are not",
			spec:  "tolerations: [" + toleration + "]",
			input: release("shop", "agent: {enabled: true}"),
			want:  release("shop", "agent: {enabled: true, tolerations: [{key: agent, operator: Exists}, "+toleration+"]}, global: {tolerations: ["+toleration+"]}"),
		},
		{
			name:  "a wide value is not used when a pod that reads it is excluded",
			spec:  "nodeSelector: {pool: a}, exclude: [{kind: DaemonSet}]",
			input: release("shop", "agent: {enabled: true}"),
			want:  release("shop", "agent: {enabled: true}, api: {nodeSelector: {pool: a}}, web: {nodeSelector: {pool: a}}"),
		},
		{
			name:  "a narrow value takes along what it hides",
			spec:  "rules: [{include: [{chart: shop, component: web}], tolerations: [" + toleration + "]}]",
			input: release("shop", "global: {tolerations: [{key: own}]}"),
			want:  release("shop", "global: {tolerations: [{key: own}]}, web: {tolerations: [{key: own}, "+toleration+"]}"),
		},
		{
			name:  "null removes a default",
			spec:  "remove: {nodeLabels: [os]}",
			input: release("shop", "x: 1"),
			want:  release("shop", "x: 1, api: {nodeSelector: {os: null}}"),
		},
		{
			name:  "a conflict is overridden",
			spec:  "nodeSelector: {pool: a}",
			input: release("solo", "nodeSelector: {pool: b}"),
			want:  release("solo", "nodeSelector: {pool: a}"),
			codes: "overridden",
		},
		{name: "a conflict fails", spec: pool + ", onConflict: fail", input: release("solo", "nodeSelector: {pool: b}"), codes: "conflict"},
		{
			name:  "a component that is off is only migrated",
			spec:  "rules: []",
			input: release("shop", "agent: {nodeSelector: {nodename: edge1}}, web: {nodeSelector: {nodename: edge2}}"),
			want:  release("shop", "agent: {nodeSelector: {nodetype: edge}}, web: {nodeSelector: {nodetype: edge}}"),
		},
		{
			name:  "an expression as the value of a label leaves room for another",
			input: release("solo", `nodeSelector: {zone: "${ZONE}"}`),
			want:  release("solo", `nodeSelector: {zone: "${ZONE}", pool: a}, tolerations: [`+toleration+"]"),
		},
		{name: "a check names the change", spec: pool + ", check: true", input: release("solo", ""), codes: "pending-change", message: "app nodeSelector"},
		{name: "nodes judge the pod", spec: pool + ", nodes: [{name: n1}]", input: release("solo", ""), codes: "stranded"},
	})
}

func TestWhatCannotBeReached(t *testing.T) {
	check(t, []example{
		{
			name:    "no selector without its tolerations",
			input:   release("depot", "picky: {enabled: true}"),
			codes:   "unreached",
			message: "the pod picky of the chart depot goes without the change to tolerations, as the chart has no value for it, and the change to nodeSelector",
		},
		{
			name:  "a pod that tolerates everything needs no more",
			spec:  pool + ", include: [{component: anywhere}]",
			input: release("depot", "anywhere: {enabled: true}"),
			want:  release("depot", "anywhere: {enabled: true, nodeSelector: {pool: a}}"),
			codes: "daemonset-narrowed",
		},
		{
			name:  "a toleration of greater values does not tolerate its bound",
			spec:  "nodeSelector: {pool: a}, tolerations: [{key: rank, value: '5'}]",
			input: release("depot", "ranked: {enabled: true}"),
			codes: "unreached", message: "alone it could strand the pod",
		},
		{
			name:  "a pod that stays on its nodes keeps its tolerations",
			spec:  "nodeSelector: {pool: a}, remove: {tolerations: [old]}, tolerations: [" + toleration + "]",
			input: release("depot", "pinned: {enabled: true, tolerations: [{key: old}]}"),
			want:  release("depot", "pinned: {enabled: true, tolerations: [{key: old}, "+toleration+"]}"),
			codes: "unreached",
		},
		{
			name:  "a toleration that cannot be removed does not keep another from being added",
			spec:  "remove: {tolerations: [boot]}, tolerations: [" + toleration + "], include: [{component: agent}]",
			input: release("shop", "agent: {enabled: true, tolerations: []}"),
			want:  release("shop", "agent: {enabled: true, tolerations: ["+toleration+"]}"),
			codes: "unreached",
		},
		{name: "a default that the chart works out stays", input: release("depot", "clever: {enabled: true}"), codes: "unreached", message: "works out a default"},
		{
			name:  "an expression is not copied",
			spec:  pool + ", include: [{component: web}]",
			input: release("shop", `global: {tolerations: [{key: own, value: "${TEAM}"}]}`),
			codes: "unreached", message: "repeat a template expression",
		},
		{name: "tolerations as text", input: release("solo", "tolerations: '- key: own'"), codes: "unreached", message: "tolerations is a string"},
		{name: "tolerations from an expression", input: release("solo", `tolerations: "${ALL}"`), codes: "templated", message: "no node constraints either"},
		{
			name:    "a selector on what only the chart knows",
			spec:    pool + ", exclude: [{image: 'gpu/.*'}]",
			input:   release("solo", ""),
			codes:   "unreached",
			message: "a selector asks for what the values do not tell",
		},
		{
			name:    "a manifest among the values",
			input:   release("depot", "extra: [{apiVersion: batch/v1, kind: Job, spec: {template: {spec: {containers: []}}}}]"),
			codes:   "unreached",
			message: "the pod extra[0]",
		},
		{
			name:    "an unknown chart is migrated where a field has its name and shape",
			input:   release("ledger", "a: [{nodeSelector: {nodename: edge1}}], b: {nodeSelector: {matchLabels: {nodename: edge1}}}"),
			want:    release("ledger", "a: [{nodeSelector: {nodetype: edge}}], b: {nodeSelector: {matchLabels: {nodename: edge1}}}"),
			codes:   "leftover unknown-chart",
			message: "fetch it with --pull",
		},
		{name: "an unknown chart that is excluded", spec: pool + ", exclude: [{chart: ledger}]", input: release("ledger", "nodeSelector: {nodename: edge1}"), codes: "leftover"},
		{name: "an unknown chart that may have a selected kind", spec: pool + ", include: [{kind: Job}]", input: release("ledger", ""), codes: "unknown-chart"},
		{name: "values of the wrong type", input: files{"r.yaml": flux("solo", "values: [1]")}, codes: "invalid-input", message: "spec.values must be a mapping"},
	})
}

func TestSelectors(t *testing.T) {
	const gpu = "web: {resources: {limits: {nvidia.com/gpu: 1}}}, agent: {enabled: true}"
	input := files{"r.yaml": flux("shop", "targetNamespace: store, values: {"+gpu+"}")}
	for selector, want := range map[string][]string{
		"kind: HelmRelease":                  {"api", "web", "agent"},
		"group: apps, kind: DaemonSet":       {"agent"},
		"group: apps, kind: HelmRelease":     nil,
		"chart: sh.*, component: api|agent":  {"api", "agent"},
		"chart: solo":                        nil,
		"namespace: store, name: r":          {"api", "web", "agent"},
		"namespace: default":                 nil,
		"requests: nvidia.com/gpu":           {"web"},
		"image: x, kind: StatefulSet":        nil,
		"podLabelSelector: a=b, chart: solo": nil,
	} {
		t.Run(selector, func(t *testing.T) {
			got := run(t, "tolerations: ["+toleration+"], include: [{"+selector+"}]", input, "")
			var tolerating []string
			for _, pod := range renderShop(parse(t, got.files["r.yaml"]).Get("spec", "values")) {
				if toleratesPool(pod.spec) {
					tolerating = append(tolerating, pod.name)
				}
			}
			assert.Equal(t, want, tolerating)
			assert.NotContains(t, got.codes(), "unreached")
		})
	}
}

func TestThePodsOfOneManifestAmongTheValuesAreKeptApart(t *testing.T) {
	group := func(selector string) string {
		return "template: {spec: {containers: [], nodeSelector: {" + selector + "}}}"
	}
	cluster := "{apiVersion: ray.io/v1, kind: RayCluster, spec: {headGroupSpec: {" + group("a: b") + "}, " +
		"workerGroupSpecs: [{groupName: w, " + group("c: d") + "}]}}"
	got := run(t, pool, release("depot", "extra: ["+cluster+"]"), "")
	assert.Contains(t, got.messages(), "the pod extra[0] of the chart")
	require.Len(t, got.Pods, 2)
	for _, pod := range got.Pods {
		assert.Empty(t, pod.Changes)
	}
}

func TestAStoredConfigStillExcludesAPodByItsFormerName(t *testing.T) {
	const pool = "nodeSelector: {pool: a}, exclude: [{component: %s}]"
	stack := release("kube-prometheus-stack", "")
	byName := run(t, fmt.Sprintf(pool, "operator"), stack, "")
	assert.Equal(t, byName.files, run(t, fmt.Sprintf(pool, "kube-promethe-operator"), stack, "").files)
	assert.NotEqual(t, byName.files, run(t, fmt.Sprintf(pool, "other"), stack, "").files)
}
