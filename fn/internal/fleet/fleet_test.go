package fleet_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/fleet"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
)

func node(name, labels, allocatable string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Node, metadata: {name: %s, labels: {kubernetes.io/hostname: %[1]s, %s}}, status: {allocatable: {%s}}}\n",
		name, labels, allocatable)
}

// app takes the fields of its spec and of its pod spec in flow style, each with a comma after it.
func app(kind, name, fields, podFields, requests string) string {
	return fmt.Sprintf("---\n{apiVersion: apps/v1, kind: %s, metadata: {name: %s}, spec: {%s selector: {matchLabels: {app: %[2]s}}, "+
		"template: {metadata: {labels: {app: %[2]s}}, spec: {%[4]s containers: [{name: c, resources: {%s}}]}}}}\n", kind, name, fields, podFields, requests)
}

func livePod(kind, owner, node, podFields, requests string) string {
	return fmt.Sprintf("---\n{apiVersion: v1, kind: Pod, metadata: {name: %s-%s, namespace: default, labels: {app: %[1]s}, "+
		"ownerReferences: [{apiVersion: apps/v1, kind: %[3]s, name: %[1]s, controller: true}]}, "+
		"spec: {nodeName: %[2]s, %[4]s containers: [{name: c, resources: {%s}}]}, status: {phase: Running}}\n", owner, node, kind, podFields, requests)
}

func cpu(amount string) string { return "requests: {cpu: " + amount + "}" }

func runOn(cluster, spec, input string) engine.Result {
	config := "apiVersion: set-scheduling.fn/v1\nkind: SetScheduling\nmetadata: {name: test}\nspec: " + spec
	return engine.Run(engine.Request{
		Config: &engine.Input{Name: "config.yaml", Data: []byte(config)},
		Inputs: []engine.Input{{Name: "in.yaml", Data: []byte(input)}},
		Nodes:  []inventory.Argument{{Name: "cluster.yaml", Files: []engine.Input{{Name: "cluster.yaml", Data: []byte(cluster)}}}},
	})
}

// fleetCase wants one warning with some words, or with none no warning at all.
type fleetCase struct{ name, cluster, spec, input, words string }

func testFleet(t *testing.T, code string, cases []fleetCase) {
	for _, test := range cases {
		t.Run(test.name, func(t *testing.T) {
			got := runOn(test.cluster, test.spec, test.input)
			if test.words == "" {
				assert.Empty(t, got.Findings)
				return
			}
			require.Len(t, got.Findings, 1)
			assert.Equal(t, code, string(got.Findings[0].Code))
			assert.Contains(t, got.Findings[0].String(), test.words)
		})
	}
}

const (
	toNewPool  = "{nodeSelector: {pool: new}}"
	onlyAPI    = "{nodeSelector: {pool: new}, include: [{name: api}]}"
	onNewPool  = "nodeSelector: {pool: new},"
	fourCPUs   = "cpu: '4', memory: 8Gi, pods: '10'"
	autoscaler = "---\n{apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: {name: api}, " +
		"spec: {scaleTargetRef: {kind: Deployment, name: api}, minReplicas: %d, maxReplicas: 9}}\n"
	growingPool = "---\n{apiVersion: karpenter.sh/v1, kind: NodePool, metadata: {name: more}, spec: {template: {metadata: {labels: {pool: new}}, " +
		"spec: {requirements: [{key: topology.kubernetes.io/zone, operator: In, values: [east, west]}]}}}}\n"
)

