package admission

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/yaml"

	"github.com/setscheduling/set-scheduling/fn/internal/config"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// These tests are about the text of a policy. What it does to pods is tested in e2e, on a real API server.

var update = flag.Bool("update", false, "rewrite the golden file")

func configWith(spec string) string {
	return "apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: shop}\nspec:\n  " + spec
}

func tryExport(t *testing.T, text string, workloads ...Workload) (string, []finding.Finding) {
	t.Helper()
	source, fault := config.Read("config.yaml", []byte(text))
	require.Nil(t, fault)
	loaded, findings := config.Load(source, config.Flags{})
	require.NotNil(t, loaded, findings)
	policies, faults := Export(loaded, Stable, Workloads{OptedOut: workloads, WithData: workloads})
	return string(policies), faults
}

func export(t *testing.T, text string, workloads ...Workload) string {
	t.Helper()
	policies, faults := tryExport(t, text, workloads...)
	require.Empty(t, faults)
	return policies
}

func mutatingPolicy(t *testing.T, policies string) admissionv1.MutatingAdmissionPolicy {
	t.Helper()
	var policy admissionv1.MutatingAdmissionPolicy
	first, _, _ := strings.Cut(policies, "\n---\n")
	require.NoError(t, yaml.UnmarshalStrict([]byte(first), &policy))
	return policy
}

// repeat joins count copies of a format, which gets the number of each.
func repeat(count int, format string) string {
	var parts []string
	for i := range count {
		parts = append(parts, strings.ReplaceAll(format, "%d", fmt.Sprint(i)))
	}
	return strings.Join(parts, ", ")
}

func required(terms string) string {
	return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + terms + "]}}}"
}

func TestASelectorAndATolerationFitIn100Lines(t *testing.T) {
	const golden = "testdata/selector-and-toleration.yaml"
	policies := export(t, configWith("{nodeSelector: {pool: shop}, tolerations: [{key: dedicated, value: shop, effect: NoSchedule}]}"))
	if *update {
		require.NoError(t, os.WriteFile(golden, []byte(policies), 0o644))
	}
	want, err := os.ReadFile(golden)
	require.NoError(t, err)
	assert.Equal(t, string(want), policies, "go test -update rewrites the file")

	for _, key := range []string{"pool", "kubernetes.io/arch", "topology.kubernetes.io/zone"} {
		policies := export(t, configWith("{nodeSelector: {"+key+": a}, tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 60}]}"))
		assert.LessOrEqual(t, strings.Count(policies, "\n"), 100, key)
	}
}

func TestAPolicyHasOnlyWhatItsConfigUses(t *testing.T) {
	policies := export(t, configWith("{migrate: {nodename: false}, schedulerName: volcano}"))
	for _, unused := range []string{"nodeSelector", "affinity", "topologySpreadConstraints", "priorityClassName", "hostPath", "Validating"} {
		assert.NotContains(t, policies, unused)
	}
}

func TestEachVariableIsDefinedOnceAndThenUsed(t *testing.T) {
	everything, err := os.ReadFile("testdata/everything.yaml")
	require.NoError(t, err)
	use := regexp.MustCompile(`variables\.(\w+)`)
	for _, onConflict := range []string{"override", "keep", "fail"} {
		policy := mutatingPolicy(t, export(t, string(everything)+"  onConflict: "+onConflict, Workload{"shop", "Deployment", "web"}))
		require.Len(t, policy.Spec.Mutations, 1)
		isUsed := map[string]bool{}
		for _, v := range append(policy.Spec.Variables, admissionv1.Variable{Name: "patch", Expression: policy.Spec.Mutations[0].JSONPatch.Expression}) {
			for _, match := range use.FindAllStringSubmatch(v.Expression, -1) {
				assert.Contains(t, isUsed, match[1], "in %s", v.Name)
				isUsed[match[1]] = true
			}
			assert.NotContains(t, isUsed, v.Name)
			isUsed[v.Name] = v.Name == "patch"
		}
		for name, used := range isUsed {
			assert.True(t, used, name)
		}
	}
}

