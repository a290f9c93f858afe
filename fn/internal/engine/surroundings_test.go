package engine_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/workspace"
)

// selects runs one rule on pairs of a file's name and text. For the pod in the first file it returns "yes", "no",
// or the code of the warning with which the pod was left whole.
func selects(t *testing.T, selector string, files ...string) string {
	t.Helper()
	request := engine.Request{Config: configFile("{nodeSelector: {all: pods}, rules: [{include: [{" + selector + "}], nodeSelector: {pool: picked}}]}")}
	for i := 0; i < len(files); i += 2 {
		request.Inputs = append(request.Inputs, engine.Input{Name: files[i], Data: []byte(files[i+1])})
	}
	result := engine.Run(request)
	require.Equal(t, finding.ExitDone, result.ExitCode, outcome{Result: result}.messages())
	var text strings.Builder
	_, err := result.Outputs[0].WriteTo(&text)
	require.NoError(t, err)
	switch {
	case strings.Contains(text.String(), "picked"):
		return "yes"
	case text.String() != files[1]:
		return "no"
	default:
		return outcome{Result: result}.codes()
	}
}

func workloadOf(apiVersion, kind, namespace, fields string) string {
	return fmt.Sprintf("apiVersion: %s\nkind: %s\nmetadata:\n  name: web\n  namespace: %s\nspec:\n  %s\n  template:\n    spec:\n      containers: [{name: c}]\n",
		apiVersion, kind, namespace, fields)
}

func webIn(namespace string) string { return workloadOf("apps/v1", "Deployment", namespace, "") }

func TestNamespaceLabels(t *testing.T) {
	shop := func(label string) string {
		return "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n  labels:\n    " + label + "\n"
	}
	office, always := shop("hours: office"), shop("hours: always")
	const release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: a, namespace: flux}, " +
		"spec: {targetNamespace: shop, chart: {spec: {chart: podinfo}}}}"
	for _, test := range []struct {
		name, selector, want string
		files                []string
	}{
		{"it has the label", "hours=office", "yes", []string{"a", webIn("shop"), "b", office}},
		{"it has another", "hours=office", "no", []string{"a", webIn("shop"), "b", always}},
		{"it is missing", "hours!=office", "no-namespace", []string{"a", webIn("other"), "b", office}},
		{"its name is always known", "kubernetes.io/metadata.name=other", "yes", []string{"a", webIn("other")}},
		{"every cluster has it", "!hours", "yes", []string{"a", webIn("kube-system")}},
		{"its label is templated", "hours=office", "no-namespace", []string{"a", webIn("shop"), "b", shop("hours: {{ .hours }}")}},
		{"its name is templated", "hours=office", "templated", []string{"a", webIn("{{ .namespace }}"), "b", office}},
		{"two copies differ", "hours=office", "no-namespace", []string{"a", webIn("shop"), "b", office, "c", always}},
		{"two copies agree", "hours", "yes", []string{"a", webIn("shop"), "b", office, "c", always}},
		{"one copy is nearer", "hours=office", "no", []string{"prod/app/a", webIn("shop"), "prod-eu/b", office, "prod/c", always}},
		{"a release installs into it", "hours=office", "yes", []string{"a", release, "b", office}},
	} {
		assert.Equal(t, test.want, selects(t, fmt.Sprintf("namespaceLabelSelector: %q", test.selector), test.files...), test.name)
	}
}

