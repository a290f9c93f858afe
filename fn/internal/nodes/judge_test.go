package nodes

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/krm"
)

const (
	zoneKey     = corev1.LabelTopologyZone
	betaZoneKey = corev1.LabelFailureDomainBetaZone
	hostKey     = corev1.LabelHostname
)

// judged is one edit of a pod, and what is to be said of it.
type judged struct {
	name    string
	objects string
	entries []Node
	// workload is a resource with a pod template, of which only the claims are read.
	workload      string
	before, after string
	// fits is the nodes after the edit.
	fits string
	code finding.Code
	says []string
}

func (j judged) run(t *testing.T) {
	cluster := clusterOf(t, j.objects, j.entries...)
	edit := Edit{Before: placementOf(t, j.before), After: placementOf(t, j.after), Migrations: migrations}
	if j.workload != "" {
		documents, err := krm.Documents([]byte(j.workload))
		require.NoError(t, err)
		edit.Claims = ClaimsOf(documents[0].Get("kind").Text(), documents[0].Get("metadata", "namespace").Text(), documents[0], documents[0].Get("spec", "template", "spec"))
	}
	verdict := cluster.Judge(edit)
	assert.Equal(t, j.fits, strings.Join(cluster.Names(verdict.After), " "))
	if j.code == "" {
		assert.Empty(t, verdict.Findings)
		return
	}
	require.Len(t, verdict.Findings, 1)
	assert.Equal(t, j.code, verdict.Findings[0].Code)
	for _, text := range j.says {
		assert.Contains(t, verdict.Findings[0].Message, text)
	}
}

func runAll(t *testing.T, tests []judged) {
	for _, test := range tests {
		t.Run(test.name, test.run)
	}
}

func TestTopologyKeys(t *testing.T) {
	zoned := nodeYAML("a", zoneKey+": a") + nodeYAML("b", "")
	bare := nodeYAML("b", "")
	podTerms := func(kind string) string {
		return "affinity: {" + kind + ": {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " + zoneKey + "}]}}"
	}
	general := Node{Name: "general"}
	runAll(t, []judged{
		{name: "hard spread", objects: zoned, after: spreadYAML(zoneKey, ""), fits: "a"},
		{name: "soft spread", objects: zoned, after: strings.Replace(spreadYAML(zoneKey, ""), "DoNotSchedule", "ScheduleAnyway", 1), fits: "a b"},
		{name: "pod affinity", objects: zoned, after: podTerms("podAffinity"), fits: "a"},
		{name: "anti-affinity", objects: zoned, after: podTerms("podAntiAffinity"), fits: "a b"},
		{name: "nodeName bypasses them", objects: zoned, after: "nodeName: b, " + spreadYAML(zoneKey, ""), fits: "b"},
		{name: "no node has it", objects: bare, after: spreadYAML(zoneKey, ""), code: finding.Stranded,
			says: []string{"1 lacked the label " + zoneKey, "choose a topologyKey"}},
		{name: "entries leave a standard label out", objects: bare, entries: []Node{general}, after: spreadYAML(zoneKey, ""), fits: "general"},
		{name: "one entry spells it out", entries: []Node{general, {Name: "a", Labels: labels{zoneKey: "a"}}}, after: spreadYAML(zoneKey, ""), fits: "a"},
		{name: "entries leave a custom label out", entries: []Node{general}, after: spreadYAML("rack", ""), code: finding.Stranded},
		{name: "a selector still needs the label", entries: []Node{general}, after: "nodeSelector: {" + zoneKey + ": a}", code: finding.Stranded},
	})
}

func TestRuntimeClasses(t *testing.T) {
	objects := nodeYAML("plain", "runtime: runc") + nodeYAML("sandbox", "runtime: gvisor", "sandbox") +
		runtimeClassYAML("gvisor", "nodeSelector: {runtime: gvisor}, tolerations: [{key: sandbox, operator: Exists}]")
	runAll(t, []judged{
		{name: "its selector and tolerations", objects: objects, after: "runtimeClassName: gvisor", fits: "sandbox"},
		{name: "an unknown class", objects: objects, after: "runtimeClassName: kata", fits: "plain"},
		{name: "admission refuses a clash", objects: objects,
			before: "runtimeClassName: gvisor", after: "runtimeClassName: gvisor, nodeSelector: {runtime: runc}",
			code: finding.Stranded, says: []string{"runtime=gvisor of RuntimeClass gvisor"}},
	})
}