func TestSizeGrowsInStepWithTheRules(t *testing.T) {
	for _, rule := range []string{
		"nodeSelector: {k%d: a}, tolerations: [{key: k%d, operator: Exists}], priorityClassName: p%d",
		"remove: {tolerations: ['*'], nodeLabels: [k%d]}, tolerations: [{key: k%d, operator: Exists}]",
		required("{matchExpressions: [{key: k%d, operator: Exists}]}"),
	} {
		size := func(rules int) int {
			return len(export(t, configWith("rules: ["+repeat(rules, "{include: [{podLabelSelector: l%d}], "+rule+"}")+"]")))
		}
		assert.InEpsilon(t, size(30)-size(20), size(40)-size(30), 0.05, rule)
	}
}

func TestUsersTextStaysText(t *testing.T) {
	const odd = `"it's \"@own\" \\ with(x) # é\n---\nlet a = {{.}}"`
	policies := export(t, configWith("rules: [{name: "+odd+", schedulerName: "+odd+", include: [{image: 'a@b\\.c''\"'}]}]"))
	var expressions string
	for _, v := range mutatingPolicy(t, policies).Spec.Variables {
		expressions += v.Expression + "\n"
	}
	assert.Contains(t, expressions, `['it\'s \"\x40own\" \\ with(x) # \u00e9\n---\nlet a = {{.}}']`)
	assert.Contains(t, expressions, `c.image.matches('^(?:a\x40b\\.c\'\")$')`)
	assert.Equal(t, 1, strings.Count(policies, "\n---\n"))
}

func TestObjectNames(t *testing.T) {
	assert.Equal(t, "set-scheduling-shop.eu-1", objectName("shop.eu-1"))
	long := strings.Repeat("a", 300)
	names := map[string]bool{}
	for _, odd := range []string{"shop", "Shop", "shop_", "a b", "a/b", "a-b", "é", "ü", "-", "a..b", "'}\n", long, long + "b", long[:38] + "-" + long} {
		name := objectName(odd)
		assert.Empty(t, validation.IsDNS1123Subdomain(name), name)
		assert.Empty(t, validation.IsQualifiedName("conflict.set-scheduling.fn/"+name), name)
		assert.False(t, names[name], "two configs are both %s", name)
		names[name] = true
	}
}

func TestVersionFor(t *testing.T) {
	for kubernetes, want := range map[string]Version{
		"1.34": Beta, "v1.35.2-eks-1a2b3c": Beta, "v1.34.1+k3s1": Beta, "1.36": Stable, "1.36.0-rc.1": Stable, "1.100": Stable,
		"1.33": "", "1.4": "", "1": "", "36": "", "2.36": "", "latest": "", "": "",
	} {
		got, err := VersionFor(kubernetes)
		assert.Equal(t, want, got, kubernetes)
		assert.Equal(t, want == "", err != nil, kubernetes)
	}
}

