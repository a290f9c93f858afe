package helm_test

import (
	"maps"
	"testing"
)

const (
	ownToleration  = "tolerations: [{key: own}]"
	bothTolerated  = "tolerations: [{key: own}, " + toleration + "]"
	inThisRepo     = "repoURL: '" + thisURL + "'"
	fromFluxSystem = "sourceRef: {kind: GitRepository, name: flux-system}"
)

// with returns the files with more, given as names and texts.
func (f files) with(more ...string) files {
	all := maps.Clone(f)
	for i := 0; i < len(more); i += 2 {
		all[more[i]] = more[i+1]
	}
	return all
}

func application(spec string) string { return argo(spec)["app.yaml"] }

func applicationSet(generators, spec string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, metadata: {name: r}, spec: {generators: [" + generators + "], template: {spec: {" + spec + "}}}}"
}

var (
	soloChart    = files{"c/Chart.yaml": "name: solo", "c/values.yaml": "{x: 1}"}
	environments = soloChart.with("c/values-dev.yaml", "{x: 2}", "c/values.prod.yaml", "{"+ownToleration+"}")
	placedChart  = files{"c/values.yaml": "{x: 1, " + placed + "}"}
)

func TestEnvironments(t *testing.T) {
	check(t, []example{
		{
			name:  "what all want goes into values.yaml",
			input: environments,
			want:  placedChart.with("c/values.prod.yaml", "{"+bothTolerated+"}"),
		},
		{
			name:  "one environment is given",
			input: environments, paths: []string{"c/values-dev.yaml"},
			want: files{"c/values-dev.yaml": "{x: 2, " + placed + "}"},
		},
		{
			name:  "an environment outside would get half",
			input: environments, paths: []string{"c/values.yaml"},
			codes: "overlay-differs unreached", message: "c/values.prod.yaml to the paths",
		},
		{
			name:  "an environment outside gets all",
			input: soloChart.with("c/values-dev.yaml", "{x: 2}"), paths: []string{"c/values.yaml"},
			want: placedChart,
		},
		{
			name:  "a rule for one environment",
			spec:  "rules: [{include: [{path: '**/values-dev.yaml'}], " + pool + "}]",
			input: environments,
			want:  files{"c/values-dev.yaml": "{x: 2, " + placed + "}"},
		},
		{
			name:  "an environment overrides what the bare chart needs",
			spec:  "nodeSelector: {pool: a}, rules: [{include: [{path: '**/values-dev.yaml'}], nodeSelector: {pool: b}}]",
			input: environments,
			want:  files{"c/values.yaml": "{x: 1, nodeSelector: {pool: a}}", "c/values-dev.yaml": "{x: 2, nodeSelector: {pool: b}}"},
		},
		{
			name:  "an excluded environment is not moved",
			spec:  pool + ", exclude: [{path: '**/values.prod.yaml'}]",
			input: environments,
			want:  files{"c/values.yaml": "{x: 1, tolerations: [" + toleration + "]}", "c/values-dev.yaml": "{x: 2, nodeSelector: {pool: a}}"},
			codes: "unreached", message: "is shared with deployments",
		},
		{
			name:  "a generated environment",
			input: environments.with("c/values.prod.yaml", "# DO NOT EDIT\n"+ownToleration+"\n"), paths: []string{"."},
			want:  files{"c/values.yaml": "{x: 1, tolerations: [" + toleration + "]}", "c/values-dev.yaml": "{x: 2, nodeSelector: {pool: a}}"},
			codes: "unreached", message: "says DO NOT EDIT",
		},
		{
			name:  "encrypted secrets are no environment",
			input: soloChart.with("c/values.secret.yaml", "{password: ENC, sops: {mac: x}}"),
			want:  placedChart,
		},
		{
			name:  "an old label is migrated where it stands, also in a tracked run",
			spec:  "track: true",
			input: environments.with("c/values.yaml", "{nodeSelector: {nodename: edge1}}"),
			want:  files{"c/values.yaml": "{nodeSelector: {nodetype: edge}}"},
		},
		{
			name: "a dependency that one environment turns off",
			input: files{
				"c/Chart.yaml":      "{name: wrapper, dependencies: [{name: solo, condition: solo.enabled}]}",
				"c/values.yaml":     "{x: 1}",
				"c/values-dev.yaml": "{solo: {enabled: false}}",
			},
			want: files{"c/values.yaml": "{x: 1, solo: {" + placed + "}}"},
		},
		{
			name:  "a pod that one environment turns off",
			spec:  "nodeSelector: {pool: a}",
			input: files{"c/Chart.yaml": "name: depot", "c/values.yaml": "{picky: {enabled: true}}", "c/values-dev.yaml": "{picky: {enabled: false}}"},
			want:  files{"c/values.yaml": "{picky: {enabled: true, nodeSelector: {pool: a}}}"},
		},
		{
			name: "a wrapper has its own tolerations for a chart beside it",
			input: soloChart.with(
				"w/Chart.yaml", "{name: w, dependencies: [{name: solo, repository: 'file://../c'}]}",
				"w/values.yaml", "{solo: {"+ownToleration+"}}",
				"v/Chart.yaml", "{name: v, dependencies: [{name: solo, repository: 'file://../c'}]}",
				"v/values.yaml", "{}"),
			want: placedChart.with("w/values.yaml", "{solo: {"+bothTolerated+"}}"),
		},
	})
}

