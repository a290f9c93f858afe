package sites_test

import "testing"

// rule is a config with one rule, for one component.
func rule(component, constraints string) string {
	return "rules: [{include: [{component: " + component + "}], " + constraints + "}]"
}

func TestLevelsThatAddUp(t *testing.T) {
	const (
		storageNodes = "nodes: [{name: g, labels: {pool: general}}, {name: s, labels: {pool: ci}, taints: [{key: storage, effect: NoSchedule}]}]"
		eitherRack   = `{requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {matchExpressions: [{key: rack, operator: Exists}]}, {matchExpressions: [{key: row, operator: Exists}]}]}}`
	)
	runOperatorCases(t, []operatorCase{
		{
			name: "a daemon keeps the tolerations of all", kind: rook, config: pool + ", " + storageNodes,
			spec: `placement: {all: {tolerations: [{key: storage, operator: Exists}]}, mon: {tolerations: [OWN]}}`,
			want: `placement: {all: {tolerations: [{key: storage, operator: Exists}], nodeAffinity: ON_POOL}, mon: {tolerations: [OWN]}}`,
		},
		{
			name: "a daemon can get a toleration of its own", kind: rook, config: rule("osd", tolerate),
			spec: `placement: {all: {tolerations: [OWN]}}`, want: `placement: {all: {tolerations: [OWN]}, osd: {tolerations: [NEW]}}`,
		},
		{
			name: "an OSD can get node affinity of its own", kind: rook, config: rule("osd", pool),
			spec: `placement: {all: {nodeAffinity: ON_DISKS}}`, want: `placement: {all: {nodeAffinity: ON_DISKS}, osd: {nodeAffinity: ON_POOL}}`,
		},
		{
			name: "a monitor's would replace that of all", kind: rook, config: rule("mon", pool), warnings: []string{"unsupported-field"},
			spec: `placement: {mon: {tolerations: [OWN]}}`,
		},
		{
			name: "a level that is left out supplies nothing", kind: rook, config: "include: [{component: mon}], " + tolerate + ", " + pool,
			spec: `placement: {mon: {podAntiAffinity: APART}}`, want: `placement: {mon: {podAntiAffinity: APART, tolerations: [NEW]}}`,
			warnings: []string{"unsupported-field"},
		},
		{
			name: "a daemon's priority class does not miss its tolerations", kind: rook, config: rule("osd", tolerate),
			spec: `priorityClassNames: {osd: high}`, want: `priorityClassNames: {osd: high}, placement: {osd: {tolerations: [NEW]}}`,
		},
		{
			name: "a rule for the OSDs cannot contradict all", kind: rook, config: rule("osd", pool), fails: "conflict",
			spec: `placement: {all: {nodeAffinity: OFF_POOL}, osd: {nodeAffinity: ON_DISKS}}`,
		},
		{
			name: "a rule for all cannot contradict the OSDs", kind: rook, config: rule("all", pool), fails: "conflict",
			spec: `placement: {osd: {nodeAffinity: OFF_POOL}}`,
		},
		{
			name: "a rule for the OSDs can leave no node", kind: rook, fails: "stranded",
			config: rule("osd", pool) + `, nodes: [{name: a, labels: {pool: ci}}, {name: b, labels: {disks: "4", rack: r}}]`,
			spec:   `placement: {all: {nodeAffinity: ON_DISKS}}`,
		},
		{
			name: "OSDs that ignore all may contradict it", kind: rook, config: rule("osd", pool),
			spec: `storage: {onlyApplyOSDPlacement: true}, placement: {all: {nodeAffinity: OFF_POOL}}`,
			want: `storage: {onlyApplyOSDPlacement: true}, placement: {all: {nodeAffinity: OFF_POOL}, osd: {nodeAffinity: ON_POOL}}`,
		},
		{
			name: "an OSD's second term would be dropped", kind: rook, config: rule("all", pool), warnings: []string{"unsupported-field"},
			spec: `placement: {osd: {nodeAffinity: ` + eitherRack + `}}`,
			want: `placement: {all: {nodeAffinity: ON_POOL}, osd: {nodeAffinity: ` + eitherRack + `}}`,
		},
		{
			name: "the values' selector is migrated where it stands", kind: istio,
			spec: `components: {pilot: {}, ztunnel: {}, ingressGateways: [{name: a}]}, values: {pilot: {nodeSelector: {nodename: ci1}},
  ztunnel: {nodeSelector: {nodename: ci1}}, gateways: {istio-ingressgateway: {nodeSelector: {nodename: ci1}}}, global: {defaultNodeSelector: {nodename: ci1}}}`,
			want: `components: {pilot: {}, ztunnel: {}, ingressGateways: [{name: a}]}, values: {pilot: {nodeSelector: {nodetype: ci}},
  ztunnel: {nodeSelector: {nodetype: ci}}, gateways: {istio-ingressgateway: {nodeSelector: {nodetype: ci}}}, global: {defaultNodeSelector: {nodetype: ci}}}`,
		},
		{
			name: "both selectors count", kind: istio, fails: "stranded",
			config: pool + `, nodes: [{name: a, labels: {disk: ssd, rack: r}}, {name: b, labels: {pool: ci, rack: r}}]`,
			spec:   `components: {pilot: {k8s: {nodeSelector: {rack: r}}}}, values: {pilot: {nodeSelector: {disk: ssd}}}`,
		},
		{
			name: "a critical class in the values stays", kind: istio, config: "priorityClassName: low", warnings: []string{"protected"},
			spec: `components: {pilot: {}, ingressGateways: [{name: a}]}, values: {global: {priorityClassName: system-cluster-critical}}`,
		},
		{
			name: "a gateway keeps the default tolerations", kind: istio, config: tolerate,
			spec: `components: {egressGateways: [{name: a}]}, values: {global: {defaultTolerations: [OWN]}}`,
			want: `components: {egressGateways: [{name: a, k8s: {tolerations: [OWN, NEW]}}]}, values: {global: {defaultTolerations: [OWN]}}`,
		},
		{
			name: "a gateway keeps the affinity that its chart makes", kind: istio, config: affinity, warnings: []string{"unsupported-field"},
			spec: `components: {ingressGateways: [{name: a}]}, values: {gateways: {istio-ingressgateway: {nodeSelector: {edge: a}}}}`,
		},
	})
}

