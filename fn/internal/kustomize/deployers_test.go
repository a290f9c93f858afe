package kustomize_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/kustomize/api/types"
	"sigs.k8s.io/yaml"
)

const gitConfig = "[remote \"origin\"]\n\turl = git@example.com:shop/deploy.git\n"

func flux(name, path, fields string) string {
	return "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: " + name + "}, " +
		"spec: {sourceRef: {kind: GitRepository, name: flux-system}, path: ./" + path + ", " + fields + "}}\n"
}

func argo(name, path, fields string) string {
	return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: " + name + "}, " +
		"spec: {destination: {namespace: " + name + "}, source: {repoURL: 'https://example.com/shop/deploy', path: " + path + ", " + fields + "}}}\n"
}

// deploy does what Flux and Argo CD do: it adds a deployer's fields to the kustomization of its folder, and builds that.
func deploy(file string) (built string, err error) {
	var deployer struct {
		Spec struct {
			types.Kustomization
			Path, TargetNamespace string
			Destination           struct{ Namespace string }
			Source                struct {
				Path      string
				Kustomize types.Kustomization
			}
		}
	}
	if err := readYAML(file, &deployer); err != nil {
		return "", err
	}
	spec := deployer.Spec
	own, folder := spec.Kustomization, cmp.Or(spec.Path, spec.Source.Path)
	if spec.Source.Path != "" {
		own = spec.Source.Kustomize
	}
	var merged types.Kustomization
	if err := readYAML(filepath.Join(folder, "kustomization.yaml"), &merged); err != nil {
		return "", err
	}
	// No workload of these tests has a namespace, so a destination applies to them all.
	merged.Namespace = cmp.Or(spec.TargetNamespace, own.Namespace, merged.Namespace, spec.Destination.Namespace)
	merged.NamePrefix = own.NamePrefix
	merged.Components = append(merged.Components, own.Components...)
	merged.Patches = append(merged.Patches, own.Patches...)

	const scratch = "scratch"
	defer func() { err = cmp.Or(err, os.RemoveAll(scratch)) }()
	text, err := yaml.Marshal(merged)
	if err := cmp.Or(err, os.CopyFS(scratch, os.DirFS(folder)), os.WriteFile(scratch+"/kustomization.yaml", text, 0o644)); err != nil {
		return "", err
	}
	return build(scratch)
}

func readYAML[T any](file string, into *T) error {
	text, err := os.ReadFile(file)
	return cmp.Or(err, yaml.Unmarshal(text, into))
}

// repository is a work tree with a base, and the files.
func repository(files tree) tree {
	all := overlay(files)
	maps.Copy(all, tree{".git/config": gitConfig})
	return all
}

func TestOnlyTheDeployerThatDiffersGetsAPatch(t *testing.T) {
	for name, prod := range map[string]string{"Flux": flux("prod", "base", "targetNamespace: prod"), "Argo CD": argo("prod", "base", "")} {
		t.Run(name, func(t *testing.T) {
			repository(tree{"clusters/prod.yaml": prod, "clusters/dev.yaml": argo("dev", "base", "")}).save(t)
			result := requirePromise(t, prodRule, "clusters/prod.yaml", "clusters/dev.yaml")
			assert.Equal(t, "base/web.yaml clusters/prod.yaml", changedFiles(result))
		})
	}
}

func TestAFolderWithoutAKustomizationIsSeenInItsDeployersNamespace(t *testing.T) {
	for name, prod := range map[string]string{
		"Flux":    flux("prod", "plain", "targetNamespace: prod"),
		"Argo CD": argo("prod", "plain", "directory: {recurse: true}"),
	} {
		t.Run(name, func(t *testing.T) {
			tree{".git/config": gitConfig, "clusters/prod.yaml": prod, "plain/shop/web.yaml": web}.save(t)
			assert.Equal(t, "plain/shop/web.yaml", changedFiles(write(t, prodRule, ".")))
			assert.Contains(t, read(t, "plain/shop/web.yaml"), "pool: special")
		})
	}
}

func TestADeployerIsSeenAsItsParentPatchesIt(t *testing.T) {
	const toProd = `patches: [{target: {kind: Kustomization}, patch: "- {op: add, path: /spec/targetNamespace, value: prod}"}]`
	repository(tree{"cluster/all.yaml": flux("all", "apps", toProd), "apps/web.yaml": flux("web", "base", "")}).save(t)
	result := write(t, "rules: [{include: [{namespace: prod}], nodeSelector: {pool: special}}]", ".")
	assert.Empty(t, result.messages())
	assert.Contains(t, read(t, "base/web.yaml"), "pool: special")
}

