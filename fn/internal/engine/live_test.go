package engine_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/setscheduling/set-scheduling/fn/internal/engine"
	"github.com/setscheduling/set-scheduling/fn/internal/explain"
	"github.com/setscheduling/set-scheduling/fn/internal/finding"
	"github.com/setscheduling/set-scheduling/fn/internal/inventory"
)

const (
	liveNodes = "{apiVersion: v1, kind: Node, metadata: {name: old, labels: {pool: old}}}\n---\n" +
		"{apiVersion: v1, kind: Node, metadata: {name: new, labels: {pool: new}}}\n"
	toNewPool = "{nodeSelector: {pool: new}}"
	// defaultTolerations are those that the API server gives every pod.
	defaultTolerations = "{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}, " +
		"{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}"
	daemonPin = "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: " +
		"{nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: [old]}]}]}}}"
	hostData = "containers: [{name: c, volumeMounts: [{name: data, mountPath: /data}]}], volumes: [{name: data, hostPath: {path: /srv/data}}]"
)

// livePod is a pod of a dump, which runs on the node old in the namespace shop unless its fields say otherwise.
type livePod struct {
	// owner reads "apps/v1 StatefulSet db". The other texts are the insides of flow mappings.
	owner, labels, metadata, spec, phase string
}

func dumpOf(pods ...livePod) string {
	var text strings.Builder
	for i, pod := range pods {
		metadata := fmt.Sprintf("name: pod-%d, uid: u%[1]d, namespace: shop, labels: {%s}", i, pod.labels)
		if owner := strings.Fields(pod.owner); len(owner) == 3 {
			metadata += fmt.Sprintf(", ownerReferences: [{apiVersion: %s, kind: %s, name: %s, controller: true}]", owner[0], owner[1], owner[2])
		}
		const admitted = "nodeName: old, containers: [{name: c, image: web}], priority: 0, preemptionPolicy: PreemptLowerPriority, " +
			"schedulerName: default-scheduler, tolerations: [" + defaultTolerations + "]"
		fmt.Fprintf(&text, "---\n{apiVersion: v1, kind: Pod, metadata: %s, spec: %s, status: {phase: %s}}\n",
			overlaid(metadata, pod.metadata), overlaid(admitted, pod.spec), pod.phase)
	}
	return text.String()
}

// overlaid is a mapping whose second entries take the place of the first.
func overlaid(first, second string) string { return "{<<: {" + first + "}, " + second + "}" }

func ofDeployment(name, labels string) livePod {
	return livePod{owner: "apps/v1 ReplicaSet " + name + "-6d4b7c9f8", labels: "pod-template-hash: 6d4b7c9f8, " + labels}
}

func ofStatefulSet(name, labels string) livePod {
	return livePod{owner: "apps/v1 StatefulSet " + name, labels: labels}
}

func dbWith(spec string) livePod {
	return livePod{owner: "apps/v1 StatefulSet db", labels: "app: db, controller-revision-hash: db-1", spec: spec}
}

func agentWith(spec string) livePod {
	return livePod{owner: "apps/v1 DaemonSet logs", spec: daemonPin + ", " + spec}
}

func runWithDump(t testing.TB, spec, input, dump string) outcome {
	t.Helper()
	file := engine.Input{Name: "cluster.yaml", Data: []byte(liveNodes + dump)}
	return runRequest(t, engine.Request{Config: configFile(spec), Nodes: []inventory.Argument{{Name: file.Name, Files: []engine.Input{file}}}}, input)
}

// liveNames lists the owners in the dump that a run warns of.
func liveNames(t testing.TB, spec, input, dump string) string {
	t.Helper()
	result := runWithDump(t, spec, input, dump)
	require.NotEqual(t, finding.ExitBadInput, result.ExitCode, result.messages())
	var names []string
	for _, f := range result.Findings {
		if f.File == "cluster.yaml" && f.Code == finding.Unreached && f.Severity == finding.Warning {
			names = append(names, f.Resource.String())
		}
	}
	return strings.Join(names, " ")
}

