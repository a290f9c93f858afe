package helm_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func ociRepository(url string) string {
	return "{apiVersion: source.toolkit.fluxcd.io/v1, kind: OCIRepository, metadata: {name: shop}, spec: {url: '" + url + "'}}"
}

func byReference(metadata, more string) string {
	return "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r, " + metadata + "}, spec: {chartRef: {kind: OCIRepository, name: shop}, " + more + "}}"
}

func argo(spec string) files {
	return files{"app.yaml": "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: r}, spec: {" + spec + "}}"}
}

const k3sChart = "{apiVersion: helm.cattle.io/v1, kind: HelmChart, metadata: {name: solo}, spec: {chart: solo}}"

func k3sConfig(metadata, spec string) string {
	return "{apiVersion: helm.cattle.io/v1, kind: HelmChartConfig, metadata: {name: solo, " + metadata + "}, spec: {" + spec + "}}"
}

func TestWhichChart(t *testing.T) {
	const annotation = "annotations: {set-scheduling.fn/chart: solo}"
	check(t, []example{
		{
			name: "the nearest source, never the reference's name",
			input: files{
				"a/r.yaml":      byReference("", ""),
				"a/source.yaml": ociRepository("oci://example.com/charts/solo"),
				"b/source.yaml": ociRepository("oci://example.com/charts/shop"),
			},
			want: files{"a/r.yaml": byReference("", "values: {"+placed+"}")},
		},
		{
			name: "two sources that disagree",
			input: files{
				"r.yaml":        byReference("", ""),
				"a/source.yaml": ociRepository("oci://example.com/charts/solo"),
				"b/source.yaml": ociRepository("oci://example.com/charts/shop"),
			},
			codes: "unknown-chart", message: "more than once",
		},
		{name: "a missing source", input: files{"r.yaml": byReference("", "")}, codes: "unknown-chart", message: "set-scheduling.fn/chart"},
		{
			name:  "the annotation",
			input: files{"r.yaml": byReference(annotation, "")},
			want:  files{"r.yaml": byReference(annotation, "values: {"+placed+"}")},
		},
		{name: "a path", input: release("./charts/solo", ""), want: release("./charts/solo", placed)},
		{name: "an archive", input: release("solo-1.2.3-rc.1.tgz", ""), want: release("solo-1.2.3-rc.1.tgz", placed)},
		{name: "a variable", input: release(`"${CHART}"`, ""), codes: "unknown-chart", message: "expression"},
		{
			name:  "a namesake from Bitnami",
			input: argo("source: {chart: metrics-server, repoURL: registry-1.docker.io/bitnamicharts}"),
			codes: "unknown-chart", message: "Bitnami",
		},
		{
			name:  "a HelmChartConfig beside its HelmChart",
			input: files{"chart.yaml": k3sChart, "config.yaml": k3sConfig("", "values: {replicas: 2}")},
			want:  files{"config.yaml": k3sConfig("", "values: {replicas: 2, "+placed+"}")},
		},
		{name: "a HelmChartConfig alone", input: files{"config.yaml": k3sConfig("", "")}, codes: "unknown-chart", message: "the HelmChart solo"},
		{
			name:  "a HelmChartConfig that names its chart",
			input: files{"config.yaml": k3sConfig(annotation, "")},
			codes: "unreached", message: "the HelmChart solo cannot be seen",
		},
		{name: "a folder in Git", input: argo("source: {repoURL: '" + thisURL + "', path: charts/solo, helm: {}}"), codes: "unknown-chart", message: "no Chart.yaml"},
		{name: "an Application without a chart", input: argo("source: {path: apps/solo}"), codes: "no-match"},
		{name: "a release that opts out", input: files{"r.yaml": byReference("annotations: {set-scheduling.fn/skip: 'true'}", "")}},
		{
			name:  "an entry for the holder's kind wins",
			spec:  pool + ", customResources: [{group: helm.toolkit.fluxcd.io, kind: HelmRelease, pods: []}]",
			input: release("solo", "nodeSelector: {nodename: edge1}"),
			codes: "leftover no-match",
		},
	})
}

func TestHolders(t *testing.T) {
	const k3s = "apiVersion: helm.cattle.io/v1\nkind: HelmChart\nmetadata: {name: r}\nspec:\n  chart: stable/solo\n"
	const set = "apiVersion: argoproj.io/v1alpha1\nkind: ApplicationSet\nmetadata: {name: r}\nspec:\n  template:\n    spec:\n" +
		"      source:\n        chart: solo\n        helm:\n          values: |\n            name: {{cluster}} # each its own\n"
	check(t, []example{
		{
			name:  "each source of an Application",
			input: argo("sources: [{chart: solo}, {ref: values}, {repoURL: 'oci://example.com/solo', path: ., helm: {valuesObject: {x: 1}}}]"),
			want: argo("sources: [{chart: solo, helm: {valuesObject: {" + placed + "}}}, {ref: values}, " +
				"{repoURL: 'oci://example.com/solo', path: ., helm: {valuesObject: {x: 1, " + placed + "}}}]"),
		},
		{
			name:  "an object hides the text beside it",
			input: argo("source: {chart: solo, helm: {values: 'tolerations: [{key: own}]', valuesObject: {x: 1}}}"),
			want:  argo("source: {chart: solo, helm: {values: 'tolerations: [{key: own}]', valuesObject: {x: 1, " + placed + "}}}"),
		},
		{
			name:  "a parameter turns a pod on",
			spec:  "nodeSelector: {pool: a}, include: [{component: agent}]",
			input: argo("source: {chart: shop, helm: {parameters: [{name: agent.enabled, value: 'true'}]}}"),
			want:  argo("source: {chart: shop, helm: {parameters: [{name: agent.enabled, value: 'true'}], valuesObject: {agent: {nodeSelector: {pool: a}}}}}"),
			codes: "daemonset-narrowed",
		},
		{
			name:  "a parameter has the last word",
			input: argo("source: {chart: solo, helm: {parameters: [{name: 'tolerations[0].key', value: own}]}}"),
			codes: "unreached", message: "tolerations[0].key in helm.parameters",
		},
		{name: "a null that would not arrive", spec: "remove: {nodeLabels: [os]}", input: argo("source: {chart: shop}"), codes: "unreached", message: "null"},
		{
			name:  "text with expressions in an ApplicationSet",
			spec:  "nodeSelector: {pool: a}",
			input: files{"set.yaml": set},
			want:  files{"set.yaml": set + "            nodeSelector:\n              pool: a\n"},
		},
		{name: "text that is no YAML", input: argo("source: {chart: solo, helm: {values: 'a: ['}}"), codes: "invalid-input", message: "do not parse"},
		{
			name:  "k3s gets new text",
			spec:  "nodeSelector: {pool: a}",
			input: files{"r.yaml": k3s},
			want:  files{"r.yaml": k3s + "  valuesContent: |\n    nodeSelector:\n      pool: a\n"},
		},
		{
			name:  "a kustomization without a kind",
			input: files{"kustomization.yaml": "{helmCharts: [{name: solo}]}"},
			want:  files{"kustomization.yaml": "{helmCharts: [{name: solo, valuesInline: {" + placed + "}}]}"},
		},
	})
}

