package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestCompleteValuesAndOldKeys(t *testing.T) {
	const complete = `migrate: {labels: [{from: gen, to: era, values: {"1": old, "2": mid, "3": new}, complete: true}]}`
	const rename = "migrate: {labels: [{from: az, to: zone}]}"
	checkPods(t, []podCase{
		{name: "NotIn", spec: complete, pod: required(on("gen", "NotIn", "1")), want: required(on("era", "NotIn", "old"))},
		{name: "DoesNotExist", spec: complete, pod: required(on("gen", "DoesNotExist")), want: required(on("era", "DoesNotExist"))},
		{name: "Gt", spec: complete, pod: required(on("gen", "Gt", "1")), want: required(on("era", "In", "mid", "new"))},
		{name: "Gt that no value meets", spec: complete, pod: required(on("gen", "Gt", "3")), codes: "not-migrated"},
		{name: "a value that is not listed", spec: complete, pod: required(on("gen", "NotIn", "4")), codes: "not-migrated"},
		{name: "a topology key", spec: complete, pod: apart("topologyKey: gen, " + ownPods), want: apart("topologyKey: era, " + ownPods)},
		{name: "not one to one", spec: "migrate: {labels: [{from: a, to: b, values: {p: z, q: z}, complete: true}]}",
			codes: "invalid-config", says: "must be one to one"},
		{name: "no values", spec: "migrate: {labels: [{from: a, to: b, complete: true}]}", codes: "invalid-config", says: "there are none"},
		{name: "a pattern too", spec: "migrate: {labels: [{from: a, to: b, values: {p: z}, pattern: x, replacement: z, complete: true}]}",
			codes: "invalid-config", says: "none left for the pattern"},

		{name: "remove takes an old key", spec: "remove: {nodeLabels: [nodename]}", pod: "nodeSelector: {nodename: edge1}", want: nothing},
		{name: "and not the pod's own new one", spec: "remove: {nodeLabels: [nodename]}",
			pod: "nodeSelector: {nodename: edge1, nodetype: core}", want: "nodeSelector: {nodetype: core}"},
		{name: "and leaves the topology key to be migrated", spec: rename + ", remove: {nodeLabels: [az]}",
			pod: "nodeSelector: {az: a}, " + apart("topologyKey: az, "+ownPods), want: apart("topologyKey: zone, " + ownPods)},
		{name: "a spread by its old key", spec: rename + ", remove: {topologySpreadConstraints: [az]}",
			pod: "topologySpreadConstraints: [" + spread("az", "maxSkew: 1") + "]", want: nothing},

		{name: "Karpenter's taint loses its value", spec: "migrate: {presets: [karpenter]}",
			pod:  "tolerations: [{key: karpenter.sh/disruption, value: disrupting}]",
			want: "tolerations: [{key: karpenter.sh/disruption, value: disrupting}, {key: karpenter.sh/disrupted}]"},
	})
}

func TestOverruledSeconds(t *testing.T) {
	const brief = "{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 20}"
	const spec = "tolerations: [" + brief + "]"
	after := func(name, earlier, codes string) podCase {
		return podCase{name: name, spec: spec, pod: "tolerations: [" + earlier + "]", want: "tolerations: [" + earlier + ", " + brief + "]", codes: codes}
	}
	checkPods(t, []podCase{
		after("every taint", "{operator: Exists}", "no-effect"),
		after("every effect of the key", "{key: node.kubernetes.io/unreachable, operator: Exists}", "no-effect"),
		after("other seconds", "{operator: Exists, effect: NoExecute, tolerationSeconds: 300}", "no-effect"),
		after("the same seconds", "{operator: Exists, effect: NoExecute, tolerationSeconds: 20}", ""),
		after("another effect", "{operator: Exists, effect: NoSchedule}", ""),
		after("another key", spot, ""),
		{name: "a broader one that comes later", spec: spec, pod: "tolerations: [" + brief + ", {operator: Exists}]"},
	})

	daemonSet := strings.Replace(deployment(""), "Deployment", "DaemonSet", 1)
	assert.Contains(t, run(t, "{"+spec+"}", daemonSet).messages(), "the DaemonSet controller replaces it")
	assert.Empty(t, run(t, "{"+strings.Replace(spec, "unreachable", "other", 1)+"}", daemonSet).codes())
}

