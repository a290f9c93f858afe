package engine_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const (
	blue      = "nodeSelector: {pool: blue}"
	tolerated = "tolerations: [{key: blue, operator: Exists}]"
	toBlue    = blue + ", " + tolerated
)

// mounting is the fields of a pod that mounts one volume.
func mounting(source, mount string) string {
	return "containers: [{name: c, volumeMounts: [{name: v, " + mount + "}]}], volumes: [{name: v, " + source + "}], "
}

func TestAPodStaysWithItsData(t *testing.T) {
	const (
		byName  = "nodeSelector: {nodename: store2}"
		byType  = "nodeSelector: {nodetype: store}"
		onW2    = "kubernetes.io/hostname: w2"
		held    = "node-local-data"
		byField = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: " +
			"[{matchFields: [{key: metadata.name, operator: In, values: [w2]}]}]}}}"
	)
	disk := mounting("hostPath: {path: /srv/db}", "")
	unchanged := func(name, spec, pod string) podCase {
		return podCase{name: name, spec: spec, pod: disk + pod, want: disk + pod, codes: held, says: "v (/srv/db)"}
	}
	converted := func(name, fields string) podCase {
		return podCase{name: name, pod: fields + byName, want: fields + byType}
	}
	checkPods(t, []podCase{
		unchanged("a mapping", "", byName),
		unchanged("a mapping of a term", "", required(on("nodename", "In", "store1", "store2"))),
		unchanged("either label", "migrate: {either: true}", byName),
		unchanged("remove of all labels", "remove: {nodeLabels: ['*']}", "nodeSelector: {"+onW2+"}"),
		unchanged("remove of the old label", "remove: {nodeLabels: [nodename]}", byName),
		unchanged("remove of nodeName", "remove: {fields: [nodeName]}", "nodeName: w2"),
		unchanged("another host", "nodeSelector: {kubernetes.io/hostname: w3}", "nodeSelector: {"+onW2+"}"),
		unchanged("another host than nodeName", "nodeSelector: {kubernetes.io/hostname: w3}", "nodeName: w2"),
		unchanged("another host by default", "defaults: {nodeSelector: {kubernetes.io/hostname: w3}}", byName),
		unchanged("another host by a default term", "defaults: {"+required(on("kubernetes.io/hostname", "In", "w3"))+"}", byName),
		unchanged("another host by another label", "nodeSelector: {k3s.io/hostname: w3}", byName),
		unchanged("another node by its name", strings.Replace(byField, "w2", "w3", 1), byField),
		unchanged("another pool than its node's", blue, "nodeSelector: {pool: old, "+onW2+"}"),
		unchanged("its tolerations stay too", "remove: {nodeLabels: ['*'], tolerations: ['*']}", byName+", tolerations: [{key: store}]"),
		{
			name: "the rest is made", spec: "remove: {nodeLabels: ['*']}, " + tolerated, codes: held,
			pod: disk + "nodeSelector: {disk: ssd, " + onW2 + "}", want: disk + "nodeSelector: {" + onW2 + "}, " + tolerated,
		},
		{
			name: "a rename is made", spec: "migrate: {labels: [{from: nodename, to: example.com/node}]}",
			pod: disk + byName, want: disk + "nodeSelector: {example.com/node: store2}",
		},
		{name: "a hostname still pins it", pod: disk + "nodeSelector: {nodename: store2, " + onW2 + "}", want: disk + "nodeSelector: {nodetype: store, " + onW2 + "}"},
		{name: "it was not pinned", spec: blue, pod: disk + "nodeSelector: {pool: old}", want: disk + blue, codes: "overridden"},
		{name: "consent", spec: "accept: [{code: node-local-data, include: [{name: web}]}]", pod: disk + byName, want: disk + byType, codes: held},
		unchanged("consent for another", "accept: [{code: node-local-data, include: [{name: db}]}]", byName),
		converted("read-only", mounting("hostPath: {path: /srv/db}", "readOnly: true")),
		converted("a socket", mounting("hostPath: {path: /srv/db.sock, type: Socket}", "")),
		converted("the clock", mounting("hostPath: {path: /etc/localtime}", "")),
	})
}

func TestAPodThatGivesBothNamesOfItsNodeIsAlwaysJudgedAlike(t *testing.T) {
	pod := deployment(mounting("hostPath: {path: /srv/db}", "") + "nodeSelector: {kubernetes.io/hostname: w2}, affinity: {nodeAffinity: " +
		"{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [w2.example.com]}]}]}}}")
	for range 50 {
		assert.Empty(t, run(t, "{"+toBlue+"}", pod).messages())
	}
}

