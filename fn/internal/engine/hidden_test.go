package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	poolSpec  = "{nodeSelector: {pool: a}}"
	innerPod  = "{apiVersion: v1, kind: Pod, metadata: {name: p}, spec: {containers: [{name: c}]}}"
	innerApps = "{apiVersion: apps/v1, kind: Deployment, metadata: {name: d}, spec: {template: {spec: {containers: [{name: c}]}}}}"
)

func custom(spec string) string {
	return "{apiVersion: example.com/v1, kind: Cache, metadata: {name: a}, spec: " + spec + "}\n"
}

func configMap(text string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: a}\ndata:\n  file: |\n    " + strings.ReplaceAll(text, "\n", "\n    ") + "\n"
}

func TestHiddenPodsArePointedOut(t *testing.T) {
	for _, c := range []struct{ name, input, code, says string }{
		{"fields", custom("{server: {tolerations: [{key: slow, operator: Exists}]}}"), "unknown-workload", "spec.server has tolerations"},
		{"a selector of another type", custom("{nodeSelector: {matchLabels: {a: b}}}"), "", ""},
		{"session affinity", custom("{affinity: ClientIP}"), "", ""},
		{"YAML text", custom(`{tolerations: "- {key: slow, operator: Exists}\n"}`), "unknown-workload", "spec has tolerations, so it seems to place pods, and was left alone; its fields are not"},
		{"JSON text", custom(`{affinity: '{"nodeAffinity": {}}'}`), "unknown-workload", "spec has affinity"},
		{"labels as text", custom("{nodeSelector: 'disk=ssd,zone=a'}"), "unknown-workload", "by hand"},
		{"empty text", custom(`{tolerations: ""}`), "unknown-workload", "by hand"},
		{"text beside containers", custom(`{pod: {containers: [{name: c}], nodeSelector: "disk: ssd"}}`), "unknown-workload", "by hand"},
		{"text in a later item", custom(`{sets: [{tolerations: []}, {tolerations: "[]"}]}`), "unknown-workload", "by hand"},
		{"snake case", custom("{node_selector: {disk: ssd}, tolerations: []}"), "unknown-workload", "moved: {nodeSelector: node_selector}"},
		{"a selector in snake case alone", custom(`{node_selector: "disk: ssd"}`), "unknown-workload", "spec has node_selector"},
		{"a spread in snake case alone", custom("{topology_spread_constraints: [{max_skew: 1}]}"), "unknown-workload", "by hand"},
		{"a class in snake case alone", custom("{priority_class_name: high}"), "unknown-workload", "moved: {priorityClassName: priority_class_name}"},
		{"snake case inside", custom("{affinity: {node_affinity: {}}}"), "unknown-workload", "by hand"},
		{"a field for one of several pods", custom(`{web_tolerations: "- key: slow", task_node_selector: "disk: ssd"}`),
			"unknown-workload", "spec has web_tolerations, task_node_selector"},
		{"a field beside one of another type", custom("{nodeSelector: {matchLabels: {a: b}}, tolerations: []}"), "unknown-workload", "by hand"},
		{"other kinds of affinity", custom(`{session_affinity: ClientIP, cpu_affinity: [1, 2], gpu_affinity: {}, affinity: ""}`), "", ""},
		{"other text", custom(`{nodeSelector: "has(rack)", tolerations: "see: [the manual", affinity: "cookie: a"}`), "", ""},
		{"a kind that sets nodes up", "{apiVersion: nmstate.io/v1, kind: Policy, spec: {nodeSelector: {a: b}}}", "", ""},
		{"a Deployment inside", custom("{objects: [" + innerApps + "]}"), "unknown-workload", "spec.objects[].spec.template.spec"},
		{"a Pod inside", custom("{objects: [" + innerPod + "]}"), "unknown-workload", "the Pod at spec.objects[0]; edit"},
		{"an operator's kind inside", custom("{manifest: {apiVersion: monitoring.coreos.com/v1, kind: Prometheus, spec: {replicas: 1}}}"),
			"unknown-workload", "the Prometheus at spec.manifest"},
		{"a reference", custom("{target: {apiVersion: apps/v1, kind: Deployment, name: web}}"), "", ""},

		{"a ConfigMap", configMap("apiVersion: v1\nkind: Service\n---\n" + innerApps), "unreached", "the text of file has a Deployment"},
		{"a template in a ConfigMap", configMap("apiVersion: batch/v1\nkind: Job\nspec:\n  template:\n{{ pod }}"), "unreached", "has a Job"},
		{"a reference in a ConfigMap", configMap("apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nspec:\n  ref:\n    kind: Deployment"), "", ""},
		{"a bare array", "[" + innerPod + "]", "unreached", "Pod/p: left alone, as a bare array"},
		{"a block array", "- " + innerApps, "unreached", "Deployment/d"},
		{"a values file", "extraObjects:\n- " + innerApps, "unreached", "in.yaml:2: Deployment/d: left alone, as it stands at extraObjects[0]"},
		{"an item that opts out", "- " + strings.Replace(innerPod, "name: p", `annotations: {set-scheduling.fn/skip: "true"}`, 1), "", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			input := c.input + "\n---\n" + deployment("nodeSelector: {pool: a}")
			result := run(t, poolSpec, input)
			assert.Equal(t, c.code, result.codes(), result.messages())
			assert.Contains(t, result.messages(), c.says)
			assert.Equal(t, input, result.text)
			assert.Empty(t, run(t, "{}", input).codes(), "a run with nothing to do has nothing to say")
			assert.Empty(t, run(t, "{nodeSelector: {pool: a}, include: [{name: web}]}", input).codes())
		})
	}
}