func TestVolumes(t *testing.T) {
	two := nodeYAML("a", hostKey+": a, pool: old, "+zoneKey+": z1") + nodeYAML("b", hostKey+": b, pool: new, "+zoneKey+": z2")
	onHost := func(volume, host string) string { return volumeYAML(volume, termYAML(hostKey, "In", host)) }
	withFields := func(metadata, spec string) string {
		return "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk, " + metadata + "}, spec: {" + spec + "}}\n"
	}
	bound := claimYAML("data", "disk")
	const mount = "template: {spec: {volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}"
	const web = "{kind: Deployment, metadata: {name: web}, spec: {" + mount + "}}"
	const toNew = "nodeSelector: {pool: new}"
	reserved := func(namespace string) string {
		return withFields("", "claimRef: {name: data, namespace: "+namespace+"}, nodeAffinity: {required: {nodeSelectorTerms: ["+termYAML(hostKey, "In", "a")+"]}}")
	}
	database := func(fields string) string {
		return "{kind: StatefulSet, metadata: {name: db}, spec: {volumeClaimTemplates: [{metadata: {name: data}}], " + fields + "}}"
	}
	perReplica := two + onHost("first", "b") + claimYAML("data-db-0", "first") + onHost("second", "a") + claimYAML("data-db-1", "second")
	zonal := nodePoolYAML("p", "") + volumeYAML("disk", termYAML(ebsZone, "In", "z1")) + bound
	entries := []Node{{Name: "a"}, {Name: "b"}}

	runAll(t, []judged{
		{name: "bound by the claim", objects: two + onHost("disk", "a") + bound, workload: web, fits: "a"},
		{name: "moved away from it", objects: two + onHost("disk", "a") + bound, workload: web, after: toNew, code: finding.Stranded,
			says: []string{"1 couldn't reach PersistentVolume disk, which needs (" + hostKey + " In [a])", "move the volume's data"}},
		{name: "bound by the volume", objects: two + reserved("default"), workload: web, fits: "a"},
		{name: "reserved in another namespace", objects: two + reserved("shop"), workload: web, fits: "a b"},
		{name: "the claim names another volume", objects: two + reserved("default") + claimYAML("data", "other"), workload: web, fits: "a b"},
		{name: "a placeholder", objects: two + onHost("disk", "$HOST") + bound, workload: web, fits: "a b"},
		{name: "not bound", objects: two + onHost("disk", "a"), workload: web, fits: "a b"},
		{name: "the kubelet checks it too", objects: two + onHost("disk", "a") + bound, workload: web, after: "nodeName: b", code: finding.Stranded},
		{name: "matchFields count for nothing", workload: web, fits: "a b",
			objects: two + volumeYAML("disk", "{matchFields: [{key: metadata.name, operator: In, values: [a]}]}") + bound},
		{name: "zone labels", workload: web, fits: "b unzoned",
			objects: two + nodeYAML("unzoned", "") + withFields("labels: {"+betaZoneKey+": z2__z3}", "") + bound},

		{name: "each replica keeps a node", objects: perReplica, workload: database("replicas: 2"), fits: "a b"},
		{name: "one replica loses its node", objects: perReplica, workload: database("replicas: 2"), after: toNew,
			code: finding.Stranded, says: []string{"PersistentVolume second"}},
		{name: "that replica is scaled away", objects: perReplica, workload: database(""), after: toNew, fits: "b"},
		{name: "ordinals start later", objects: perReplica, workload: database("ordinals: {start: 1}"), fits: "a"},
		{name: "a replica without a volume yet", objects: perReplica, workload: database("ordinals: {start: 1}, replicas: 2"), fits: "a b"},
		{name: "a template names the volume", objects: two + onHost("disk", "a"), fits: "a",
			workload: "{kind: StatefulSet, spec: {volumeClaimTemplates: [{metadata: {name: data}, spec: {volumeName: disk}}]}}"},
		{name: "an ephemeral claim names the volume", objects: two + onHost("disk", "a"), fits: "a",
			workload: "{spec: {template: {spec: {volumes: [{ephemeral: {volumeClaimTemplate: {spec: {volumeName: disk}}}}]}}}}"},
		{name: "a template hides a volume", objects: two + onHost("disk", "a") + bound, workload: database(mount), fits: "a b"},
		{name: "a replica's node is gone", objects: two + onHost("first", "c") + claimYAML("data-db-0", "first"),
			workload: database("replicas: 2"), code: finding.NoFit, says: []string{"PersistentVolume first"}},

		{name: "a pool makes a node in its zone", objects: zonal, workload: web, after: "nodeSelector: {" + zoneKey + ": z1}", fits: "p"},
		{name: "a pool makes no node in two zones", objects: zonal, workload: web, after: "nodeSelector: {" + zoneKey + ": z2}", code: finding.Stranded},
		{name: "an entry is the host", objects: onHost("disk", "a") + bound, entries: entries, workload: web, fits: "a"},
		{name: "any entry may have the host", objects: onHost("disk", "c") + bound, entries: entries, workload: web, fits: "a b"},
		{name: "a node is the host", objects: two + onHost("disk", "a") + bound, entries: []Node{{Name: "general"}}, workload: web, fits: "a"},
	})
}