func TestDataBehindAClaim(t *testing.T) {
	pod := deployment(mounting("persistentVolumeClaim: {claimName: db}", "") + "nodeSelector: {nodename: store2}")
	set := "{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db}, spec: {volumeClaimTemplates: [{metadata: {name: v}, spec: {storageClassName: a}}], " +
		"template: {spec: {containers: [{name: c, volumeMounts: [{name: v}]}], nodeSelector: {nodename: store2}}}}}\n"
	claim := func(spec string) string {
		return "---\n{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: db}, spec: {" + spec + "}}\n"
	}
	volume := func(spec string) string {
		return "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {hostPath: {path: /srv/db}, " + spec + "}}\n"
	}
	for name, c := range map[string]struct {
		input  string
		isHeld bool
	}{
		"named by the claim":      {pod + claim("volumeName: disk") + volume(""), true},
		"reserved for the claim":  {pod + volume("claimRef: {name: db, namespace: shop}"), true},
		"of the claim's class":    {pod + claim("storageClassName: manual") + volume("storageClassName: manual"), true},
		"reserved for a replica":  {set + volume("claimRef: {name: v-db-0}"), true},
		"of the template's class": {set + volume("storageClassName: a"), true},
		"of another class":        {pod + claim("storageClassName: fast") + volume("storageClassName: manual"), false},
		"reserved for another":    {pod + claim("") + volume("claimRef: {name: cache}"), false},
		"with node affinity":      {pod + claim("volumeName: disk") + volume("nodeAffinity: {required: {nodeSelectorTerms: []}}"), false},
	} {
		got := stable(t, "{}", c.input)
		assert.Equal(t, c.isHeld, got.text == c.input, name)
		assert.Equal(t, c.isHeld, strings.Contains(got.messages(), "the PersistentVolume disk (/srv/db)"), name)
	}
}

func TestAPinThatWasTrackedIsNotTakenBack(t *testing.T) {
	pinned := stable(t, "{track: true, nodeSelector: {kubernetes.io/hostname: w2}}", deployment(mounting("hostPath: {path: /srv/db}", ""))).text
	for _, next := range []string{"", "nodeSelector: {kubernetes.io/hostname: w3}", "exclude: [{name: web}]"} {
		got := stable(t, "{track: true, "+next+"}", pinned)
		assert.Equal(t, pinned, got.text, next)
		assert.Equal(t, "node-local-data", got.codes(), next)
	}
	assert.NotContains(t, stable(t, "{track: true, accept: [{code: node-local-data}]}", pinned).text, "w2")
}

func TestANodeAgentStaysOnAllItsNodes(t *testing.T) {
	const critical, everywhere = "priorityClassName: system-node-critical, ", "tolerations: [{operator: Exists}], "
	daemonSet := func(fields string) string { return strings.Replace(deployment(fields), "Deployment", "DaemonSet", 1) }
	kubelet := mounting("hostPath: {path: /var/lib/k0s/kubelet/plugins}", "readOnly: true")
	cni := mounting("hostPath: {path: /etc/cni/net.d}", "")
	logs := mounting("hostPath: {path: /var/log/picnic}", "")
	for name, c := range map[string]struct{ spec, pod, want, codes string }{
		"critical":               {toBlue, critical, critical + tolerated, "protected"},
		"it tolerates all":       {blue, everywhere, everywhere, "protected"},
		"the kubelet's folder":   {toBlue, kubelet, kubelet + tolerated, "protected"},
		"the CNI's folder":       {required(on("pool", "In", "blue")), cni, cni, "protected"},
		"a default":              {"defaults: {" + blue + "}", critical, critical, "protected"},
		"its tolerations":        {"remove: {tolerations: ['*']}", everywhere, everywhere, "protected"},
		"its class and selector": {blue + ", remove: {fields: [priorityClassName], nodeLabels: ['*']}", critical + "nodeSelector: {gpu: a}", critical + "nodeSelector: {gpu: a}", "protected"},
		"any other is narrowed":  {blue, logs, logs + blue, "daemonset-narrowed"},
		"it is there already":    {blue, critical + blue, critical + blue, ""},
		"accepted":               {blue + ", accept: [{code: daemonset-narrowed}]", critical, critical + blue, "daemonset-narrowed"},
		"by kind":                {blue + ", include: [{kind: Deployment|DaemonSet}]", critical, critical + blue, "daemonset-narrowed"},
		"by name in a rule":      {"rules: [{include: [{name: web}], " + blue + "}]", critical, critical + blue, "daemonset-narrowed"},
		"by any name":            {blue + ", include: [{name: .+}]", critical, critical, "protected"},
		"by its labels":          {blue + ", include: [{podLabelSelector: app=web}]", critical, critical, "protected"},
		"a rule speaks only for itself": {
			blue + ", rules: [{include: [{kind: DaemonSet}], nodeSelector: {disk: ssd}}]", critical, critical + "nodeSelector: {disk: ssd}", "daemonset-narrowed protected",
		},
	} {
		got := stable(t, "{"+c.spec+"}", daemonSet(c.pod))
		assert.JSONEq(t, data(t, daemonSet(c.want)), data(t, got.text), name)
		assert.Equal(t, c.codes, got.codes(), name)
	}

	static := "{apiVersion: v1, kind: Pod, metadata: {name: etcd}, spec: {" + critical + logs + "}}"
	assert.Equal(t, static, stable(t, "{"+blue+"}", static).text)
}