func TestChartsInThisRepository(t *testing.T) {
	local := func(helm string) string {
		return application("source: {" + inThisRepo + ", path: c, helm: {" + helm + "}}")
	}
	wrapper := files{"podinfo/Chart.yaml": "{name: podinfo, dependencies: [{name: podinfo}]}", "podinfo/values.yaml": "{}"}
	everything := []string{"."}
	check(t, []example{
		{
			name:  "an Application without helm",
			input: soloChart.with("app.yaml", application("source: {"+inThisRepo+", path: c}")),
			paths: everything,
			want:  placedChart,
		},
		{
			name:  "the Application is given, and the chart is not",
			input: soloChart.with("c/values.yaml", "{"+ownToleration+"}", "app.yaml", local("")), paths: []string{"app.yaml"},
			want: files{"app.yaml": local("valuesObject: {nodeSelector: {pool: a}, " + bothTolerated + "}")},
		},
		{
			name:  "a file is given that an Application outside names",
			input: soloChart.with("eu.yaml", "{"+ownToleration+"}", "app.yaml", local("valueFiles: [/eu.yaml]")), paths: []string{"eu.yaml"},
			want: files{"eu.yaml": "{nodeSelector: {pool: a}, " + bothTolerated + "}"},
		},
		{
			name:  "an Application outside has tolerations of its own",
			input: soloChart.with("a.yaml", local(""), ".b/b.yaml", local("valuesObject: {"+ownToleration+"}")), paths: everything,
			codes: "overlay-differs", message: "b.yaml to the paths",
		},
		{
			name:  "an Application outside is not meant",
			spec:  pool + ", include: [{path: a.yaml}]",
			input: soloChart.with("a.yaml", local(""), ".b/b.yaml", local("")), paths: everything,
			want: files{"a.yaml": local("valuesObject: {" + placed + "}")},
		},
		{
			name:  "values.yaml is listed last",
			input: environments.with("c/values.yaml", "{tolerations: []}", "app.yaml", local("valueFiles: [values.prod.yaml, values.yaml]")),
			want:  files{"c/values.yaml": "{" + placed + "}"},
		},
		{
			name:  "a file that may be missing",
			input: soloChart.with("app.yaml", local("valueFiles: [eu.yaml], ignoreMissingValueFiles: true")), paths: everything,
			want: placedChart,
		},
		{name: "a file that is missing", input: soloChart.with("app.yaml", local("valueFiles: [eu.yaml]")), codes: "unreached", message: "eu.yaml"},
		{
			name:  "an ApplicationSet picks an environment",
			input: soloChart.with("c/env/a.yaml", "{}", "c/env/b.yaml", "{"+ownToleration+"}", "set.yaml", applicationSet("", "source: {"+inThisRepo+", path: c, helm: {valueFiles: ['env/{{name}}.yaml']}}")),
			paths: everything,
			want:  placedChart.with("c/env/b.yaml", "{"+bothTolerated+"}"),
		},
		{
			name:  "a chart without an entry gets one warning",
			input: environments.with("c/Chart.yaml", "name: ledger", "a.yaml", local(""), "b.yaml", local("valueFiles: [values-dev.yaml]")),
			codes: "unknown-chart", warnings: 1,
		},
		{
			name:  "also if only a deployment is selected",
			spec:  pool + ", include: [{path: b.yaml}]",
			input: soloChart.with("c/Chart.yaml", "name: ledger", "a.yaml", local(""), "b.yaml", local("")),
			codes: "unknown-chart", warnings: 1,
		},
		{
			name:  "a folder wraps its namesake",
			input: wrapper.with("r.yaml", flux("./podinfo, "+fromFluxSystem, "values: {podinfo: {"+ownToleration+"}}")),
			want:  files{"podinfo/values.yaml": "{podinfo: {nodeSelector: {pool: a}}}", "r.yaml": flux("./podinfo, "+fromFluxSystem, "values: {podinfo: {"+bothTolerated+"}}")},
		},
		{
			name:  "Flux's valuesFiles replace the defaults",
			input: files{"c/Chart.yaml": "name: solo", "eu.yaml": "{x: 1}", "r.yaml": flux("c, valuesFiles: [eu.yaml], "+fromFluxSystem, "")},
			want:  files{"eu.yaml": "{x: 1, " + placed + "}"},
		},
		{
			name:  "a kustomization's chart",
			input: soloChart.with("k/kustomization.yaml", "{helmGlobals: {chartHome: ..}, helmCharts: [{name: c, valuesInline: {"+ownToleration+"}}]}"),
			want: files{
				"c/values.yaml":        "{x: 1, nodeSelector: {pool: a}}",
				"k/kustomization.yaml": "{helmGlobals: {chartHome: ..}, helmCharts: [{name: c, valuesInline: {" + bothTolerated + "}}]}",
			},
		},
		{
			name:  "a plugin renders the chart",
			input: soloChart.with("app.yaml", application("source: {"+inThisRepo+", path: c, plugin: {name: vault}}")), paths: []string{"app.yaml"},
			codes: "no-match unreached", message: "plugin", warnings: 2,
		},
		{
			name:  "Argo CD's folder in another repository",
			input: argo("source: {repoURL: 'https://me:secret@git.example/other', path: solo, helm: {}}"),
			codes: "unreached", message: "another repository (https://git.example/other)", warnings: 1,
		},
		{
			name:  "Flux's folder in another repository",
			input: files{"r.yaml": flux("./solo, sourceRef: {kind: GitRepository, name: other}", "")},
			codes: "unreached", message: "another repository (the GitRepository other)", warnings: 1,
		},
		{
			name: "a reference is a path, and not an ending",
			input: files{
				"app.yaml":          application("sources: [{chart: solo, helm: {valueFiles: [$git/values.yaml]}}, {ref: git, " + inThisRepo + "}]"),
				"tools/values.yaml": "{}",
			},
			codes: "unreached",
		},
		{
			name: "a reference to another repository",
			input: files{
				"app.yaml": application("sources: [{chart: solo, helm: {valueFiles: [$git/v.yaml]}}, {ref: git, repoURL: 'https://git.example/other'}]"),
				"v.yaml":   "{}",
			},
			codes: "unreached", message: "another repository",
		},
	})
}

