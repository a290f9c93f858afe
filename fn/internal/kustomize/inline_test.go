package kustomize_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func fluxKustomization(target, patch string) string {
	return "apiVersion: kustomize.toolkit.fluxcd.io/v1\nkind: Kustomization\nmetadata: {name: apps}\nspec:\n  patches:\n  - target: " + target +
		"\n    patch: |\n      " + patch + "\n"
}

func mergeInto(fields string) string {
	return "{kind: any, metadata: {name: any}, spec: {template: {spec: {" + fields + "}}}}"
}

func operation(op, field, value string) string {
	if value != "" {
		value = ", value: " + value
	}
	return "{op: " + op + ", path: " + podPointer + "/" + field + value + "}"
}

func TestAPatchThatCannotBeBuilt(t *testing.T) {
	const (
		master  = "{key: node-role.kubernetes.io/master}"
		control = "{key: node-role.kubernetes.io/control-plane}"
		gpuRule = pool + ", rules: [{include: [{name: trainer}], tolerations: [{key: gpu}]}]"
	)
	list := func(operations ...string) string { return "[" + strings.Join(operations, ", ") + "]" }
	for _, c := range []struct{ name, spec, target, patch, want, codes string }{
		{name: "another field", patch: mergeInto("hostname: a")},
		{name: "a list", patch: mergeInto("tolerations: [{key: spot}]"), want: mergeInto("tolerations: [{key: spot}, {key: general}]")},
		{name: "a deleted list", patch: mergeInto("tolerations: null"), want: mergeInto("tolerations: [{key: general}]")},
		{name: "labels merge", patch: mergeInto("nodeSelector: {nodename: edge1}"), want: mergeInto("nodeSelector: {nodetype: edge}")},
		{name: "a deleted label", patch: mergeInto("nodeSelector: {nodename: null}"), want: mergeInto("nodeSelector: {nodetype: null}")},
		{name: "a deleted selector", patch: mergeInto("nodeSelector: null"), codes: "not-verified"},
		{name: "a contradiction", patch: mergeInto("nodeSelector: {pool: a}"), codes: "not-verified"},
		{name: "a value that is not covered", patch: mergeInto("nodeSelector: {nodename: ip-1-2}"), codes: "not-migrated"},
		{name: "a selector that is set whole", patch: list(operation("add", "nodeSelector", "{a: b}")), codes: "not-verified"},
		{name: "a removed label", patch: list(operation("remove", "nodeSelector/nodename", "")), want: list(operation("remove", "nodeSelector/nodetype", ""))},
		{name: "a removed list", patch: list(operation("remove", "tolerations", "")), want: list(operation("add", "tolerations", "[{key: general}]"))},
		{name: "an appended entry", patch: list(operation("add", "tolerations/-", "{key: spot}"))},
		{name: "an appended old taint", spec: "migrate: {presets: [control-plane]}", patch: list(operation("add", "tolerations/-", master)),
			want: list(operation("add", "tolerations/-", master), operation("add", "tolerations/-", control))},
		{name: "any kind", target: "{labelSelector: a=b}", patch: mergeInto("tolerations: []"), want: mergeInto("tolerations: [{key: general}]")},
		{name: "a kind that is excluded", spec: pool + ", exclude: [{kind: Deployment}]", patch: mergeInto("tolerations: []")},
		{name: "a rule for the target", spec: gpuRule, target: "{kind: Job, name: trainer}", patch: mergeInto("tolerations: []"),
			want: mergeInto("tolerations: [{key: general}, {key: gpu}]")},
		{name: "a rule that may match", spec: gpuRule, patch: mergeInto("tolerations: []"), want: mergeInto("tolerations: [{key: general}]"), codes: "not-verified"},
		{name: "no YAML", patch: "tolerations: [a", codes: "not-verified"},
	} {
		t.Run(c.name, func(t *testing.T) {
			spec := cmp.Or(c.spec, pool)
			target := cmp.Or(c.target, "{kind: Deployment}")
			const other = "---\n{apiVersion: v1, kind: Pod, metadata: {annotations: {set-scheduling.fn/skip: 'true'}}, spec: {}}\n"
			got, result := pipe(t, spec, fluxKustomization(target, c.patch)+other)
			assert.Equal(t, fluxKustomization(target, cmp.Or(c.want, c.patch))+other, got)
			assert.Equal(t, c.codes, result.codes(), result.messages())
			again, _ := pipe(t, spec, got)
			assert.Equal(t, got, again)
		})
	}
}

