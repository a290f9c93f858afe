package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestNodeConstraintsComeWithTheirTolerations(t *testing.T) {
	const (
		build   = "{apiVersion: build.openshift.io/v1, kind: BuildConfig, metadata: {name: b}, spec: {strategy: {type: Docker}}}"
		istio   = "{apiVersion: install.istio.io/v1alpha1, kind: IstioOperator, metadata: {name: a}, spec: {values: {%s}}}"
		tainted = ", nodes: [{name: a, labels: {pool: blue}, taints: [{key: blue, effect: NoSchedule}]}]"
		release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: r}, spec: {chart: {spec: {chart: half}}}}"
		half    = ", charts: [{chart: half, pods: [{component: app, kind: Job, fields: {nodeSelector: {from: [nodeSelector]}}}]}]"
		open    = ", nodes: [{name: a, labels: {pool: blue}}]"
	)
	workflow := func(tolerations string) string {
		return "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec:\n  templates:\n  - name: a\n    tolerations: " + tolerations + "\n"
	}
	for name, c := range map[string]struct {
		more, input           string
		selector, tolerations bool
		codes                 string
	}{
		"a kind without tolerations":        {input: build, codes: "unsupported-field"},
		"on nodes that need them":           {more: tainted, input: build, codes: "no-fit unsupported-field"},
		"on nodes that need none":           {more: open, input: build, selector: true, codes: "unsupported-field"},
		"a chart without tolerations":       {more: half, input: release, codes: "unreached"},
		"its pod on nodes that need none":   {more: half + open, input: release, selector: true, codes: "unreached"},
		"a level that can take them":        {input: workflow("[{key: a}]"), selector: true, tolerations: true},
		"a level that a template decides":   {input: workflow("${ALL}"), tolerations: true, codes: "templated unsupported-field"},
		"Istio's pilot":                     {input: fmt.Sprintf(istio, "pilot: {nodeSelector: {a: b}}"), selector: true, tolerations: true},
		"Istio's gateways":                  {input: fmt.Sprintf(istio, "global: {defaultNodeSelector: {a: b}}"), selector: true, tolerations: true},
		"Istio's values without a selector": {input: fmt.Sprintf(istio, "pilot: {replicaCount: 2}")},
	} {
		got := stable(t, "{"+toBlue+c.more+"}", c.input)
		assert.Equal(t, c.selector, strings.Contains(got.text, "pool: blue"), name)
		assert.Equal(t, c.tolerations, strings.Contains(got.text, "key: blue"), name)
		assert.Equal(t, c.codes, got.codes(), name)
	}
}

func TestAPodThatStaysKeepsItsTolerations(t *testing.T) {
	const input = "apiVersion: v1\nkind: Pod\nspec:\n  containers: [{name: c}]\n  tolerations: [{key: old}]\n  nodeSelector: ${NODES}\n"
	got := stable(t, "{"+toBlue+", remove: {tolerations: [old]}}", input)
	assert.Contains(t, got.text, "tolerations: [{key: old}, {key: blue, operator: Exists}]")
}