func TestArgoSources(t *testing.T) {
	const selector = "nodeSelector: {pool: a}"
	generator := func(helm string) string { return "{list: {template: {spec: {source: {helm: {" + helm + "}}}}}}" }
	afterDefaults := func(more string) string {
		return application("sources: [{chart: solo, helm: {valueFiles: [$git/v.yaml, values.yaml], " + more + "}}, {ref: git, " + inThisRepo + "}]")
	}
	check(t, []example{
		{name: "a plugin", input: argo("source: {chart: solo, plugin: {}}"), codes: "unreached", message: "plugin"},
		{name: "a directory", input: argo("source: {chart: solo, directory: {recurse: true}}"), codes: "unreached", message: "directory"},
		{
			name:  "an OCI chart without helm",
			input: argo("source: {repoURL: 'oci://example.com/solo', path: .}"),
			want:  argo("source: {repoURL: 'oci://example.com/solo', path: ., helm: {valuesObject: {" + placed + "}}}"),
		},
		{name: "a folder in an artifact", input: argo("source: {repoURL: 'oci://example.com/solo', path: prod}"), codes: "unreached", warnings: 1},
		{
			name:  "a hydrator",
			input: soloChart.with("app.yaml", application("sourceHydrator: {drySource: {"+inThisRepo+", path: c, helm: {valuesObject: {"+ownToleration+"}}}}")),
			want: files{
				"c/values.yaml": "{x: 1, " + selector + "}",
				"app.yaml":      application("sourceHydrator: {drySource: {" + inThisRepo + ", path: c, helm: {valuesObject: {" + bothTolerated + "}}}}"),
			},
		},
		{
			name:  "the defaults of a chart that is not at hand come last",
			input: files{"app.yaml": afterDefaults(""), "v.yaml": "{x: 1}"},
			want:  files{"app.yaml": afterDefaults("valuesObject: {" + placed + "}")},
		},
		{name: "and may empty a list", input: files{"app.yaml": afterDefaults(""), "v.yaml": "{" + ownToleration + "}"}, codes: "unreached"},
		{
			name: "a generator's values", spec: selector,
			input: files{"s.yaml": applicationSet(generator("values: '{x: 1}'"), "source: {chart: solo}")},
			want:  files{"s.yaml": applicationSet(generator("values: '{x: 1, "+selector+"}'"), "source: {chart: solo}")},
		},
		{
			name: "within a matrix, the template's own become text", spec: selector,
			input: files{"s.yaml": applicationSet("{matrix: {generators: ["+generator("values: '{x: 1}'")+"]}}", "source: {chart: solo}")},
			want: files{"s.yaml": applicationSet("{matrix: {generators: ["+generator("values: '{x: 1, "+selector+"}'")+"]}}",
				`source: {chart: solo, helm: {values: "nodeSelector:\n  pool: a\n"}}`)},
		},
		{
			name: "generators share the template's values", spec: selector,
			input: files{"s.yaml": applicationSet("{list: {}}, "+generator("releaseName: b"), "source: {chart: solo}")},
			want:  files{"s.yaml": applicationSet("{list: {}}, "+generator("releaseName: b"), "source: {chart: solo, helm: {valuesObject: {"+selector+"}}}")},
		},
	})
}