func TestNotRelabelled(t *testing.T) {
	const oldEdge = "nodeSelector: {nodename: edge1}"
	const newEdge = "nodeSelector: {nodetype: edge}"
	done := nodeYAML("w2", "nodename: edge2, nodetype: edge, old: b, new: b")
	half := nodeYAML("w1", "nodename: edge1, old: a") + done
	runAll(t, []judged{
		{name: "a node is lost", objects: half, before: oldEdge, after: newEdge, fits: "w2",
			code: finding.NotRelabelled, says: []string{"would lose w1", "kubectl label nodes w1 nodetype=edge"}},
		{name: "a node is gained", objects: half,
			before: affinityYAML(termYAML("old", "NotIn", "a")), after: affinityYAML(termYAML("new", "NotIn", "a")), fits: "w1 w2",
			code: finding.NotRelabelled, says: []string{"would gain w1", "kubectl label nodes w1 new=a"}},
		{name: "a topologyKey", objects: half, before: spreadYAML("old", ""), after: spreadYAML("new", ""), fits: "w2",
			code: finding.NotRelabelled, says: []string{"kubectl label nodes w1 new=a"}},
		{name: "a pool", objects: nodePoolYAML("p", "metadata: {labels: {nodename: edge1}}") + done, before: oldEdge, after: newEdge, fits: "w2",
			code: finding.NotRelabelled, says: []string{"kubectl label nodes -l nodename=edge1 nodetype=edge # and add the label to the pool p"}},
		{name: "the last node is an error alone", objects: nodeYAML("w1", "nodename: edge1"), before: oldEdge, after: newEdge,
			code: finding.Stranded, says: []string{"kubectl label nodes w1 nodetype=edge"}},
		{name: "the pod never had the node", objects: half, before: "nodeSelector: {nodename: edge2}", after: newEdge, fits: "w2"},
		{name: "the node is lost in any case", objects: half, before: oldEdge, after: "nodeSelector: {nodetype: edge, old: b}", fits: "w2"},
		{name: "an entry is gained that needs no label", entries: []Node{{Name: "a", Labels: labels{betaZoneKey: "z1"}}, {Name: "b"}},
			before: spreadYAML(betaZoneKey, ""), after: spreadYAML(zoneKey, ""), fits: "a b"},
		{name: "a pool is lost to a volume's zone", fits: "w",
			objects:  nodePoolYAML("p", "") + nodeYAML("w", "new: a, "+zoneKey+": z1") + volumeYAML("disk", termYAML(zoneKey, "In", "z1")),
			workload: "{kind: StatefulSet, spec: {volumeClaimTemplates: [{spec: {volumeName: disk}}]}}",
			after:    affinityYAML(termYAML(zoneKey, "In", "z2") + "," + termYAML("new", "Exists", ""))},
		{name: "the node has another value", objects: nodeYAML("w1", "nodename: edge1, nodetype: core") + done, before: oldEdge, after: newEdge, fits: "w2"},
	})
}

