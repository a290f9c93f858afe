package helm_test

import "testing"

func TestHelmfile(t *testing.T) {
	const selector = "nodeSelector: {pool: a}"
	one := func(more string) string { return "{releases: [{name: a, chart: repo/solo, " + more + "}]}" }
	inheriting := func(template, own string) string {
		return "{templates: {t: {chart: repo/solo, " + template + "}}, releases: [{name: a, inherit: [{template: t}], " + own + "}]}"
	}
	everything := []string{"."}
	check(t, []example{
		{name: "no values yet", input: files{"any.yaml": one("")}, want: files{"any.yaml": one("values: [{" + placed + "}]")}},
		{
			name:  "a file, and inline values",
			input: files{"h/any.yaml": one("values: [../v.yaml, {x: 1}]"), "v.yaml": "{" + ownToleration + "}"},
			want:  files{"h/any.yaml": one("values: [../v.yaml, {x: 1, " + selector + "}]"), "v.yaml": "{" + bothTolerated + "}"},
		},
		{
			name:  "a file outside the paths",
			input: files{"h.yaml": one("values: [v.yaml]"), "v.yaml": "{" + ownToleration + "}"}, paths: []string{"h.yaml"},
			want: files{"h.yaml": one("values: [v.yaml, {" + selector + ", " + bothTolerated + "}]")},
		},
		{
			name:  "only the file is given",
			input: files{"h.yaml": one("values: [v.yaml]"), "v.yaml": "{x: 1}"}, paths: []string{"v.yaml"},
			want: files{"v.yaml": "{x: 1, " + placed + "}"},
		},
		{
			name:  "the other releases of a helmfile outside are not the run's business",
			input: files{"h.yaml": "{releases: [{name: a, chart: r/solo, values: [v.yaml]}, {name: b, chart: r/ledger}]}", "v.yaml": "{x: 1}"},
			paths: []string{"v.yaml"},
			want:  files{"v.yaml": "{x: 1, " + placed + "}"},
		},
		{name: "set has the last word", input: files{"h.yaml": one("set: [{name: 'tolerations[0].key', value: own}]")}, codes: "unreached"},
		{name: "secrets", input: files{"h.yaml": one("secrets: [s.yaml]")}, codes: "unreached", message: "the secrets s.yaml cannot be seen"},
		{name: "a template", input: files{"h.yaml": one("values: [v.yaml.gotmpl]")}, codes: "unreached", message: "a template decides"},
		{name: "a patch", input: files{"h.yaml": one("strategicMergePatches: [{spec: {tolerations: []}}]")}, codes: "unreached"},
		{name: "not installed", input: files{"h.yaml": one("installed: false")}, codes: "no-match"},
		{name: "no place for a record", spec: pool + ", track: true", input: files{"h.yaml": one("")}, codes: "unreached"},
		{name: "other data with releases", input: files{"d.yaml": "{team: a, releases: [{name: a, chart: repo/solo}]}"}, codes: "no-match"},
		{
			name:  "a repository's URL tells Bitnami, also from another document",
			input: files{"h.yaml": "repositories: [{name: r, url: 'https://charts.bitnami.com/bitnami'}]\n---\nreleases: [{name: a, chart: r/metrics-server}]\n"},
			codes: "unknown-chart", message: "Bitnami",
		},
		{
			name:  "a template's values come first",
			input: files{"h.yaml": inheriting("values: [{tolerations: [{key: hidden}]}]", "values: [{"+ownToleration+"}]")},
			want:  files{"h.yaml": inheriting("values: [{tolerations: [{key: hidden}]}]", "values: [{"+bothTolerated+", "+selector+"}]")},
		},
		{
			name: "a file by the release's name, and one that may be missing",
			input: files{
				"h.yaml": inheriting("missingFileHandler: Warn, values: ['{{ .Release.Name }}.yaml'], secrets: ['{{ .Release.Name }}-secrets.yaml']", ""),
				"a.yaml": "{x: 1}",
			},
			paths: everything,
			want:  files{"a.yaml": "{x: 1, " + placed + "}"},
		},
		{
			name: "the paths in a base start at the helmfile",
			input: files{
				"h.yaml":       "{bases: [parts/b.yaml]}",
				"parts/b.yaml": one("values: [v.yaml]"),
				"parts/v.yaml": "{}",
				"v.yaml":       "{x: 1}",
			},
			want: files{"v.yaml": "{x: 1, " + placed + "}"},
		},
		{
			name: "an anchor is not changed for a release that is left out",
			spec: selector + ", include: [{name: a}]",
			input: files{"h.yaml": "templates:\n  t: &t\n    chart: repo/solo\n    values:\n    - x: 1\n" +
				"releases:\n- name: a\n  <<: *t\n- name: b\n  <<: *t\n"},
			want: files{"h.yaml": "{templates: {t: {chart: repo/solo, values: [{x: 1}]}}, releases: [" +
				"{name: a, chart: repo/solo, values: [{x: 1, " + selector + "}]}, {name: b, chart: repo/solo, values: [{x: 1}]}]}"},
		},
		{
			name:  "a condition among the values",
			input: files{"helmfile.yaml.gotmpl": "releases:\n- name: a\n  chart: repo/solo\n  values:\n  - x: 1\n  {{- if .Values.spot }}\n  - " + ownToleration + "\n  {{- end }}\n"},
			codes: "templated",
		},
		{
			name:  "a template prints the releases",
			input: files{"helmfile.yaml.gotmpl": "releases:\n{{ toYaml .Values.releases }}\n"},
			codes: "no-match templated",
		},
	})
}
