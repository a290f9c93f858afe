package kustomize_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const (
	pool       = "nodeSelector: {pool: general}, tolerations: [{key: general}]"
	prodRule   = pool + ", rules: [{include: [{namespace: prod}], nodeSelector: {pool: special}}]"
	podPatch   = "apiVersion: apps/v1\nkind: Deployment\nmetadata:\n  name: web\nspec:\n  template:\n    spec:\n"
	web        = podPatch + "      containers:\n      - {name: app, image: app}\n      nodeSelector:\n        nodename: edge1\n"
	overBase   = "resources:\n- ../base\n"
	patchFile  = "patches:\n- path: patch.yaml\n  target: {kind: Deployment}\n"
	podPointer = "/spec/template/spec"
)

// overlay is a base with one Deployment, and the files.
func overlay(files tree) tree {
	all := tree{"base/kustomization.yaml": "resources:\n- web.yaml\n", "base/web.yaml": web}
	maps.Copy(all, files)
	return all
}

func changedFiles(result written) string {
	return strings.Join(slices.Sorted(maps.Keys(result.changed)), " ")
}

func TestAPatchChangesOnlyWhereItWouldUndoTheConstraints(t *testing.T) {
	// In each patch, a line that starts with "+" is added and one with "-" is deleted.
	for name, lines := range map[string]string{
		"another field":     podPatch + "      hostname: a # b\n",
		"another label":     podPatch + "      nodeSelector:\n        disk: ssd\n",
		"a list":            podPatch + "      tolerations:\n      - key: spot # cheap\n+      - key: general\n",
		"a deleted list":    podPatch + "-      tolerations: null\n+      tolerations:\n+      - key: general\n",
		"an old label":      podPatch + "      nodeSelector:\n-        nodename: core1 # near\n+        nodetype: core # near\n",
		"a deleted label":   podPatch + "      nodeSelector:\n-        nodename: null\n+        nodetype: null\n",
		"a contradiction":   podPatch + "      nodeSelector:\n-        pool: legacy\n+        pool: general\n",
		"a deleted mapping": podPatch + "-      nodeSelector: null\n+      nodeSelector:\n+        $patch: replace\n+        pool: general\n",
		"a replaced one":    podPatch + "      nodeSelector:\n        $patch: replace\n        disk: ssd\n+        pool: general\n",
		"a removed label":   " - op: remove\n-   path: " + podPointer + "/nodeSelector/nodename\n+   path: " + podPointer + "/nodeSelector/nodetype\n",
		"a removed mapping": "- - op: remove\n+ - op: replace\n   path: " + podPointer + "/nodeSelector\n+   value:\n+     pool: general\n",
	} {
		t.Run(name, func(t *testing.T) {
			var before, after string
			for line := range strings.Lines(lines) {
				if line[0] != '+' {
					before += strings.TrimPrefix(line, "-")
				}
				if line[0] != '-' {
					after += strings.TrimPrefix(line, "+")
				}
			}
			overlay(tree{"prod/kustomization.yaml": overBase + patchFile, "prod/patch.yaml": before}).save(t)
			result := requirePromise(t, pool, "base", "prod")
			assert.Equal(t, after, read(t, "prod/patch.yaml"))
			assert.NotContains(t, result.changed, "prod/kustomization.yaml")
		})
	}
}

func TestOnlyTheOverlayThatDiffersGetsAPatch(t *testing.T) {
	prod := overBase + "namespace: prod\n"
	overlay(tree{"prod/kustomization.yaml": prod, "dev/kustomization.yaml": overBase + "namespace: dev\n"}).save(t)
	result := requirePromise(t, prodRule, "base", "dev", "prod")
	assert.Equal(t, "base/web.yaml prod/kustomization.yaml", changedFiles(result))
	assert.Equal(t, prod+"patches:\n- patch: |\n    # Kept up to date by set-scheduling.\n    - op: add\n"+
		"      path: /spec/template/spec/nodeSelector/pool\n      value: special\n  target:\n    group: apps\n    kind: Deployment\n    name: web\n",
		result.changed["prod/kustomization.yaml"])
	require.Len(t, result.Pods, 2)
	assert.Equal(t, []string{"dev", "prod"}, []string{result.Pods[0].Kustomization, result.Pods[1].Kustomization})

	// The patch goes once the base has the same.
	requirePromise(t, "nodeSelector: {pool: special}", "base", "dev", "prod")
	assert.Equal(t, prod, read(t, "prod/kustomization.yaml"))
}