func TestSpreadBlocked(t *testing.T) {
	open := nodeYAML("a", zoneKey+": a, pool: web, "+hostKey+": a")
	tainted := open + nodeYAML("b", zoneKey+": b, "+hostKey+": b", "gpu")
	zones := spreadYAML(zoneKey, "")
	hosts := spreadYAML(hostKey, "")
	const onWeb = "nodeSelector: {pool: web}, "
	const tolerating = "tolerations: [{key: gpu, operator: Exists}], "
	inZones := func(name, zones, more string) string {
		return nodePoolYAML(name, "spec: {requirements: [{key: "+zoneKey+", operator: In, values: ["+zones+"]}], "+more+"}")
	}
	gpuPool := inZones("gpu", "b, c", "taints: [{key: gpu, effect: NoSchedule}]")
	entries := []Node{{Name: "general"}, {Name: "gpu", Taints: []corev1.Taint{gpuTaint}}}
	blocked := finding.SpreadBlocked
	runAll(t, []judged{
		{name: "a tainted zone", objects: tainted, after: zones, fits: "a", code: blocked, says: []string{"counts b,", "nodeTaintsPolicy: Honor,"}},
		{name: "a tainted host", objects: tainted, after: hosts, fits: "a", code: blocked, says: []string{"counts b,"}},
		{name: "taints are honoured", objects: tainted, after: spreadYAML(zoneKey, "nodeTaintsPolicy: Honor"), fits: "a"},
		{name: "the taint is tolerated", objects: tainted, after: tolerating + zones, fits: "a b"},
		{name: "the selector leaves the zone out", objects: tainted, after: onWeb + zones, fits: "a"},
		{name: "the selector is ignored", objects: open + nodeYAML("b", zoneKey+": b"), after: onWeb + spreadYAML(zoneKey, "nodeAffinityPolicy: Ignore"),
			fits: "a", code: blocked, says: []string{"constraint nodeAffinityPolicy: Honor,"}},
		{name: "the zone has another node", objects: tainted + nodeYAML("c", zoneKey+": b"), after: zones, fits: "a c"},
		{name: "the node is in no zone", objects: open + nodeYAML("b", "", "gpu"), after: zones, fits: "a"},
		{name: "the taint passes", objects: open + nodeYAML("b", zoneKey+": b", corev1.TaintNodeNotReady), after: zones, fits: "a b"},
		{name: "it was blocked before", objects: tainted, before: zones, after: zones, fits: "a"},
		{name: "it was blocked under its old key", objects: nodeYAML("a", "old: a, new: a") + nodeYAML("b", "old: b, new: b", "gpu"),
			before: spreadYAML("old", ""), after: spreadYAML("new", ""), fits: "a"},
		{name: "it replaces a blocked one", objects: tainted, before: spreadYAML(zoneKey, "minDomains: 2"), after: zones, fits: "a", code: blocked},
		{name: "a removed toleration blocks it", objects: tainted, before: tolerating + zones, after: zones, fits: "a", code: blocked},
		{name: "a stranded pod gets no warning", objects: nodeYAML("a", "") + nodeYAML("b", zoneKey+": b", "gpu"), after: zones, code: finding.Stranded},

		{name: "a zone of a tainted pool", objects: inZones("web", "a, b", "") + gpuPool, after: zones, fits: "web", code: blocked, says: []string{"counts c,"}},
		{name: "a pool may make a node in any zone", objects: nodePoolYAML("web", "") + gpuPool + tainted, after: zones, fits: "web a"},
		{name: "a pool makes new hosts", objects: nodePoolYAML("web", "") + tainted, after: hosts, fits: "web a"},
		{name: "a node group has a size", objects: clusterConfigYAML("nodeGroups: [{name: web}, {name: gpu, taints: {gpu: NoSchedule}}]"),
			after: hosts, fits: "web", code: blocked, says: []string{"counts gpu,"}},
		{name: "the zones of entries are not known", entries: entries, after: zones, fits: "general"},
		{name: "entries are different hosts", entries: entries, after: hosts, fits: "general", code: blocked, says: []string{"counts gpu,"}},
	})
}
