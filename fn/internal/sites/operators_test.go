package sites_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn"
)

// shorthand spells out the values that the cases share.
var shorthand = strings.NewReplacer(
	"NEW", "{key: new, operator: Exists}",
	"OWN", "{key: own, value: a}",
	"ON_POOL", "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [ci]}]}]}}",
	"ON_DISKS_AND_POOL", "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: Exists}, {key: pool, operator: In, values: [ci]}]}]}}",
	"ON_DISKS", "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: disks, operator: Exists}]}]}}",
	"OFF_POOL", "{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: NotIn, values: [ci]}]}]}}",
	"APART", "{requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: rack, labelSelector: {}}]}",
)

// The configs and kinds that the cases share.
const (
	tolerate = "tolerations: [NEW]"
	pool     = "nodeSelector: {pool: ci}"
	affinity = "affinity: {nodeAffinity: ON_POOL}"

	argo     = "argoproj.io/v1alpha1 Workflow"
	flink    = "flink.apache.org/v1beta1 FlinkDeployment"
	istio    = "install.istio.io/v1alpha1 IstioOperator"
	rabbitMQ = "rabbitmq.com/v1beta1 RabbitmqCluster"
	rook     = "ceph.rook.io/v1 CephCluster"
	spark    = "sparkoperator.k8s.io/v1beta2 SparkApplication"
	volcano  = "batch.volcano.sh/v1alpha1 Job"
)

// operatorCase is a rule of one operator that a plain edit would break.
type operatorCase struct {
	name, kind, config, spec string
	// metadata follows the resource's name, and others are the documents after it.
	metadata string
	others   []string
	// want is the spec afterwards, or empty if it stays.
	want string
	// warnings are the codes of the warnings, and fails is that of the error, if the run must fail.
	warnings []string
	fails    string
}