func TestABaseWithoutANamespaceFollowsItsOverlays(t *testing.T) {
	overlay(tree{"prod/kustomization.yaml": overBase + "namespace: prod\n"}).save(t)
	result := requirePromise(t, prodRule, "prod")
	assert.Equal(t, "base/web.yaml", changedFiles(result))
	assert.Empty(t, result.codes())
}

func TestARuleGoesIntoTheLayerThatItIsAbout(t *testing.T) {
	overlay(tree{
		"gpu/kustomization.yaml": overBase + "namePrefix: gpu-\n",
		"eu/kustomization.yaml":  "resources: [../gpu]\n",
		"us/kustomization.yaml":  "resources: [../gpu]\n",
	}).save(t)
	result := requirePromise(t, pool+", rules: [{include: [{name: gpu-.*}], priorityClassName: high}]", "base", "gpu", "eu", "us")
	assert.Equal(t, "base/web.yaml gpu/kustomization.yaml", changedFiles(result))
}

func TestOneSourceTwiceInABuild(t *testing.T) {
	overlay(tree{
		"a/kustomization.yaml":   overBase + "namePrefix: a-\n",
		"b/kustomization.yaml":   overBase + "namePrefix: b-\n",
		"all/kustomization.yaml": "resources: [../a, ../b]\nnamePrefix: all-\n",
	}).save(t)
	result := requirePromise(t, pool+", rules: [{include: [{name: all-b-web}], priorityClassName: high}]", "all", "a", "b")
	assert.Contains(t, result.changed["all/kustomization.yaml"], "name: b-web")
}

func TestFilesThatOnlyAKustomizationLeadsTo(t *testing.T) {
	overlay(tree{
		"prod/Kustomization":        overBase + "patchesStrategicMerge: [patch.txt]\ntransformers: [../shared]\n",
		"prod/patch.txt":            podPatch + "      tolerations: [{key: spot}]\n",
		"shared/kustomization.yaml": "resources: [config.yaml]\n",
		"shared/config.yaml": "apiVersion: builtin\nkind: PatchJson6902Transformer\nmetadata: {name: a}\ntarget: {version: v1, kind: Deployment, name: web}\n" +
			"jsonOp: '[{\"op\": \"remove\", \"path\": \"" + podPointer + "/nodeSelector/nodename\"}]'\n",
	}).save(t)
	assert.Equal(t, "base/web.yaml prod/patch.txt shared/config.yaml", changedFiles(requirePromise(t, pool, "prod")))
}

func TestFindingsGoByTheBuilds(t *testing.T) {
	overlay(tree{
		"dev/kustomization.yaml":  overBase,
		"prod/kustomization.yaml": overBase + patchFile,
		"prod/patch.yaml":         podPatch + "      nodeSelector: {disk: ssd}\n",
	}).save(t)
	result := write(t, pool+", nodes: [{name: a, labels: {nodename: edge1, disk: ssd}}, {name: b, labels: {nodetype: edge, pool: general}}]", ".")
	assert.Regexp(t, `error: base/web.yaml:7: Deployment/web: in prod: .*disk=ssd.*\[stranded\]`, result.messages())
	assert.Equal(t, 1, strings.Count(result.messages(), "[stranded]"))
}

func TestABuildThatWouldBeWrongStopsTheRun(t *testing.T) {
	const copyName = "replacements:\n- source: {kind: Deployment, fieldPath: %s}\n  targets:\n  - select: {kind: Deployment}\n    fieldPaths: [%s]\n    options: {create: true}\n"
	replacement := func(from, to string) string { return overBase + fmt.Sprintf(copyName, from, to) }
	for name, c := range map[string]struct{ kustomization, says string }{
		"it differs": {replacement("metadata.name", "spec.template.spec.nodeSelector.pool"),
			"Deployment/web: prod would build it with web in spec.template.spec.nodeSelector.pool, not general; change the replacement"},
		"it breaks": {replacement("spec.template.spec.nodeSelector.nodename", "metadata.labels.node"), "prod would no longer build: "},
	} {
		t.Run(name, func(t *testing.T) {
			overlay(tree{"prod/kustomization.yaml": c.kustomization}).save(t)
			result := write(t, pool, ".")
			assert.Equal(t, 1, result.ExitCode)
			assert.Regexp(t, `error: prod/kustomization.yaml:1: .*\[overlay-differs\]`, result.messages())
			assert.Contains(t, result.messages(), c.says)
		})
	}
}