func TestLivePodsAreNamedByTheirOwner(t *testing.T) {
	const gone = "deletionTimestamp: '2026-01-01T00:00:00Z'"
	job := func(name, phase, spec string) livePod {
		return livePod{owner: "batch/v1 Job " + name, phase: phase, spec: spec}
	}
	object := func(kind, name, owner string) string {
		return "---\n{apiVersion: apps/v1, kind: " + kind + ", spec: {}, metadata: {name: " + name + ", namespace: shop, ownerReferences: [" + owner + "]}}\n"
	}
	for name, test := range map[string]struct{ dump, want string }{
		"replicas and revisions": {
			dumpOf(ofDeployment("api", ""), ofDeployment("api", ""), livePod{owner: "apps/v1 ReplicaSet api-55f", labels: "pod-template-hash: 55f"}),
			"Deployment/api",
		},
		"one name in two namespaces": {dumpOf(dbWith(""), livePod{owner: "apps/v1 StatefulSet db", metadata: "namespace: blog"}), "StatefulSet/db StatefulSet/db"},
		"a Rollout":                  {dumpOf(livePod{owner: "apps/v1 ReplicaSet api-7c9", labels: "rollouts-pod-template-hash: 7c9"}), "Rollout/api"},
		"a ReplicaSet by itself":     {dumpOf(livePod{owner: "apps/v1 ReplicaSet api-blue"}), "ReplicaSet/api-blue"},
		"a DeploymentConfig": {
			dumpOf(livePod{owner: "v1 ReplicationController api-3", metadata: "annotations: {openshift.io/deployment-config.name: api}"}),
			"DeploymentConfig/api",
		},
		"an operator's pod":            {dumpOf(livePod{owner: "postgresql.cnpg.io/v1 Cluster db"}), "Cluster/db"},
		"bare pods":                    {dumpOf(livePod{}, livePod{metadata: "generateName: task-"}, livePod{metadata: "generateName: task-"}), "Pod/pod-0 Pod/task-"},
		"a pod's pod":                  {dumpOf(livePod{owner: "sparkoperator.k8s.io/v1beta2 SparkApplication pi"}, livePod{owner: "v1 Pod pod-0"}), "SparkApplication/pi"},
		"a pending pod":                {dumpOf(livePod{owner: "apps/v1 StatefulSet db", spec: "nodeName: null", phase: "Pending"}), "StatefulSet/db"},
		"a Job with a date":            {dumpOf(job("migrate-20260131", "Running", "")), "Job/migrate-20260131"},
		"a CronJob between its runs":   {dumpOf(job("backup-29450000", "Succeeded", ""), job("backup-29450060", "Failed", "")), "CronJob/backup"},
		"a CronJob that is right now":  {dumpOf(job("backup-29450000", "Succeeded", ""), job("backup-29450060", "Succeeded", "nodeSelector: {pool: new}")), ""},
		"finished pods":                {dumpOf(job("migrate", "Succeeded", ""), livePod{phase: "Failed"}), ""},
		"the last of an old revision":  {dumpOf(dbWith("nodeSelector: {pool: new}"), livePod{owner: "apps/v1 StatefulSet db", metadata: gone}), ""},
		"a revision that is not right": {dumpOf(dbWith("nodeSelector: {pool: new}"), dbWith("")), "StatefulSet/db"},
		"static pods":                  {dumpOf(livePod{owner: "v1 Node old"}, livePod{metadata: "annotations: {kubernetes.io/config.mirror: x}"}), ""},
		"owners in the dump": {
			dumpOf(ofDeployment("api", "")) + object("Deployment", "api", "{apiVersion: example.com/v1, kind: App, name: shop}"), "App/shop",
		},
		"a circle of owners": {dumpOf(dbWith("")) + object("StatefulSet", "db", "{apiVersion: apps/v1, kind: StatefulSet, name: db}"), "StatefulSet/db"},
	} {
		assert.Equal(t, test.want, liveNames(t, toNewPool, deployment(""), test.dump), name)
	}
}