func TestGivenOneOverlayOnlyThatChanges(t *testing.T) {
	for _, path := range []string{"dev", "clusters/dev.yaml"} {
		t.Run(path, func(t *testing.T) {
			repository(tree{"dev/kustomization.yaml": overBase, "prod/kustomization.yaml": overBase, "clusters/dev.yaml": flux("dev", "base", "")}).save(t)
			before, err := buildAll(path)
			require.NoError(t, err)
			assert.Len(t, write(t, pool, path).changed, 1)
			assert.Equal(t, web, read(t, "base/web.yaml"))
			after, err := buildAll(path)
			require.NoError(t, err)
			requireSameMeaning(t, before.piped(t, pool), after)
		})
	}
}

func TestGivenABaseWhatElseDeploysItMustComeOutRight(t *testing.T) {
	const ownList = `patches: [{target: {kind: Deployment}, patch: "- {op: add, path: /spec/template/spec/tolerations, value: [{key: spot}]}"}]`
	const oldLabel = `patches: [{target: {kind: Deployment}, patch: "- {op: remove, path: /spec/template/spec/nodeSelector/nodename}"}]`
	for name, c := range map[string]struct{ file, text, says string }{
		"half a placement": {".deploy/kustomization.yaml", overBase + ownList, "so add .deploy to them"},
		"a broken build":   {"prod/kustomization.yaml", overBase + oldLabel, "prod would no longer build"},
		"under Flux":       {"clusters/prod.yaml", flux("prod", "base", ownList), "so add clusters/prod.yaml to them"},
		"nothing wrong":    {"prod/kustomization.yaml", overBase + "namePrefix: prod-\n", ""},
	} {
		t.Run(name, func(t *testing.T) {
			repository(tree{c.file: c.text}).save(t)
			result := write(t, pool, "base")
			if c.says == "" {
				assert.Equal(t, "base/web.yaml", changedFiles(result))
				return
			}
			assert.Equal(t, "overlay-differs", result.codes())
			assert.Contains(t, filepath.ToSlash(result.messages()), c.says)
		})
	}
}

func TestAGeneratedFileIsPatchedUnlessItIsNamed(t *testing.T) {
	const generated = "# Generated by a tool. DO NOT EDIT.\n" + web
	files := tree{"base/kustomization.yaml": "resources:\n- web.yaml\n", "base/web.yaml": generated}
	files.save(t)
	assert.Equal(t, "base/kustomization.yaml", changedFiles(requirePromise(t, pool, "base")))

	files.save(t)
	assert.Equal(t, "base/web.yaml", changedFiles(write(t, pool, "base/web.yaml")))

	tree{"plain/web.yaml": generated}.save(t)
	result := write(t, pool, "plain")
	assert.Empty(t, result.changed)
	assert.Contains(t, result.codes(), "unreached")
}

func TestADeployerThatCannotBeFollowedIsNamedAndLeftWhole(t *testing.T) {
	const other = "{apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: prod}, spec: {sourceRef: {kind: GitRepository, name: other}, path: base}}"
	for says, deployer := range map[string]string{
		"is not known to be this repository":     other,
		"its path ./apps/base is not in the rep": flux("prod", "apps/base", ""),
		"a plugin makes its manifests":           argo("prod", "base", "plugin: {name: own}"),
	} {
		t.Run(says, func(t *testing.T) {
			repository(tree{"clusters/prod.yaml": deployer}).save(t)
			result := write(t, pool, ".")
			assert.Equal(t, "base/web.yaml", changedFiles(result))
			assert.Equal(t, "unreached", result.codes())
			assert.Contains(t, result.messages(), says)
			for _, selector := range []string{"{name: prod}", "{path: clusters}"} {
				assert.Empty(t, write(t, pool+", exclude: ["+selector+"]", ".").messages(), selector)
			}
			for _, selector := range []string{"{chart: redis}", "{component: master}", "{path: apps}"} {
				assert.Contains(t, write(t, pool+", include: ["+selector+"]", ".").messages(), says, selector)
			}
		})
	}
}