func TestTheProposedEntrySuitsOtherResourcesOfTheKind(t *testing.T) {
	for _, spec := range []string{
		"{server: {nodeSelector: {disk: ssd}}}",
		"{workers: [{pod: {containers: [{name: c}]}}]}",
		"{objects: [" + innerApps + ", {apiVersion: v1, kind: Service, spec: {type: NodePort}}]}",
	} {
		_, entry, proposed := strings.Cut(run(t, poolSpec, custom(spec)).Findings[0].Message, "customResources: ")
		require.True(t, proposed, spec)
		result := stable(t, "{nodeSelector: {pool: a}, customResources: ["+entry+"]}", custom(spec)+"---\n"+custom("{size: 1}"))
		assert.Empty(t, result.codes(), result.messages())
		assert.Equal(t, 1, strings.Count(result.text, "pool: a"), result.text)
	}
}

func TestTheProposedEntryKeepsToTheSpellingOfTheKind(t *testing.T) {
	const constraints = "nodeSelector: {pool: a}, tolerations: [{key: spot}]"
	for _, c := range []struct{ name, spec, want, codes string }{
		{"snake case", "{node_selector: {disk: ssd}, tolerations: []}", "{node_selector: {disk: ssd, pool: a}, tolerations: [{key: spot}]}", ""},
		{"a field that is not seen", "{image_name: a, tolerations: []}", "{image_name: a, tolerations: [{key: spot}]}", "unsupported-field"},
		{"text stays, and is still named", `{db: {tolerations: "[]"}, web: {tolerations: []}}`, `{db: {tolerations: "[]"}, web: {` + constraints + "}}", "unsupported-field"},
	} {
		t.Run(c.name, func(t *testing.T) {
			_, entry, proposed := strings.Cut(run(t, poolSpec, custom(c.spec)).Findings[0].Message, "customResources: ")
			require.True(t, proposed)
			result := stable(t, "{"+constraints+", customResources: ["+entry+"]}", custom(c.spec))
			assert.Equal(t, c.codes, result.codes(), result.messages())
			assert.JSONEq(t, data(t, custom(c.want)), data(t, result.text))
		})
	}
}