func TestEmptyValuesThatCount(t *testing.T) {
	runOperatorCases(t, []operatorCase{
		{
			name: "an empty affinity wins over the workflow's", kind: argo, config: affinity + ", " + tolerate,
			spec: `templates: [{affinity: {}, tolerations: []}, {affinity: null}]`,
			want: affinity + `, tolerations: [NEW], templates: [{affinity: {nodeAffinity: ON_POOL}, tolerations: []}, {affinity: null}]`,
		},
		{
			name: "an emptied affinity still hides the workflow's", kind: argo, config: rule("template", "remove: {nodeLabels: [pool]}"),
			spec: `affinity: {nodeAffinity: ON_DISKS}, templates: [{affinity: {nodeAffinity: ON_POOL}}]`,
			want: `affinity: {nodeAffinity: ON_DISKS}, templates: [{affinity: {}}]`,
		},
		{
			name: "an empty selector forbids those of the roles", kind: spark, config: pool,
			spec: `nodeSelector: {}, driver: {cores: 1}`, want: pool + `, driver: {cores: 1}`,
		},
		{
			name: "a role cannot get one beside it", kind: spark, config: rule("driver", pool), warnings: []string{"unsupported-field"},
			spec: `nodeSelector: {}, driver: {cores: 1}`,
		},
		{
			name: "an empty node affinity replaces that of all", kind: rook, config: pool,
			spec: `placement: {mon: {nodeAffinity: {}}}`, want: `placement: {all: {nodeAffinity: ON_POOL}, mon: {nodeAffinity: ON_POOL}}`,
		},
		{
			name: "an empty affinity turns the default off", kind: elasticsearch, config: affinity,
			spec: `nodeSets: [{podTemplate: {spec: {affinity: {}}}}]`, want: `nodeSets: [{podTemplate: {spec: {` + affinity + `}}}]`,
		},
	})
}

func TestWhatAPodIs(t *testing.T) {
	const (
		uniffle = "uniffle.apache.org/v1alpha1 RemoteShuffleService"
		zalando = "acid.zalan.do/v1 postgresql"
		master  = "tolerations: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]"
	)
	narrowed := []string{"daemonset-narrowed"}
	runOperatorCases(t, []operatorCase{
		{
			name: "a daemon by its mode", kind: "opentelemetry.io/v1beta1 OpenTelemetryCollector", config: pool, warnings: narrowed,
			spec: `mode: daemonset`, want: `mode: daemonset, ` + pool,
		},
		{
			name: "a daemon is not spread", kind: "monitoring.coreos.com/v1alpha1 PrometheusAgent", config: spread,
			spec: `mode: DaemonSet`,
		},
		{
			name: "no daemon in another mode", kind: "monitoring.coreos.com/v1alpha1 PrometheusAgent", config: pool,
			spec: `mode: StatefulSet`, want: `mode: StatefulSet, ` + pool,
		},
		{
			name: "a daemon by a switch", kind: "operator.victoriametrics.com/v1beta1 VMAgent", config: pool, warnings: narrowed,
			spec: `daemonSetMode: true`, want: `daemonSetMode: true, ` + pool,
		},
		{
			name: "data stays on its node", kind: uniffle, warnings: []string{"node-local-data"},
			spec: `shuffleServer: {nodeSelector: {nodename: ci1}, hostPathMounts: {/data: /rss}}`,
			want: `shuffleServer: {nodeSelector: {nodename: ci1}, hostPathMounts: {/data: /rss}}`,
		},
		{
			name: "host paths reach the control plane", kind: uniffle, config: master, warnings: []string{"control-plane-exposed"},
			spec: `coordinator: {hostPathMounts: {/data: /rss}}`, want: `coordinator: {hostPathMounts: {/data: /rss}, ` + master + `}`,
		},
		{
			name: "the backup job takes no node affinity", kind: zalando, config: pool, warnings: []string{"unsupported-field"},
			spec: `enableLogicalBackup: true`, want: `enableLogicalBackup: true, nodeAffinity: ON_POOL`,
		},
		{
			name: "no backup job, no warning", kind: zalando, config: pool,
			spec: `enableLogicalBackup: false`, want: `enableLogicalBackup: false, nodeAffinity: ON_POOL`,
		},
		{
			name: "the backup job takes the cluster's tolerations", kind: zalando, config: tolerate,
			spec: `enableLogicalBackup: true`, want: `enableLogicalBackup: true, ` + tolerate,
		},
		{
			name: "the backup job has no tolerations of its own", kind: zalando, config: rule("logicalBackup", tolerate),
			spec: `enableLogicalBackup: true`, warnings: []string{"unsupported-field"},
		},
	})
}