func TestABaseOutsideThePathsThatIsRightIsOnlyRead(t *testing.T) {
	overlay(tree{"prod/kustomization.yaml": overBase + "namespace: prod\n"}).save(t)
	write(t, prodRule, "base")
	result := write(t, prodRule, "prod")
	assert.Equal(t, "overridden", result.codes())
	assert.Equal(t, "prod/kustomization.yaml", changedFiles(result))
}

func TestWhatCannotBeBuiltIsEditedAndNamed(t *testing.T) {
	// If a build ran git or a plugin, it would find these, and they would leave a file.
	const program = "#!/bin/sh\ntouch \"$TRACE\"\n"
	for name, c := range map[string]struct{ field, says string }{
		"a repository":   {"components: ['file:///nowhere/repo//part']", "is remote"},
		"a download":     {"crds: ['http://127.0.0.1:1/crd.json']", "is remote"},
		"a remote file":  {"configMapGenerator: [{name: a, files: ['key=http://127.0.0.1:1/a']}]", "is remote"},
		"another case":   {"Components: ['file:///nowhere/repo//part']", "is remote"},
		"a plugin":       {"transformers: [plugin.yaml]", "plugin.yaml is a plugin"},
		"a remote patch": {"transformers: [remote.yaml]", "remote.yaml is a plugin, or needs"},
		"a chart":        {"helmCharts: [{name: podinfo}]", "it has helmCharts"},
		"a missing file": {"patchesStrategicMerge: [gone.yaml]", "gone.yaml is missing"},
		"a cycle":        {"components: [.]", "leads back to it"},
		"a wrong field":  {"namespce: a", "did not build before the run"},
	} {
		t.Run(name, func(t *testing.T) {
			overlay(tree{
				"prod/kustomization.yaml": overBase + patchFile + c.field + "\n",
				"prod/patch.yaml":         podPatch + "      tolerations: [{key: spot}]\n",
				"prod/plugin.yaml":        "apiVersion: a/v1\nkind: B\nmetadata:\n  name: c\n  annotations: {config.kubernetes.io/function: 'exec: {path: git}'}\n",
				"prod/remote.yaml":        "apiVersion: builtin\nkind: PatchTransformer\nmetadata: {name: a}\npath: http://127.0.0.1:1/patch.yaml\n",
			}).save(t)
			bin := t.TempDir()
			require.NoError(t, os.WriteFile(bin+"/git", []byte(program), 0o755))
			t.Setenv("PATH", bin+string(os.PathListSeparator)+os.Getenv("PATH"))
			t.Setenv("TRACE", bin+"/trace")

			result := write(t, pool, ".")
			assert.Equal(t, "not-verified", result.codes(), result.messages())
			assert.Contains(t, result.messages(), c.says)
			assert.Contains(t, result.changed["base/web.yaml"], "pool: general")
			assert.Contains(t, result.changed["prod/patch.yaml"], "[{key: spot}, {key: general}]")
			assert.NoFileExists(t, bin+"/trace")
			// A second run has nothing to change, but a remote component may hold pods that go without.
			mayHavePods := strings.Contains(c.field, "//part")
			assert.Equal(t, mayHavePods, write(t, pool, ".").codes() == "not-verified")
		})
	}
}

func TestARemoteBase(t *testing.T) {
	const removal = "- op: remove\n  path: " + podPointer + "/nodeSelector/nodename\n"
	tree{
		"kustomization.yaml": "resources: ['file:///nowhere/repo//base']\n" + patchFile + "- path: merge.yaml\n",
		"patch.yaml":         removal,
		"merge.yaml":         podPatch + "      nodeSelector: {pool: legacy}\n      tolerations: [{key: spot}]\n",
	}.save(t)
	result := write(t, pool, ".")
	assert.Equal(t, tree{"merge.yaml": podPatch + "      nodeSelector: {pool: legacy}\n      tolerations: [{key: spot}, {key: general}]\n"}, result.changed)
	assert.Equal(t, "leftover not-verified", write(t, pool, ".").codes(), "its pods still lack the constraints")
	assert.NotContains(t, write(t, "", ".").codes(), "not-verified")
}

