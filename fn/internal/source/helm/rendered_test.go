package helm_test

import (
	"maps"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// deployment is a template with more lines in its PodSpec, which start at column 6.
func deployment(name string, lines ...string) string {
	text := "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: " + name + "\nspec:\n" +
		"  selector:\n    matchLabels:\n      release: {{ .Release.Name }}\n  template:\n    spec:\n" +
		"      containers:\n      - name: c\n        image: " + name + "\n"
	for _, line := range lines {
		text += "      " + line + "\n"
	}
	return text
}

// fed is the line of a template that prints a value as a field.
func fed(field, value string) string { return field + ": {{ toJson (" + value + ") }}" }

var (
	selectorValue    = fed("nodeSelector", ".Values.nodeSelector")
	tolerationsValue = fed("tolerations", ".Values.tolerations")
)

// ownChart is the chart c in the repository, with one template and more files.
func ownChart(values, template string, more files) files {
	all := files{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0}", "c/values.yaml": values, "c/templates/t.yaml": template}
	maps.Copy(all, more)
	return all
}

// ofOwnChart is a HelmRelease of that chart. Its spec is in block style, as a patch is added to it as text.
func ofOwnChart(lines ...string) string {
	return "apiVersion: helm.toolkit.fluxcd.io/v2\nkind: HelmRelease\nmetadata: {name: r}\nspec:\n" +
		"  chart: {spec: {chart: ./c, sourceRef: {kind: GitRepository, name: flux-system}}}\n  " + strings.Join(lines, "\n  ") + "\n"
}

var (
	everything   = []string{"."}
	onlyRelease  = []string{"r.yaml"}
	placedValues = "values: {x: 1, " + placed + "}"
)

func TestARenderedChart(t *testing.T) {
	const spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway"
	usual := deployment("web", selectorValue, tolerationsValue)
	failing := `# {{ required "no host" .Values.host }}` + "\n" + usual
	spreading := deployment("web", fed("topologySpreadConstraints", ".Values.spread"))
	leaky := func(name string) string {
		// Merging into the shared value carries one pod's labels on to the next.
		return deployment(name, fed("nodeSelector", "or (and .Values.global.nodeSelector (merge .Values.global.nodeSelector .Values."+name+".nodeSelector)) "+
			".Values."+name+".nodeSelector"))
	}
	check(t, []example{
		{
			name: "values with names of their own", paths: everything,
			input: ownChart("{at: {nodes: {os: linux}, taints: []}}", deployment("web", fed("nodeSelector", ".Values.at.nodes"), fed("tolerations", ".Values.at.taints")), nil),
			want:  files{"c/values.yaml": "{at: {nodes: {os: linux, pool: a}, taints: [{key: a, operator: Exists}]}}"},
		},
		{
			name: "an autoscaler counts only for the kind that it names", paths: everything, spec: "rules: [{include: [{replicas: '>1'}], nodeSelector: {pool: a}}]",
			input: ownChart("{web: {}, job: {}}", deployment("web", fed("nodeSelector", ".Values.web"))+"---\n"+deployment("job", fed("nodeSelector", ".Values.job")), files{
				"c/templates/web.yaml": "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: web}, spec: {scaleTargetRef: {kind: StatefulSet, name: web}, maxReplicas: 5}}",
				"c/templates/job.yaml": "{apiVersion: keda.sh/v1alpha1, kind: ScaledObject, metadata: {name: job}, spec: {scaleTargetRef: {name: job}}}",
			}),
			want: files{"c/values.yaml": "{web: {}, job: {pool: a}}"},
		},
		{
			name: "a selector sees the image", paths: everything, spec: "rules: [{include: [{image: job}], nodeSelector: {pool: a}}]",
			input: ownChart("{web: {}, job: {}}", deployment("web", fed("nodeSelector", ".Values.web"))+"---\n"+deployment("job", fed("nodeSelector", ".Values.job")), nil),
			want:  files{"c/values.yaml": "{web: {}, job: {pool: a}}"},
		},
		{
			name: "a spread gets the pod's own selector", paths: onlyRelease, spec: spread + "}]",
			input: ownChart("{spread: []}", spreading, files{"r.yaml": ofOwnChart("targetNamespace: shop", "values: {x: 1}")}),
			want:  files{"r.yaml": ofOwnChart("targetNamespace: shop", "values: {x: 1, spread: ["+strings.TrimPrefix(spread, "topologySpreadConstraints: [")+", labelSelector: {matchLabels: {release: shop-r}}}]}") + " "},
		},
		{
			name: "a release's name is never guessed", paths: everything, spec: spread + "}]",
			input: ownChart("{spread: []}", spreading, nil), codes: "unreached", message: "the release's name",
		},
		{
			name: "the schema refuses a value", paths: everything,
			input: ownChart("{}", usual, files{"c/values.schema.json": `{"properties": {"tolerations": {"maxItems": 0}}}`}),
			codes: "unreached", message: "values.schema.json refuses tolerations (maxItems)",
		},
		{
			name: "a value that leaks is passed over", paths: everything, spec: "nodeSelector: {pool: a}",
			input: ownChart("{global: {nodeSelector: {}}, a: {nodeSelector: {a: x}}, b: {nodeSelector: {b: x}}}", leaky("a")+"---\n"+leaky("b"), nil),
			want:  files{"c/values.yaml": "{global: {nodeSelector: {}}, a: {nodeSelector: {a: x, pool: a}}, b: {nodeSelector: {b: x, pool: a}}}"},
		},
		{
			name: "what the rendering does not confirm is not written", paths: everything, spec: "nodeSelector: {pool: a}",
			input: ownChart("{nodeSelector: {}}", deployment("web", fed("nodeSelector", `omit .Values.nodeSelector "pool"`)), nil),
			codes: "unreached", message: "renders another nodeSelector",
		},
		{
			name: "a pod that tolerates everything", paths: everything,
			input: ownChart("{x: 1}", deployment("web", selectorValue, "tolerations: [{operator: Exists}]"), nil),
			want:  files{"c/values.yaml": "{x: 1, nodeSelector: {pool: a}}"},
		},
		{
			name: "a pod that garbles its value is in no other's way", paths: everything, spec: "nodeSelector: {pool: a}",
			input: ownChart("{nodeSelector: {}, bad: {nodeSelector: {}}}", deployment("web", selectorValue)+"---\n"+
				deployment("bad", fed("nodeSelector", "and .Values.bad.nodeSelector .Values")), nil),
			want: files{"c/values.yaml": "{nodeSelector: {pool: a}, bad: {nodeSelector: {}}}"}, codes: "unreached", message: "the pod bad ",
		},
		{
			name: "random values are no difference", paths: everything,
			input: ownChart("{x: 1}", deployment("web-{{ randAlpha 5 }}", selectorValue, tolerationsValue), nil),
			want:  files{"c/values.yaml": "{x: 1, " + placed + "}"},
		},
		{
			name: "an old label in a subchart's values", paths: everything, spec: "nodeSelector: {pool: a}",
			input: files{
				"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: s, version: 1.0.0, repository: 'file://../s'}]}", "c/values.yaml": "{x: 1}",
				"s/Chart.yaml": "{apiVersion: v2, name: s, version: 1.0.0}", "s/values.yaml": "{nodeSelector: {nodename: edge1}}", "s/templates/t.yaml": usual,
			},
			want: files{"c/values.yaml": "{x: 1, s: {nodeSelector: {pool: a}}}", "s/values.yaml": "{nodeSelector: {nodetype: edge}}"},
		},
		{
			name: "a missing dependency is a release of its own", paths: everything,
			input: ownChart("{x: 1}", usual, files{"c/Chart.yaml": "{apiVersion: v2, name: c, version: 1.0.0, dependencies: [{name: solo, version: 1.0.0}]}"}),
			want:  files{"c/values.yaml": "{x: 1, solo: {" + placed + "}, " + placed + "}"},
		},
		{
			name: "a chart that does not render falls back on its entry", paths: everything,
			input: ownChart("{x: 1}", `{{ fail "no host" }}`, files{"c/Chart.yaml": "{apiVersion: v2, name: solo, version: 1.0.0}"}),
			want:  files{"c/values.yaml": "{x: 1, " + placed + "}"}, codes: "unknown-chart", message: "no host", warnings: 1,
		},
		{
			name: "a chart that does not render gets one warning", paths: everything,
			input: ownChart("{x: 1}", failing, files{"c/templates/plain.yaml": deployment("job")}),
			want:  files{"c/templates/plain.yaml": deployment("job", "nodeSelector:", "  pool: a", "tolerations:", "- key: a", "  operator: Exists")},
			codes: "unknown-chart", message: "no host", warnings: 1,
		},
		{
			name: "its templates are warned of if it is not", paths: everything, spec: "rules: [{include: [{name: web}], " + pool + "}]",
			input: ownChart("{x: 1}", failing, nil), codes: "templated",
		},
		{
			name: "an old label in its templates is still named", paths: everything,
			input: ownChart("{x: 1}", failing+"      affinity: {{ .Values.a | default \"nodename\" }}\n", nil), codes: "templated unknown-chart",
		},
		{
			name: "a chart that renders only with an environment", paths: everything,
			input: ownChart("{x: 1}", failing, files{"c/values-prod.yaml": "{host: h}"}),
			want:  files{"c/values.yaml": "{x: 1, " + placed + "}"},
		},
	})
}

func TestHelmsReasonQuotesNoSecret(t *testing.T) {
	got := runOn(t, pool, ownChart("{}", `{{ fail (b64enc .Values.password) }}`, files{
		"r.yaml": ofOwnChart("valuesFrom: [{kind: Secret, name: s}]"),
		"s.yaml": "{apiVersion: v1, kind: Secret, metadata: {name: s}, stringData: {values.yaml: 'password: hunter2'}}",
	}), "", everything)
	assert.Contains(t, got.messages(), "does not render (at c/templates/t.yaml:1; the reason is not shown")
	assert.NotContains(t, got.messages(), "aHVudGVy")
}

func TestATemplateGainsWhatNoValueReaches(t *testing.T) {
	half := deployment("web", tolerationsValue)
	check(t, []example{
		{
			name: "in every environment", paths: everything,
			input: ownChart("{x: 1}", half, files{"c/values-prod.yaml": "{x: 2}"}),
			want: files{
				"c/values.yaml":      "{x: 1, tolerations: [{key: a, operator: Exists}]}",
				"c/templates/t.yaml": deployment("web", tolerationsValue, "nodeSelector:", "  pool: a"),
			},
		},
		{
			name: "in the second of two documents", paths: everything, spec: "nodeSelector: {pool: a}",
			input: ownChart("{x: 1}", "# Two pods.\n"+deployment("web", selectorValue)+"--- # The other.\n"+deployment("job"), nil),
			want: files{
				"c/values.yaml":      "{x: 1, nodeSelector: {pool: a}}",
				"c/templates/t.yaml": "# Two pods.\n" + deployment("web", selectorValue) + "--- # The other.\n" + deployment("job", "nodeSelector:", "  pool: a"),
			},
		},
		{
			name: "not if one must not get it", paths: everything, spec: "rules: [{include: [{image: web}], nodeSelector: {pool: a}}]",
			input: ownChart("{name: web}", deployment("{{ .Values.name }}"), files{"c/values-prod.yaml": "{name: other}"}),
			codes: "unreached",
		},
		{
			name: "not if one cannot have the tolerations", paths: everything,
			input: ownChart("{x: 1}", half, files{"c/values-prod.yaml": "# DO NOT EDIT\ntolerations: [{key: b}]\n"}),
			want:  files{"c/values.yaml": "{x: 1, tolerations: [{key: a, operator: Exists}]}"}, codes: "unreached",
		},
		{
			name: "not if one does not render", paths: everything, spec: "nodeSelector: {pool: a}",
			input: ownChart("{x: 1}", `# {{ if .Values.bad }}{{ fail "bad" }}{{ end }}`+"\n"+half, files{"c/values-prod.yaml": "{bad: true}"}),
			codes: "unknown-chart unreached",
		},
	})
}

// ownPatch is the lines of a post-renderer of ours.
func ownPatch(operations ...string) []string {
	lines := []string{"- kustomize:", "    patches:", "    - patch: |", "        # Kept up to date by set-scheduling."}
	for _, line := range operations {
		lines = append(lines, "        "+line)
	}
	return append(lines, "      target:", "        kind: Deployment", "        name: web")
}

func TestAPostRendererGivesWhatNoValueReaches(t *testing.T) {
	stiff := deployment("web", selectorValue, "tolerations: [{key: arm, operator: Exists}]")
	appending := ownPatch("- op: add", "  path: /spec/template/spec/tolerations/-", "  value:", "    key: a", "    operator: Exists")
	patched := ofOwnChart(append([]string{"values: {x: 1, nodeSelector: {pool: a}}", "postRenderers:"}, appending...)...)
	users := func(tolerations string) string {
		return "postRenderers: [{kustomize: {patches: [{target: {kind: Deployment}, patch: '[{op: add, path: /spec/template/spec/tolerations, value: [" + tolerations + "]}]'}]}}]"
	}
	check(t, []example{
		{
			name: "it is added", paths: onlyRelease,
			input: ownChart("{}", stiff, files{"r.yaml": ofOwnChart("values: {x: 1}")}), want: files{"r.yaml": patched + " "},
		},
		{
			name: "it is added by a rule on the image", paths: onlyRelease, spec: "rules: [{include: [{image: web}], " + pool + "}]",
			input: ownChart("{}", stiff, files{"r.yaml": ofOwnChart("values: {x: 1}")}), want: files{"r.yaml": patched + " "},
		},
		{
			name: "it follows a rule on the release", paths: onlyRelease,
			spec:  "nodeSelector: {pool: b}, rules: [{include: [{chart: c}], nodeSelector: {pool: a}}]",
			input: ownChart("{}", deployment("web"), files{"r.yaml": ofOwnChart("values: {x: 1}")}),
			want: files{"r.yaml": ofOwnChart(append([]string{"values: {x: 1}", "postRenderers:"},
				ownPatch("- op: add", "  path: /spec/template/spec/nodeSelector", "  value:", "    pool: a")...)...)},
		},
		{
			name: "it goes once the chart has a value", paths: onlyRelease,
			input: ownChart("{}", deployment("web", selectorValue, tolerationsValue), files{"r.yaml": patched}),
			want:  files{"r.yaml": ofOwnChart(placedValues) + " "},
		},
		{
			name: "the user's own is part of the pod", paths: onlyRelease,
			input: ownChart("{}", deployment("web", selectorValue, tolerationsValue), files{"r.yaml": ofOwnChart("values: {x: 1}", users("{key: b}"))}),
			want:  files{"r.yaml": ofOwnChart("values: {x: 1, nodeSelector: {pool: a}}", users("{key: b}, {key: a, operator: Exists}")) + " "},
		},
		{
			name: "not for a name that changes", paths: onlyRelease,
			input: ownChart("{}", deployment("web-{{ .Release.Revision }}"), files{"r.yaml": ofOwnChart("values: {x: 1}")}),
			codes: "unreached", message: "its name is not known or changes",
		},
		{
			name: "not for the tolerations of a hook", paths: onlyRelease,
			input: ownChart("{}", strings.Replace(stiff, "metadata:\n", "metadata:\n  annotations: {helm.sh/hook: pre-install}\n", 1), files{"r.yaml": ofOwnChart("values: {x: 1}")}),
			codes: "unreached", message: "it is a hook",
		},
		{
			name: "not over values that cannot be seen", paths: onlyRelease,
			input: ownChart("{}", deployment("web"), files{"r.yaml": ofOwnChart("valuesFrom: [{kind: Secret, name: s}]")}),
			codes: "unreached", message: "a patch could undo what the Secret s",
		},
	})

	input := ownChart("{}", stiff, files{"r.yaml": ofOwnChart("values: {x: 1}")})
	tracked := runOn(t, "track: true, "+pool, input, "", onlyRelease)
	require.Contains(t, tracked.files["r.yaml"], "postRenderers:")
	assert.Equal(t, tracked.files, runOn(t, "track: true, "+pool, tracked.files, "", onlyRelease).files)
	assert.YAMLEq(t, input["r.yaml"], runOn(t, "track: true", tracked.files, "", onlyRelease).files["r.yaml"])
}

func TestAChartThatRendersApplicationsIsFollowed(t *testing.T) {
	const application = `{{ if .Values.region }}
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: c}
spec:
  source:
    repoURL: ` + thisURL + `
    path: c
    helm:
      parameters: [{name: host, value: h}]
      valueFiles: ["{{ .Values.region }}.yaml"]
{{ end }}
`
	input := ownChart("{x: 1}", `# {{ required "no host" .Values.host }}`+"\n"+deployment("web", selectorValue, tolerationsValue), files{
		"c/eu.yaml":       "{tolerations: [{key: b}]}",
		"root/Chart.yaml": "{apiVersion: v2, name: root, version: 1.0.0}", "root/templates/c.yaml": application,
		"root/values.yaml": "{x: 1}", "root/values-eu.yaml": "{region: eu}",
	})
	want := files{"c/values.yaml": "{x: 1, nodeSelector: {pool: a}}", "c/eu.yaml": "{tolerations: [{key: b}, {key: a, operator: Exists}]}"}
	check(t, []example{
		{name: "with the root", paths: everything, input: input, want: want},
		{name: "without the root", paths: []string{"c"}, input: input, want: want},
	})
}