func TestOperatorsRules(t *testing.T) {
	runOperatorCases(t, []operatorCase{
		{
			name: "a template's affinity replaces the workflow's whole", kind: argo, config: affinity,
			spec: `templates: [{name: a}, {affinity: {podAntiAffinity: APART}}]`,
			want: `affinity: {nodeAffinity: ON_POOL}, templates: [{name: a}, {affinity: {podAntiAffinity: APART, nodeAffinity: ON_POOL}}]`,
		},
		{
			name: "inline templates shadow too", kind: argo, config: tolerate,
			spec: `templates: [{steps: [[{inline: {tolerations: [OWN]}}]]}]`,
			want: `tolerations: [NEW], templates: [{steps: [[{inline: {tolerations: [OWN, NEW]}}]]}]`,
		},
		{
			name: "an affinity type of the operator's own", kind: "postgresql.cnpg.io/v1 Cluster", config: pool + ", affinity: {podAntiAffinity: APART}",
			spec: `instances: 3`, want: `instances: 3, affinity: {nodeSelector: {pool: ci}, additionalPodAntiAffinity: APART}`,
		},
		{
			name: "the common template reaches both managers", kind: flink, config: tolerate,
			spec: `jobManager: {podTemplate: {spec: {hostname: a}}}`,
			want: `jobManager: {podTemplate: {spec: {hostname: a}}}, podTemplate: {spec: {tolerations: [NEW]}}`,
		},
		{
			name: "nothing is blended into a manager's list", kind: flink, config: tolerate, warnings: []string{"unsupported-field"},
			spec: `jobManager: {podTemplate: {spec: {tolerations: [OWN]}}}`, want: `jobManager: {podTemplate: {spec: {tolerations: [OWN, NEW]}}}`,
		},
		{
			name: "lists at both levels stay", kind: flink, config: tolerate, warnings: []string{"unsupported-field"},
			spec: `podTemplate: {spec: {tolerations: [OWN]}}, taskManager: {podTemplate: {spec: {tolerations: [OWN]}}}`,
		},
		{
			name: "the chart's toleration stays", kind: istio, config: tolerate,
			spec: `components: {pilot: {}}`,
			want: `components: {pilot: {k8s: {tolerations: [{key: cni.istio.io/not-ready, operator: Exists}, NEW]}}}`,
		},
		{
			name: "the values' tolerations stay", kind: istio, config: tolerate,
			spec: `components: {pilot: {}, ingressGateways: [{name: a}]},
  values: {pilot: {tolerations: [OWN]}, gateways: {istio-ingressgateway: {tolerations: [OWN]}}}`,
			want: `components: {pilot: {}, ingressGateways: [{name: a, k8s: {tolerations: [OWN, NEW]}}]},
  values: {pilot: {tolerations: [OWN, NEW]}, gateways: {istio-ingressgateway: {tolerations: [OWN]}}}`,
		},
		{
			name: "the node agent stays critical", kind: istio, config: "priorityClassName: low", warnings: []string{"protected"},
			spec: `components: {cni: {enabled: true}}`,
		},
		{
			name: "a flag is needed", kind: "serving.knative.dev/v1 Service", config: affinity, warnings: []string{"feature-flag"},
			spec: `template: {spec: {containers: [{image: a}]}}`, want: `template: {spec: {containers: [{image: a}], affinity: {nodeAffinity: ON_POOL}}}`,
		},
		{
			name: "the default placement stays", kind: "kubevirt.io/v1 KubeVirt", config: tolerate,
			spec: `infra: {replicas: 2}, workloads: {nodePlacement: {}}`, want: `infra: {replicas: 2}, workloads: {nodePlacement: {tolerations: [NEW]}}`,
		},
		{
			name: "a catalog stays on Linux", kind: "operators.coreos.com/v1alpha1 CatalogSource", config: pool,
			spec: `image: a`, want: `image: a, grpcPodConfig: {nodeSelector: {kubernetes.io/os: linux, pool: ci}}`,
		},
		{
			name: "a sidecar has no pod", kind: "opentelemetry.io/v1beta1 OpenTelemetryCollector", config: tolerate,
			spec: `mode: sidecar`,
		},
		{
			name: "the override does not hide spec", kind: rabbitMQ, config: tolerate + ", " + pool,
			spec: `tolerations: [OWN]`,
			want: `tolerations: [OWN, NEW], override: {statefulSet: {spec: {template: {spec: {containers: [], nodeSelector: {pool: ci}}}}}}`,
		},
		{
			name: "the override's own list is edited", kind: rabbitMQ, config: tolerate,
			spec: `override: {statefulSet: {spec: {template: {spec: {tolerations: [OWN]}}}}}`,
			want: `tolerations: [NEW], override: {statefulSet: {spec: {template: {spec: {tolerations: [OWN, NEW]}}}}}`,
		},
		{
			name: "a daemon's own node affinity replaces that of all", kind: rook, config: pool,
			spec: `placement: {mon: {nodeAffinity: ON_DISKS}, mgr: {podAntiAffinity: APART}}`,
			want: `placement: {all: {nodeAffinity: ON_POOL}, mon: {nodeAffinity: ON_DISKS_AND_POOL}, mgr: {podAntiAffinity: APART}}`,
		},
		{
			name: "some daemons ignore all", kind: rook, config: tolerate,
			spec: `placement: {arbiter: {podAntiAffinity: APART}}, storage: {onlyApplyOSDPlacement: true, storageClassDeviceSets: [{name: a}]}`,
			want: `placement: {all: {tolerations: [NEW]}, arbiter: {podAntiAffinity: APART, tolerations: [NEW]}, osd: {tolerations: [NEW]},
  prepareosd: {tolerations: [NEW]}}, storage: {onlyApplyOSDPlacement: true, storageClassDeviceSets: [{name: a, placement: {tolerations: [NEW]}}]}`,
		},
		{
			name: "each daemon has its priority class", kind: rook, config: "priorityClassName: high", warnings: []string{"overridden", "protected"},
			spec: `priorityClassNames: {mon: system-node-critical, mgr: low}`,
			want: `priorityClassNames: {all: high, mon: system-node-critical, mgr: high}`,
		},
		{
			name: "a selector stands at one level", kind: spark, config: pool,
			spec: `nodeSelector: {a: b}, driver: {cores: 1}`, want: `nodeSelector: {a: b, pool: ci}, driver: {cores: 1}`,
		},
		{
			name: "a template's affinity is not replaced", kind: spark, config: affinity,
			spec: `driver: {template: {spec: {affinity: {podAntiAffinity: APART}}}}, executor: {cores: 1}`,
			want: `driver: {template: {spec: {affinity: {podAntiAffinity: APART, nodeAffinity: ON_POOL}}}},
  executor: {cores: 1, affinity: {nodeAffinity: ON_POOL}}`,
		},
		{
			name: "the batch scheduler decides", kind: spark, config: "schedulerName: packer", warnings: []string{"unsupported-field"},
			spec: `batchScheduler: volcano, driver: {cores: 1}`,
		},
		{
			name: "a pool's template gets every field", kind: "kafka.strimzi.io/v1 KafkaNodePool", config: pool,
			spec: `template: {pod: {tolerations: [OWN]}}`, want: `template: {pod: {tolerations: [OWN], affinity: {nodeAffinity: ON_POOL}}}`,
		},
		{
			name: "a zone keeps the common list", kind: "operator.victoriametrics.com/v1alpha1 VMDistributed", config: tolerate,
			spec: `zoneCommon: {vmagent: {spec: {tolerations: [OWN]}}}, zones: [{vmagent: {spec: {port: a}}}]`,
			want: `zoneCommon: {vmagent: {spec: {tolerations: [OWN, NEW]}}}, zones: [{vmagent: {spec: {port: a, tolerations: [OWN, NEW]}}}]`,
		},
		{
			name: "a task keeps its job's scheduler", kind: volcano, config: "schedulerName: packer, priorityClassName: high, onConflict: keep",
			spec: `tasks: [{template: {spec: {hostname: a}}}]`, want: `priorityClassName: high, tasks: [{template: {spec: {hostname: a}}}]`,
		},
	})
}