func TestEditsDoWhatWasMeant(t *testing.T) {
	const gpu = "rules: [{include: [{requests: gpu}], nodeSelector: {pool: gpu}}]"
	limits := func(quantity string) string {
		return "containers: [{name: c, resources: {limits: {gpu: " + quantity + "}}}]"
	}
	apps := func(values string) string {
		return "labelSelector: {matchExpressions: [{key: app, operator: In, values: [" + values + "]}]}"
	}
	spreadOf := func(values string) string {
		return "topologySpreadConstraints: [" + spread("zone", "maxSkew: 1, "+apps(values)) + "]"
	}
	large, huge, zone := on("size", "In", "large", "huge"), on("size", "In", "huge", "large"), on("zone", "In", "a")
	const rke = "tolerations: [{key: node-role.kubernetes.io/controlplane, value: 'true', effect: NoSchedule}]"
	const privileged = "containers: [{name: c, securityContext: {privileged: true}}]"
	checkPods(t, []podCase{
		{name: "zero is no request", spec: gpu, pod: limits("0"), codes: "no-match"},
		{name: "whatever its unit", spec: gpu, pod: limits("0.0Gi"), codes: "no-match"},
		{name: "a fraction is one", spec: gpu, pod: limits("0.5"), want: limits("0.5") + ", nodeSelector: {pool: gpu}"},

		{name: "overhead goes with its class", spec: "runtimeClassName: gvisor", pod: "runtimeClassName: kata, overhead: {cpu: 1}",
			want: "runtimeClassName: gvisor", codes: "overridden"},
		{name: "and stays with it", spec: "runtimeClassName: kata", pod: "runtimeClassName: kata, overhead: {cpu: 1}"},

		{name: "the order of values is no conflict", spec: "onConflict: fail, " + spreadOf("a, b"), pod: spreadOf("b, a")},
		{name: "nor a new term", spec: apart("topologyKey: zone, " + apps("a, b")), pod: apart("topologyKey: zone, " + apps("b, a"))},
		{name: "and hides no duplicate", codes: "invalid-config", says: "the same term",
			spec: "affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [" +
				"{weight: 1, preference: {matchExpressions: [" + large + "]}}, {weight: 2, preference: {matchExpressions: [" + huge + "]}}]}}"},

		{name: "a merge keeps a repeated term", spec: required(zone), pod: required(large, huge), want: required(large+", "+zone, huge+", "+zone)},
		{name: "and so does a migration", pod: required(on("nodename", "Exists"), on("nodename", "Exists")),
			want: required(on("nodetype", "Exists"), on("nodetype", "Exists"))},

		{name: "RKE's control plane", spec: rke, pod: privileged, want: privileged + ", " + rke,
			codes: "control-plane-exposed", says: "require that node-role.kubernetes.io/controlplane does not exist"},
	})
}

func TestATrackedRunGivesOverheadBack(t *testing.T) {
	input := deployment("runtimeClassName: kata, overhead: {cpu: 1, memory: 64Mi}")
	edited := stable(t, "{track: true, runtimeClassName: gvisor}", input).text
	assert.JSONEq(t, data(t, input), data(t, stable(t, "{track: true}", edited).text))

	byHand := strings.Replace(edited, "runtimeClassName: gvisor", "runtimeClassName: runc", 1)
	assert.NotContains(t, stable(t, "{track: true}", byHand).text, "overhead")
}

func TestRunsOn(t *testing.T) {
	rule := func(selector, constraints string) string {
		return "{include: [{runsOn: '" + selector + "'}], " + constraints + "}"
	}
	const tolerated = "tolerations: [" + spot + "]"
	matches := func(name, selector, pod string) podCase {
		return podCase{name: name, spec: "rules: [" + rule(selector, tolerated) + "]", pod: pod, want: pod + ", " + tolerated}
	}
	misses := func(name, selector, pod string) podCase {
		return podCase{name: name, spec: "rules: [" + rule(selector, tolerated) + "]", pod: pod, codes: "no-match"}
	}
	const arm = "kubernetes.io/arch=arm64"
	checkPods(t, []podCase{
		matches("a selector", arm, "nodeSelector: {kubernetes.io/arch: arm64}"),
		matches("the beta spelling", arm, "nodeSelector: {beta.kubernetes.io/arch: arm64}"),
		matches("every term", "zone in (a,b)", required(on("zone", "In", "a"), on("zone", "In", "b"))),
		matches("another value", "zone!=a", "nodeSelector: {zone: b}"),
		matches("a range", "cores>4", required(on("cores", "Gt", "8"))),
		matches("the pod's os", "kubernetes.io/os=windows", "os: {name: windows}"),
		misses("no constraint", arm, ""),
		misses("one term of two", "zone=a", required(on("zone", "In", "a"), on("disk", "Exists"))),
		misses("a preference", "zone=a", preferred(1, on("zone", "In", "a"))),
		{name: "an old label counts as the new", spec: "rules: [" + rule("nodetype=edge", tolerated) + "]",
			pod: "nodeSelector: {nodename: edge1}", want: "nodeSelector: {nodetype: edge}, " + tolerated},
		{name: "rules build on each other",
			spec: "nodeSelector: {pool: a}, rules: [" + rule("zone=z", tolerated) + ", " + rule("pool=a", "nodeSelector: {zone: z}") + "]",
			want: "nodeSelector: {pool: a, zone: z}, " + tolerated},
		{name: "rules that never settle", spec: "rules: [" + rule("pool=a", "nodeSelector: {pool: b}") + ", " + rule("pool=b", "nodeSelector: {pool: a}") + "]",
			pod: "nodeSelector: {pool: a}", codes: "conflict", says: "runsOn"},
		{name: "bad syntax", spec: "include: [{runsOn: 'a=b=c'}]", codes: "invalid-config", says: "include[0].runsOn"},
	})

	t.Run("a value that a template decides", func(t *testing.T) {
		result := run(t, "{rules: ["+rule(arm, tolerated)+"]}", deployment(`nodeSelector: {kubernetes.io/arch: "{{ arch }}"}`))
		assert.Equal(t, "templated", result.codes())
	})
	t.Run("an override runs where its wider level does", func(t *testing.T) {
		const workflow = `{apiVersion: argoproj.io/v1alpha1, kind: Workflow, metadata: {name: a},
  spec: {templates: [{name: t, container: {image: i}, tolerations: [{key: own, operator: Exists}]}]}}`
		result := stable(t, "{nodeSelector: {pool: a}, rules: ["+rule("pool=a", tolerated)+"]}", workflow)
		assert.Equal(t, 2, strings.Count(result.text, "spot"), result.text)
	})
}