func TestEachResourceThatCarriesPatches(t *testing.T) {
	const entry = "[{target: {kind: Deployment}, patch: '%[1]s'}]"
	for _, holder := range []string{
		"apiVersion: kustomize.toolkit.fluxcd.io/v1beta2, kind: Kustomization, spec: {patchesJson6902: [{target: {kind: Deployment}, patch: %[1]s}]}",
		"apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, spec: {postRenderers: [{kustomize: {patches: " + entry + "}}]}",
		"apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {source: {kustomize: {patches: " + entry + "}}}",
		"apiVersion: argoproj.io/v1alpha1, kind: Application, spec: {sources: [{path: a}, {kustomize: {patches: " + entry + "}}]}",
		"apiVersion: argoproj.io/v1alpha1, kind: ApplicationSet, spec: {template: {spec: {source: {kustomize: {patches: " + entry + "}}}}}",
		"apiVersion: kustomize.config.k8s.io/v1alpha1, kind: Component, patches: " + entry,
	} {
		with := func(tolerations string) string {
			return fmt.Sprintf("{"+holder+"}\n", "["+operation("add", "tolerations", tolerations)+"]")
		}
		got, _ := pipe(t, pool, with("[{key: spot}]"))
		assert.Equal(t, with("[{key: spot}, {key: general}]"), got)
	}
}

func TestAPatchThatAHostPassesWithoutItsKustomization(t *testing.T) {
	const whole = "selector: {matchLabels: {a: b}}, template: {spec: {containers: [{name: a, image: a}]}}"
	item := func(path, name, spec string) string {
		return "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + ", annotations: {config.kubernetes.io/path: " + path + "}}, spec: {" + spec + "}}\n"
	}
	for _, c := range []struct {
		path, name, spec string
		isPatch          bool
	}{
		{"prod/web.yaml", "web", "template: {spec: {containers: [{name: a, image: b}]}}", true},
		{"prod/patch-image.yaml", "api", "template: {spec: {containers: [{name: a, image: b}]}}", true},
		{"prod/api.yaml", "api", "template: {spec: {hostname: a}}", true},
		{"prod/api.yaml", "api", "template: {spec: {containers: [{name: a, $patch: delete}]}}", true},
		{"prod/dispatcher.yaml", "api", "template: {spec: {containers: [{name: a}]}}", false},
		{"patches/web.yaml", "web", whole, false},
	} {
		patch := item(c.path, c.name, c.spec)
		got, _ := pipe(t, pool, "kind: ResourceList\nitems:\n"+item("base/web.yaml", "web", whole)+patch)
		assert.Equal(t, c.isPatch, strings.Contains(got, patch), c)
	}
}

func TestAPatchGainsNodeConstraintsOnlyIfItsBaseIsKnownToBePlaced(t *testing.T) {
	const renderers = "postRenderers: [{kustomize: {patches: [{target: {kind: Deployment}, patch: '[%s]'}]}}]"
	release := func(chart string) string {
		return "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r, namespace: shop}, spec: {chart: {spec: {chart: " + chart + "}}, " +
			fmt.Sprintf(renderers, operation("add", "nodeSelector", "{a: b}")) + "}}\n"
	}
	item := func(path, name, fields string) string {
		return "- {apiVersion: apps/v1, kind: Deployment, metadata: {name: " + name + ", annotations: {config.kubernetes.io/path: " + path + "}}, " +
			"spec: {selector: {}, template: {spec: {" + fields + "}}}}\n"
	}
	hostPatch := "kind: ResourceList\nitems:\n" + item("patch.yaml", "web", "nodeSelector: {$patch: replace, a: b}")
	const containers = "containers: [{name: a, image: a}]"
	for name, c := range map[string]struct {
		spec, input, codes string
		gains              bool
	}{
		"a known chart":           {pool, release("metrics-server"), "", true},
		"an unknown chart":        {pool, release("other"), "not-verified unknown-chart", false},
		"an excluded release":     {pool + ", exclude: [{namespace: shop}]", release("metrics-server"), "", false},
		"a base among the items":  {pool, hostPatch + item("web.yaml", "web", containers), "changed skipped", true},
		"a base that is not seen": {pool, hostPatch + item("api.yaml", "api", containers), "changed not-verified skipped", false},
	} {
		got, result := pipe(t, c.spec, c.input)
		assert.Equal(t, c.gains, strings.Contains(got, "a: b, pool: general"), name)
		assert.Equal(t, c.codes, result.codes(), name)
	}
}