func runOperatorCases(t *testing.T, cases []operatorCase) {
	for _, test := range cases {
		_, kind, _ := strings.Cut(test.kind, " ")
		t.Run(kind+": "+test.name, func(t *testing.T) {
			withSpec := func(spec string) string {
				return strings.Replace(manifest(test.kind, spec), "{name: a}", "{name: a"+test.metadata+"}", 1)
			}
			input := shorthand.Replace(strings.Join(append([]string{withSpec(test.spec)}, test.others...), "\n---\n"))
			output, findings, err := fn.Transform([]byte(input), configOf(test.config))
			if test.fails != "" {
				require.Error(t, err)
				assert.True(t, slices.ContainsFunc(findings, func(f fn.Finding) bool { return f.Code == test.fails }), findings)
				return
			}
			require.NoError(t, err)
			if test.want == "" {
				assert.Equal(t, withSpec(test.spec), strings.Split(string(output), "\n---\n")[0])
			} else {
				assert.YAMLEq(t, withSpec(test.want), string(output))
			}
			assert.Equal(t, test.warnings, warningCodes(findings), findings)
			assert.Equal(t, string(output), transform(t, string(output), test.config), "a second run changes nothing")

			tracked := transform(t, input, "track: true, "+test.config)
			assert.Equal(t, tracked, transform(t, tracked, "track: true, "+test.config), "a second tracked run changes nothing")
			assert.YAMLEq(t, transform(t, input, ""), transform(t, tracked, "track: true"), "all but a migration can be taken back")
		})
	}
}

// manifest takes an API version and a kind, with a space between them.
func manifest(versionAndKind, spec string) string {
	apiVersion, kind, _ := strings.Cut(versionAndKind, " ")
	return shorthand.Replace("apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {name: a}\nspec: {" + spec + "}\n")
}

func configOf(spec string) []byte {
	return []byte(manifest("set-scheduling.fn/v1 SetScheduling", spec))
}

func transform(t *testing.T, input, config string) string {
	t.Helper()
	output, _, err := fn.Transform([]byte(input), configOf(config))
	require.NoError(t, err)
	return string(output)
}

func warningCodes(findings []fn.Finding) []string {
	var codes []string
	for _, finding := range findings {
		if finding.Severity == fn.Warning {
			codes = append(codes, finding.Code)
		}
	}
	slices.Sort(codes)
	return slices.Compact(codes)
}