func TestFluxValues(t *testing.T) {
	const fromConfigMap = "valuesFrom: [{kind: ConfigMap, name: extra}]"
	check(t, []example{
		{
			name:  "only the first document is read",
			spec:  "tolerations: [" + toleration + "]",
			input: files{"r.yaml": flux("solo", fromConfigMap), "c.yaml": configMap(ownToleration + "\n    ---\n    tolerations: []")},
			want:  files{"c.yaml": configMap(bothTolerated + "\n    ---\n    tolerations: []")},
		},
		{
			name:  "two releases want the same of a ConfigMap",
			spec:  "tolerations: [" + toleration + "]",
			input: files{"r.yaml": flux("solo", fromConfigMap), "s.yaml": flux("solo", fromConfigMap), "c.yaml": configMap(ownToleration)},
			want:  files{"c.yaml": configMap(bothTolerated)},
		},
		{
			name:  "a chart without an entry shares a ConfigMap",
			spec:  "tolerations: [" + toleration + "]",
			input: files{"r.yaml": flux("solo", fromConfigMap), "s.yaml": flux("ledger", fromConfigMap), "c.yaml": configMap(ownToleration)},
			want:  files{"r.yaml": flux("solo", fromConfigMap+", values: {"+bothTolerated+"}")},
			codes: "unknown-chart",
		},
		{
			name:  "a patch that nothing lists is no release",
			input: files{"r.yaml": flux("solo", "values: {"+placed+"}"), "p.yaml": "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {values: {x: 1}}}"},
		},
	})
}