func TestRefusals(t *testing.T) {
	const terms = "affinity.nodeAffinity.requiredDuringSchedulingIgnoredDuringExecution.nodeSelectorTerms"
	either := required("{matchExpressions: [{key: a%d, operator: Exists}]}, {matchExpressions: [{key: b%d, operator: Exists}]}")
	for _, test := range []struct{ spec, field, advice string }{
		{"include: [{path: apps}]", "include[0].path", "select by namespace"},
		{"exclude: [{}, {chart: redis}]", "exclude[1].chart", "select by podLabelSelector"},
		{"rules: [{}, {include: [{component: a}]}]", "rules[1].include[0].component", "select by podLabelSelector"},
		{"rules: [{exclude: [{replicas: '1'}]}]", "rules[0].exclude[0].replicas", "select by kind"},
		{"include: [{labelSelector: a}]", "include[0].labelSelector", "select by podLabelSelector"},
		{"include: [{annotationSelector: a}]", "include[0].annotationSelector", "select by podLabelSelector"},
		{"include: [{group: apps}]", "include[0].group", "select by kind"},
		{"include: [{version: v1}]", "include[0].version", "select by kind"},
		{"include: [{os: linux}]", "include[0].os", "select by podLabelSelector"},
		{"include: [{runsOn: a}]", "include[0].runsOn", "select by podLabelSelector"},
		{"exclude: [{kind: Deployment|Prometheus}]", "exclude[0].kind", "may not be the Prometheus"},
		{"exclude: [{kind: HelmRelease}]", "exclude[0].kind", "may not be the HelmRelease"},
		{"accept: [{code: node-local-data, include: [{path: a}]}]", "accept[0].include[0].path", "select by namespace"},
		{"remove: {fields: [schedulerName, nodeName]}", "remove.fields[1]", "in the manifests"},
		{"remove: {fields: [runtimeClassName]}", "remove.fields[0]", "in the manifests"},
		{"migrate: {either: true}", "migrate.either", "once all nodes have the new one"},
		{"migrate: {labels: [{from: a, to: b, pattern: (.*), replacement: $1}]}", "migrate.labels[0].pattern", "under values"},
		{"migrate: {taints: [{from: a, to: b, pattern: a, replacement: b}]}", "migrate.taints[0].pattern", "under values"},
		{"migrate: {labels: [" + repeat(101, "{from: a%d, to: b%d}") + "]}", "migrate.labels", "a policy takes 100"},
		{"tolerations: [{key: a, effect: NoExecute, tolerationSeconds: 9223372036854775807}]", "tolerations[0].tolerationSeconds", "leave it out"},
		{required("{matchExpressions: [{key: a, operator: In, values: [" + repeat(501, "v%d") + "]}]}"), terms, "501 values"},
		{"rules: [" + repeat(12, "{"+either+"}") + "]", "rules[3]." + terms, "64 requirements"},
		{required(repeat(17, "{matchExpressions: [{key: a%d, operator: Exists}]}")), terms, "17 terms"},
		{"defaults: {nodeSelector: {" + repeat(61, "k%d: a") + "}}", "defaults.nodeSelector", "61 requirements"},
		{"rules: [" + repeat(300, "{tolerations: [{key: k%d}]}") + "]", "rules[200].tolerations", "201 such entries"},
	} {
		policies, faults := tryExport(t, configWith(test.spec))
		assert.Empty(t, policies)
		if assert.Len(t, faults, 1, test.spec) {
			assert.Equal(t, finding.InvalidConfig, faults[0].Code)
			assert.Equal(t, "spec."+test.field, faults[0].Field)
			assert.Equal(t, 5, faults[0].Line)
			assert.Contains(t, faults[0].Message, test.advice)
		}
	}
}

func TestRefusesWhatTheAPIServerWouldNotStore(t *testing.T) {
	for spec, want := range map[string]string{
		"include: [{name: " + strings.Repeat("a", 100_000) + "}]":                                               "the policy's expression for isSelected would have",
		"rules: [" + repeat(20, "{include: [{name: "+strings.Repeat("a", 60_000)+"}], schedulerName: a}") + "]": "a cluster is sure to store only",
	} {
		policies, faults := tryExport(t, configWith(spec))
		assert.Empty(t, policies)
		require.Len(t, faults, 1)
		assert.Contains(t, faults[0].Message, want)
	}
}

func TestWhatHasNoBearingIsPassedOver(t *testing.T) {
	const spec = "exclude: [{kind: DaemonSet|Rollout|Runner2}, {kind: .*Job}]\n  nodeSelector: {pool: a}\n  "
	with := spec + "track: true\n  check: true\n  nodes: [{name: a}]\n  accept: [{code: leftover, include: [{path: a}]}]"
	assert.Equal(t, export(t, configWith(spec)), export(t, configWith(with)))
}
