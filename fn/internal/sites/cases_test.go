package sites_test

import (
	"strings"
	"testing"
)

var unreached = []string{"unreached"}

// document takes an API version and a kind, with a space between them.
func document(versionAndKind, metadata, rest string) string {
	apiVersion, kind, _ := strings.Cut(versionAndKind, " ")
	return "apiVersion: " + apiVersion + "\nkind: " + kind + "\nmetadata: {" + metadata + "}\n" + rest + "\n"
}

// alone is a config for one kind.
func alone(kind, constraints string) string {
	return "rules: [{include: [{kind: " + kind + "}], " + constraints + "}]"
}

func TestAServiceKeepsWhatItsRuntimeSets(t *testing.T) {
	const (
		service = "serving.kserve.io/v1beta1 InferenceService"
		named   = `predictor: {model: {runtime: fast}}`
		formats = `supportedModelFormats: [{name: onnx}, {name: sklearn, autoSelect: true}]`
		liking  = `preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, preference: {matchExpressions: [{key: a, operator: Exists}]}}]`
	)
	local := func(spec string) string {
		return document("serving.kserve.io/v1alpha1 ServingRuntime", "name: fast", "spec: {"+spec+"}")
	}
	global := func(spec string) string {
		return document("serving.kserve.io/v1alpha1 ClusterServingRuntime", "name: fast", "spec: {"+spec+"}")
	}
	with := func(fields string) string { return `predictor: {model: {runtime: fast}, ` + fields + `}` }
	forService := alone("InferenceService", tolerate)
	cases := []operatorCase{
		{name: "written out", config: forService, spec: named, others: []string{local(`tolerations: [OWN]`)}, want: with(`tolerations: [OWN, NEW]`)},
		{name: "nothing to keep", config: forService, spec: named, others: []string{local(``)}, want: with(tolerate)},
		{name: "the run edits the runtime too", config: tolerate + ", " + pool, spec: named, others: []string{local(`tolerations: [OWN]`)}},
		{
			name: "each gets a rule", config: "tolerations: [{key: all}], " + forService, spec: named,
			others: []string{local(`tolerations: [OWN]`)}, want: with(`tolerations: [OWN, {key: all}, NEW]`),
		},
		{
			name: "the runtime opts out", config: tolerate, spec: named, want: with(`tolerations: [OWN, NEW]`),
			others: []string{strings.Replace(local(`tolerations: [OWN]`), "fast", `fast, annotations: {config.kubernetes.io/local-config: "true"}`, 1)},
		},
		{name: "not among the inputs", config: tolerate + ", " + affinity, spec: named, warnings: unreached},
		{name: "a selector is merged", config: pool, spec: named, want: with(pool)},
		{name: "its own list has replaced the runtime's", config: tolerate, spec: with(`tolerations: [OWN]`), want: with(`tolerations: [OWN, NEW]`)},
		{name: "in another namespace", config: forService, metadata: ", namespace: ml", spec: named, others: []string{local(``)}, warnings: unreached},
		{
			name: "the cluster's", config: forService, metadata: ", namespace: ml", spec: named,
			others: []string{local(`tolerations: [{key: b}]`), global(`tolerations: [OWN]`)}, want: with(`tolerations: [OWN, NEW]`),
		},
		{
			name: "the namespace's comes first", config: forService, spec: named,
			others: []string{global(`tolerations: [{key: b}]`), local(`tolerations: [OWN]`)}, want: with(`tolerations: [OWN, NEW]`),
		},
		{name: "namesakes differ", config: forService, spec: named, others: []string{local(`tolerations: [OWN]`), local(``)}, warnings: unreached},
		{name: "a template decides", config: forService, spec: named, others: []string{local(`tolerations: [{key: "{{ .Values.a }}"}]`)}, warnings: unreached},
		{
			name: "an expression in a list that the run edits", config: "tolerations: [{key: all}], " + forService, spec: named, warnings: unreached,
			others: []string{local(`tolerations: [{key: a, value: "{{ .Values.a }}"}]`)},
		},
		{
			name: "an expression elsewhere, and an alias", config: forService, spec: named, want: with(`tolerations: [OWN, NEW]`),
			others: []string{local(`containers: [{args: ["--name={{.Name}}"]}], workerSpec: {tolerations: &a [OWN]}, tolerations: *a`)},
		},
		{
			name: "each list of an affinity is replaced by itself", config: alone("InferenceService", affinity),
			spec: with(`affinity: {nodeAffinity: {` + liking + `}}`), others: []string{local(`affinity: {nodeAffinity: ON_DISKS, podAntiAffinity: APART}`)},
			want: with(`affinity: {nodeAffinity: {` + liking + `, requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [
  {matchExpressions: [{key: disks, operator: Exists}, {key: pool, operator: In, values: [ci]}]}]}}}`),
		},
		{
			name: "its own affinity gives way to the runtime's new selector", config: pool, warnings: []string{"overridden"},
			spec: with(`affinity: {nodeAffinity: OFF_POOL}`), others: []string{local(``)}, want: named,
		},
		{
			name: "the runtime's selector cannot be taken away", config: alone("InferenceService", affinity), fails: "conflict",
			spec: named, others: []string{local(`nodeSelector: {pool: gpu, a: b}`)},
		},
		{
			name: "a worker and each canary have their own", config: forService,
			others: []string{local(`workerSpec: {tolerations: [OWN]}`)},
			spec:   with(`workerSpec: {}`) + `, canary: [{predictor: {containers: []}}, {predictor: {model: {runtime: fast}, workerSpec: {}}}]`,
			want: with(tolerate+`, workerSpec: {tolerations: [OWN, NEW]}`) + `, canary: [{predictor: {containers: [], tolerations: [NEW]}},
  {predictor: {model: {runtime: fast}, tolerations: [NEW], workerSpec: {tolerations: [OWN, NEW]}}}]`,
		},
		{
			name: "a runtime that may be chosen", config: tolerate, warnings: unreached,
			spec: `predictor: {model: {modelFormat: {name: sklearn}}}`, others: []string{global(formats + `, tolerations: [OWN]`)},
		},
		{
			name: "the same in the older spelling", config: tolerate, warnings: unreached,
			spec: `predictor: {sklearn: {}}`, others: []string{local(formats + `, tolerations: [OWN]`)},
		},
		{
			name: "one that came with nothing to lose", config: tolerate, others: []string{local(formats)},
			spec: `predictor: {sklearn: {}}`, want: `predictor: {sklearn: {}, tolerations: [NEW]}`,
		},
		{
			name: "one for other formats", config: tolerate, others: []string{local(formats + `, tolerations: [OWN]`)},
			spec: `predictor: {pytorch: {}}`, want: `predictor: {pytorch: {}, tolerations: [NEW]}`,
		},
	}
	for i := range cases {
		cases[i].kind = service
	}
	runOperatorCases(t, cases)
}