func TestNoRoom(t *testing.T) {
	t.Parallel()
	old := node("old", "pool: old", "cpu: '64', memory: 256Gi, pods: '110', nvidia.com/gpu: '2'")
	one := old + node("new-1", "pool: new", fourCPUs)
	two := one + node("new-2", "pool: new", fourCPUs)
	api := func(replicas int, requests string) string {
		return app("Deployment", "api", fmt.Sprintf("replicas: %d,", replicas), "", requests)
	}
	job := func(name, requests string) string {
		return app("Job", name, "", "restartPolicy: Never,", requests)
	}
	batch := func(text string) string { return strings.ReplaceAll(text, "apps/v1", "batch/v1") }
	testFleet(t, "no-room", []fleetCase{
		{"exactly full", one, toNewPool, api(4, cpu("1")), ""},
		{"one replica too many", one, toNewPool, api(5, cpu("1")), "request cpu 5 in all, and cpu 4 is free"},
		{"two workloads together", one, toNewPool, api(3, cpu("1")) + app("StatefulSet", "db", "", "", cpu("1100m")), "Deployment/api: there is no room"},
		{"memory", one, toNewPool, api(3, "requests: {memory: 3Gi}"), "memory 9Gi in all, and memory 8Gi is free"},
		{"pod slots", one, toNewPool, api(11, ""), "pods 11"},
		{"a device", one, toNewPool, api(1, "limits: {nvidia.com/gpu: 1}"), "nvidia.com/gpu 1"},
		{"a limit stands for the request", one, toNewPool, api(1, "limits: {cpu: 5}"), "cpu 5"},
		{"a request below its limit", one, toNewPool, api(1, "limits: {cpu: 5}, requests: {cpu: 1}"), ""},
		{"a pod larger than any node", two, toNewPool, api(1, cpu("5")), "the pod requests cpu 5, and none of them has room"},
		{"a node takes only whole pods", two, toNewPool, api(3, cpu("2500m")), "each of its 3 pods requests cpu 2500m, and there is room for 2"},
		{"an init container", one, toNewPool, app("Deployment", "api", "", "initContainers: [{name: i, resources: {"+cpu("5")+"}}],", ""), "cpu 5"},
		{"a sidecar adds up", one, toNewPool,
			app("Deployment", "api", "", "initContainers: [{name: i, restartPolicy: Always, resources: {"+cpu("3")+"}}],", cpu("2")), "cpu 5"},
		{"a DaemonSet lands there", one, onlyAPI, api(4, cpu("1")) + app("DaemonSet", "logs", "", "", cpu("100m")), "cpu 3900m is free"},
		{"a DaemonSet of other nodes", one, onlyAPI, api(4, cpu("1")) + app("DaemonSet", "logs", "", "nodeSelector: {pool: old},", cpu("1")), ""},
		{"a workload that is there already", one, onlyAPI, api(2, cpu("1")) + app("Deployment", "db", "", onNewPool, cpu("3")), "Deployment/api:"},
		{"a workload that can go elsewhere", one, onlyAPI, api(2, cpu("1")) + app("Deployment", "db", "", "", cpu("3")), ""},
		{"a live pod stays", one + livePod("StatefulSet", "db", "new-1", "", cpu("3")), onlyAPI, api(2, cpu("1")), "cpu 1 is free"},
		{"a live pod may be preempted", one + livePod("StatefulSet", "db", "new-1", "", cpu("3")),
			"{nodeSelector: {pool: new}, priorityClassName: high, include: [{name: api}]}", api(2, cpu("1")), ""},
		{"a live pod ends", one + livePod("Job", "db", "new-1", "restartPolicy: Never,", cpu("3")), onlyAPI, api(2, cpu("1")), ""},
		{"a live pod is not counted twice", one + livePod("StatefulSet", "api", "new-1", "", cpu("3")), onlyAPI, app("StatefulSet", "api", "", "", cpu("3")), ""},
		{"live pods tell the count", two + livePod("StatefulSet", "api", "old", "", cpu("3")) + livePod("StatefulSet", "api", "new-1", "", cpu("3")) +
			livePod("StatefulSet", "api", "new-2", "", cpu("3")), onlyAPI, app("StatefulSet", "api", "", "", cpu("3")), "cpu 9"},
		{"an autoscaler may want fewer", one, toNewPool, api(9, cpu("1")) + fmt.Sprintf(autoscaler, 2), ""},
		{"an autoscaler's minimum", one, toNewPool, api(1, cpu("1")) + fmt.Sprintf(autoscaler, 5), "cpu 5"},
		{"no replicas", one, toNewPool, api(0, cpu("9")), ""},
		{"jobs take turns", one, toNewPool, batch(job("a", cpu("3")) + job("b", cpu("3"))), ""},
		{"a job that never fits", one, toNewPool, batch(job("a", cpu("5"))), "cpu 5"},
		{"a workload that is given twice", one, toNewPool, api(3, cpu("1")) + api(3, cpu("1")), ""},
		{"two environments", one, toNewPool, strings.Replace(api(3, cpu("1")), "name: api}", "name: api, namespace: shop-dev}", 1) +
			strings.Replace(api(3, cpu("1")), "name: api}", "name: api, namespace: shop-prod}", 1), ""},
		{"it had no room before", one, toNewPool, api(70, cpu("1")), ""},
		{"a pool can grow", one + growingPool, toNewPool, api(5, cpu("1")), ""},
		{"Karpenter made the node", old + node("new-1", "pool: new, karpenter.sh/nodepool: more", fourCPUs), toNewPool, api(5, cpu("1")), ""},
		{"the cluster autoscaler runs", one + livePod("StatefulSet", "cluster-autoscaler", "old", "", ""), onlyAPI, api(5, cpu("1")), ""},
		{"a node's size is not known", one + node("new-2", "pool: new", ""), toNewPool, api(5, cpu("1")), ""},
		{"a node's memory is not known", old + node("new-1", "pool: new", "cpu: '4'"), toNewPool, api(1, "requests: {memory: 9Gi}"), ""},
		{"a variable gives the request", one, toNewPool, api(5, "limits: {cpu: 2}, requests: {cpu: '${CPU}'}"), ""},
		{"a live pod gives way to any other", one + livePod("StatefulSet", "spare", "new-1", "priority: -10,", cpu("3")), onlyAPI, api(2, cpu("1")), ""},
		{"a live pod ends, and a like one stays", one + livePod("Job", "task", "new-1", "restartPolicy: Never,", cpu("3")) +
			livePod("StatefulSet", "db", "new-1", "", cpu("3")), onlyAPI, api(2, cpu("1")), "cpu 1 is free"},
		{"a live pod stays, and a like one ends", one + livePod("StatefulSet", "db", "old", "", cpu("3")) +
			livePod("Job", "task", "new-1", "restartPolicy: Never,", cpu("3")), onlyAPI, api(2, cpu("1")), ""},
		{"a DaemonSet has no room itself", one + livePod("StatefulSet", "db", "new-1", "", cpu("3")), onlyAPI,
			api(1, cpu("1")) + app("DaemonSet", "logs", "", "", cpu("2")) + app("StatefulSet", "db", "", "", cpu("3")), ""},
		{"a live pod stays on a node that has lost its label", one + livePod("StatefulSet", "db", "old", onNewPool, cpu("3")), onlyAPI,
			api(2, cpu("1")) + app("StatefulSet", "db", "", onNewPool, cpu("3")), ""},
		{"a live pod has yet to follow its input", one + livePod("StatefulSet", "db", "old", "", cpu("3")), onlyAPI,
			api(2, cpu("1")) + app("StatefulSet", "db", "", onNewPool, cpu("3")), "cpu 5"},
		{"a live pod is on a node that is not given", one + livePod("StatefulSet", "db", "gone", onNewPool, cpu("3")), onlyAPI,
			api(2, cpu("1")) + app("StatefulSet", "db", "", onNewPool, cpu("3")), ""},
		{"an input takes its live pods away", one + livePod("StatefulSet", "db", "new-1", "", cpu("3")), onlyAPI,
			api(2, cpu("1")) + app("StatefulSet", "db", "replicas: 0,", "", cpu("3")), ""},
		{"a rollout has a pod to spare", one + livePod("Deployment", "api", "old", "", cpu("3")) + livePod("Deployment", "api", "new-1", "", cpu("2")),
			onlyAPI, app("Deployment", "api", "", "", cpu("3")), ""},
		{"the pods only restart, and others were waiting before", one + livePod("StatefulSet", "api", "new-1", onNewPool, cpu("3")),
			"{tolerations: [{key: a, operator: Exists}], include: [{name: api}]}",
			app("StatefulSet", "api", "", onNewPool, cpu("3")) + app("StatefulSet", "db", "", onNewPool, cpu("3")), ""},
		{"the pods only restart, and their input asks for more", one + livePod("StatefulSet", "api", "new-1", onNewPool, cpu("3")),
			"{tolerations: [{key: a, operator: Exists}]}", app("StatefulSet", "api", "", onNewPool, cpu("5")), ""},
		{"a request beyond all measure", one, toNewPool, api(1, cpu("1e999999999")), ""},
	})
}

