package sites_test

import "testing"

const (
	calico    = "operator.tigera.io/v1 Installation"
	envoy     = "gateway.envoyproxy.io/v1alpha1 EnvoyProxy"
	bootstrap = `{key: CriticalAddonsOnly, operator: Exists},
  {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule},
  {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule},
  {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule},
  {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule},
  {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}`
	elasticsearch = "elasticsearch.k8s.elastic.co/v1 Elasticsearch"
	spread        = "topologySpreadConstraints: [" + overRacks + "]"
	overRacks     = "{maxSkew: 1, topologyKey: rack, whenUnsatisfiable: ScheduleAnyway, labelSelector: {matchLabels: {app: a}}}"
)

func TestAnEditLosesNoDefault(t *testing.T) {
	const (
		keycloak = "k8s.keycloak.org/v2alpha1 Keycloak"
		mariaDB  = "k8s.mariadb.com/v1alpha1 MariaDB"
		xtraDB   = "pxc.percona.com/v1 PerconaXtraDBCluster"

		keycloakSpread = `maxSkew: 1, whenUnsatisfiable: ScheduleAnyway, matchLabelKeys: [app.kubernetes.io/instance],
  labelSelector: {matchLabels: {app: keycloak, app.kubernetes.io/component: server}}`
	)
	unsupported := []string{"unsupported-field"}
	runOperatorCases(t, []operatorCase{
		{
			name: "the nodes of a cluster stay apart", kind: elasticsearch, config: affinity,
			spec: `nodeSets: [{name: a}]`,
			want: `nodeSets: [{name: a, podTemplate: {spec: {affinity: {nodeAffinity: ON_POOL, podAntiAffinity: {
  preferredDuringSchedulingIgnoredDuringExecution: [{weight: 100, podAffinityTerm: {topologyKey: kubernetes.io/hostname,
  labelSelector: {matchLabels: {common.k8s.elastic.co/type: elasticsearch}}, matchLabelKeys: [elasticsearch.k8s.elastic.co/cluster-name]}}]}}}}}]`,
		},
		{
			name: "Typha can still start before the network", kind: calico, config: rule("controlPlane", tolerate),
			spec: `variant: Calico`, want: `variant: Calico, controlPlaneTolerations: [` + bootstrap + `, NEW]`,
		},
		{
			name: "Typha keeps the control plane's tolerations", kind: calico, config: rule("typha", tolerate),
			spec: `controlPlaneTolerations: [OWN]`,
			want: `controlPlaneTolerations: [OWN], typhaDeployment: {spec: {template: {spec: {tolerations: [OWN, NEW]}}}}`,
		},
		{
			name: "kube-controllers cannot outrank the control plane's selector", kind: calico, config: rule("kubeControllers", pool),
			spec: `controlPlaneNodeSelector: {pool: system}`, warnings: unsupported,
		},
		{
			name: "Typha keeps its older affinity field", kind: calico, config: rule("typha", affinity), warnings: unsupported,
			spec: `typhaAffinity: {nodeAffinity: ON_DISKS}`,
		},
		{
			name: "Typha does not take the control plane's selector", kind: calico, config: pool + ", exclude: [{component: node}]",
			spec: `kubeletVolumePluginPath: None`,
			want: `kubeletVolumePluginPath: None, controlPlaneNodeSelector: {pool: ci}, typhaDeployment: {spec: {template: {spec: {` + pool + `}}}}`,
		},
		{
			name: "only the selector needs the template", kind: keycloak, config: pool + ", " + tolerate,
			spec: `instances: 2`, want: `instances: 2, scheduling: {` + tolerate + `}, unsupported: {podTemplate: {spec: {` + pool + `}}}`,
		},
		{
			name: "the servers stay spread", kind: keycloak, config: spread,
			spec: `instances: 2`,
			want: `instances: 2, scheduling: {topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, ` + keycloakSpread + `},
  {topologyKey: kubernetes.io/hostname, ` + keycloakSpread + `}, ` + overRacks + `]}`,
		},
		{
			name: "the replicas stay apart", kind: xtraDB, config: "affinity: {nodeAffinity: ON_DISKS}, " + pool, warnings: unsupported,
			spec: `pxc: {size: 3}`, want: `pxc: {size: 3, ` + pool + `}`,
		},
		{
			name: "an advanced affinity has replaced the default already", kind: xtraDB, config: affinity,
			spec: `pxc: {affinity: {advanced: {}}}, haproxy: {affinity: {advanced: {podAntiAffinity: APART}}}`,
			want: `pxc: {affinity: {advanced: {nodeAffinity: ON_POOL}}}, haproxy: {affinity: {advanced: {podAntiAffinity: APART, nodeAffinity: ON_POOL}}}`,
		},
		{
			name: "the term of antiAffinityEnabled stays", kind: mariaDB, config: "affinity: {nodeAffinity: ON_POOL, podAntiAffinity: APART}",
			spec: `affinity: {antiAffinityEnabled: true}`, want: `affinity: {antiAffinityEnabled: true, nodeAffinity: ON_POOL}`, warnings: unsupported,
		},
		{
			name: "without that switch there is none to lose", kind: mariaDB, config: "affinity: {podAntiAffinity: APART}",
			spec: `affinity: {antiAffinityEnabled: false}`, want: `affinity: {antiAffinityEnabled: false, podAntiAffinity: APART}`,
		},
		{
			name: "a zone would become an alternative", kind: clickHouse, config: affinity, warnings: unsupported,
			spec: `defaults: {templates: {podTemplate: a}}, templates: {podTemplates: [{name: a, zone: {values: [z]}}]}`,
		},
	})
}