func TestOnlyOwnersThatTheConfigWouldChangeAreNamed(t *testing.T) {
	const (
		spread     = "topologySpreadConstraints: [{maxSkew: 1, topologyKey: pool, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: [controller-revision-hash]%s}]"
		merged     = ", labelSelector: {matchLabels: {app: db}, matchExpressions: [{key: controller-revision-hash, operator: In, values: [db-1]}]}"
		notReady   = "{tolerations: [{key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: %d}]}"
		oldLabel   = "nodeSelector: {nodename: caas_worker1}"
		namespace  = "---\n{apiVersion: v1, kind: Namespace, metadata: {name: shop, labels: {tier: gold}}}\n"
		controller = "---\n{apiVersion: apps/v1, kind: StatefulSet, spec: {}, metadata: {name: db, namespace: shop, %s}}\n"
	)
	moving := func(more string) string { return "{nodeSelector: {pool: new}, " + more + "}" }
	db := dumpOf(dbWith(""))
	for name, test := range map[string]struct {
		spec, dump string
		isNamed    bool
	}{
		"it is right":                {toNewPool, dumpOf(dbWith("nodeSelector: {pool: new}")), false},
		"the workload wins":          {moving("onConflict: keep"), dumpOf(dbWith("nodeSelector: {pool: old}")), false},
		"a conflict":                 {moving("onConflict: fail"), dumpOf(dbWith("nodeSelector: {pool: old}")), true},
		"excluded by kind":           {moving("exclude: [{kind: StatefulSet}]"), db, false},
		"excluded by namespace":      {moving("exclude: [{namespace: shop}]"), db, false},
		"excluded by labels":         {moving("exclude: [{labelSelector: app=db}]"), db, false},
		"excluded by its own labels": {moving("exclude: [{labelSelector: own=x}]"), db + fmt.Sprintf(controller, "labels: {own: x}"), false},
		"others are excluded":        {moving("exclude: [{labelSelector: app=web}, {path: vendor}, {image: redis}, {replicas: '>1'}]"), db, true},
		"included by image":          {moving("include: [{image: web}]"), db, true},
		"only a path is included":    {moving("include: [{path: '*'}]"), db, false},
		"its namespace is included":  {moving("include: [{namespaceLabelSelector: tier=gold}]"), db + namespace, true},
		"its namespace is not known": {moving("include: [{namespaceLabelSelector: tier=gold}]"), db, false},
		"a rule for others":          {"{rules: [{include: [{name: web}], nodeSelector: {pool: new}}]}", db, false},
		"a rule for it":              {"{rules: [{include: [{name: db}], nodeSelector: {pool: new}}]}", db, true},
		"its pods opt out":           {toNewPool, dumpOf(livePod{owner: "apps/v1 StatefulSet db", metadata: "annotations: {set-scheduling.fn/skip: 'true'}"}), false},
		"it opts out":                {toNewPool, db + fmt.Sprintf(controller, "annotations: {set-scheduling.fn/skip: 'true'}"), false},
		"accepted":                   {moving("accept: [{code: unreached}]"), db, false},
		"accepted by its pods":       {moving("accept: [{code: unreached, include: [{podLabelSelector: app=db}]}]"), db, false},
		"accepted by the dump":       {moving("accept: [{code: unreached, include: [{path: cluster.yaml}]}]"), db, false},
		"another is accepted":        {moving("accept: [{code: unreached, include: [{name: other}]}]"), db, true},

		"a default beside admission's": {"{defaults: {tolerations: [{key: spot, operator: Exists}]}}", db, true},
		"what admission adds anyway":   {fmt.Sprintf(notReady, 300), db, false},
		"another time than that":       {fmt.Sprintf(notReady, 60), db, true},
		"nothing to remove":            {"{remove: {tolerations: ['*'], fields: [nodeName, schedulerName]}}", db, false},
		"a spread that it has":         {"{" + fmt.Sprintf(spread, "") + "}", dumpOf(dbWith(fmt.Sprintf(spread, merged))), false},
		"a spread that it lacks":       {"{" + fmt.Sprintf(spread, "") + "}", db, true},
		"data, and no pin":             {toNewPool, dumpOf(dbWith(hostData)), true},
		"data under a pin":             {toNewPool, dumpOf(dbWith("nodeSelector: {kubernetes.io/hostname: old, pool: old}, " + hostData)), false},

		"a DaemonSet":                   {toNewPool, dumpOf(agentWith("")), true},
		"a node agent":                  {toNewPool, dumpOf(agentWith("tolerations: [{operator: Exists}]")), false},
		"a DaemonSet inside its terms":  {"{" + required(on("pool", "In", "old")) + "}", dumpOf(agentWith("")), false},
		"a DaemonSet outside its terms": {"{" + required(on("pool", "In", "new")) + "}", dumpOf(agentWith("")), true},

		"nothing is asked":           {"{}", db, false},
		"an old label":               {"{}", dumpOf(dbWith(oldLabel)), true},
		"an old label that is held":  {"{}", dumpOf(dbWith(oldLabel + ", " + hostData)), true},
		"an old label of no mapping": {"{}", dumpOf(dbWith("nodeSelector: {nodename: '1'}")), true},
		"an old label, excluded":     {"{exclude: [{name: db}]}", dumpOf(dbWith(oldLabel)), false},
	} {
		assert.Equal(t, test.isNamed, liveNames(t, test.spec, deployment(""), test.dump) != "", name)
	}
}