func TestAPodStaysWithItsDevice(t *testing.T) {
	const gpu, onGPU = "containers: [{name: c, resources: {limits: {nvidia.com/gpu: 1, cpu: 1}}}], ", "nodeSelector: {pool: gpu}"
	const none = "containers: [{name: c, resources: {limits: {nvidia.com/gpu: 0, hugepages-2Mi: 1}}}], "
	const claimed = "resourceClaims: [{name: tpu}], "
	forDevice := "{include: [{requests: nvidia.com/gpu}], nodeSelector: {pool: a100}}"
	checkPods(t, []podCase{
		{name: "an override", spec: toBlue, pod: gpu + onGPU, want: gpu + onGPU + ", " + tolerated, codes: "protected", says: "pool=gpu, as the pod requests nvidia.com/gpu"},
		{name: "of a term", spec: blue, pod: gpu + required(on("pool", "In", "gpu")), want: gpu + required(on("pool", "In", "gpu")), codes: "protected"},
		{name: "a resource claim", spec: blue, pod: claimed + onGPU, want: claimed + onGPU, codes: "protected"},
		{name: "no conflict", spec: blue, pod: gpu, want: gpu + blue},
		{name: "no device", spec: blue, pod: none + onGPU, want: none + blue, codes: "overridden"},
		{name: "by requests", spec: blue + ", rules: [" + forDevice + "]", pod: gpu + onGPU, want: gpu + "nodeSelector: {pool: a100}", codes: "overridden"},
		{name: "by name", spec: blue + ", include: [{name: web}]", pod: gpu + onGPU, want: gpu + blue, codes: "overridden"},
		{name: "by remove", spec: blue + ", remove: {nodeLabels: [pool]}", pod: gpu + onGPU, want: gpu + blue},
		{name: "not by kind", spec: blue + ", include: [{kind: Deployment}]", pod: gpu + onGPU, want: gpu + onGPU, codes: "protected"},
		{name: "not by another request", spec: blue + ", include: [{requests: cpu}]", pod: gpu + onGPU, want: gpu + onGPU, codes: "protected"},
		{
			name: "a rule speaks only for itself", spec: "nodeSelector: {zone: b}, rules: [" + forDevice + "]", codes: "overridden protected",
			pod: gpu + "nodeSelector: {pool: gpu, zone: a}", want: gpu + "nodeSelector: {pool: a100, zone: a}",
		},
	})
}

func TestAnEncryptedFileStillDecrypts(t *testing.T) {
	sops := func(settings string) string { return "sops: {mac: 'ENC[x]', " + settings + "}\n" }
	pod := deployment("")
	for name, c := range map[string]struct {
		input    string
		isEdited bool
	}{
		"a MAC over all values":      {pod + sops("encrypted_regex: ^data$"), false},
		"in another document":        {"{apiVersion: v1, kind: Secret, sops: {mac: x}}\n---\n" + pod, false},
		"later in a build's output":  {pod + "---\n{apiVersion: v1, kind: Secret, sops: {mac: x}}\n", true},
		"in a List":                  {`{"apiVersion": "v1", "kind": "List", "sops": {"mac": "x"}, "items": [` + data(t, pod) + "]}", false},
		"only over encrypted values": {pod + sops("encrypted_regex: ^data$, mac_only_encrypted: true"), true},
		"the field is encrypted":     {pod + sops("encrypted_regex: ^nodeSelector$, mac_only_encrypted: true"), false},
		"the spec is encrypted":      {pod + sops("unencrypted_regex: ^(apiVersion|kind)$, mac_only_encrypted: true"), false},
		"the spec is plain":          {pod + sops("unencrypted_regex: ^(apiVersion|kind|spec)$, mac_only_encrypted: true"), true},
	} {
		got := stable(t, "{"+blue+"}", c.input)
		assert.Equal(t, c.isEdited, got.text != c.input, name)
		assert.Equal(t, c.isEdited, got.codes() != "unreached", name)
	}
	assert.Empty(t, stable(t, "{}", pod+sops("")).codes(), "nothing is to change")

	list := `{"kind": "ResourceList", "items": [` + data(t, pod+sops("")) + ", " + data(t, pod) + "]}"
	assert.Equal(t, 1, run(t, "{"+blue+"}", list).Edited, "the items of a host come from files of their own")
}
