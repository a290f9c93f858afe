package sites_test

import (
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
)

const flux = "fluxcd.controlplane.io/v1 FluxInstance"

func TestPodsThatOnlyPatchesReach(t *testing.T) {
	const (
		all     = "{kind: Deployment}"
		one     = "{kind: Deployment, name: helm-controller}"
		header  = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: all\nspec:\n  template:\n    spec:\n"
		verbose = "[{op: add, path: /spec/template/spec/containers/0/args/-, value: -v}]"
	)
	patch := func(target, text string) string {
		return "{target: " + target + ", patch: " + strconv.Quote(text) + "}"
	}
	merge := func(target, fields string) string {
		return patch(target, "{kind: Deployment, spec: {template: {spec: {"+fields+"}}}}")
	}
	add := func(target, path, value string) string {
		return patch(target, "[{op: add, path: /spec/template/spec"+path+", value: "+value+"}]")
	}
	list := func(patches string) string { return "kustomize: {patches: [" + patches + "]}" }
	made := patch(all, header+"      nodeSelector:\n        pool: ci\n")
	unsupported := []string{"unsupported-field"}
	runOperatorCases(t, []operatorCase{
		{name: "a patch is made", kind: flux, config: pool, want: list(made)},
		{name: "other patches stay", kind: flux, config: pool, spec: list(patch(all, verbose)), want: list(patch(all, verbose) + ", " + made)},
		{
			name: "a merge patch gains and is migrated", kind: flux, config: "schedulerName: packer",
			spec: list(merge(all, "nodeSelector: {nodename: ci1}")), want: list(merge(all, "nodeSelector: {nodetype: ci}, schedulerName: packer")),
		},
		{
			name: "an operation's list gains", kind: flux, config: tolerate + ", " + pool,
			spec: list(add(all, "/tolerations", "[OWN]")), want: list(add(all, "/tolerations", "[OWN, NEW]") + ", " + made),
		},
		{
			name: "a patch that is left empty goes", kind: flux, config: "remove: {nodeLabels: [pool], tolerations: [own]}",
			spec: "wait: true, " + list(made+", "+add(all, "/tolerations", "[OWN]")), want: "wait: true",
		},
		{name: "a list for one controller", kind: flux, config: tolerate, spec: list(merge(one, "tolerations: [OWN]")), warnings: unsupported},
		{name: "a part of a list", kind: flux, config: tolerate, spec: list(add(all, "/tolerations/-", "OWN")), warnings: unsupported},
		{name: "the whole pod", kind: flux, config: tolerate, spec: list(add(all, "", "{}")), warnings: unsupported},
		{name: "a deletion", kind: flux, config: pool, spec: list(merge(all, "nodeSelector: {a: null}")), warnings: unsupported},
		{name: "text that does not parse", kind: flux, config: pool, spec: list(patch(all, "nodeSelector: [")), warnings: unsupported},
		{
			name: "two patches for one field", kind: flux, config: pool, warnings: unsupported,
			spec: list(merge(all, "nodeSelector: {a: b}") + ", " + merge(all, "nodeSelector: {c: d}")),
		},
		{
			name: "an affinity that might contradict", kind: flux, config: pool, warnings: unsupported,
			spec: list(merge(one, "affinity: {nodeAffinity: OFF_POOL}")),
		},
		{name: "an expression", kind: flux, config: pool, spec: list(merge(all, "nodeSelector: {pool: '${POOL}'}")), warnings: []string{"templated"}},
		{name: "the controllers stay critical", kind: flux, config: "priorityClassName: low", warnings: []string{"protected"}},
		{name: "a field of the wrong type", kind: flux, config: pool, spec: list(merge(all, "tolerations: a")), fails: "invalid-input"},
		{name: "no list", kind: flux, config: pool, spec: "kustomize: {patches: a}", fails: "invalid-input"},
	})
}

func TestAPatchChangesByTheFewestLines(t *testing.T) {
	const before = `apiVersion: fluxcd.controlplane.io/v1
kind: FluxInstance
metadata:
  name: flux
spec:
  kustomize:
    patches:
      - target:
          kind: Deployment
        patch: |
          # Only Linux.
          - op: replace
            path: /spec/template/spec/nodeSelector
            value:
              kubernetes.io/os: linux
`
	assert.Equal(t, before+"              pool: ci\n", transform(t, before, pool))
	assert.Equal(t, before, transform(t, transform(t, before, "track: true, "+pool), "track: true"))
}