func TestPoolLoad(t *testing.T) {
	t.Parallel()
	cluster := node("old-1", "pool: old", fourCPUs) + node("old-2", "pool: old", fourCPUs) + node("new", "pool: new", "cpu: '10'") +
		livePod("StatefulSet", "api", "old-1", "", cpu("2")) + livePod("StatefulSet", "db", "old-2", "", cpu("1"))
	got := runOn(cluster, onlyAPI, app("StatefulSet", "api", "replicas: 1,", "", cpu("2"))+app("DaemonSet", "logs", "", "", cpu("500m")))
	assert.Equal(t, []fleet.PoolLoad{
		{
			Pool: "pool=old", Nodes: 2, CPU: fleet.Share{Before: 0.5, After: 0.25, IsKnown: true},
			Memory: fleet.Share{IsKnown: true}, Pods: fleet.Share{Before: 0.2, After: 0.15, IsKnown: true},
		},
		{Pool: "pool=new", Nodes: 1, CPU: fleet.Share{Before: 0.05, After: 0.25, IsKnown: true}},
	}, got.Loads)
}

func TestReplicasBlocked(t *testing.T) {
	t.Parallel()
	const host, zone = "kubernetes.io/hostname", "topology.kubernetes.io/zone"
	three := node("a", "pool: new, "+zone+": east", "") + node("b", "pool: new, "+zone+": west", "") + node("c", "pool: old, "+zone+": east", "")
	apart := func(key, more string) string {
		return "affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{topologyKey: " + key + ", " + more + "}]}},"
	}
	const own = "labelSelector: {matchLabels: {app: api}},"
	api := func(replicas int, fields, podFields string) string {
		return app("Deployment", "api", fmt.Sprintf("replicas: %d, %s", replicas, fields), podFields, "")
	}
	live := func(node string) string { return livePod("Deployment", "api", node, "", "") }
	byHost := "{" + apart(host, "") + "}"
	const onOld = "nodeSelector: {pool: old},"
	testFleet(t, "replicas-blocked", []fleetCase{
		{"the new pool has fewer hosts", three, toNewPool, api(3, "", apart(host, own)), "its nodes have 2 (a, b) for 3 replicas"},
		{"the config adds the term", three, "{" + apart(zone, "") + "}", api(3, "", ""), "2 (east, west) for 3 replicas"},
		{"a StatefulSet", three, toNewPool, app("StatefulSet", "api", "replicas: 3,", apart(host, own), ""), "for 3 replicas"},
		{"it was blocked before", three, toNewPool, api(4, "", apart(host, own)), ""},
		{"the term is about other pods", three, toNewPool, api(3, "", apart(host, "labelSelector: {matchLabels: {app: db}}")), ""},
		{"the term is about another namespace", three, toNewPool, api(3, "", apart(host, own+"namespaces: [shop]")), ""},
		{"a node in no domain takes any number", three + node("d", "pool: new", ""), "{" + apart(zone, "") + "}", api(3, "", ""), ""},
		{"a pool makes more hosts", three + growingPool, toNewPool, api(3, "", apart(host, own)), ""},
		{"a pool makes no more zones", three + growingPool, "{" + apart(zone, "") + "}", api(3, "", ""), "for 3 replicas"},
		{"an entry stands for many hosts", three, "{nodeSelector: {pool: new}, nodes: [{name: e, labels: {pool: new, " + host + ": e}}]}",
			api(4, "", apart(host, own)), ""},
		{"a nodeName bypasses the term", three, byHost, api(2, "", "nodeName: a,"), ""},
		{"the term may be about other namespaces", three, toNewPool,
			api(3, "", apart(host, own+"namespaceSelector: {matchExpressions: [{key: team, operator: DoesNotExist}]}")), ""},
		{"the term is about all namespaces", three, toNewPool, api(3, "", apart(host, own+"namespaceSelector: {}")), "for 3 replicas"},
		{"an autoscaler may want fewer", three, toNewPool, api(3, "", apart(host, own)) + fmt.Sprintf(autoscaler, 1), ""},

		{"no host is spare", three, byHost, api(3, "", ""), "the rollout waits for ever"},
		{"a host is spare", three, byHost, api(2, "", ""), ""},
		{"any edit starts the rollout", three, "{priorityClassName: high}", api(3, "", apart(host, own)), "the rollout waits for ever"},
		{"no edit starts none", three, "{}", api(3, "", apart(host, own)), ""},
		{"one pod may be down", three, byHost, api(3, "strategy: {rollingUpdate: {maxUnavailable: 1}},", ""), ""},
		{"a quarter of four is one", three + node("d", "", ""), byHost, api(4, "", ""), ""},
		{"none of four", three + node("d", "", ""), byHost, api(4, "strategy: {rollingUpdate: {maxUnavailable: 0%}},", ""), "waits for ever"},
		{"Recreate", three, byHost, api(3, "strategy: {type: Recreate},", ""), ""},
		{"a StatefulSet replaces a pod in place", three, byHost, app("StatefulSet", "api", "replicas: 3,", "", ""), ""},
		{"the term spares other revisions", three, "{" + apart(host, own+"matchLabelKeys: [pod-template-hash]") + "}", api(3, "", ""), ""},
		{"the old pods may be elsewhere", three, toNewPool, api(2, "", apart(host, own)), ""},
		{"the old pods are elsewhere", three + live("a") + live("c"), toNewPool, api(2, "", apart(host, own)), ""},
		{"the old pods are in the way", three + live("a") + live("b"), toNewPool, api(2, "", apart(host, own)), "waits for ever"},
		{"there are no old pods", three + livePod("StatefulSet", "db", "a", apart(host, own), ""),
			"{include: [{name: api}], " + apart(host, "") + "}", api(3, "", ""), ""},
		{"an old pod of another pool is in the zone", node("a", "pool: new, "+zone+": east", "") + node("c", "pool: old, "+zone+": east", ""),
			"{nodeSelector: {pool: new}, remove: {nodeLabels: [pool]}}", api(1, "", onOld+apart(zone, own)), "waits for ever"},
	})
}

