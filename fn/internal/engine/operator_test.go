package engine_test

import (
	"cmp"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestOperators(t *testing.T) {
	const (
		pool     = "nodeSelector: {pool: a}"
		tolerate = "tolerations: [" + spot + "]"
		runners  = "actions.github.com/v1alpha1, kind: AutoscalingRunnerSet"
		spark    = "sparkoperator.k8s.io/v1beta2, kind: SparkApplication"
		argo     = "argoproj.io/v1alpha1, kind: Workflow"
		otel     = "opentelemetry.io/v1beta1, kind: OpenTelemetryCollector"
		grid     = "example.com/v1, kind: Grid"
		entry    = "customResources: [{group: example.com, kind: Grid, pods: [{path: 'spec.roles.*.pods[]'}]}], "
		listener = "listenerTemplate: {spec: {containers: [{name: listener}], terminationGracePeriodSeconds: 60, "
	)
	for _, c := range []struct{ name, spec, kind, resource, want, codes, says string }{
		{name: "a seed and an implied selector", spec: pool, kind: runners, want: listener + "nodeSelector: {kubernetes.io/os: linux, pool: a}}}"},
		{name: "an implied field is written only if it changes", spec: tolerate, kind: runners, want: listener + tolerate + "}}"},
		{name: "what is implied needs no writing", spec: "nodeSelector: {kubernetes.io/os: linux}", kind: runners},
		{name: "what is implied cannot be removed", spec: "remove: {nodeLabels: [kubernetes.io/os]}", kind: runners},
		{name: "a selector as affinity", spec: pool, kind: "acid.zalan.do/v1, kind: postgresql", resource: "teamId: a",
			want: "teamId: a, nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [" + on("pool", "In", "a") + "]}]}}"},
		{name: "a default selector as affinity", spec: "defaults: {" + pool + "}", kind: "kafka.strimzi.io/v1, kind: Kafka", resource: "kafka: {}", want: "kafka: {template: {pod: {" + required(on("pool", "In", "a")) + "}}}"},
		{name: "a conflict with what a wider level gets", spec: pool, kind: argo, resource: "templates: [{" + required(on("pool", "In", "b")) + "}]", want: pool + ", templates: [{}]", codes: "overridden"},
		{name: "a conflict with what a wider level has", spec: required(on("pool", "In", "a")), kind: spark, resource: "nodeSelector: {pool: b}, driver: {}",
			want: "driver: {" + required(on("pool", "In", "a")) + "}", codes: "overridden"},
		{name: "a conflict in a partial place", spec: pool, kind: "rabbitmq.com/v1beta1, kind: RabbitmqCluster", resource: required(on("pool", "In", "b")),
			want: "override: {statefulSet: {spec: {template: {spec: {containers: [], " + pool + "}}}}}", codes: "overridden"},
		{name: "a moved field", spec: "priorityClassName: a", kind: argo, resource: "priority: 3", want: "priority: 3, podPriorityClassName: a"},
		{name: "no place", spec: "runtimeClassName: a", kind: argo, resource: "templates: [{name: t}]", codes: "unsupported-field", says: "runtimeClassName"},
		{name: "a shadow is edited where it is set", spec: pool + ", " + tolerate, kind: argo, resource: "templates: [{tolerations: [" + master + "]}]",
			want: pool + ", " + tolerate + ", templates: [{tolerations: [" + master + ", " + spot + "]}]"},
		{name: "a rule for a shadow alone", spec: "rules: [{include: [{component: template}], " + pool + "}]", kind: argo, resource: "templates: [{name: t}]", codes: "unsupported-field"},
		{name: "one level for the selector", spec: pool, kind: spark, resource: "nodeSelector: {disk: ssd}, driver: {}", want: "nodeSelector: {disk: ssd, pool: a}, driver: {}"},
		{name: "a rule that the wider selector bars", spec: "rules: [{include: [{component: driver}], " + pool + "}]", kind: spark, resource: "nodeSelector: {disk: ssd}, driver: {}", codes: "unsupported-field"},
		{name: "a sidecar has no pod", spec: tolerate, kind: otel, resource: "mode: sidecar"},
		{name: "a field that needs a mode", spec: tolerate, kind: otel, want: "mode: deployment, " + tolerate},
		{name: "a field that needs none", spec: pool, kind: otel, want: pool},
		{name: "a flag", spec: pool, kind: "serving.knative.dev/v1, kind: Service", resource: "template: {spec: {}}", want: "template: {spec: {" + pool + "}}", codes: "feature-flag", says: "kubernetes.podspec-nodeselector"},
		{name: "the map key is the component", spec: entry + "include: [{component: b}], " + pool, kind: grid, resource: "roles: {a: {pods: [{}]}, b: {pods: [{}]}}", want: "roles: {a: {pods: [{}]}, b: {pods: [{" + pool + "}]}}"},
		{name: "another shape", spec: entry + pool, kind: grid, resource: "roles: {a: {pods: {b: {}}}}", codes: "no-pod-spec", says: "spec.roles.a.pods must be a list"},
		{name: "a path that leads nowhere", spec: entry + pool, kind: grid, resource: "role: {}", codes: "no-pod-spec"},
		{name: "an unknown kind", spec: pool, kind: grid, resource: "sets: {a.b: [{containers: [{name: c}]}]}", codes: "no-match unknown-workload",
			says: `{group: example.com, kind: Grid, optional: true, pods: [{path: "spec.sets.*[]"}]}`},
		{name: "a built-in name in another group", spec: pool, kind: "example.com/v1, kind: Pod", resource: "size: 1", codes: "no-match"},
	} {
		t.Run(c.name, func(t *testing.T) {
			resource := func(spec string) string {
				return "{apiVersion: " + c.kind + ", metadata: {name: r}, spec: {" + spec + "}}"
			}
			result := stable(t, "{"+c.spec+"}", resource(c.resource))
			assert.JSONEq(t, data(t, resource(cmp.Or(c.want, c.resource))), data(t, result.text))
			assert.Equal(t, c.codes, result.codes(), result.messages())
			assert.Contains(t, result.messages(), c.says)
		})
	}
}

func TestLevelsThatWouldContradictEachOtherFail(t *testing.T) {
	workflow := "{apiVersion: argoproj.io/v1alpha1, kind: Workflow, spec: {templates: [{nodeSelector: {kubernetes.io/os: windows}}]}}"
	result := run(t, "{"+required(on("kubernetes.io/os", "In", "linux"))+"}", workflow)
	assert.Equal(t, "conflict protected", result.codes())
	assert.Contains(t, result.messages(), "wider level")
}

// A pod gets nothing written while its base has it, so the record of each must come out the same in every run.
func TestABaseAndItsPodAreTakenBackTogether(t *testing.T) {
	const (
		runtime = "{apiVersion: serving.kserve.io/v1alpha1, kind: ServingRuntime, metadata: {name: r}, spec: {tolerations: [{key: gpu}]}}\n"
		service = "{apiVersion: serving.kserve.io/v1beta1, kind: InferenceService, metadata: {name: s}, spec: {predictor: {model: {runtime: r}}}}\n"
		forOne  = "rules: [{include: [{kind: InferenceService}], tolerations: [{key: own}]}]"
	)
	first := stable(t, "{track: true, tolerations: [{key: first}], "+forOne+"}", service+"---\n"+runtime)
	assert.Contains(t, first.text, "tolerations: [{key: gpu}, {key: first}, {key: own}]")

	second := stable(t, "{track: true, tolerations: [{key: second}], "+forOne+"}", first.text)
	assert.Contains(t, second.text, "tolerations: [{key: gpu}, {key: second}, {key: own}]")
	assert.NotContains(t, second.text, "first")

	assert.Equal(t, service+"---\n"+runtime, stable(t, "{track: true}", second.text).text)
}