func TestReplicas(t *testing.T) {
	hpa := func(namespace, name string, maximum int) string {
		return fmt.Sprintf("{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h, namespace: %s}, "+
			"spec: {scaleTargetRef: {kind: Deployment, name: %s}, maxReplicas: %d}}", namespace, name, maximum)
	}
	const keda = "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: k}, spec: {scaleTargetRef: {name: web}}}"
	web := webIn("shop")
	for _, test := range []struct {
		name, selector, want string
		files                []string
	}{
		{"absent", "1", "yes", []string{"a", web}},
		{"written", ">=2, <4", "yes", []string{"a", workloadOf("apps/v1", "StatefulSet", "shop", "replicas: 3")}},
		{"zero", "!=0", "no", []string{"a", workloadOf("apps/v1", "Deployment", "shop", "replicas: 0")}},
		{"templated", ">1", "unreached", []string{"a", workloadOf("apps/v1", "Deployment", "shop", "replicas: {{ .count }}")}},
		{"a DaemonSet", ">=0", "no", []string{"a", workloadOf("apps/v1", "DaemonSet", "shop", "")}},
		{"a Job", "2", "yes", []string{"a", workloadOf("batch/v1", "Job", "shop", "parallelism: 5\n  completions: 2")}},
		{"a Rollout", "1", "yes", []string{"a", workloadOf("argoproj.io/v1alpha1", "Rollout", "shop", "selector: {matchLabels: {app: web}}")}},
		{"an operator's count", "3", "yes", []string{"a", "{apiVersion: postgresql.cnpg.io/v1, kind: Cluster, metadata: {name: a}, spec: {instances: 3}}"}},
		{"an operator's default", ">1", "unreached", []string{"a", "{apiVersion: monitoring.coreos.com/v1, kind: Prometheus, metadata: {name: a}, spec: {}}"}},
		{"an autoscaler", "5", "yes", []string{"a", web, "b", hpa("shop", "web", 5)}},
		{"KEDA's defaults", "100", "yes", []string{"a", web, "b", keda}},
		{"other autoscalers", ">1", "no", []string{"a", web, "b", hpa("shop", "api", 5), "c", hpa("other", "web", 5)}},
		{"two autoscalers", ">3", "unreached", []string{"a", web, "b", hpa("shop", "web", 2), "c", hpa("shop", "web", 5)}},
		{"a namesake's autoscaler", ">1", "no", []string{"dev/a", web, "prod/a", web, "prod/b", hpa("shop", "web", 5)}},
	} {
		assert.Equal(t, test.want, selects(t, fmt.Sprintf("replicas: %q", test.selector), test.files...), test.name)
	}
}

func TestPath(t *testing.T) {
	for selector, want := range map[string]string{"dev": "yes", "apps/*/web.yaml": "yes", "./dev": "no", "de": "no", "*.json": "no"} {
		assert.Equal(t, want, selects(t, fmt.Sprintf("path: %q", selector), "apps/dev/web.yaml", webIn("shop")), selector)
	}
	assert.Equal(t, "unreached", selects(t, "path: dev", "<stdin>", webIn("shop")))
	fromHost := strings.Replace(webIn("shop"), "metadata:", "metadata:\n  annotations: {config.kubernetes.io/path: dev/web.yaml}", 1)
	assert.Equal(t, "yes", selects(t, "path: dev", "<stdin>", fromHost))
}

func TestPathStartsAtTheTopOfTheRepository(t *testing.T) {
	top, err := filepath.EvalSymlinks(t.TempDir())
	require.NoError(t, err)
	require.NoError(t, os.Mkdir(filepath.Join(top, "old"), 0o755))
	t.Chdir(filepath.Join(top, "old"))
	const values = "nodeSelector: {nodename: edge1}\n"
	const unknown = "{apiVersion: example.com/v1, kind: Thing, metadata: {name: a}, spec: {pod: {containers: [{name: c, image: i}]}}}"
	warnings := func(spec string) (codes []finding.Code) {
		request := engine.Request{Config: configFile(spec)}
		request.Repository = workspace.Repository{Top: workspace.Folder{Name: "..", Path: top}, Outside: func() []workspace.Input { return nil }}
		for _, file := range [][2]string{{"data.yaml", values}, {"thing.yaml", unknown}} {
			require.NoError(t, os.WriteFile(file[0], []byte(file[1]), 0o600))
			request.Inputs = append(request.Inputs, engine.Input{Name: file[0], Path: filepath.Join(top, "old", file[0]), Data: []byte(file[1])})
		}
		for _, f := range engine.Run(request).Findings {
			if f.Severity == finding.Warning && f.Code != finding.NoMatch {
				codes = append(codes, f.Code)
			}
		}
		return codes
	}
	const spec = "{nodeSelector: {pool: a}, exclude: [{path: %[1]s}], accept: [{code: leftover, include: [{path: %[1]s}]}]}"
	assert.Empty(t, warnings(fmt.Sprintf(spec, "./old")))
	assert.ElementsMatch(t, []finding.Code{finding.UnknownWorkload, finding.Leftover}, warnings(fmt.Sprintf(spec, "./new")))
}

func TestBadSelectorsForWhatLiesAroundAPod(t *testing.T) {
	checkPods(t, []podCase{
		{name: "no glob", spec: `include: [{path: "a["}]`, codes: "invalid-config", says: "include[0].path"},
		{name: "outside", spec: `include: [{path: ../a}]`, codes: "invalid-config", says: "start at its top"},
		{name: "no number", spec: `include: [{replicas: ">many"}]`, codes: "invalid-config", says: "include[0].replicas"},
		{name: "no operator", spec: `include: [{replicas: "=>1"}]`, codes: "invalid-config", says: "no comparison"},
		{name: "no labels", spec: `include: [{namespaceLabelSelector: "a in"}]`, codes: "invalid-config", says: "namespaceLabelSelector"},
	})
}