func TestFilesOfValues(t *testing.T) {
	const template = "apiVersion: apps/v1\nkind: Deployment\nspec:\n  template:\n    spec:\n      containers: []\n" +
		"      {{- with .Values.nodeSelector }}\n      nodeSelector: {{ toYaml . | nindent 8 }}\n      {{- end }}\n"
	check(t, []example{
		{
			name: "--chart takes what is no resource, whatever its keys", chartFlag: "solo",
			input: files{"prod.yaml": "{kind: DaemonSet}", "other.yaml": "{apiVersion: v1, kind: Service}"},
			want:  files{"prod.yaml": "{kind: DaemonSet, " + placed + "}"},
		},
		{
			name: "a file with nothing but comments", chartFlag: "solo", spec: "nodeSelector: {pool: a}",
			input: files{"prod.yaml": "# nothing yet\n"},
			want:  files{"prod.yaml": "# nothing yet\nnodeSelector:\n  pool: a\n"},
		},
		{name: "a file that does not parse", chartFlag: "solo", input: files{"prod.yaml": "a: ["}, codes: "invalid-input"},
		{name: "no place for a record", chartFlag: "solo", spec: pool + ", track: true", input: files{"prod.yaml": "{}"}, codes: "unreached"},
		{
			name:  "a chart's own values, and not its template",
			input: files{"c/Chart.yaml": "name: solo", "c/values.yaml": "{nodeSelector: {}}", "c/templates/app.yaml": template},
			want:  files{"c/values.yaml": "{" + placed + "}"},
		},
		{
			name:  "a chart's own values are its defaults",
			spec:  "remove: {nodeLabels: [os]}",
			input: files{"c/Chart.yaml": "name: shop", "c/values.yaml": "{api: {nodeSelector: {os: linux, a: b}}}"},
			want:  files{"c/values.yaml": "{api: {nodeSelector: {a: b}}}"},
		},
		{
			name: "a chart that wraps others",
			input: files{
				"c/Chart.yaml":  "{name: wrapper, dependencies: [{name: solo, alias: one}, {name: shop, condition: shop.enabled}]}",
				"c/values.yaml": "{shop: {enabled: false}}",
			},
			want: files{"c/values.yaml": "{shop: {enabled: false}, one: {" + placed + "}}"},
		},
		{
			name:  "the globals of a wrapping chart reach its dependencies",
			spec:  "tolerations: [" + toleration + "]",
			input: files{"c/Chart.yaml": "{name: wrapper, dependencies: [{name: shop}]}", "c/values.yaml": "{global: {tolerations: [{key: own}]}}"},
			want: files{"c/values.yaml": "{global: {tolerations: [{key: own}]}, shop: " +
				"{api: {tolerations: [{key: own}, " + toleration + "]}, web: {tolerations: [{key: own}, " + toleration + "]}}}"},
		},
		{
			name: "a chart with templates and dependencies",
			spec: "nodeSelector: {pool: a}",
			input: files{
				"c/Chart.yaml":         "{name: ledger, dependencies: [{name: solo}, {name: common}]}",
				"c/values.yaml":        "{nodeSelector: {nodename: edge1}}",
				"c/templates/app.yaml": template,
			},
			want:  files{"c/values.yaml": "{nodeSelector: {nodetype: edge}, solo: {nodeSelector: {pool: a}}}"},
			codes: "templated unknown-chart",
		},
		{
			name:  "a chart that wraps its namesake",
			spec:  "nodeSelector: {pool: a}",
			input: files{"c/Chart.yaml": "{name: podinfo, dependencies: [{name: podinfo}]}", "c/values.yaml": "{x: 1}"},
			want:  files{"c/values.yaml": "{x: 1, podinfo: {nodeSelector: {pool: a}}}"},
		},
	})
}

func TestReleasesAreCounted(t *testing.T) {
	got := run(t, pool, files{"a.yaml": flux("solo", ""), "b.yaml": flux("solo", "values: {"+placed+"}"), "c.yaml": flux("ledger", "")}, "")
	assert.Equal(t, 3, got.Workloads)
	assert.Equal(t, 1, got.Edited)
}