func TestInputsDescribeLivePods(t *testing.T) {
	workload := func(kind, metadata string) string {
		return "apiVersion: apps/v1\nkind: " + kind + "\nmetadata:\n  " + metadata + "\nspec: {template: {spec: {containers: [{name: c}]}}}\n"
	}
	custom := func(apiVersion, kind, name, spec string) string {
		return "{apiVersion: " + apiVersion + ", kind: " + kind + ", metadata: {name: " + name + ", namespace: shop}, spec: {" + spec + "}}"
	}
	flux := func(name, chart, more string) string {
		return "{apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: " + name + ", namespace: flux-system}, " +
			"spec: {targetNamespace: shop, chart: {spec: {chart: " + chart + "}}, " + more + "}}"
	}
	argo := func(source string) string {
		return "{apiVersion: argoproj.io/v1alpha1, kind: Application, metadata: {name: store, namespace: argocd}, " +
			"spec: {destination: {namespace: shop}, source: {repoURL: 'https://example.com/other', " + source + "}}}"
	}
	const instance, managedBy = "app.kubernetes.io/instance: ", "app.kubernetes.io/managed-by: "
	inBlog := func(pod livePod) livePod {
		pod.metadata = "namespace: blog"
		return pod
	}
	tracked := func(id string) livePod {
		return livePod{owner: "apps/v1 StatefulSet db", metadata: "annotations: {argocd.argoproj.io/tracking-id: '" + id + "'}"}
	}
	type pods = []livePod
	for name, test := range map[string]struct {
		input             string
		described, others pods
	}{
		"a namespace": {
			workload("Deployment", "name: api\n  namespace: shop"),
			pods{ofDeployment("api", ""), {owner: "apps/v1 ReplicaSet api-7c9", labels: "rollouts-pod-template-hash: 7c9"}},
			pods{inBlog(ofDeployment("api", "")), ofDeployment("api-v2", ""), ofStatefulSet("api", "")},
		},
		"no namespace":    {workload("StatefulSet", "name: db"), pods{dbWith(""), inBlog(dbWith(""))}, pods{ofStatefulSet("db2", "")}},
		"a printed name":  {workload("StatefulSet", "name: db-${ENV}"), pods{ofStatefulSet("db-prod", "")}, pods{ofStatefulSet("cache-prod", "")}},
		"an unknown name": {workload("StatefulSet", "name: '{{ name }}'"), nil, pods{dbWith("")}},
		"a generated name": {
			"{apiVersion: batch/v1, kind: Job, metadata: {generateName: seed-}, spec: {template: {spec: {containers: [{name: c}]}}}}",
			pods{{owner: "batch/v1 Job seed-x7k2p"}}, pods{{owner: "batch/v1 Job other-x7k2p"}},
		},
		"a CronJob": {
			custom("batch/v1", "CronJob", "backup", "jobTemplate: {spec: {template: {spec: {containers: [{name: c}]}}}}"),
			pods{{owner: "batch/v1 Job backup-29450000"}}, pods{{owner: "batch/v1 Job backup-all-29450000"}},
		},
		"an unknown chart": {
			flux("mail", "no-such-chart", "releaseName: post"),
			pods{
				ofDeployment("smtp", instance+"post"), ofDeployment("imap", "release: post"), ofDeployment("post", ""),
				ofDeployment("spam", "helm.toolkit.fluxcd.io/name: mail, helm.toolkit.fluxcd.io/namespace: flux-system"),
			},
			pods{
				inBlog(ofDeployment("smtp", instance+"post")), ofDeployment("post-office", ""), ofDeployment("post", instance+"other"),
				ofDeployment("spam", "helm.toolkit.fluxcd.io/name: mail, helm.toolkit.fluxcd.io/namespace: other"),
			},
		},
		"a chart that names no release": {
			flux("podinfo", "podinfo", ""), pods{ofDeployment("shop-podinfo", "")}, pods{ofStatefulSet("shop-podinfo", ""), ofDeployment("shop", "")},
		},
		"a release with a printed name": {
			flux("'${ENV}'", "no-such-chart", ""),
			pods{ofDeployment("a", "helm.sh/chart: no-such-chart-1.2.0"), ofDeployment("prod-no-such-chart", instance+"prod")},
			pods{ofDeployment("a", "helm.sh/chart: other-1.2.0, "+instance+"prod")},
		},
		"a chart's custom resources": {
			flux("watch", "kube-prometheus-stack", "releaseName: watch"),
			pods{
				ofDeployment("watch-grafana", instance+"watch"),
				ofStatefulSet("prometheus-watch-kube-prometheus-stac-prometheus", "operator.prometheus.io/name: watch-kube-prometheus-stac-prometheus"),
			},
			pods{ofStatefulSet("prometheus-main", "operator.prometheus.io/name: main")},
		},
		"a chart of Argo CD": {
			argo("chart: no-such-chart, helm: {releaseName: post}"),
			pods{ofDeployment("a", instance+"post"), ofDeployment("b", instance+"store"), tracked("store:apps/StatefulSet:shop/db")},
			pods{inBlog(ofDeployment("a", instance+"store")), tracked("other:apps/StatefulSet:shop/db")},
		},
		"another repository of Argo CD": {
			argo("path: store"),
			pods{ofDeployment("a", instance+"store"), ofDeployment("b", "argocd.argoproj.io/instance: argocd_store")},
			pods{ofDeployment("a", "argocd.argoproj.io/instance: team_store")},
		},
		"another repository of Flux": {
			custom("kustomize.toolkit.fluxcd.io/v1", "Kustomization", "store", "path: ./store, sourceRef: {kind: GitRepository, name: other}"),
			pods{ofDeployment("a", "kustomize.toolkit.fluxcd.io/name: store, kustomize.toolkit.fluxcd.io/namespace: shop")},
			pods{ofDeployment("store", "")},
		},
		"Prometheus": {
			custom("monitoring.coreos.com/v1", "Prometheus", "main", ""),
			pods{ofStatefulSet("prometheus-main", ""), ofStatefulSet("prometheus-main-shard-1", managedBy+"prometheus-operator")},
			pods{
				inBlog(ofStatefulSet("prometheus-main", "")), ofStatefulSet("prometheus-other", managedBy+"prometheus-operator"),
				ofDeployment("main-api", "branch: main"), ofStatefulSet("alertmanager-main", managedBy+"prometheus-operator, "+instance+"main, app.kubernetes.io/name: alertmanager"),
			},
		},
		"Strimzi": {
			custom("kafka.strimzi.io/v1beta2", "Kafka", "kafka", "kafka: {}"),
			pods{{owner: "core.strimzi.io/v1beta2 StrimziPodSet kafka-brokers"}, ofDeployment("kafka-entity-operator", "strimzi.io/cluster: kafka")},
			pods{ofDeployment("kafka-ui", "app.kubernetes.io/name: kafka-ui, "+instance+"kafka")},
		},
		"CloudNativePG": {
			custom("postgresql.cnpg.io/v1", "Cluster", "store", ""),
			pods{{owner: "postgresql.cnpg.io/v1 Cluster store"}},
			pods{ofDeployment("store", "app: store, cluster: store"), {owner: "postgresql.cnpg.io/v1 Cluster store-2"}},
		},
		"RabbitMQ": {custom("rabbitmq.com/v1beta1", "RabbitmqCluster", "bus", ""), pods{ofStatefulSet("bus-server", "")}, pods{ofDeployment("bus-server", "")}},
	} {
		for _, pod := range test.described {
			assert.Empty(t, liveNames(t, toNewPool, test.input, dumpOf(pod)), "%s: %v", name, pod)
		}
		for _, pod := range test.others {
			assert.NotEmpty(t, liveNames(t, toNewPool, test.input, dumpOf(pod)), "%s: %v", name, pod)
		}
	}
}

