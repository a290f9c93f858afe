package kustomize_test

import (
	"fmt"
	"maps"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
)

const wideSpec = "nodeSelector: {pool: blue}, tolerations: [{key: blue, operator: Exists}]"

// wide is a root of two groups, each with more resources than a shard has. Every pod uses the root's ConfigMap.
func wide(root string, more tree) tree {
	const app = `apiVersion: apps/v1
kind: Deployment
metadata: {name: app-%d}
spec:
  template:
    spec:
      containers: [{name: c, image: i, envFrom: [{configMapRef: {name: shared}}]}]
      tolerations: [{key: own, operator: Exists}]
`
	files := tree{
		"0/kustomization.yaml": "configMapGenerator: [{name: shared, literals: [a=b]}]\nresources:\n",
		"1/kustomization.yaml": "resources:\n",
	}
	files["kustomization.yaml"] = `resources: ["0", "1"]` + "\n" + root
	for i := range 24 {
		folder := fmt.Sprintf("%d/app-%d/", i%2, i)
		files[folder+"app.yaml"] = fmt.Sprintf(app, i)
		files[folder+"kustomization.yaml"] = fmt.Sprintf("resources: [app.yaml]\nsecretGenerator: [{name: a-%[1]d}, {name: b-%[1]d}]\n", i)
		files[fmt.Sprintf("%d/kustomization.yaml", i%2)] += fmt.Sprintf("- app-%d\n", i)
	}
	maps.Copy(files, more)
	return files
}

const replacesTolerations = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: app-23}, spec: {template: {spec: {tolerations: [{key: spot, operator: Exists}]}}}}`

func TestAWideTreeKeepsThePromise(t *testing.T) {
	for name, root := range map[string]string{
		"a patch for all":          "namePrefix: x-\npatches: [{target: {kind: Deployment}, path: patch.yaml}]",
		"a patch without a target": "patches: [{path: patch.yaml}]",
		"a merged generator":       "secretGenerator: [{name: a-23, behavior: merge, literals: [c=d]}]\npatches: [{target: {name: app-23}, path: patch.yaml}]",
	} {
		t.Run(name, func(t *testing.T) {
			wide(root, tree{"patch.yaml": replacesTolerations}).save(t)
			assert.Empty(t, requirePromise(t, wideSpec, ".").codes())
		})
	}
}

func TestAResourceInTwoShardsIsStillAFault(t *testing.T) {
	files := wide("", nil)
	files["1/app-23/app.yaml"] = files["0/app-0/app.yaml"]
	files.save(t)
	assert.Contains(t, write(t, wideSpec, ".").messages(), "did not build before the run")
}

func TestARenamedAutoscalerTargetIsFollowedAcrossAWideTree(t *testing.T) {
	files := wide("namePrefix: x-", tree{"0/app-0/hpa.yaml": "{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: h}, " +
		"spec: {scaleTargetRef: {kind: Deployment, name: app-23}, maxReplicas: 5}}"})
	files["0/app-0/kustomization.yaml"] = "resources: [app.yaml, hpa.yaml]"
	files.save(t)
	requirePromise(t, `rules: [{include: [{replicas: ">1"}], nodeSelector: {pool: wide}}]`, ".")
}

func TestARootThatAnotherOnlyListsIsRightToo(t *testing.T) {
	const spread = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: zone, whenUnsatisfiable: ScheduleAnyway}]"
	for name, root := range map[string]string{"the other builds": "resources: [app]", "it does not": "resources: [app, app/]"} {
		t.Run(name, func(t *testing.T) {
			tree{
				"kustomization.yaml":      root,
				"base/kustomization.yaml": "resources: [app.yaml]",
				"base/app.yaml": "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, " +
					"spec: {template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c}]}}}}",
				"app/kustomization.yaml": "namespace: shop\nresources: [../base]\nlabels: [{pairs: {team: a}, includeTemplates: true}]",
			}.save(t)
			requirePromise(t, spread, "app")
		})
	}
}

func TestABuildHasWhatItsPatchesAndReplacementsReferTo(t *testing.T) {
	const others = `apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  name: things.example.com
spec:
  versions:
  - schema: {openAPIV3Schema: {description: green, properties: {size: {type: string}}}}
---
apiVersion: v1
kind: Service
metadata:
  name: unnamed
`
	save := func(fields string) {
		tree{
			"kustomization.yaml": "resources: [app.yaml, others.yaml]\n" + fields,
			"others.yaml":        others,
			"app.yaml":           "{apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {nodeSelector: {pool: old}, containers: [{name: c, image: i}]}}",
			"copy.yaml": "{source: {kind: Pod, fieldPath: spec.nodeSelector.pool}, " +
				"targets: [{select: {kind: Service}, fieldPaths: [metadata.labels.pool], options: {create: true}}]}",
		}.save(t)
	}
	for _, fields := range []string{
		`patches: [{target: {kind: CustomResourceDefinition}, patch: "- {op: remove, path: /spec/versions/0/schema/openAPIV3Schema/properties/size/type}"}]`,
		"replacements: [{source: {kind: CustomResourceDefinition, fieldPath: spec.versions.0.schema.openAPIV3Schema.description}, " +
			"targets: [{select: {kind: Pod}, fieldPaths: [spec.containers.0.image]}]}]",
	} {
		save(fields)
		assert.NotContains(t, requirePromise(t, wideSpec, ".").codes(), finding.NotVerified, fields)
	}
	save("replacements: [{path: copy.yaml}]")
	assert.Contains(t, write(t, wideSpec, ".").messages(), "Service/unnamed")
}

func TestACountOfReplicasHoldsInABuildThatLacksAPart(t *testing.T) {
	tree{
		"kustomization.yaml": "resources: [app.yaml, missing]\nreplicas: [{name: a, count: 3}, {name: gone, count: 3}]",
		"app.yaml":           "{apiVersion: apps/v1, kind: Deployment, metadata: {name: a}, spec: {template: {spec: {containers: [{name: c}]}}}}",
	}.save(t)
	result := write(t, `rules: [{include: [{replicas: ">1"}], nodeSelector: {pool: wide}}]`, ".")
	assert.Contains(t, read(t, "app.yaml"), "wide", result.messages())
}
