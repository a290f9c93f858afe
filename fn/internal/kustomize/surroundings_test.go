package kustomize_test

import (
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSelectorsSeeWhatEachOverlayPutsAroundAPod(t *testing.T) {
	namespace := func(hours string) string {
		return "apiVersion: v1\nkind: Namespace\nmetadata: {name: shop, labels: {hours: " + hours + "}}"
	}
	const byLabel = "rules: [{include: [{namespaceLabelSelector: hours=always}], nodeSelector: {pool: picked}}]"
	const byCount = `rules: [{include: [{replicas: ">1"}], nodeSelector: {pool: picked}}]`
	for name, test := range map[string]struct {
		spec  string
		files tree
	}{
		"a Namespace of its own": {byLabel, tree{
			"dev/kustomization.yaml": "resources: [../base, ns.yaml]", "dev/ns.yaml": namespace("office"),
			"prod/kustomization.yaml": "resources: [../base, ns.yaml]", "prod/ns.yaml": namespace("always"),
		}},
		"a patch of the Namespace": {byLabel, tree{
			"base/kustomization.yaml": "resources: [web.yaml, ns.yaml]", "base/ns.yaml": namespace("office"),
			"prod/kustomization.yaml": "resources: [../base]\npatches: [{path: ns.yaml}]", "prod/ns.yaml": namespace("always"),
		}},
		"a count": {byCount, tree{"prod/kustomization.yaml": "resources: [../base]\nreplicas: [{name: web, count: 2}]"}},
		"an autoscaler": {byCount, tree{
			"prod/kustomization.yaml": "resources: [../base, hpa.yaml]\nnamePrefix: prod-",
			"prod/hpa.yaml": "apiVersion: autoscaling/v2\nkind: HorizontalPodAutoscaler\nmetadata: {name: web, namespace: shop}\n" +
				"spec: {scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}, maxReplicas: 5}",
		}},
	} {
		t.Run(name, func(t *testing.T) {
			files := tree{
				"base/kustomization.yaml": "resources: [web.yaml]",
				"base/web.yaml":           "{apiVersion: apps/v1, kind: Deployment, metadata: {name: web, namespace: shop}, spec: {template: {spec: {containers: [{name: c}]}}}}",
				"dev/kustomization.yaml":  "resources: [../base]",
			}
			maps.Copy(files, test.files)
			files.save(t)
			assert.Empty(t, requirePromise(t, "nodeSelector: {all: pods}, "+test.spec, "dev", "prod").messages())
			built, err := buildAll("dev", "prod")
			require.NoError(t, err)
			assert.NotContains(t, built["dev"], "picked")
			assert.Contains(t, built["prod"], "picked")
		})
	}
}
