package helm_test

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestHarmIsHeldBackInValues(t *testing.T) {
	const pinned, freed = "nodeSelector: {nodename: store2}", "nodeSelector: {nodetype: store}"
	app := func(first, second, persistence string) files {
		return release("app-template", "controllers: {db: {pod: {"+first+"}}, web: {pod: {"+second+"}}}, persistence: {data: {"+persistence+"}}")
	}
	const disk, ofDB = "type: hostPath, hostPath: /srv/db", ", advancedMounts: {db: {app: [{path: /data}]}}"
	const readOnly = disk + ", globalMounts: [{path: /data, readOnly: true}]"
	const gpu = "resources: {limits: {nvidia.com/gpu: 1}}, nodeSelector: {pool: gpu}"
	const migrate = "migrate: {}"
	check(t, []example{
		{name: "persistence", spec: migrate, input: app(pinned, pinned, disk), codes: "node-local-data", message: "persistence.data.hostPath (/srv/db)"},
		{name: "of one controller", spec: migrate, input: app(pinned, pinned, disk+ofDB), want: app(pinned, freed, disk+ofDB), codes: "node-local-data"},
		{name: "read-only", spec: migrate, input: app(pinned, pinned, readOnly), want: app(freed, freed, readOnly)},
		{name: "turned off", spec: migrate, input: app(pinned, pinned, disk+", enabled: false"), want: app(freed, freed, disk+", enabled: false")},
		{name: "in an unknown chart", spec: migrate, input: release("other", pinned+", extraVolumes: [{name: a, hostPath: {path: /srv}}]"), codes: "node-local-data"},
		{name: "a device", spec: "nodeSelector: {pool: a}", input: release("solo", gpu), codes: "protected"},
		{
			name: "an agent by its folders", spec: "nodeSelector: {pool: a}, include: [{kind: HelmRelease}]", codes: "protected", message: "mounts /var/lib/kubelet/pods",
			input: release("velero", "deployNodeAgent: true, upgradeCRDs: false"),
			want:  release("velero", "deployNodeAgent: true, upgradeCRDs: false, nodeSelector: {pool: a}"),
		},
	})
}

// FuzzValues holds any values to the promises that need no model of the chart. A run that hangs fails it too.
func FuzzValues(f *testing.F) {
	for _, values := range []string{
		"nodeSelector:\n  disk: hdd\n  disk: ssd\n",
		"api: {nodeSelector: {os: null, nodename: edge1}, tolerations: [{key: a}, {key: a}]}\napi: {}\n",
		"global: {nodeSelector: {pool: b, pool: c}}\nagent: {enabled: true, tolerations: []}\n",
		"affinity: {nodeAffinity: {}, nodeAffinity: null}\ntolerations: &t [{key: b, key: c}]\nweb: {tolerations: *t}\n",
	} {
		for choice := range uint8(8) {
			f.Add(choice, values)
		}
	}
	specs := []string{"migrate: {}", pool, pool + ", remove: {nodeLabels: ['*'], tolerations: ['*']}", pool + ", exclude: [{component: web}]"}
	f.Fuzz(func(t *testing.T, choice uint8, values string) {
		spec, chartName := specs[choice/2%4], []string{"solo", "shop"}[choice%2]
		once := run(t, spec, files{"values.yaml": values}, chartName)
		if once.ExitCode != 0 {
			require.NotContains(t, once.messages(), "not even as it is now", "the search for values did not end")
			return
		}
		require.Equal(t, once.files, run(t, spec, once.files, chartName).files, "a second run")
	})
}