func TestAPatchThatAParentGivesItsDeployersIsEditedInTheParent(t *testing.T) {
	const given = `patches: [{target: {kind: Kustomization}, patch: "kind: Kustomization\nmetadata: {name: all}\nspec:\n  patches:\n` +
		`  - target: {kind: Deployment}\n    patch: |\n      - {op: add, path: /spec/template/spec/tolerations, value: [{key: spot}]}\n"}]`
	repository(tree{"cluster/all.yaml": flux("all", "apps", given), "apps/web.yaml": flux("web", "base", "")}).save(t)
	result := write(t, pool, ".")
	assert.Equal(t, "base/web.yaml cluster/all.yaml", changedFiles(result), result.messages())
	assert.Contains(t, read(t, "cluster/all.yaml"), "[{key: spot}, {key: general}]")
}

func TestAnOverlayOutsideMayNotOverrideAPartOfNewValues(t *testing.T) {
	const release = "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: web}, " +
		"spec: {chart: {spec: {chart: metrics-server}}, valuesFrom: [{kind: ConfigMap, name: web}]}}\n"
	const values = "{apiVersion: v1, kind: ConfigMap, metadata: {name: web}, data: {values.yaml: '{nodeSelector: {pool: old}, tolerations: [{key: old}]}'}}\n"
	const ownList = `patches: [{target: {kind: HelmRelease}, patch: "- {op: add, path: /spec/values, value: {tolerations: [{key: spot}]}}"}]`
	repository(tree{
		"base/kustomization.yaml": "resources: [web.yaml, values.yaml]", "base/web.yaml": release, "base/values.yaml": values,
		"prod/kustomization.yaml": overBase + ownList,
	}).save(t)
	assert.Contains(t, write(t, pool, "base").messages(), "so add prod to them")
	assert.Equal(t, "base/values.yaml prod/kustomization.yaml", changedFiles(write(t, pool, ".")))
}

func TestSelectorsSeeTheImagesAndCountsThatADeployerSets(t *testing.T) {
	for _, c := range []struct{ selector, deployer string }{
		{`{image: ".*/gpu:2"}`, flux("prod", "base", "images: [{name: app, newName: example.com/gpu, newTag: '2'}]")},
		{`{image: ".*/gpu:2"}`, argo("prod", "base", "kustomize: {images: ['app=example.com:5000/gpu:2']}")},
		{`{image: "app:2"}`, argo("prod", "base", "kustomize: {images: ['app:2']}")},
		{`{image: "app@sha256:.*"}`, argo("prod", "base", "kustomize: {images: ['app@sha256:abc']}")},
		{`{replicas: ">2"}`, argo("prod", "base", "kustomize: {replicas: [{name: web, count: '3'}]}")},
	} {
		repository(tree{"clusters/prod.yaml": c.deployer, "clusters/dev.yaml": flux("dev", "base", "")}).save(t)
		result := write(t, "rules: [{include: ["+c.selector+"], nodeSelector: {pool: special}}]", ".")
		assert.Contains(t, result.changed["clusters/prod.yaml"], "special", c.deployer)
		assert.NotContains(t, read(t, "base/web.yaml"), "special", c.deployer)
	}
}

func TestAPodThatNeedsAPatchItsDeployerCannotHaveIsLeftWhole(t *testing.T) {
	const directory = "directory: {recurse: true}"
	tree{
		".git/config": gitConfig, "plain/web.yaml": web,
		"clusters/prod.yaml": argo("prod", "plain", directory), "clusters/dev.yaml": argo("dev", "plain", directory),
	}.save(t)
	result := write(t, prodRule, ".")
	assert.Empty(t, result.changed)
	assert.Contains(t, result.messages(), "cannot get one of its own")
}

func TestADeployerThatTwoClustersListIsSeenByEachPath(t *testing.T) {
	const apps = "resources: [../../apps]\n"
	repository(tree{
		"apps/kustomization.yaml": "resources: [web.yaml]", "apps/web.yaml": flux("web", "base", ""),
		"clusters/prod/kustomization.yaml": apps, "clusters/dev/kustomization.yaml": apps,
	}).save(t)
	result := write(t, pool+", include: [{path: clusters/prod}]", ".")
	assert.Empty(t, result.changed, "the pod of dev would move too")
	assert.Contains(t, result.messages(), "cannot get one of its own")
}