const clickHouse = "clickhouse.altinity.com/v1 ClickHouseInstallation"

func TestAnEditMakesWhatIsNeededAndNoMore(t *testing.T) {
	const (
		crossplane = "pkg.crossplane.io/v1beta1 DeploymentRuntimeConfig"
		minIO      = "minio.min.io/v2 Tenant"
		mongoDB    = "psmdb.percona.com/v1 PerconaServerMongoDB"
		volSync    = "volsync.backube/v1alpha1 ReplicationSource"
	)
	unsupported := []string{"unsupported-field"}
	runOperatorCases(t, []operatorCase{
		{
			name: "what the schema requires", kind: crossplane, config: pool,
			want: `deploymentTemplate: {spec: {selector: {}, template: {spec: {containers: [{name: package-runtime}], ` + pool + `}}}}`,
		},
		{
			name: "what is there stays", kind: crossplane, config: pool,
			spec: `deploymentTemplate: {spec: {selector: {}, template: {spec: {containers: []}}}}`,
			want: `deploymentTemplate: {spec: {selector: {}, template: {spec: {containers: [], ` + pool + `}}}}`,
		},
		{
			name: "the default Deployment", kind: envoy, config: pool,
			want: `provider: {type: Kubernetes, kubernetes: {envoyDeployment: {pod: {` + pool + `}}}}`,
		},
		{
			name: "no Deployment beside a DaemonSet", kind: envoy, config: tolerate,
			spec: `provider: {kubernetes: {envoyDaemonSet: {}}}`, want: `provider: {kubernetes: {envoyDaemonSet: {pod: {` + tolerate + `}}}}`,
		},
		{
			name: "no Deployment over another proxy's choice", kind: envoy, config: pool, warnings: []string{"unreached"},
			spec: `mergeType: StrategicMerge`,
		},
		{name: "no pod on a host", kind: envoy, config: pool, spec: `provider: {type: Host}`},
		{
			name: "no other sort of agent", kind: "agent.k8s.elastic.co/v1alpha1 Agent", config: pool,
			spec: `deployment: {}`, want: `deployment: {podTemplate: {spec: {` + pool + `}}}`,
		},
		{name: "no bus beside an outside one", kind: "argoproj.io/v1alpha1 EventBus", config: pool, spec: `nats: {exotic: {url: a}}`},
		{
			name: "no exporter without metrics", kind: "k8s.mariadb.com/v1alpha1 MaxScale", config: pool,
			spec: `metrics: {enabled: false}`, want: `metrics: {enabled: false}, ` + pool,
		},
		{
			name: "one class for all pools", kind: minIO, config: pool + ", priorityClassName: high",
			spec: `pools: [{name: a}]`, want: `priorityClassName: high, pools: [{name: a, ` + pool + `}]`,
		},
		{
			name: "one scheduler for all components", kind: mongoDB, config: "schedulerName: packer",
			spec: `replsets: [{name: a}]`, want: `schedulerName: packer, replsets: [{name: a}]`,
		},
		{
			name: "no scheduler for one component", kind: mongoDB, config: rule("replset", "schedulerName: packer"), warnings: unsupported,
			spec: `replsets: [{name: a}]`,
		},
		{
			name: "a mover takes only affinity", kind: volSync, config: pool,
			spec: `restic: {repository: a}`, want: `restic: {repository: a, moverAffinity: {nodeAffinity: ON_POOL}}`,
		},
		{name: "and none without the toleration", kind: volSync, config: pool + ", " + tolerate, spec: `restic: {repository: a}`, warnings: unsupported},
		{name: "the rsync mover takes nothing", kind: volSync, config: pool, spec: `rsync: {address: a}`, warnings: unsupported},
		{name: "hosts without a template", kind: clickHouse, config: pool, spec: `configuration: {clusters: [{name: a}]}`, warnings: unsupported},
		{
			name: "hosts with a template", kind: clickHouse, config: pool,
			spec: `configuration: {clusters: [{templates: {podTemplate: a}}]}, templates: {podTemplates: [{name: a}]}`,
			want: `configuration: {clusters: [{templates: {podTemplate: a}}]}, templates: {podTemplates: [{name: a, spec: {` + pool + `}}]}`,
		},
		{
			name: "no list over the runtime's", kind: "trainer.kubeflow.org/v1alpha1 TrainJob", config: pool + ", " + tolerate,
			spec: `podTemplateOverrides: [{spec: {nodeSelector: {gpu: a}}}]`, want: `podTemplateOverrides: [{spec: {nodeSelector: {gpu: a, pool: ci}}}]`,
		},
	})
}