func TestThePatchOfARemoteAgentGetsNoAdviceThatCannotHelp(t *testing.T) {
	agent := strings.Replace(podPatch, "Deployment", "DaemonSet", 1) + "      tolerations: [{operator: Exists}]\n"
	tree{"kustomization.yaml": "resources: ['file:///nowhere/repo//base']\npatches: [{path: agent.yaml}]\n", "agent.yaml": agent}.save(t)
	for range 2 {
		assert.Equal(t, "not-verified", write(t, pool, ".").codes())
	}
}

func TestAPatchWithAnAbsolutePathBesideAMissingResource(t *testing.T) {
	patch := filepath.Join(t.TempDir(), "patch.yaml")
	require.NoError(t, os.WriteFile(patch, []byte(podPatch+"      hostname: a\n"), 0o644))
	overlay(tree{"prod/kustomization.yaml": overBase + "- gone.yaml\npatches:\n- path: " + patch + "\n"}).save(t)
	result := write(t, pool, ".")
	assert.Equal(t, "not-verified", result.codes(), result.messages())
	assert.Equal(t, "base/web.yaml", changedFiles(result))
}

func TestRareFormsOfPatchKeepThePromise(t *testing.T) {
	const spot = podPatch + "      tolerations: [{key: spot}]\n"
	const selector = podPointer + "/nodeSelector"
	for name, prod := range map[string]struct{ fields, patch string }{
		"a merge transformer": {`transformers: ["{apiVersion: builtin, kind: PatchStrategicMergeTransformer, metadata: {name: t}, paths: [patch.yaml]}"]`, spot},
		"a list of patches":   {"patches: [{path: patch.yaml}]", "apiVersion: v1\nkind: List\nitems:\n- " + strings.ReplaceAll(spot, "\n", "\n  ")},
		"a replaced resource": {"namePrefix: x-\npatches: [{path: patch.yaml}]", "$patch: replace\n" + spot + "      containers: [{name: app, image: app}]\n"},
		"a copied label":      {patchFile, "- {op: copy, from: " + selector + "/nodename, path: " + podPointer + "/hostname}"},
		"a moved label":       {patchFile, "- {op: move, from: " + selector + "/nodename, path: " + selector + "/host}"},
		"an index from the end": {patchFile, "- {op: add, path: " + podPointer + "/tolerations, value: [{key: a}, {key: b}]}\n" +
			"- {op: remove, path: " + podPointer + "/tolerations/-1}"},
	} {
		t.Run(name, func(t *testing.T) {
			overlay(tree{"prod/kustomization.yaml": overBase + prod.fields + "\n", "prod/patch.yaml": prod.patch}).save(t)
			requirePromise(t, pool, "base", "prod")
		})
	}
}

func TestTwoOverlaysApplyTwoPatchesInOppositeOrders(t *testing.T) {
	overlay(tree{
		"a.yaml":                  podPatch + "      tolerations: [{key: a}]\n",
		"b.yaml":                  podPatch + "      tolerations: [{key: b}]\n",
		"dev/kustomization.yaml":  overBase + "patches: [{path: ../a.yaml}, {path: ../b.yaml}]",
		"prod/kustomization.yaml": overBase + "patches: [{path: ../b.yaml}, {path: ../a.yaml}]",
	}).save(t)
	assert.Equal(t, "a.yaml b.yaml base/web.yaml", changedFiles(requirePromise(t, pool, "base", "dev", "prod")))
}

func TestThePatchOfAKustomizationThatKustomizeRefusesIsNoWorkload(t *testing.T) {
	const patch = podPatch + "      containers: [{name: app, image: other}]\n"
	overlay(tree{"prod/kustomization.yaml": overBase + patchFile + "nameSuffix: [a]\nunknown: field\n", "prod/patch.yaml": patch}).save(t)
	result := write(t, pool, ".")
	assert.Equal(t, "base/web.yaml", changedFiles(result))
	assert.Contains(t, result.messages(), "did not build before the run")
}