func TestAPodKeepsWhatAnotherResourceGivesIt(t *testing.T) {
	const (
		cron     = "argoproj.io/v1alpha1 CronWorkflow"
		nodePool = "kafka.strimzi.io/v1beta2 KafkaNodePool"
		taskRun  = "tekton.dev/v1 TaskRun"
		ofKafka  = ", labels: {strimzi.io/cluster: events}"
		merged   = `mergeType: JSONMerge, provider: {kubernetes: {envoyDeployment: {replicas: 2}}}`
	)
	templates := []string{
		document("argoproj.io/v1alpha1 WorkflowTemplate", "name: b", `spec: {tolerations: [OWN], podPriorityClassName: low}`),
		document("argoproj.io/v1alpha1 ClusterWorkflowTemplate", "name: b", `spec: {tolerations: [{key: b}]}`),
	}
	gateways := []string{
		document("gateway.networking.k8s.io/v1 Gateway", "name: g", `spec: {gatewayClassName: c, infrastructure: {parametersRef: {name: a}}}`),
		document("gateway.networking.k8s.io/v1 GatewayClass", "name: c", `spec: {parametersRef: {name: base, namespace: envoy}}`),
		document(envoy, "name: base, namespace: envoy", `spec: {provider: {kubernetes: {envoyDeployment: {pod: {tolerations: [OWN]}}}}}`),
	}
	kafka := func(spec string) []string {
		return []string{document("kafka.strimzi.io/v1beta2 Kafka", "name: events", "spec: {kafka: {"+spec+"}}")}
	}
	configMap := func(key, text string) []string {
		return []string{document("v1 ConfigMap", "name: b, namespace: system", "data:\n  "+key+": |\n    "+text)}
	}
	runOperatorCases(t, []operatorCase{
		{name: "a template that is not seen", kind: cron, config: tolerate + ", " + pool, warnings: unreached, spec: `workflowSpec: {workflowTemplateRef: {name: b}}`},
		{name: "a template that gets the same", kind: argo, config: tolerate + ", " + pool, others: templates, spec: `workflowTemplateRef: {name: b}`},
		{
			name: "a template's list is written out", kind: argo, config: alone("Workflow", tolerate+", defaults: {priorityClassName: high}"), others: templates,
			spec: `workflowTemplateRef: {name: b}`, want: `workflowTemplateRef: {name: b}, tolerations: [OWN, NEW]`,
		},
		{
			name: "a cluster's template", kind: cron, config: alone("CronWorkflow", tolerate), others: templates,
			spec: `workflowSpec: {workflowTemplateRef: {name: b, clusterScope: true}}`,
			want: `workflowSpec: {workflowTemplateRef: {name: b, clusterScope: true}, tolerations: [{key: b}, NEW]}`,
		},
		{
			name: "the controller's defaults", kind: argo, config: affinity, want: `affinity: {nodeAffinity: ON_DISKS_AND_POOL}`,
			others: configMap("workflowDefaults", `spec: {affinity: {nodeAffinity: ON_DISKS, podAntiAffinity: APART}}`),
		},
		{
			name: "a default template's affinity is replaced whole", kind: taskRun, config: affinity + ", nodeSelector: {c: d}",
			others: configMap("default-pod-template", `{nodeSelector: {a: b}, affinity: {podAntiAffinity: APART}}`),
			want:   `podTemplate: {nodeSelector: {a: b, c: d}, affinity: {nodeAffinity: ON_POOL, podAntiAffinity: APART}}`,
		},
		{name: "a default template that does not parse", kind: taskRun, config: pool, others: configMap("default-pod-template", `[`), warnings: unreached},
		{name: "a faulty default", kind: taskRun, config: tolerate, others: configMap("default-pod-template", `tolerations: a`), warnings: unreached},
		{
			name: "the cluster's default", kind: "build.openshift.io/v1 BuildConfig", config: pool, want: `nodeSelector: {a: b, pool: ci}`,
			others: []string{document("config.openshift.io/v1 Build", "name: cluster", `spec: {buildDefaults: {nodeSelector: {a: b}}}`)},
		},
		{
			name: "the operator's toleration", kind: "acid.zalan.do/v1 postgresql", config: tolerate, warnings: unreached,
			others: []string{document("acid.zalan.do/v1 OperatorConfiguration", "name: b", `configuration: {kubernetes: {toleration: {key: b}}}`)},
		},
		{name: "a proxy over one that is not seen", kind: envoy, config: tolerate, spec: merged, warnings: unreached},
		{name: "a proxy over one that gets the same", kind: envoy, config: tolerate, spec: merged, others: gateways},
		{name: "a proxy that has no pod of its own", kind: envoy, config: tolerate, spec: `mergeType: JSONMerge`, others: gateways},
		{
			name: "the list of the class's proxy is written out", kind: envoy, config: "include: [{name: a}], " + tolerate, spec: merged, others: gateways,
			want: `mergeType: JSONMerge, provider: {kubernetes: {envoyDeployment: {replicas: 2, pod: {tolerations: [OWN, NEW]}}}}`,
		},
		{
			name: "a proxy that replaces the other", kind: envoy, config: tolerate, spec: `mergeType: Replace`,
			want: `mergeType: Replace, provider: {type: Kubernetes, kubernetes: {envoyDeployment: {pod: {tolerations: [NEW]}}}}`,
		},
		{
			name: "a pool whose template hides the Kafka's", kind: nodePool, config: tolerate, metadata: ofKafka, others: kafka(``),
			spec: `template: {podSet: {}}`, want: `template: {podSet: {}, pod: {tolerations: [NEW]}}`,
		},
		{
			name: "a pool that may get the Kafka's pod template", kind: nodePool, config: tolerate, metadata: ofKafka, warnings: unreached,
			spec: `template: {podSet: {}}`, others: kafka(`template: {pod: {securityContext: {runAsUser: 1}}}`),
		},
		{name: "a pool without its Kafka", kind: nodePool, config: tolerate, metadata: ofKafka, spec: `template: {podSet: {}}`, warnings: unreached},
		{name: "a pool with an empty pod template", kind: nodePool, config: tolerate, spec: `template: {pod: {}}`, want: `template: {pod: {tolerations: [NEW]}}`},
		{
			name: "an emptied pod template still hides the Kafka's", kind: nodePool, config: "remove: {tolerations: [own]}",
			spec: `template: {pod: {tolerations: [OWN]}}`, want: `template: {pod: {}}`,
		},
		{name: "a pool without a template", kind: nodePool, config: tolerate, spec: `replicas: 3`},
		{name: "a pool of a later release", kind: "kafka.strimzi.io/v1 KafkaNodePool", config: tolerate, spec: `template: {podSet: {}}`},
	})
}