func TestAgentLeftBehind(t *testing.T) {
	t.Parallel()
	cluster := node("old", "pool: old", "") +
		"---\n{apiVersion: v1, kind: Node, metadata: {name: new, labels: {pool: new}}, spec: {taints: [{key: apps, value: shop, effect: NoSchedule}]}}\n"
	const (
		toleration = "tolerations: [{key: apps, operator: Exists}],"
		move       = "{nodeSelector: {pool: new}, " + toleration + " include: [{name: api}]}"
		onOld      = "nodeSelector: {pool: old},"
		socket     = "volumes: [{name: s, hostPath: {path: /var/lib/kubelet/plugins/disk.csi.example.com/}}],"
		volume     = "---\n{apiVersion: v1, kind: PersistentVolume, metadata: {name: disk}, spec: {claimRef: {name: data}, csi: {driver: disk.csi.example.com}}}\n"
		claim      = "volumes: [{name: v, persistentVolumeClaim: {claimName: data}}],"

		onOldVolume  = "nodeAffinity: {required: {nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [old]}]}]}}, "
		oldNamespace = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: old, annotations: {openshift.io/node-selector: pool=old}}}\n"
	)
	inOldNamespace := func(text string) string {
		return strings.Replace(text, "metadata: {name:", "metadata: {namespace: old, name:", 1)
	}
	api := app("Deployment", "api", "", "", "")
	withClaim := app("Deployment", "api", "", claim, "")
	agent := func(name, podFields string) string { return app("DaemonSet", name, "", podFields, "") }
	testFleet(t, "agent-left-behind", []fleetCase{
		{"it lacks the toleration", cluster, move, api + agent("logs", ""),
			"DaemonSet/logs: it cannot follow Deployment/api to their nodes (1 of 2: new); give it the toleration for apps=shop:NoSchedule alone"},
		{"it has the toleration", cluster, move, api + agent("logs", toleration), ""},
		{"it gets the toleration", cluster, "{" + toleration + " rules: [{include: [{name: api}], nodeSelector: {pool: new}}]}", api + agent("logs", ""), ""},
		{"it is not meant for those nodes", cluster, move, api + agent("logs", onOld), ""},
		{"the pods may stay", cluster, "{" + toleration + " include: [{name: api}]}", api + agent("logs", ""), ""},
		{"the pods had moved before", cluster, "{priorityClassName: high}", app("Deployment", "api", "", onNewPool+toleration, "") + agent("logs", ""), ""},
		{"it only runs in the cluster", cluster + livePod("DaemonSet", "logs", "old", "", ""), move, api, "DaemonSet/logs: it cannot follow"},
		{"its live pods hide an affinity", cluster + node("other", "", "") + livePod("DaemonSet", "gpus", "old", "", ""), move, api, ""},
		{"its live pod is there from before the taint", cluster + livePod("DaemonSet", "logs", "old", "", "") + livePod("DaemonSet", "logs", "new", "", ""),
			move, api, ""},
		{"the same, with an input", cluster + livePod("DaemonSet", "logs", "old", "", "") + livePod("DaemonSet", "logs", "new", "", ""),
			move, api + agent("logs", ""), ""},
		{"its next revision has the toleration", cluster + node("other", "", "") + livePod("DaemonSet", "logs", "old", "", "") +
			livePod("DaemonSet", "logs", "other", toleration, ""), move, api, ""},
		{"a namesake in another namespace follows", cluster + livePod("DaemonSet", "logs", "old", "", "") +
			strings.Replace(livePod("DaemonSet", "logs", "new", onNewPool+toleration, ""), "namespace: default", "namespace: edge", 1),
			move, api, "DaemonSet/logs: it cannot follow"},
		{"its Namespace selects other nodes", cluster + oldNamespace, move, api + inOldNamespace(agent("logs", "")), ""},
		{"the same, and it has the toleration", cluster + oldNamespace, move, api + inOldNamespace(agent("logs", toleration)), ""},
		{"its own volume keeps it from those nodes", cluster + strings.Replace(volume, "csi:", onOldVolume+"csi:", 1), move,
			api + agent("logs", toleration+claim), ""},
		{"a bound volume's driver", cluster + volume, move, withClaim + agent("disks", socket), "volumes of disk.csi.example.com cannot be mounted; give it"},
		{"a driver that selects other nodes", cluster + volume, move, withClaim + agent("disks", onOld+socket), "cannot be mounted; widen"},
		{"a driver that the pod does not use", cluster + volume, move, api + agent("disks", onOld+socket), ""},
		{"each pool has its own copy of the driver", cluster + volume, move,
			withClaim + agent("disks", onOld+socket) + agent("new-disks", onNewPool+toleration+socket), ""},
	})
}
