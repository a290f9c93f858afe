package kustomize_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnOverlayThatAddsDataKeepsItsPin(t *testing.T) {
	const volume = "      containers:\n      - {name: app, volumeMounts: [{name: v, mountPath: /v}]}\n" +
		"      volumes: [{name: v, persistentVolumeClaim: {claimName: db}}]\n"
	overlay(tree{
		"dev/kustomization.yaml":  overBase,
		"prod/kustomization.yaml": overBase + "- disk.yaml\nnamePrefix: prod-\n" + patchFile,
		"prod/patch.yaml":         podPatch + volume,
		"prod/disk.yaml": "apiVersion: v1\nkind: PersistentVolumeClaim\nmetadata: {name: db}\nspec: {volumeName: disk}\n---\n" +
			"apiVersion: v1\nkind: PersistentVolume\nmetadata: {name: disk}\nspec: {hostPath: {path: /srv/db}}\n",
	}).save(t)
	assert.Equal(t, "node-local-data", write(t, "", ".").codes())
	assertBuilds(t, "dev", "nodetype: edge", "nodename")
	assertBuilds(t, "prod", "nodename: edge1", "nodetype")
}

func TestEncryptedFilesOfATreeStay(t *testing.T) {
	const sops = "sops: {mac: x}\n"
	t.Run("a base", func(t *testing.T) {
		overlay(tree{
			"base/web.yaml":           web + sops,
			"prod/kustomization.yaml": overBase + patchFile,
			"prod/patch.yaml":         "- {op: replace, path: " + podPointer + "/nodeSelector/nodename, value: edge2}\n",
		}).save(t)
		result := write(t, pool, ".")
		assert.Empty(t, result.changed)
		assert.Equal(t, "leftover unreached", result.codes())
	})
	t.Run("a patch", func(t *testing.T) {
		overlay(tree{"prod/kustomization.yaml": overBase + patchFile, "prod/patch.yaml": podPatch + "      tolerations: [{key: spot}]\n" + sops}).save(t)
		assert.Equal(t, "base/web.yaml prod/kustomization.yaml", changedFiles(write(t, pool, ".")))
		assertBuilds(t, "prod", "- key: spot\n      - key: general", "nodename")
	})
}

func TestOnlyTheWordCRDShowsThatARemoteResourceHasNoPods(t *testing.T) {
	for name, codes := range map[string]string{"crds/all.yaml": "", "gateway_crd.yaml": "", "crdb-operator/all.yaml": "not-verified"} {
		overlay(tree{"prod/kustomization.yaml": overBase + "- http://127.0.0.1:1/" + name + "\n"}).save(t)
		write(t, pool, ".")
		assert.Equal(t, codes, write(t, pool, ".").codes(), name)
	}
}

func assertBuilds(t *testing.T, folder, has, lacks string) {
	t.Helper()
	built, err := build(folder)
	require.NoError(t, err)
	assert.Contains(t, built, has)
	assert.NotContains(t, built, lacks)
}