func TestAnEditLosesNoDefaultThatASettingTurnsOn(t *testing.T) {
	const (
		apiServer   = "operator.tigera.io/v1 APIServer"
		hostNetwork = `kubernetesProvider: EKS, cni: {type: Calico}`
		ownList     = `apiServerDeployment: {spec: {template: {spec: {tolerations: [` + bootstrap + `, NEW]}}}}`
		hardSpread  = `maxSkew: 1, whenUnsatisfiable: DoNotSchedule, labelSelector: {matchLabels: {common.k8s.elastic.co/type: elasticsearch}},
  matchLabelKeys: [elasticsearch.k8s.elastic.co/statefulset-name]`
		overHosts = `{maxSkew: 2, topologyKey: host, whenUnsatisfiable: ScheduleAnyway}`
		overZones = `{maxSkew: 2, topologyKey: topology.kubernetes.io/zone, whenUnsatisfiable: ScheduleAnyway}`
	)
	installation := func(spec string) []string { return []string{document(calico, "name: default", "spec: {"+spec+"}")} }
	runOperatorCases(t, []operatorCase{
		{name: "on the host network of EKS", kind: apiServer, config: tolerate, others: installation(hostNetwork), want: ownList},
		{name: "on the host network of TKG", kind: apiServer, config: tolerate, others: installation(`kubernetesProvider: TKG`), want: ownList},
		{name: "with Amazon's CNI", kind: apiServer, config: tolerate, others: installation(`kubernetesProvider: EKS`)},
		{name: "an API server that is not seen", kind: calico, config: rule("controlPlane", tolerate), spec: hostNetwork, warnings: unreached},
		{
			name: "an API server that is seen", kind: calico, config: rule("controlPlane", tolerate), others: []string{manifest(apiServer, "")},
			spec: hostNetwork, want: hostNetwork + `, controlPlaneTolerations: [` + bootstrap + `, NEW]`,
		},
		{
			name: "Typha stays on ARM nodes", kind: calico, config: rule("typha", tolerate),
			spec: `kubernetesProvider: GKE, controlPlaneTolerations: [OWN]`,
			want: `kubernetesProvider: GKE, controlPlaneTolerations: [OWN], typhaDeployment: {spec: {template: {spec: {
  tolerations: [OWN, {key: kubernetes.io/arch, operator: Equal, value: arm64, effect: NoSchedule}, NEW]}}}}`,
		},
		{
			name: "Typha stays off virtual nodes", kind: calico, config: rule("typha", affinity), spec: `kubernetesProvider: AKS`,
			want: `kubernetesProvider: AKS, typhaDeployment: {spec: {template: {spec: {affinity: {
  nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [
    {key: type, operator: NotIn, values: [virtual-node]}, {key: kubernetes.azure.com/cluster, operator: Exists}, {key: pool, operator: In, values: [ci]}]}]}},
  podAntiAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1, podAffinityTerm: {topologyKey: topology.kubernetes.io/zone,
    labelSelector: {matchExpressions: [{key: k8s-app, operator: In, values: [calico-typha]}]}}}]}}}}}}`,
		},
		{
			name: "only a zone-aware set has the spread", kind: elasticsearch, config: spread,
			spec: `nodeSets: [{name: a}, {name: b, zoneAwareness: {}}]`,
			want: `nodeSets: [{name: a, podTemplate: {spec: {` + spread + `}}}, {name: b, zoneAwareness: {}, podTemplate: {spec: {
  topologySpreadConstraints: [{topologyKey: topology.kubernetes.io/zone, ` + hardSpread + `}, ` + overRacks + `]}}}]`,
		},
		{
			name: "a spread over another key has not replaced it", kind: elasticsearch, config: spread,
			spec: `nodeSets: [{name: a, zoneAwareness: {topologyKey: rack}, podTemplate: {spec: {topologySpreadConstraints: [` + overHosts + `]}}}]`,
			want: `nodeSets: [{name: a, zoneAwareness: {topologyKey: rack}, podTemplate: {spec: {
  topologySpreadConstraints: [` + overHosts + `, {topologyKey: rack, ` + hardSpread + `}, ` + overRacks + `]}}}]`,
		},
		{
			name: "one over its key has", kind: elasticsearch, config: spread,
			spec: `nodeSets: [{name: a, zoneAwareness: {}, podTemplate: {spec: {topologySpreadConstraints: [` + overZones + `]}}}]`,
			want: `nodeSets: [{name: a, zoneAwareness: {}, podTemplate: {spec: {topologySpreadConstraints: [` + overZones + `, ` + overRacks + `]}}}]`,
		},
		{
			name: "an expression for the key is not written out", kind: elasticsearch, config: spread, warnings: unreached,
			spec: `nodeSets: [{name: a, zoneAwareness: {topologyKey: "{{ .Values.key }}"}}]`,
		},
		{
			name: "an expression may be any zone", kind: elasticsearch, config: pool,
			spec: `nodeSets: [{name: a, zoneAwareness: {topologyKey: pool, zones: ["{{ .Values.zone }}"]}}]`,
			want: `nodeSets: [{name: a, zoneAwareness: {topologyKey: pool, zones: ["{{ .Values.zone }}"]}, podTemplate: {spec: {` + pool + `}}}]`,
		},
		{
			name: "a zone that the set excludes", kind: elasticsearch, config: pool, fails: "conflict",
			spec: `nodeSets: [{name: a, zoneAwareness: {topologyKey: pool, zones: [a, b]}}]`,
		},
		{
			name: "a zone that the set has", kind: elasticsearch, config: pool,
			spec: `nodeSets: [{name: a, zoneAwareness: {topologyKey: pool, zones: [a, ci]}}]`,
			want: `nodeSets: [{name: a, zoneAwareness: {topologyKey: pool, zones: [a, ci]}, podTemplate: {spec: {` + pool + `}}}]`,
		},
		{
			name: "a patch would replace the list", kind: argo, config: tolerate, warnings: []string{"unsupported-field"},
			spec: `podSpecPatch: '{"tolerations": [{"key": "own"}]}'`,
		},
		{
			name: "a template's patch too", kind: argo, config: tolerate, warnings: unreached,
			spec: `templates: [{name: a}, {podSpecPatch: "tolerations:\n- key: own"}]`,
		},
		{
			name: "a patch of something else", kind: argo, config: tolerate,
			spec: `podSpecPatch: "hostname: tolerations"`, want: `podSpecPatch: "hostname: tolerations", ` + tolerate,
		},
		{
			name: "a patch would replace the list", kind: envoy, config: tolerate, warnings: []string{"unsupported-field"},
			spec: `provider: {kubernetes: {envoyDeployment: {patch: {value: {spec: {template: {spec: {tolerations: [OWN]}}}}}}}}`,
		},
		{name: "a profile of the user's", kind: istio, config: tolerate, spec: `profile: ./own.yaml, components: {pilot: {}}`, warnings: unreached},
		{
			name: "a profile of Istio's", kind: istio, config: affinity,
			spec: `profile: demo, components: {pilot: {}}`, want: `profile: demo, components: {pilot: {k8s: {` + affinity + `}}}`,
		},
		{
			name: "a gateway's architectures", kind: istio, config: affinity, warnings: unreached,
			spec: `components: {ingressGateways: [{name: a}]}, values: {global: {arch: {amd64: 2}}}`,
		},
	})
}

