package helm_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// published is an Application that takes a built-in chart from a repository.
func published(repository, chart, version, values string) files {
	source := "repoURL: '" + repository + "', chart: " + chart + ", targetRevision: '" + version + "', helm: {valuesObject: {" + values + "}}"
	return files{"app.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: a}, spec: {source: {" + source + "}}}"}
}

func TestVersionsAndPublishers(t *testing.T) {
	const (
		karpenter = "public.ecr.aws/karpenter"
		tolerate  = "tolerations: [" + toleration + "]"
		critical  = "{key: CriticalAddonsOnly, operator: Exists}"
	)
	check(t, []example{
		{
			name:  "a chart that is older than every entry",
			input: published("https://argoproj.github.io/argo-helm", "argo-cd", "5.19.0", "x: 1"),
			codes: "unknown-chart", message: "version 5.19.0",
		},
		{
			name:  "another publisher's chart",
			input: published("https://charts.redpanda.com", "connect", "2.4.1", "x: 1"),
			codes: "unknown-chart", message: "another publisher's",
		},
		{
			name:  "a later version from a mirror",
			input: published("registry.example/mirror", "argo-cd", "99.0.0", "x: 1"),
			codes: "unknown-chart", message: "may be another publisher's",
		},
		{
			name: "a version that was compared gets its default list", spec: tolerate,
			input: published(karpenter, "karpenter", "1.14.1", "x: 1"),
			want:  published(karpenter, "karpenter", "1.14.1", "x: 1, tolerations: ["+critical+", "+toleration+"]"),
		},
		{
			name:  "a later one does not, nor a selector without it",
			input: published(karpenter, "karpenter", "99.0.0", "x: 1"),
			codes: "unreached", message: "would have to repeat a default list",
		},
		{
			name:  "but a list of its own is added to",
			input: published(karpenter, "karpenter", "99.0.0", "tolerations: ["+critical+"]"),
			want:  published(karpenter, "karpenter", "99.0.0", "tolerations: ["+critical+", "+toleration+"], nodeSelector: {pool: a}"),
		},
		{
			name: "nor is a list within an affinity copied",
			spec: "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
				"{nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: Exists}]}]}}}",
			input: published(karpenter, "karpenter", "99.0.0", "x: 1"),
			codes: "unreached", message: "would have to repeat a default list",
		},
		{
			name: "a pod that tolerates everything gets no list", spec: tolerate + ", include: [{component: cilium}]",
			input: published("https://helm.cilium.io", "cilium", "1.20.0", "x: 1"),
		},
	})
}

func TestPodsThatAControllerMakes(t *testing.T) {
	longhorn := func(settings string) files {
		return published("https://charts.longhorn.io", "longhorn", "1.9.0", "defaultSettings: {"+settings+"}")
	}
	rook := func(csi string) files {
		return published("https://charts.rook.io/release", "rook-ceph", "v1.17.9", "csi: {"+csi+"}")
	}
	const onlySystem = ", include: [{component: system-managed}]"
	check(t, []example{
		{
			name:  "Longhorn's settings are text",
			spec:  "nodeSelector: {pool: a}, tolerations: [{key: a, value: b, effect: NoSchedule}]" + onlySystem,
			input: longhorn("taintToleration: 'own:; other=x:NoExecute'"),
			want: longhorn("systemManagedComponentsNodeSelector: 'pool:a', " +
				"taintToleration: 'own:NoSchedule;own:PreferNoSchedule;own:NoExecute;other=x:NoExecute;a=b:NoSchedule'"),
			codes: "daemonset-narrowed",
		},
		{
			name: "which stays as it is if it has all", spec: "tolerations: [" + toleration + "]" + onlySystem,
			input: longhorn("taintToleration: 'a:'"),
		},
		{
			name:  "and is migrated",
			spec:  "migrate: {taints: [{from: old, to: new}], labels: [{from: old, to: new}]}",
			input: longhorn("taintToleration: 'old=yes:NoExecute', systemManagedComponentsNodeSelector: 'old:a'"),
			want:  longhorn("taintToleration: 'old=yes:NoExecute;new=yes:NoExecute', systemManagedComponentsNodeSelector: 'new:a'"),
		},
		{
			name: "text has no time limit", spec: "tolerations: [{key: a, operator: Exists, effect: NoExecute, tolerationSeconds: 5}]" + onlySystem,
			input: longhorn("x: 1"), codes: "unreached", message: "no way to say tolerationSeconds",
		},
		{
			name: "text that makes no sense is left", spec: "tolerations: [" + toleration + "]" + onlySystem,
			input: longhorn("taintToleration: nonsense"), codes: "unreached", message: "is a string",
		},
		{
			name: "Rook's plugins", spec: "tolerations: [" + toleration + "], include: [{kind: DaemonSet}]",
			input: rook("x: 1"),
			want:  rook("x: 1, pluginTolerations: [" + toleration + "]"),
		},
	})
}

func TestLonghornsCSIDriverStaysOnAllNodes(t *testing.T) {
	got := run(t, pool, published("https://charts.longhorn.io", "longhorn", "1.9.0", "x: 1"), "")
	assert.Contains(t, got.codes(), "protected")
	assert.Contains(t, got.files["app.yaml"], "taintToleration")
	assert.NotContains(t, got.files["app.yaml"], "systemManagedComponentsNodeSelector")
}

func TestTheSameHoldsWhereTheChartIsRendered(t *testing.T) {
	const tolerate = "tolerations: [" + toleration + "]"
	longhorn := func(values string) files {
		return ownChart("x: 1", deployment("manager", tolerationsValue), files{
			"c/Chart.yaml": "{apiVersion: v2, name: longhorn, version: 1.9.0}", "r.yaml": ofOwnChart("values: {" + values + "}"),
		})
	}
	check(t, []example{
		{
			name: "a controller's pods", spec: "tolerations: [{key: a, operator: Exists, effect: NoSchedule}]", paths: onlyRelease,
			input: longhorn("x: 1"),
			want: files{"r.yaml": ofOwnChart("values: {x: 1, tolerations: [{key: a, operator: Exists, effect: NoSchedule}], " +
				"defaultSettings: {taintToleration: \"a:NoSchedule\"}}")},
		},
		{
			name: "a pod that tolerates everything", spec: tolerate, paths: onlyRelease,
			input: ownChart("tolerations: [{operator: Exists}]", deployment("web", tolerationsValue), files{"r.yaml": ofOwnChart("values: {x: 1}")}),
		},
	})
}

func TestAPodsNewKeysStayTogether(t *testing.T) {
	input := published("https://charts.external-secrets.io", "external-secrets", "0.9.5", "x: 1")
	text := run(t, pool, input, "").files["app.yaml"]
	assert.Equal(t, 3, strings.Count(text, "nodeSelector: {pool: a}, tolerations:"), text)
}