func TestALiveOwnerHasOneRow(t *testing.T) {
	result := runWithDump(t, toNewPool, deployment(""), dumpOf(ofDeployment("web", ""), dbWith(""), dbWith("nodeSelector: {pool: old}")))
	require.Len(t, result.Pods, 2)
	assert.Equal(t, "StatefulSet/db", result.Pods[1].Name())
	assert.Equal(t, explain.Unreached, result.Pods[1].State)
	assert.Equal(t, "warning: cluster.yaml: StatefulSet/db: it runs in the namespace shop, and the config would change its nodeSelector, "+
		"but no input describes it; add its source to the inputs, or exclude it [unreached]", result.messages())
}

func TestALivePodsNodeNameIsNoPin(t *testing.T) {
	const fromInput = "{nodesFromInput: true, nodeSelector: {pool: new}}"
	dump := dumpOf(dbWith(""), dbWith("nodeSelector: {pool: old}, "+hostData), agentWith(""), livePod{owner: "v1 Node old"})
	for name, result := range map[string]outcome{
		"nodesFromInput": run(t, fromInput, liveNodes+dump),
		"--nodes too":    runWithDump(t, toNewPool, dump, dump),
		"no nodes":       run(t, toNewPool, dump),
	} {
		assert.Equal(t, "overridden", result.codes(), "%s\n%s", name, result.messages())
		assert.Equal(t, 4, result.Edited, name)
		assert.Equal(t, 4, strings.Count(result.text, "nodeName: old"), name)
	}

	const manifest = "---\n{apiVersion: v1, kind: Pod, metadata: {name: p, creationTimestamp: null}, spec: {nodeName: old, containers: [{name: c}]}, status: {}}\n"
	assert.Contains(t, run(t, fromInput, liveNodes+manifest).codes(), "stranded")

	const podList = "---\n{apiVersion: v1, kind: PodList, items: [{metadata: {name: p, uid: u}, spec: {nodeName: old, containers: [{name: c}]}}]}\n"
	assert.Empty(t, run(t, fromInput, liveNodes+podList).codes())

	saved := strings.Replace(manifest, "status: {}", "status: {phase: Running}", 1)
	assert.NotContains(t, stable(t, "{remove: {fields: [nodeName]}}", saved).text, "nodeName")
}