func TestAnOperatorsAgentsAndDataAreKnown(t *testing.T) {
	const (
		unpin  = "remove: {nodeLabels: [kubernetes.io/hostname]}"
		pinned = `dataDirHostPath: /var/lib/rook, placement: {all: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {
  nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/hostname, operator: In, values: [a]}]}]}}}}`
		onClaims   = `mon: {volumeClaimTemplate: {}}, `
		onlyAgents = "exclude: [{component: controlPlane}, {component: kubeControllers}, {component: typha}], "
		node       = `calicoNodeDaemonSet: {spec: {template: {spec: {tolerations: [OWN]}}}}`
	)
	protected, data := []string{"protected"}, []string{"node-local-data"}
	runOperatorCases(t, []operatorCase{
		{name: "an agent with few tolerations", kind: calico, config: onlyAgents + pool, spec: node, warnings: protected},
		{name: "an agent's values", kind: istio, config: pool, spec: `values: {ztunnel: {nodeSelector: {a: b}}}`, warnings: protected},
		{name: "virt-handler", kind: "kubevirt.io/v1 KubeVirt", config: pool, spec: `workloads: {nodePlacement: {}}`, warnings: protected},
		{name: "monitors on the host", kind: rook, config: unpin, spec: pinned, warnings: data},
		{name: "OSDs on the host", kind: rook, config: unpin, spec: onClaims + `storage: {useAllNodes: true}, ` + pinned, warnings: data},
		{name: "all on claims", kind: rook, config: unpin, spec: onClaims + pinned, want: onClaims + `dataDirHostPath: /var/lib/rook`},
	})
}
