package audit_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

// checkLines requires a warning of a code on each line that ends in "<-", and on no other.
func checkLines(t *testing.T, spec string, code finding.Code, files map[string]string) {
	t.Helper()
	for name, text := range files {
		var want, got []int
		for i, line := range strings.Split(text, "\n") {
			if strings.HasSuffix(line, "<-") {
				want = append(want, i+1)
			}
		}
		request := engine.Request{Config: &engine.Input{Name: "config", Data: []byte("{apiVersion: set-scheduling.fn/v1, kind: SetScheduling, spec: " + spec + "}")}}
		inputs := []engine.Input{{Name: name, Data: []byte(strings.ReplaceAll(text, " <-", ""))}}
		if strings.HasSuffix(name, ".yaml") {
			request.Inputs = inputs
		} else {
			request.Partials = inputs
		}
		result := engine.Run(request)
		for _, f := range result.Findings {
			if f.Code == code && f.Severity == finding.Warning {
				got = append(got, f.Line)
			}
		}
		assert.Equal(t, finding.ExitDone, result.ExitCode, name)
		assert.Equal(t, want, got, "%s: %v", name, result.Findings)
	}
}

const constraints = "{nodeSelector: {pool: a}}"

func TestWorkloadsOfOtherToolsAreNamed(t *testing.T) {
	checkLines(t, constraints, finding.Unreached, map[string]string{
		"types.tf": `
resource "helm_release" "a" { <-
  repository = "oci://example/*"
  name       = "${lookup(var.names, "a/*", "#")}"
}
resource kubernetes_cron_job_v1 b {} <-
resource "kubernetes_daemonset" "c" {} <-
resource "kubernetes_pod_disruption_budget_v1" "d" {}
data "kubernetes_pod" "e" {}
# resource "helm_release" "f" {}
/*
resource "helm_release" "g" {}
*/
output "h" {
  value = <<EOT
resource "helm_release" "h" {}
EOT
}
resource "kubernetes_stateful_set" "i" {} <-`,
		"manifests.tf": `
resource "kubernetes_manifest" "a" {
  manifest = {
    "apiVersion" = "apps/v1"
    "kind"       = "Deployment" <-
    "spec"       = { template = { spec = { containers = [] } } }
  }
}
resource "kubernetes_manifest" "b" {
  manifest = { apiVersion = "autoscaling/v2", kind = "HorizontalPodAutoscaler", spec = { scaleTargetRef = { apiVersion = "apps/v1", kind = "Deployment" } } }
}
resource "kubectl_manifest" "c" {
  yaml_body = <<-YAML
    apiVersion: v1
    kind: Service
    spec: {}
    ---
    apiVersion: example.com/v1
    kind: Alert
    spec: {about: {kind: Job}}
    ---
    apiVersion: batch/v1
    kind: Job <-
    spec:
      template: {spec: {containers: [{name: "${var.name}"}]}}
  YAML
}`,
		"app.libsonnet": `{
  // old: { apiVersion: 'v1', kind: 'Pod', spec: { containers: [] } },
  web: { apiVersion: 'v1', kind: 'Pod', spec: { containers: [] } }, <-
}`,
		"release.tftpl":      "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease <-\nspec:\n  chartRef: {name: ${name}}",
		"chart/fleet.yaml":   "helm: {chart: metrics-server} <-",
		"targets/fleet.yaml": "targetCustomizations:\n- helm: {values: {replicas: 2}} <-",
		"plain/fleet.yaml":   "helm: {releaseName: plain}",
		"other.yaml":         "helm: {chart: a}",
		"op.yaml":            "apiVersion: fleet.cattle.io/v1alpha1\nkind: HelmOp\nspec:\n  helm: {chart: a} <-",
		"set.yaml": `
apiVersion: fluxcd.controlplane.io/v1
kind: ResourceSet
metadata: {name: apps}
spec:
  resourcesTemplate: | <-
    apiVersion: helm.toolkit.fluxcd.io/v2
    kind: HelmRelease
    spec: {chartRef: {name: << inputs.app >>}}
  dependsOn:
  - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, name: other}
  resources:
  - {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {chartRef: {name: a}}} <-`,
	})
}

func TestTheConfigSaysWhichOfThemMatter(t *testing.T) {
	const release = `resource "helm_release" "a" {}`
	for fields, mark := range map[string]string{
		"include: [{kind: Deployment, namespace: shop}]":         " <-",
		"exclude: [{path: apps}]":                                " <-",
		"exclude: [{path: infra}]":                               "",
		"exclude: [{kind: helm_release, name: a}]":               "",
		"accept: [{code: unreached, include: [{path: '*.tf'}]}]": "",
	} {
		checkLines(t, fmt.Sprintf("{nodeSelector: {pool: a}, %s}", fields), finding.Unreached, map[string]string{"infra/a.tf": release + mark})
	}
	checkLines(t, "{}", finding.Unreached, map[string]string{"a.tf": release, "fleet.yaml": "helm: {chart: a}"})
}

func TestOldLabelsInCode(t *testing.T) {
	checkLines(t, "{migrate: {presets: [beta-labels]}}", finding.Leftover, map[string]string{
		"a.tf": `
variable "node_selector" {
  default = {nodename="edge1"} <-
}
resource "kubernetes_pod" "a" {
  nodename = "no label"
  spec {
    node_selector = merge(var.more, {
      nodename = "edge1" <-
      "beta.kubernetes.io/os" = "linux" # was "beta.kubernetes.io/arch" <-
      // nodename = "edge2"
    })
    node_selector_term {
      match_expressions {
        key = "nodename" <-
      }
    }
    topology_key = "nodename" <-
  }
  /* "beta.kubernetes.io/os" */
  url = "https://example/#beta.kubernetes.io/os" <-
  set { name = "nodeSelector.nodename" } <-
  set { name = "nodeSelector.beta\\.kubernetes\\.io/arch" } <-
  values = [<<-YAML
    nodeSelector:
      # nodename: edge1
      nodename: edge1 <-
    labels:
      nodename: edge1
  YAML
  ]
}`,
		"a.jsonnet": `
local query = 'sum by (nodename) (up{nodename="a"})';  // beta.kubernetes.io/os
{
  labels: { nodename: 'a' },
  nodeSelector+:: { nodename: 'edge1' }, <-
  a: deployment.spec.template.spec.withNodeSelectorMixin({ nodename: 'edge1' }), <-
  text: |||
    it's /* no comment
  |||,
  b: { nodeSelector:
    { 'beta.kubernetes.io/os': 'linux' } }, <-
}`,
		"a.tftpl":       "nodeSelector:\n%{ if edge ~}\n  nodename: ${name} <-\n%{ endif ~}\n  # nodename: a",
		"a.yaml.gotmpl": "{{/* beta.kubernetes.io/os */}}\nnodeSelector:\n  nodename: {{ .Values.node }} <-",
	})
}

func FuzzCode(f *testing.F) {
	for _, seed := range []string{`a = "${"nodename`, "<<\nnodename", "@'", "})nodename/*", "|||apiVersion kind", `kind = Pod "\`} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		request := engine.Request{Partials: []engine.Input{{Name: "a.tf", Data: []byte(text)}, {Name: "a.jsonnet", Data: []byte(text)}}}
		request.Flags.NodeSelector = []string{"pool=a"}
		assert.Equal(t, finding.ExitDone, engine.Run(request).ExitCode)
	})
}
