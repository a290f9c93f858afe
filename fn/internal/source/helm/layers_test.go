package helm_test

import (
	"encoding/base64"
	"testing"
)

func configMap(values string) string {
	return "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: extra}\ndata:\n  values.yaml: |\n    " + values + "\n"
}

func TestLayers(t *testing.T) {
	const (
		fromConfigMap = "valuesFrom: [{kind: ConfigMap, name: extra}]"
		fromSecret    = "valuesFrom: [{kind: Secret, name: extra}]"
		own           = "tolerations: [{key: own}]"
		both          = "tolerations: [{key: own}, " + toleration + "]"
		tolerate      = "tolerations: [" + toleration + "]"
	)
	secret := "{apiVersion: v1, kind: Secret, metadata: {name: extra}, data: {values.yaml: " + base64.StdEncoding.EncodeToString([]byte(own)) + "}}"
	check(t, []example{
		{
			name:  "the layer that decides a field is edited",
			input: files{"r.yaml": flux("solo", fromConfigMap+", values: {x: 1}"), "c.yaml": configMap(own + " # ours")},
			want:  files{"r.yaml": flux("solo", fromConfigMap+", values: {x: 1, nodeSelector: {pool: a}}"), "c.yaml": configMap(both + " # ours")},
		},
		{
			name:  "a label goes from every layer",
			spec:  "remove: {nodeLabels: [old]}",
			input: files{"r.yaml": flux("solo", fromConfigMap+", values: {nodeSelector: {old: b, c: d}}"), "c.yaml": configMap("nodeSelector: {old: a, e: f}")},
			want:  files{"r.yaml": flux("solo", fromConfigMap+", values: {nodeSelector: {c: d}}"), "c.yaml": configMap("nodeSelector: {e: f}")},
		},
		{
			name:  "a layer that two releases share is overridden",
			spec:  tolerate + ", include: [{chart: solo}]",
			input: files{"r.yaml": flux("solo", fromConfigMap), "s.yaml": flux("shop", fromConfigMap), "c.yaml": configMap(own)},
			want:  files{"r.yaml": flux("solo", fromConfigMap+", values: {"+both+"}")},
		},
		{
			name:  "an encoded Secret is read and overridden",
			spec:  tolerate,
			input: files{"r.yaml": flux("solo", fromSecret), "s.yaml": secret},
			want:  files{"r.yaml": flux("solo", fromSecret+", values: {"+both+"}")},
		},
		{
			name: "a file that kustomize makes the ConfigMap from",
			input: files{
				"r.yaml":             flux("solo", fromConfigMap),
				"kustomization.yaml": "{configMapGenerator: [{name: extra, files: [values.yaml=helm/prod.yaml]}]}",
				"helm/prod.yaml":     "{" + own + "}",
			},
			want: files{"helm/prod.yaml": "{" + both + ", nodeSelector: {pool: a}}"},
		},
		{
			name:  "a check sees a change in another layer",
			spec:  tolerate + ", check: true",
			input: files{"r.yaml": flux("solo", fromConfigMap), "c.yaml": configMap(own)},
			codes: "pending-change", message: "the ConfigMap extra would change",
		},
		{name: "a layer that cannot be seen", input: files{"r.yaml": flux("solo", fromSecret)}, codes: "unreached", message: "the Secret extra cannot be seen"},
		{
			name:  "a list above it decides",
			spec:  tolerate,
			input: files{"r.yaml": flux("solo", fromSecret+", values: {"+own+"}")},
			want:  files{"r.yaml": flux("solo", fromSecret+", values: {"+both+"}")},
		},
		{
			name:  "a toleration below it may not arrive",
			input: argo("source: {chart: solo, helm: {valuesObject: {" + tolerate + "}, parameters: [{name: 'tolerations[0].key', value: own}]}}"),
			codes: "unreached", message: "may set tolerations",
		},
		{name: "a narrower value in it would win", spec: tolerate, input: files{"r.yaml": flux("shop", fromSecret+", values: {global: {"+own+"}}")}, codes: "unreached"},
		{
			name:  "what can be seen is still migrated",
			spec:  "rules: []",
			input: files{"r.yaml": flux("solo", fromSecret+", values: {nodeSelector: {nodename: edge1}}")},
			want:  files{"r.yaml": flux("solo", fromSecret+", values: {nodeSelector: {nodetype: edge}}")},
		},
		{
			name:  "a targetPath to something else hides nothing",
			input: files{"r.yaml": flux("solo", "valuesFrom: [{kind: Secret, name: extra, targetPath: auth.password}]")},
			want:  files{"r.yaml": flux("solo", "valuesFrom: [{kind: Secret, name: extra, targetPath: auth.password}], values: {"+placed+"}")},
		},
		{
			name:  "a targetPath wins over the values",
			input: files{"r.yaml": flux("solo", "valuesFrom: [{kind: Secret, name: extra, targetPath: 'tolerations[0].key'}], values: {"+own+"}")},
			codes: "unreached",
		},
		{
			name: "a file of another source of an Application",
			spec: tolerate,
			input: files{
				"app.yaml":       argo("sources: [{chart: solo, helm: {valueFiles: [$git/prod/solo.yaml]}}, {ref: git, repoURL: '" + thisURL + "'}]")["app.yaml"],
				"prod/solo.yaml": "{" + own + "}",
			},
			want: files{"prod/solo.yaml": "{" + both + "}"},
		},
		{name: "a file in the chart", input: argo("source: {chart: solo, helm: {valueFiles: [values-ha.yaml]}}"), codes: "unreached", message: "values-ha.yaml"},
		{
			name: "the last file of a kustomization wins",
			spec: tolerate,
			input: files{
				"k/kustomization.yaml": "{helmCharts: [{name: solo, valuesFile: a.yaml, valuesInline: {tolerations: []}, additionalValuesFiles: [../b.yaml]}]}",
				"k/a.yaml":             "{tolerations: [{key: hidden}]}",
				"b.yaml":               "{" + own + "}",
			},
			want: files{"b.yaml": "{" + both + "}"},
		},
		{
			name:  "an encrypted release",
			input: files{"r.yaml": "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {chart: {spec: {chart: solo}}}, sops: {mac: x}}"},
			codes: "unreached",
		},
	})
}
