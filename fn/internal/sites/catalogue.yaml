# Where each kind keeps its pods. docs/operators.md describes the format.
# The operators' entries are model-labelled from schemas and controller source.
# Keep to block style and one-line flow collections, without anchors: each kind is read by itself, when it is met.

# Kubernetes
- group: ""
  kind: Pod
  pods:
  - {path: spec}
- group: ""
  kind: PodTemplate
  pods:
  - {path: template.spec}
- group: ""
  kind: ReplicationController
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: apps
  kind: Deployment
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: extensions
  kind: Deployment
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: apps
  kind: ReplicaSet
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: extensions
  kind: ReplicaSet
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: apps
  kind: StatefulSet
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: apps
  kind: DaemonSet
  pods:
  - {path: spec.template.spec, selector: spec.selector, daemon: true}
- group: extensions
  kind: DaemonSet
  pods:
  - {path: spec.template.spec, selector: spec.selector, daemon: true}
- group: batch
  kind: Job
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: extensions
  kind: Job
  pods:
  - {path: spec.template.spec, selector: spec.selector}
- group: batch
  kind: CronJob
  pods:
  - {path: spec.jobTemplate.spec.template.spec, selector: spec.jobTemplate.spec.selector}

# Actions runner controller
- group: actions.github.com
  kind: AutoscalingRunnerSet
  pods:
  - {component: runner, path: spec.template.spec}
  # A template resets the listener's grace period, and any nodeSelector replaces its default one.
  - component: listener
    path: spec
    create: listenerTemplate.spec
    seed: {containers: [{name: listener}], terminationGracePeriodSeconds: 60}
    implied: {nodeSelector: {kubernetes.io/os: linux}}
- group: actions.summerwind.dev
  kind: Runner
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
- group: actions.summerwind.dev
  kind: RunnerReplicaSet
  pods:
  - path: spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
- group: actions.summerwind.dev
  kind: RunnerDeployment
  pods:
  - path: spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
- group: actions.summerwind.dev
  kind: RunnerSet
  pods:
  - {path: spec.template.spec}

# Agones
- group: agones.dev
  kind: Fleet
  pods:
  - {path: spec.template.spec.template.spec}
- group: agones.dev
  kind: GameServer
  pods:
  - {path: spec.template.spec}
- group: agones.dev
  kind: GameServerSet
  pods:
  - {path: spec.template.spec.template.spec}

# Argo CD operator. It merges the selector over its own, which asks for Linux.
- group: argoproj.io
  kind: ArgoCD
  pods:
  - {path: spec, create: nodePlacement, fields: [nodeSelector, tolerations]}

# Argo Events. A bus of another type runs outside the cluster.
- group: argoproj.io
  kind: EventBus
  optional: true
  pods:
  - {component: nats, path: spec.nats.native, fields: [nodeSelector, tolerations, affinity, priorityClassName], labels: metadata.labels}
  - {component: jetstream, path: spec.jetstream, fields: [nodeSelector, tolerations, affinity, priorityClassName], labels: metadata.labels}
- group: argoproj.io
  kind: EventSource
  pods:
  - {path: spec, create: template, fields: [nodeSelector, tolerations, affinity, priorityClassName], labels: metadata.labels}
- group: argoproj.io
  kind: Sensor
  pods:
  - {path: spec, create: template, fields: [nodeSelector, tolerations, affinity, priorityClassName], labels: metadata.labels}

# Argo Rollouts
- group: argoproj.io
  kind: AnalysisTemplate
  optional: true
  pods:
  - {path: "spec.metrics[].provider.job.spec.template.spec"}
- group: argoproj.io
  kind: ClusterAnalysisTemplate
  optional: true
  pods:
  - {path: "spec.metrics[].provider.job.spec.template.spec"}
- group: argoproj.io
  kind: Experiment
  pods:
  - {path: "spec.templates[].template.spec"}
- group: argoproj.io
  kind: Rollout
  optional: true
  pods:
  - {path: spec.template.spec}

# Argo Workflows. A field that a template sets replaces the workflow's whole.
- group: argoproj.io
  kind: Workflow
  pods:
  - component: workflow
    path: spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
    blocked: {tolerations: spec.podSpecPatch.tolerations, affinity: spec.podSpecPatch.affinity}
    cases:
    - when: ["spec.templates[].podSpecPatch.tolerations"]
      unreached: {tolerations: a template's podSpecPatch would replace it; set it by hand}
    - when: ["spec.templates[].podSpecPatch.affinity"]
      unreached: {affinity: a template's podSpecPatch would replace it; set it by hand}
    - when: [spec.workflowTemplateRef, "!spec.workflowTemplateRef.clusterScope"]
      over:
        what: the WorkflowTemplate that workflowTemplateRef names
        find: [{kind: WorkflowTemplate, name: spec.workflowTemplateRef.name}]
        at: spec
        merged: true
    - when: [spec.workflowTemplateRef.clusterScope]
      over:
        what: the ClusterWorkflowTemplate that workflowTemplateRef names
        find: [{globalKind: ClusterWorkflowTemplate, name: spec.workflowTemplateRef.name}]
        at: spec
        merged: true
    - over:
        what: the controller's workflowDefaults
        find: [{globalKind: ConfigMap, key: data.workflowDefaults}]
        at: data.workflowDefaults.spec
        fields: [affinity, priorityClassName, schedulerName]
        merged: true
        optional: true
  - component: templateDefaults
    path: spec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
- group: argoproj.io
  kind: WorkflowTemplate
  pods:
  - component: workflow
    path: spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
    blocked: {tolerations: spec.podSpecPatch.tolerations, affinity: spec.podSpecPatch.affinity}
    cases:
    - when: ["spec.templates[].podSpecPatch.tolerations"]
      unreached: {tolerations: a template's podSpecPatch would replace it; set it by hand}
    - when: ["spec.templates[].podSpecPatch.affinity"]
      unreached: {affinity: a template's podSpecPatch would replace it; set it by hand}
    - over:
        what: the controller's workflowDefaults
        find: [{globalKind: ConfigMap, key: data.workflowDefaults}]
        at: data.workflowDefaults.spec
        fields: [affinity, priorityClassName, schedulerName]
        merged: true
        optional: true
  - component: templateDefaults
    path: spec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
- group: argoproj.io
  kind: ClusterWorkflowTemplate
  pods:
  - component: workflow
    path: spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
    blocked: {tolerations: spec.podSpecPatch.tolerations, affinity: spec.podSpecPatch.affinity}
    cases:
    - when: ["spec.templates[].podSpecPatch.tolerations"]
      unreached: {tolerations: a template's podSpecPatch would replace it; set it by hand}
    - when: ["spec.templates[].podSpecPatch.affinity"]
      unreached: {affinity: a template's podSpecPatch would replace it; set it by hand}
    - over:
        what: the controller's workflowDefaults
        find: [{globalKind: ConfigMap, key: data.workflowDefaults}]
        at: data.workflowDefaults.spec
        fields: [affinity, priorityClassName, schedulerName]
        merged: true
        optional: true
  - component: templateDefaults
    path: spec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
- group: argoproj.io
  kind: CronWorkflow
  pods:
  - component: workflow
    path: spec.workflowSpec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
    blocked: {tolerations: spec.workflowSpec.podSpecPatch.tolerations, affinity: spec.workflowSpec.podSpecPatch.affinity}
    cases:
    - when: ["spec.workflowSpec.templates[].podSpecPatch.tolerations"]
      unreached: {tolerations: a template's podSpecPatch would replace it; set it by hand}
    - when: ["spec.workflowSpec.templates[].podSpecPatch.affinity"]
      unreached: {affinity: a template's podSpecPatch would replace it; set it by hand}
    - when: [spec.workflowSpec.workflowTemplateRef, "!spec.workflowSpec.workflowTemplateRef.clusterScope"]
      over:
        what: the WorkflowTemplate that workflowTemplateRef names
        find: [{kind: WorkflowTemplate, name: spec.workflowSpec.workflowTemplateRef.name}]
        at: spec
        merged: true
    - when: [spec.workflowSpec.workflowTemplateRef.clusterScope]
      over:
        what: the ClusterWorkflowTemplate that workflowTemplateRef names
        find: [{globalKind: ClusterWorkflowTemplate, name: spec.workflowSpec.workflowTemplateRef.name}]
        at: spec
        merged: true
    - over:
        what: the controller's workflowDefaults
        find: [{globalKind: ConfigMap, key: data.workflowDefaults}]
        at: data.workflowDefaults.spec
        fields: [affinity, priorityClassName, schedulerName]
        merged: true
        optional: true
  - component: templateDefaults
    path: spec.workflowSpec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.workflowSpec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.workflowSpec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels
  - component: template
    path: spec.workflowSpec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    emptyCounts: [affinity]
    labels: metadata.labels

# Calico. A component's tolerations and affinity replace the operator's, and its selector is merged.
- group: operator.tigera.io
  kind: Installation
  pods:
  # Typha takes these tolerations in place of those that let it start before the network does.
  - component: controlPlane
    path: spec
    fields: [nodeSelector, tolerations, affinity]
    moved:
      nodeSelector: controlPlaneNodeSelector
      tolerations: controlPlaneTolerations
      affinity: calicoKubeControllersDeployment.spec.template.spec.affinity
    implied:
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
      - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
    cases:
    - when: [spec.kubernetesProvider=EKS|TKG, spec.cni.type=Calico, "!APIServer:spec"]
      unreached:
        tolerations: the API server is on the host network, where it takes the control plane's selector but not its tolerations; add the APIServer, with a spec, to the inputs
    - when: [spec.kubernetesProvider=TKG, "!spec.cni.type", "!APIServer:spec"]
      unreached:
        tolerations: the API server is on the host network, where it takes the control plane's selector but not its tolerations; add the APIServer, with a spec, to the inputs
  - component: kubeControllers
    path: spec
    create: calicoKubeControllersDeployment.spec.template.spec
    fields: [nodeSelector, tolerations]
    shadows: true
    emptyCounts: [tolerations]
  - component: typha
    path: spec
    create: typhaDeployment.spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints]
    fallbacks: {tolerations: spec.controlPlaneTolerations}
    computed: {affinity: spec.typhaAffinity}
    emptyCounts: [tolerations, affinity]
    implied:
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
      - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
      - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
      - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 1
            podAffinityTerm:
              labelSelector: {matchExpressions: [{key: k8s-app, operator: In, values: [calico-typha]}]}
              topologyKey: topology.kubernetes.io/zone
    cases:
    - when: [spec.kubernetesProvider=GKE]
      implied: {tolerations: [{key: kubernetes.io/arch, operator: Equal, value: arm64, effect: NoSchedule}]}
    - when: [spec.kubernetesProvider=AKS, "!spec.typhaAffinity"]
      implied:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - {key: type, operator: NotIn, values: [virtual-node]}
                - {key: kubernetes.azure.com/cluster, operator: Exists}
  # The operator keeps its agents off the virtual nodes of AKS and EKS. Each expression is harmless on other providers.
  - component: node
    path: spec
    create: calicoNodeDaemonSet.spec.template.spec
    fields: [nodeSelector, tolerations, affinity]
    emptyCounts: [tolerations, affinity]
    daemon: true
    implied:
      priorityClassName: system-node-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, operator: Exists}
      - {effect: NoExecute, operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: type, operator: NotIn, values: [virtual-kubelet]}
              - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
  - component: csiNodeDriver
    path: spec
    create: csiNodeDriverDaemonSet.spec.template.spec
    unless: {spec.kubeletVolumePluginPath: None}
    fields: [nodeSelector, tolerations, affinity]
    emptyCounts: [tolerations, affinity]
    daemon: true
    implied:
      priorityClassName: system-node-critical
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, operator: Exists}
      - {effect: NoExecute, operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: type, operator: NotIn, values: [virtual-kubelet]}
              - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
  - component: nodeWindows
    path: spec
    create: calicoNodeWindowsDaemonSet.spec.template.spec
    whenSet: [spec.calicoNetwork.windowsDataplane]
    unless: {spec.calicoNetwork.windowsDataplane: Disabled}
    fields: [nodeSelector, tolerations, affinity]
    emptyCounts: [tolerations, affinity]
    daemon: true
    implied:
      priorityClassName: system-node-critical
      nodeSelector: {kubernetes.io/os: windows}
      tolerations:
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoSchedule, operator: Exists}
      - {effect: NoExecute, operator: Exists}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
            - matchExpressions:
              - {key: type, operator: NotIn, values: [virtual-kubelet]}
              - {key: eks.amazonaws.com/compute-type, operator: NotIn, values: [fargate]}
# These take the Installation's selector and tolerations unless they have their own.
- group: operator.tigera.io
  kind: APIServer
  optional: true
  pods:
  - path: spec
    create: apiServerDeployment.spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    shadows: true
    emptyCounts: [tolerations, affinity]
    # With Calico's own CNI on EKS or TKG, it runs on the host network and ignores controlPlaneTolerations.
    cases:
    - when: ["Installation:spec.kubernetesProvider=EKS|TKG", "Installation:spec.cni.type=Calico"]
      implied:
        tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
        - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
    - when: ["Installation:spec.kubernetesProvider=TKG", "!Installation:spec.cni.type=Calico"]
      implied:
        tolerations:
        - {key: CriticalAddonsOnly, operator: Exists}
        - {key: node-role.kubernetes.io/master, operator: Exists, effect: NoSchedule}
        - {key: node-role.kubernetes.io/control-plane, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoSchedule}
        - {key: node.kubernetes.io/network-unavailable, operator: Exists, effect: NoSchedule}
        - {key: node.cloudprovider.kubernetes.io/uninitialized, operator: Exists, effect: NoSchedule}
- group: operator.tigera.io
  kind: Goldmane
  optional: true
  pods:
  - path: spec.goldmaneDeployment.spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    shadows: true
    emptyCounts: [tolerations, affinity]
- group: operator.tigera.io
  kind: Whisker
  optional: true
  pods:
  - path: spec.whiskerDeployment.spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    shadows: true
    emptyCounts: [tolerations, affinity]

# cert-manager
- group: cert-manager.io
  kind: Issuer
  optional: true
  pods:
  - component: ingress
    path: spec.acme.solvers[].http01.ingress
    create: podTemplate.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName]
  - component: gatewayHTTPRoute
    path: spec.acme.solvers[].http01.gatewayHTTPRoute
    create: podTemplate.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName]
- group: cert-manager.io
  kind: ClusterIssuer
  optional: true
  pods:
  - component: ingress
    path: spec.acme.solvers[].http01.ingress
    create: podTemplate.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName]
  - component: gatewayHTTPRoute
    path: spec.acme.solvers[].http01.gatewayHTTPRoute
    create: podTemplate.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName]

# ClickHouse. A template's zone becomes one more node selector term, so a node would need to meet only one of the two.
- group: clickhouse.altinity.com
  kind: ClickHouseInstallation
  optional: true
  pods:
  - path: spec.templates.podTemplates[]
    create: spec
    blocked: {nodeAffinity: "spec.templates.podTemplates[].zone.values"}
  - component: default
    path: spec
    outOfReach: name a pod template in spec.defaults.templates.podTemplate
    unlessSet:
    - spec.useTemplates
    - spec.defaults.templates.podTemplate
    - spec.configuration.clusters[].templates.podTemplate
    - spec.configuration.clusters[].layout.*[].templates.podTemplate
    - spec.configuration.clusters[].layout.*[].*[].templates.podTemplate
- group: clickhouse.altinity.com
  kind: ClickHouseInstallationTemplate
  optional: true
  pods:
  - path: spec.templates.podTemplates[]
    create: spec
    blocked: {nodeAffinity: "spec.templates.podTemplates[].zone.values"}
- group: clickhouse-keeper.altinity.com
  kind: ClickHouseKeeperInstallation
  optional: true
  pods:
  - path: spec.templates.podTemplates[]
    create: spec
    blocked: {nodeAffinity: "spec.templates.podTemplates[].zone.values"}
  - component: default
    path: spec
    outOfReach: name a pod template in spec.defaults.templates.podTemplate
    unlessSet:
    - spec.useTemplates
    - spec.defaults.templates.podTemplate
    - spec.configuration.clusters[].templates.podTemplate
    - spec.configuration.clusters[].layout.*[].templates.podTemplate
    - spec.configuration.clusters[].layout.*[].*[].templates.podTemplate

# CloudNativePG. A Cluster's affinity is the operator's own type.
- group: postgresql.cnpg.io
  kind: Cluster
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName, schedulerName]
    moved:
      nodeSelector: affinity.nodeSelector
      tolerations: affinity.tolerations
      podAffinity: affinity.additionalPodAffinity
      podAntiAffinity: affinity.additionalPodAntiAffinity
    labels: inheritedMetadata.labels
- group: postgresql.cnpg.io
  kind: Pooler
  pods:
  - {path: spec, create: template.spec, seed: {containers: []}}

# Crossplane
- group: pkg.crossplane.io
  kind: DeploymentRuntimeConfig
  pods:
  - path: spec
    create: deploymentTemplate.spec.template.spec
    alongside:
      deploymentTemplate.spec.selector: {}
      deploymentTemplate.spec.template.spec.containers: [{name: package-runtime}]

# Dragonfly
- group: dragonflydb.io
  kind: Dragonfly
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    labels: podMetadata.labels

# Elastic Cloud on Kubernetes
- group: elasticsearch.k8s.elastic.co
  kind: Elasticsearch
  pods:
  # The operator's own term holds the cluster's name. matchLabelKeys says the same, and stays right after a rename.
  - path: spec.nodeSets[]
    create: podTemplate.spec
    emptyCounts: [affinity]
    implied:
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
          - weight: 100
            podAffinityTerm:
              labelSelector: {matchLabels: {common.k8s.elastic.co/type: elasticsearch}}
              matchLabelKeys: [elasticsearch.k8s.elastic.co/cluster-name]
              topologyKey: kubernetes.io/hostname
    cases:
    - when: ["spec.nodeSets[].zoneAwareness"]
      added:
        topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: "$spec.nodeSets[].zoneAwareness.topologyKey|topology.kubernetes.io/zone"
          whenUnsatisfiable: DoNotSchedule
          labelSelector: {matchLabels: {common.k8s.elastic.co/type: elasticsearch}}
          matchLabelKeys: [elasticsearch.k8s.elastic.co/statefulset-name]
    - when: ["spec.nodeSets[].zoneAwareness.zones[]"]
      added:
        affinity:
          nodeAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
              nodeSelectorTerms:
              - matchExpressions:
                - key: "$spec.nodeSets[].zoneAwareness.topologyKey|topology.kubernetes.io/zone"
                  operator: In
                  values: $spec.nodeSets[].zoneAwareness.zones
- group: agent.k8s.elastic.co
  kind: Agent
  pods:
  - {component: daemonSet, path: spec.daemonSet, create: podTemplate.spec, daemon: true}
  - {component: deployment, path: spec.deployment, create: podTemplate.spec}
  - {component: statefulSet, path: spec.statefulSet, create: podTemplate.spec}
- group: beat.k8s.elastic.co
  kind: Beat
  pods:
  - {component: daemonSet, path: spec.daemonSet, create: podTemplate.spec, daemon: true}
  - {component: deployment, path: spec.deployment, create: podTemplate.spec}
- group: apm.k8s.elastic.co
  kind: ApmServer
  pods:
  - {path: spec, create: podTemplate.spec}
- group: autoops.k8s.elastic.co
  kind: AutoOpsAgentPolicy
  pods:
  - {path: spec, create: podTemplate.spec}
- group: enterprisesearch.k8s.elastic.co
  kind: EnterpriseSearch
  pods:
  - {path: spec, create: podTemplate.spec}
- group: kibana.k8s.elastic.co
  kind: Kibana
  pods:
  - {path: spec, create: podTemplate.spec}
- group: logstash.k8s.elastic.co
  kind: Logstash
  pods:
  - {path: spec, create: podTemplate.spec}
- group: maps.k8s.elastic.co
  kind: ElasticMapsServer
  pods:
  - {path: spec, create: podTemplate.spec}
- group: packageregistry.k8s.elastic.co
  kind: PackageRegistry
  pods:
  - {path: spec, create: podTemplate.spec}

# Envoy Gateway. A workload's patch is applied last, so a list in it replaces the pod's.
- group: gateway.envoyproxy.io
  kind: EnvoyProxy
  optional: true
  pods:
  - component: daemonSet
    path: spec.provider.kubernetes.envoyDaemonSet
    create: pod
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    labels: labels
    daemon: true
    blocked:
      tolerations: spec.provider.kubernetes.envoyDaemonSet.patch.value.spec.template.spec.tolerations
      affinity: spec.provider.kubernetes.envoyDaemonSet.patch.value.spec.template.spec.affinity
      topologySpreadConstraints: spec.provider.kubernetes.envoyDaemonSet.patch.value.spec.template.spec.topologySpreadConstraints
    cases:
    - when: [spec.mergeType=StrategicMerge|JSONMerge]
      over:
        what: the EnvoyProxy of its Gateway's class
        find:
        - {kind: Gateway, key: spec.infrastructure.parametersRef.name, name: metadata.name}
        - {globalKind: GatewayClass, name: spec.gatewayClassName}
        - {kind: EnvoyProxy, name: spec.parametersRef.name, namespace: spec.parametersRef.namespace}
        at: spec.provider.kubernetes.envoyDaemonSet.pod
        fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName]
        merged: true
  - component: deployment
    path: spec.provider.kubernetes.envoyDeployment
    create: pod
    whenSet: [spec.mergeType=StrategicMerge|JSONMerge]
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    labels: labels
    blocked:
      tolerations: spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.tolerations
      affinity: spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.affinity
      topologySpreadConstraints: spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.topologySpreadConstraints
    cases:
    - over:
        what: the EnvoyProxy of its Gateway's class
        find:
        - {kind: Gateway, key: spec.infrastructure.parametersRef.name, name: metadata.name}
        - {globalKind: GatewayClass, name: spec.gatewayClassName}
        - {kind: EnvoyProxy, name: spec.parametersRef.name, namespace: spec.parametersRef.namespace}
        at: spec.provider.kubernetes.envoyDeployment.pod
        fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName]
        merged: true
  # A Deployment is the default, but a proxy that is merged over another may get a DaemonSet from that.
  - component: deployment
    path: spec
    create: provider.kubernetes.envoyDeployment.pod
    whenSet: [spec.mergeType=StrategicMerge|JSONMerge]
    unless: {spec.provider.type: Host}
    unlessSet: [spec.provider.kubernetes.envoyDaemonSet]
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    shadows: true
    cases:
    - over:
        what: the EnvoyProxy of its Gateway's class
        find:
        - {kind: Gateway, key: spec.infrastructure.parametersRef.name, name: metadata.name}
        - {globalKind: GatewayClass, name: spec.gatewayClassName}
        - {kind: EnvoyProxy, name: spec.parametersRef.name, namespace: spec.parametersRef.namespace}
        at: spec.provider.kubernetes.envoyDeployment.pod
        merged: true
  - component: deployment
    path: spec
    create: provider.kubernetes.envoyDeployment.pod
    alongside: {provider.type: Kubernetes}
    unless: {spec.provider.type: Host}
    unlessSet: [spec.provider.kubernetes.envoyDaemonSet, spec.mergeType=StrategicMerge|JSONMerge]
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    labels: labels
    blocked:
      tolerations: spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.tolerations
      affinity: spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.affinity
      topologySpreadConstraints: spec.provider.kubernetes.envoyDeployment.patch.value.spec.template.spec.topologySpreadConstraints

# Flink blends the lists of the common template and a manager's item by item, so a list is edited
# only where the other level has none.
- group: flink.apache.org
  kind: FlinkDeployment
  pods:
  - component: common
    path: spec
    create: podTemplate.spec
    blocked:
      tolerations: spec.*.podTemplate.spec.tolerations
      nodeAffinity: spec.*.podTemplate.spec.affinity.nodeAffinity
      podAffinity: spec.*.podTemplate.spec.affinity.podAffinity
      podAntiAffinity: spec.*.podTemplate.spec.affinity.podAntiAffinity
      topologySpreadConstraints: spec.*.podTemplate.spec.topologySpreadConstraints
  - component: jobManager
    path: spec.jobManager.podTemplate.spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName, schedulerName, runtimeClassName]
    shadows: true
    blocked:
      tolerations: spec.podTemplate.spec.tolerations
      nodeAffinity: spec.podTemplate.spec.affinity.nodeAffinity
      podAffinity: spec.podTemplate.spec.affinity.podAffinity
      podAntiAffinity: spec.podTemplate.spec.affinity.podAntiAffinity
      topologySpreadConstraints: spec.podTemplate.spec.topologySpreadConstraints
  - component: taskManager
    path: spec.taskManager.podTemplate.spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName, schedulerName, runtimeClassName]
    shadows: true
    blocked:
      tolerations: spec.podTemplate.spec.tolerations
      nodeAffinity: spec.podTemplate.spec.affinity.nodeAffinity
      podAffinity: spec.podTemplate.spec.affinity.podAffinity
      podAntiAffinity: spec.podTemplate.spec.affinity.podAntiAffinity
      topologySpreadConstraints: spec.podTemplate.spec.topologySpreadConstraints

# Flux operator. Three of the controllers have the priority class, which a patch for all would replace.
- group: fluxcd.controlplane.io
  kind: FluxInstance
  pods:
  - {path: spec, create: kustomize.patches, patches: Deployment, implied: {priorityClassName: system-cluster-critical}}

# Grafana
- group: grafana.integreatly.org
  kind: Grafana
  pods:
  - {path: spec, create: deployment.spec.template.spec}

# Istio. Each k8s block is a patch over the rendered chart: a list in it replaces the chart's, and a map is merged.
- group: install.istio.io
  kind: IstioOperator
  pods:
  # A patch cannot take a key out of a map, so the values are edited where they stand. That also keeps the
  # toleration that the pilot's chart adds to them.
  - component: pilot
    path: spec.values.pilot
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity]
    shadows: true
    adds: [tolerations]
  - component: cni
    path: spec.values.cni
    fields: [nodeAffinity, podAffinity, podAntiAffinity]
    shadows: true
    daemon: true
    implied: {priorityClassName: system-node-critical}
  - component: ztunnel
    path: spec.values.ztunnel
    fields: [nodeSelector, nodeAffinity, podAffinity, podAntiAffinity]
    shadows: true
    daemon: true
    implied: {priorityClassName: system-node-critical}
  - component: ingressGateway
    path: spec.values.global
    whenSet: [spec.values.global.defaultNodeSelector]
    fields: [nodeSelector, tolerations]
    moved: {nodeSelector: defaultNodeSelector, tolerations: defaultTolerations}
    shadows: true
    adds: [tolerations]
  - component: ingressGateway
    path: spec.values.gateways.istio-ingressgateway
    whenSet: [spec.values.gateways.istio-ingressgateway.nodeSelector]
    fields: [nodeSelector, tolerations]
    fallbacks: {tolerations: spec.values.global.defaultTolerations}
    shadows: true
    adds: [tolerations]
  - component: egressGateway
    path: spec.values.gateways.istio-egressgateway
    whenSet: [spec.values.gateways.istio-egressgateway.nodeSelector]
    fields: [nodeSelector, tolerations]
    fallbacks: {tolerations: spec.values.global.defaultTolerations}
    shadows: true
    adds: [tolerations]
  - component: pilot
    path: spec.components.pilot
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.pilot
    fallbacks: {priorityClassName: spec.values.global.priorityClassName}
    adds: [nodeSelector]
    implied: {tolerations: [{key: cni.istio.io/not-ready, operator: Exists}]}
    cases:
    - when: [spec.profile, "!spec.profile=ambient|default|demo|empty|minimal|openshift|openshift-ambient|preview|remote|stable"]
      over: {what: its profile, fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]}
  - component: cni
    path: spec.components.cni
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.cni
    implied:
      tolerations:
      - {effect: NoSchedule, operator: Exists}
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoExecute, operator: Exists}
      priorityClassName: system-node-critical
    daemon: true
    cases:
    - when: [spec.profile, "!spec.profile=ambient|default|demo|empty|minimal|openshift|openshift-ambient|preview|remote|stable"]
      over: {what: its profile, fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]}
  - component: ztunnel
    path: spec.components.ztunnel
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.ztunnel
    adds: [nodeSelector]
    implied:
      tolerations:
      - {effect: NoSchedule, operator: Exists}
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoExecute, operator: Exists}
      priorityClassName: system-node-critical
    daemon: true
    cases:
    - when: [spec.profile, "!spec.profile=ambient|default|demo|empty|minimal|openshift|openshift-ambient|preview|remote|stable"]
      over: {what: its profile, fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]}
  - component: ingressGateway
    path: spec.components.ingressGateways[]
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.gateways.istio-ingressgateway
    fallbacks:
      nodeSelector: spec.values.global.defaultNodeSelector
      tolerations: spec.values.global.defaultTolerations
      priorityClassName: spec.values.global.priorityClassName
    adds: [nodeSelector]
    computed: {nodeAffinity: spec.values.gateways.istio-ingressgateway.nodeSelector}
    cases:
    - when: [spec.profile, "!spec.profile=ambient|default|demo|empty|minimal|openshift|openshift-ambient|preview|remote|stable"]
      over: {what: its profile, fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]}
    - when: ["spec.values.global.defaultNodeSelector.*"]
      over: {what: the affinity that the chart makes of global.defaultNodeSelector, fields: [nodeAffinity]}
    - when: ["spec.values.global.arch.*"]
      over: {what: the affinity that the chart makes of global.arch, fields: [nodeAffinity]}
    - when: ["spec.values.gateways.istio-ingressgateway.podAntiAffinityLabelSelector[]"]
      over: {what: the affinity that the chart makes of podAntiAffinityLabelSelector, fields: [podAntiAffinity]}
    - when: ["spec.values.gateways.istio-ingressgateway.podAntiAffinityTermLabelSelector[]"]
      over: {what: the affinity that the chart makes of podAntiAffinityTermLabelSelector, fields: [podAntiAffinity]}
  - component: egressGateway
    path: spec.components.egressGateways[]
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.gateways.istio-egressgateway
    fallbacks:
      nodeSelector: spec.values.global.defaultNodeSelector
      tolerations: spec.values.global.defaultTolerations
      priorityClassName: spec.values.global.priorityClassName
    adds: [nodeSelector]
    computed: {nodeAffinity: spec.values.gateways.istio-egressgateway.nodeSelector}
    cases:
    - when: [spec.profile, "!spec.profile=ambient|default|demo|empty|minimal|openshift|openshift-ambient|preview|remote|stable"]
      over: {what: its profile, fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]}
    - when: ["spec.values.global.defaultNodeSelector.*"]
      over: {what: the affinity that the chart makes of global.defaultNodeSelector, fields: [nodeAffinity]}
    - when: ["spec.values.global.arch.*"]
      over: {what: the affinity that the chart makes of global.arch, fields: [nodeAffinity]}
    - when: ["spec.values.gateways.istio-egressgateway.podAntiAffinityLabelSelector[]"]
      over: {what: the affinity that the chart makes of podAntiAffinityLabelSelector, fields: [podAntiAffinity]}
    - when: ["spec.values.gateways.istio-egressgateway.podAntiAffinityTermLabelSelector[]"]
      over: {what: the affinity that the chart makes of podAntiAffinityTermLabelSelector, fields: [podAntiAffinity]}

# JobSet
- group: jobset.x-k8s.io
  kind: JobSet
  pods:
  - {path: "spec.replicatedJobs[].template.spec.template.spec"}

# KEDA
- group: keda.sh
  kind: ScaledJob
  pods:
  - {path: spec.jobTargetRef.template.spec}

# Keycloak. A field of the pod template replaces that of scheduling, which has no nodeSelector.
- group: k8s.keycloak.org
  kind: Keycloak
  pods:
  - component: server
    path: spec
    create: scheduling
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName]
    partial: true
    implied:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: keycloak, app.kubernetes.io/component: server}}
        matchLabelKeys: [app.kubernetes.io/instance]
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: keycloak, app.kubernetes.io/component: server}}
        matchLabelKeys: [app.kubernetes.io/instance]
  - component: server
    path: spec
    create: unsupported.podTemplate.spec
    inherits: spec.scheduling
    implied:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: topology.kubernetes.io/zone
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: keycloak, app.kubernetes.io/component: server}}
        matchLabelKeys: [app.kubernetes.io/instance]
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: keycloak, app.kubernetes.io/component: server}}
        matchLabelKeys: [app.kubernetes.io/instance]
  # A job with a scheduling of its own takes none of these fields from the server.
  - {component: importJob, path: spec.import.scheduling, fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName], partial: true}
  - {component: updateJob, path: spec.update.scheduling, fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName], partial: true}

# Knative Serving
- group: serving.knative.dev
  kind: Service
  pods:
  - path: spec.template.spec
    featureFlags:
      nodeSelector: kubernetes.podspec-nodeselector
      tolerations: kubernetes.podspec-tolerations
      affinity: kubernetes.podspec-affinity
      topologySpreadConstraints: kubernetes.podspec-topologyspreadconstraints
      priorityClassName: kubernetes.podspec-priorityclassname
      schedulerName: kubernetes.podspec-schedulername
      runtimeClassName: kubernetes.podspec-runtimeclassname
- group: serving.knative.dev
  kind: Configuration
  pods:
  - path: spec.template.spec
    featureFlags:
      nodeSelector: kubernetes.podspec-nodeselector
      tolerations: kubernetes.podspec-tolerations
      affinity: kubernetes.podspec-affinity
      topologySpreadConstraints: kubernetes.podspec-topologyspreadconstraints
      priorityClassName: kubernetes.podspec-priorityclassname
      schedulerName: kubernetes.podspec-schedulername
      runtimeClassName: kubernetes.podspec-runtimeclassname

# KServe. A predictor is a patch over its runtime.
- group: serving.kserve.io
  kind: InferenceService
  pods:
  - component: predictor
    path: spec.predictor
    labels: labels
    cases:
    - when: [spec.predictor.model.runtime]
      over:
        what: the runtime that it names
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, name: spec.predictor.model.runtime}]
        at: spec
        fields: [tolerations, affinity, schedulerName]
        merged: true
    - when: ["!spec.predictor.model.runtime"]
      over:
        what: a runtime that KServe may choose for the model's format
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, key: "spec.supportedModelFormats[].name", name: spec.predictor.model.modelFormat.name}]
        at: spec
        fields: [tolerations, affinity, schedulerName]
        merged: true
        optional: true
        uncertain: true
    # The older spelling has the format as a key.
    - when: ["!spec.predictor.model"]
      over:
        what: a runtime that KServe may choose for the model's format
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, key: "spec.supportedModelFormats[].name", name: "spec.predictor.*"}]
        at: spec
        fields: [tolerations, affinity, schedulerName]
        merged: true
        optional: true
        uncertain: true
  - component: worker
    path: spec.predictor.workerSpec
    cases:
    - when: [spec.predictor.model.runtime]
      over:
        what: the runtime that it names
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, name: spec.predictor.model.runtime}]
        at: spec.workerSpec
        fields: [tolerations, affinity, schedulerName]
        merged: true
    - when: ["!spec.predictor.model.runtime"]
      over:
        what: a runtime that KServe may choose for the model's format
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, key: "spec.supportedModelFormats[].name", name: spec.predictor.model.modelFormat.name}]
        at: spec.workerSpec
        fields: [tolerations, affinity, schedulerName]
        merged: true
        optional: true
        uncertain: true
  - {component: transformer, path: spec.transformer, labels: labels}
  - {component: explainer, path: spec.explainer, labels: labels}
  - component: canary
    path: spec.canary[].predictor
    labels: labels
    cases:
    - when: ["spec.canary[].predictor.model.runtime"]
      over:
        what: the runtime that it names
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, name: "spec.canary[].predictor.model.runtime"}]
        at: spec
        fields: [tolerations, affinity, schedulerName]
        merged: true
    - when: ["!spec.canary[].predictor.model.runtime"]
      over:
        what: a runtime that KServe may choose for the model's format
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, key: "spec.supportedModelFormats[].name", name: "spec.canary[].predictor.model.modelFormat.name"}]
        at: spec
        fields: [tolerations, affinity, schedulerName]
        merged: true
        optional: true
        uncertain: true
  - component: canaryWorker
    path: spec.canary[].predictor.workerSpec
    cases:
    - when: ["spec.canary[].predictor.model.runtime"]
      over:
        what: the runtime that it names
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, name: "spec.canary[].predictor.model.runtime"}]
        at: spec.workerSpec
        fields: [tolerations, affinity, schedulerName]
        merged: true
    - when: ["!spec.canary[].predictor.model.runtime"]
      over:
        what: a runtime that KServe may choose for the model's format
        find: [{kind: ServingRuntime, globalKind: ClusterServingRuntime, key: "spec.supportedModelFormats[].name", name: "spec.canary[].predictor.model.modelFormat.name"}]
        at: spec.workerSpec
        fields: [tolerations, affinity, schedulerName]
        merged: true
        optional: true
        uncertain: true
- group: serving.kserve.io
  kind: ServingRuntime
  pods:
  - {component: runtime, path: spec, fields: [nodeSelector, tolerations, affinity, schedulerName], labels: labels}
  - {component: worker, path: spec.workerSpec, fields: [nodeSelector, tolerations, affinity, schedulerName], labels: labels}
- group: serving.kserve.io
  kind: ClusterServingRuntime
  pods:
  - {component: runtime, path: spec, fields: [nodeSelector, tolerations, affinity, schedulerName], labels: labels}
  - {component: worker, path: spec.workerSpec, fields: [nodeSelector, tolerations, affinity, schedulerName], labels: labels}

# Kubeflow
- group: kubeflow.org
  kind: MPIJob
  pods:
  - {path: "spec.mpiReplicaSpecs.*.template.spec"}
- group: kubeflow.org
  kind: PyTorchJob
  pods:
  - {path: "spec.pytorchReplicaSpecs.*.template.spec"}
- group: kubeflow.org
  kind: TFJob
  pods:
  - {path: "spec.tfReplicaSpecs.*.template.spec"}

# Kubeflow Trainer. A job takes its pods from a runtime, and each release has another way to override them.
- group: trainer.kubeflow.org
  kind: ClusterTrainingRuntime
  pods:
  - {path: "spec.template.spec.replicatedJobs[].template.spec.template.spec"}
- group: trainer.kubeflow.org
  kind: TrainingRuntime
  pods:
  - {path: "spec.template.spec.replicatedJobs[].template.spec.template.spec"}
- group: trainer.kubeflow.org
  kind: TrainJob
  optional: true
  pods:
  - component: override
    path: spec.runtimePatches[].trainingRuntimeSpec.template.spec.replicatedJobs[].template.spec.template.spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity]
    shadows: true
  - component: override
    path: spec.podTemplateOverrides[].spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity]
    shadows: true
  - {component: override, path: "spec.podSpecOverrides[]", fields: [nodeSelector, tolerations], shadows: true}

# KubeRay
- group: ray.io
  kind: RayCluster
  pods:
  - {component: head, path: spec.headGroupSpec.template.spec}
  - {component: worker, path: "spec.workerGroupSpecs[].template.spec"}
- group: ray.io
  kind: RayJob
  pods:
  - {component: head, path: spec.rayClusterSpec.headGroupSpec.template.spec}
  - {component: worker, path: "spec.rayClusterSpec.workerGroupSpecs[].template.spec"}
  # Never created: a template replaces the default submitter whole, image included.
  - {component: submitter, path: spec.submitterPodTemplate.spec}
- group: ray.io
  kind: RayService
  pods:
  - {component: head, path: spec.rayClusterConfig.headGroupSpec.template.spec}
  - {component: worker, path: "spec.rayClusterConfig.workerGroupSpecs[].template.spec"}

# KubeVirt
- group: kubevirt.io
  kind: KubeVirt
  pods:
  # Never created: that would end the default placement on the control plane.
  - {component: infra, path: spec.infra.nodePlacement, fields: [nodeSelector, tolerations, affinity]}
  - component: workloads
    path: spec.workloads.nodePlacement
    fields: [nodeSelector, tolerations, affinity]
    daemon: true
    cases: [{hostPath: /var/lib/kubelet}]
- group: kubevirt.io
  kind: VirtualMachine
  pods:
  - path: spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
- group: kubevirt.io
  kind: VirtualMachineInstance
  pods:
  - {path: spec, fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]}
- group: kubevirt.io
  kind: VirtualMachineInstanceReplicaSet
  pods:
  - path: spec.template.spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]

# LeaderWorkerSet
- group: leaderworkerset.x-k8s.io
  kind: LeaderWorkerSet
  pods:
  - {component: leader, path: spec.leaderWorkerTemplate.leaderTemplate.spec}
  - {component: worker, path: spec.leaderWorkerTemplate.workerTemplate.spec}

# MariaDB. antiAffinityEnabled makes a term only while there is no podAntiAffinity.
- group: k8s.mariadb.com
  kind: MariaDB
  pods:
  - component: server
    path: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    computed: {podAntiAffinity: spec.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
  - component: exporter
    path: spec.metrics
    create: exporter
    whenSet: [spec.metrics.enabled]
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, priorityClassName]
    computed: {podAntiAffinity: spec.metrics.exporter.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
  # A job that restores a dump takes the server's selector and tolerations, but not its affinity.
  - component: restoreJob
    path: spec.bootstrapFrom
    create: restoreJob
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity]
    elsewhere: [priorityClassName]
    fallbacks: {nodeSelector: spec.nodeSelector, tolerations: spec.tolerations}
    computed: {podAntiAffinity: spec.bootstrapFrom.restoreJob.affinity.antiAffinityEnabled}
    labels: metadata.labels
  - component: replicaRestoreJob
    path: spec.replication.replica.bootstrapFrom
    create: restoreJob
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity]
    elsewhere: [priorityClassName]
    computed: {podAntiAffinity: spec.replication.replica.bootstrapFrom.restoreJob.affinity.antiAffinityEnabled}
    labels: metadata.labels
- group: k8s.mariadb.com
  kind: MaxScale
  pods:
  - component: server
    path: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    computed: {podAntiAffinity: spec.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
  - component: exporter
    path: spec.metrics
    create: exporter
    whenSet: [spec.metrics.enabled]
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, priorityClassName]
    computed: {podAntiAffinity: spec.metrics.exporter.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
- group: k8s.mariadb.com
  kind: Backup
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, priorityClassName]
    computed: {podAntiAffinity: spec.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
- group: k8s.mariadb.com
  kind: Restore
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, priorityClassName]
    computed: {podAntiAffinity: spec.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
- group: k8s.mariadb.com
  kind: SqlJob
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAntiAffinity, priorityClassName]
    computed: {podAntiAffinity: spec.affinity.antiAffinityEnabled}
    labels: podMetadata.labels
- group: k8s.mariadb.com
  kind: PhysicalBackup
  pods:
  # The job runs on the node of the server that it copies, unless podAffinity is false.
  - {component: job, path: spec, fields: [tolerations, priorityClassName], partial: true, unless: {spec.podAffinity: "false"}}
  - {component: job, path: spec, fields: [tolerations, priorityClassName]}

# MinIO
- group: minio.min.io
  kind: Tenant
  pods:
  - {component: pool, path: spec, fields: [priorityClassName], partial: true}
  - component: pool
    path: spec.pools[]
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, runtimeClassName]
    elsewhere: [priorityClassName]
    labels: labels
  - {component: kes, path: spec.kes, fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints], labels: labels}

# OpenKruise
- group: apps.kruise.io
  kind: AdvancedCronJob
  optional: true
  pods:
  - {component: job, path: spec.template.jobTemplate.spec.template.spec}
  - {component: broadcastJob, path: spec.template.broadcastJobTemplate.spec.template.spec, daemon: true}
- group: apps.kruise.io
  kind: BroadcastJob
  pods:
  - {path: spec.template.spec, daemon: true}
- group: apps.kruise.io
  kind: CloneSet
  pods:
  - {path: spec.template.spec}
- group: apps.kruise.io
  kind: DaemonSet
  pods:
  - {path: spec.template.spec, daemon: true}
- group: apps.kruise.io
  kind: StatefulSet
  pods:
  - {path: spec.template.spec}
- group: apps.kruise.io
  kind: UnitedDeployment
  pods:
  - {component: statefulSet, path: spec.template.statefulSetTemplate.spec.template.spec}
  - {component: advancedStatefulSet, path: spec.template.advancedStatefulSetTemplate.spec.template.spec}
  - {component: cloneSet, path: spec.template.cloneSetTemplate.spec.template.spec}
  - {component: deployment, path: spec.template.deploymentTemplate.spec.template.spec}

# OpenShift
- group: apps.openshift.io
  kind: DeploymentConfig
  pods:
  - {path: spec.template.spec}
- group: build.openshift.io
  kind: BuildConfig
  pods:
  - path: spec
    fields: [nodeSelector]
    emptyCounts: [nodeSelector]
    cases:
    - over:
        what: the cluster's defaults for builds
        find: [{globalKind: Build, key: spec.buildDefaults.nodeSelector}]
        at: spec.buildDefaults
        optional: true

# OpenTelemetry
- group: opentelemetry.io
  kind: OpenTelemetryCollector
  pods:
  - component: collector
    path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    unless: {spec.mode: sidecar}
    daemonWhen: {spec.mode: daemonset}
    # The CRD's rules for these fields fail without a mode. This one is the default.
    seed: {mode: deployment}
    seedFor: [tolerations, affinity, priorityClassName]
  - component: targetAllocator
    path: spec.targetAllocator
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints]
    unless: {spec.mode: sidecar}
- group: opentelemetry.io
  kind: OpAMPBridge
  pods:
  - {path: spec, fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]}
- group: opentelemetry.io
  kind: TargetAllocator
  pods:
  - {path: spec, fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]}

# Operator Lifecycle Manager
- group: operators.coreos.com
  kind: CatalogSource
  pods:
  - path: spec
    create: grpcPodConfig
    fields: [nodeSelector, tolerations, affinity, priorityClassName]
    implied: {nodeSelector: {kubernetes.io/os: linux}}
- group: operators.coreos.com
  kind: ClusterServiceVersion
  optional: true
  pods:
  - {path: "spec.install.spec.deployments[].spec.template.spec"}
- group: operators.coreos.com
  kind: Subscription
  pods:
  - {path: spec, create: config, fields: [nodeSelector, tolerations, affinity]}

# Percona. affinity.advanced replaces the required anti-affinity that the operator makes of antiAffinityTopologyKey.
- group: pxc.percona.com
  kind: PerconaXtraDBCluster
  pods:
  - component: pxc
    path: spec.pxc
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: haproxy
    path: spec.haproxy
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: proxysql
    path: spec.proxysql
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - {component: backup, path: "spec.backup.storages.*", labels: labels}
- group: ps.percona.com
  kind: PerconaServerMySQL
  pods:
  - component: mysql
    path: spec.mysql
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: orchestrator
    path: spec.orchestrator
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: haproxy
    path: spec.proxy.haproxy
    moved: {affinity: affinity.advanced}
    computed: {affinity: spec.proxy.haproxy.affinity.antiAffinityTopologyKey}
    emptyCounts: [affinity]
    labels: labels
  - component: router
    path: spec.proxy.router
    moved: {affinity: affinity.advanced}
    computed: {affinity: spec.proxy.router.affinity.antiAffinityTopologyKey}
    emptyCounts: [affinity]
    labels: labels
  - component: binlogServer
    path: spec.backup.pitr.binlogServer
    moved: {affinity: affinity.advanced}
    computed: {affinity: spec.backup.pitr.binlogServer.affinity.antiAffinityTopologyKey}
    emptyCounts: [affinity]
    labels: labels
  - {component: backup, path: "spec.backup.storages.*", labels: labels}
- group: psmdb.percona.com
  kind: PerconaServerMongoDB
  pods:
  - {component: cluster, path: spec, fields: [schedulerName], partial: true}
  - component: replset
    path: spec.replsets[]
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: arbiter
    path: spec.replsets[].arbiter
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: hidden
    path: spec.replsets[].hidden
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: nonvoting
    path: spec.replsets[].nonvoting
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: configsvr
    path: spec.sharding.configsvrReplSet
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: hidden
    path: spec.sharding.configsvrReplSet.hidden
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: nonvoting
    path: spec.sharding.configsvrReplSet.nonvoting
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: mongos
    path: spec.sharding.mongos
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, runtimeClassName]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: search
    path: spec.search
    fields: [nodeSelector, tolerations, affinity]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    computed: {affinity: always}
    emptyCounts: [affinity]
    labels: labels
  - component: search
    path: spec.replsets[].search
    fields: [nodeSelector, tolerations, affinity]
    elsewhere: [schedulerName]
    moved: {affinity: affinity.advanced}
    fallbacks:
      nodeSelector: spec.search.nodeSelector
      tolerations: spec.search.tolerations
      affinity: spec.search.affinity.advanced
    computed: {affinity: always}
    emptyCounts: [affinity]
- group: pgv2.percona.com
  kind: PerconaPGCluster
  pods:
  - {component: instance, path: "spec.instances[]", fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName], labels: metadata.labels}
  - {component: logicalReplica, path: "spec.logicalReplicas[]", fields: [tolerations, affinity, priorityClassName], labels: metadata.labels}
  - {component: pgBouncer, path: spec.proxy.pgBouncer, fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName], labels: metadata.labels}
  - component: repoHost
    path: spec.backups.pgbackrest
    create: repoHost
    unless: {spec.backups.enabled: "false"}
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName]
  - component: backup
    path: spec.backups.pgbackrest
    create: jobs
    unless: {spec.backups.enabled: "false"}
    fields: [tolerations, affinity, priorityClassName]
  - component: restore
    path: spec.backups.pgbackrest.restore
    fields: [tolerations, affinity, priorityClassName]
    fallbacks: {tolerations: spec.backups.pgbackrest.jobs.tolerations}
  - {component: restore, path: spec.dataSource.pgbackrest, fields: [tolerations, affinity, priorityClassName]}
  - {component: restore, path: spec.dataSource.postgresCluster, fields: [tolerations, affinity, priorityClassName]}
- group: pgv2.percona.com
  kind: PerconaPGUpgrade
  pods:
  - {path: spec, fields: [tolerations, affinity, priorityClassName]}

# Prometheus operator
- group: monitoring.coreos.com
  kind: Alertmanager
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: podMetadata.labels
- group: monitoring.coreos.com
  kind: Prometheus
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: podMetadata.labels
- group: monitoring.coreos.com
  kind: PrometheusAgent
  pods:
  - path: spec
    daemonWhen: {spec.mode: DaemonSet}
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: podMetadata.labels
- group: monitoring.coreos.com
  kind: ThanosRuler
  pods:
  - path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: podMetadata.labels

# RabbitMQ. The override is a patch, and a list in it replaces the one in spec.
- group: rabbitmq.com
  kind: RabbitmqCluster
  pods:
  - {component: server, path: spec, fields: [tolerations, affinity], partial: true}
  - component: server
    path: spec
    create: override.statefulSet.spec.template.spec
    seed: {containers: []}
    inherits: spec
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName, schedulerName, runtimeClassName]

# Rook. A daemon's own placement and priority class replace those under "all", field by field. Its tolerations are
# added to them, and so is the node affinity of an OSD.
- group: ceph.rook.io
  kind: CephCluster
  pods:
  - component: all
    path: spec
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.all.tolerations
      nodeAffinity: placement.all.nodeAffinity
      podAffinity: placement.all.podAffinity
      podAntiAffinity: placement.all.podAntiAffinity
      topologySpreadConstraints: placement.all.topologySpreadConstraints
      priorityClassName: priorityClassNames.all
    # Monitors and OSDs that are not on claims keep their data on the node.
    cases:
    - when: ["!spec.mon.volumeClaimTemplate", "!spec.external.enable"]
      hostPath: $spec.dataDirHostPath
    - when: [spec.storage.useAllNodes]
      hostPath: $spec.dataDirHostPath
    - when: ["spec.storage.nodes[]"]
      hostPath: $spec.dataDirHostPath
  - component: mon
    path: spec.placement.mon
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    adds: [tolerations]
    emptyCounts: [nodeAffinity, podAffinity, podAntiAffinity]
    cases:
    - when: ["!spec.mon.volumeClaimTemplate", "!spec.external.enable"]
      hostPath: $spec.dataDirHostPath
  - component: mgr
    path: spec.placement.mgr
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    adds: [tolerations]
    emptyCounts: [nodeAffinity, podAffinity, podAntiAffinity]
  - {component: cleanup, path: spec.placement.cleanup, fields: [tolerations], shadows: true, adds: [tolerations]}
  # An arbiter with a placement of its own ignores "all".
  - component: arbiter
    path: spec.placement.arbiter
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    cases:
    - when: ["!spec.mon.volumeClaimTemplate", "!spec.external.enable"]
      hostPath: $spec.dataDirHostPath
  # So do OSDs under onlyApplyOSDPlacement, which the second row of each pair is for.
  - component: osd
    path: spec
    create: placement.osd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    adds: [tolerations, nodeAffinity]
    firstTermsOnly: true
    emptyCounts: [podAffinity, podAntiAffinity]
    unless: {spec.storage.onlyApplyOSDPlacement: "true"}
    cases:
    - when: [spec.storage.useAllNodes]
      hostPath: $spec.dataDirHostPath
    - when: ["spec.storage.nodes[]"]
      hostPath: $spec.dataDirHostPath
  - component: osd
    path: spec
    create: placement.osd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    cases:
    - when: [spec.storage.useAllNodes]
      hostPath: $spec.dataDirHostPath
    - when: ["spec.storage.nodes[]"]
      hostPath: $spec.dataDirHostPath
  - component: prepareosd
    path: spec
    create: placement.prepareosd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    adds: [tolerations, nodeAffinity]
    firstTermsOnly: true
    emptyCounts: [podAffinity, podAntiAffinity]
    unless: {spec.storage.onlyApplyOSDPlacement: "true"}
  - component: prepareosd
    path: spec
    create: placement.prepareosd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
  - component: deviceSet
    path: spec.storage.storageClassDeviceSets[]
    create: placement
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    adds: [tolerations, nodeAffinity]
    firstTermsOnly: true
    emptyCounts: [podAffinity, podAntiAffinity]
    unless: {spec.storage.onlyApplyOSDPlacement: "true"}
  - component: deviceSet
    path: spec.storage.storageClassDeviceSets[]
    create: placement
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
  - component: deviceSetPrepare
    path: spec.storage.storageClassDeviceSets[].preparePlacement
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    adds: [tolerations, nodeAffinity]
    firstTermsOnly: true
    emptyCounts: [podAffinity, podAntiAffinity]
    unless: {spec.storage.onlyApplyOSDPlacement: "true"}
  - component: deviceSetPrepare
    path: spec.storage.storageClassDeviceSets[].preparePlacement
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
  - {component: deviceSet, path: "spec.storage.storageClassDeviceSets[]", fields: [schedulerName], partial: true}
  - {component: mon, path: spec.priorityClassNames, fields: [priorityClassName], moved: {priorityClassName: mon}, shadows: true, partial: true}
  - {component: mgr, path: spec.priorityClassNames, fields: [priorityClassName], moved: {priorityClassName: mgr}, shadows: true, partial: true}
  - {component: osd, path: spec.priorityClassNames, fields: [priorityClassName], moved: {priorityClassName: osd}, shadows: true, partial: true}
  - component: cleanup
    path: spec.priorityClassNames
    fields: [priorityClassName]
    moved: {priorityClassName: cleanup}
    shadows: true
    partial: true
  - component: crashcollector
    path: spec.priorityClassNames
    fields: [priorityClassName]
    moved: {priorityClassName: crashcollector}
    shadows: true
    partial: true
  - component: exporter
    path: spec.priorityClassNames
    fields: [priorityClassName]
    moved: {priorityClassName: exporter}
    shadows: true
    partial: true
- group: ceph.rook.io
  kind: CephCOSIDriver
  pods:
  - path: spec
    create: placement
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
- group: ceph.rook.io
  kind: CephFilesystem
  pods:
  - path: spec.metadataServer
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.tolerations
      nodeAffinity: placement.nodeAffinity
      podAffinity: placement.podAffinity
      podAntiAffinity: placement.podAntiAffinity
      topologySpreadConstraints: placement.topologySpreadConstraints
    labels: labels
- group: ceph.rook.io
  kind: CephFilesystemMirror
  pods:
  - path: spec
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.tolerations
      nodeAffinity: placement.nodeAffinity
      podAffinity: placement.podAffinity
      podAntiAffinity: placement.podAntiAffinity
      topologySpreadConstraints: placement.topologySpreadConstraints
    labels: labels
- group: ceph.rook.io
  kind: CephNFS
  pods:
  - path: spec.server
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.tolerations
      nodeAffinity: placement.nodeAffinity
      podAffinity: placement.podAffinity
      podAntiAffinity: placement.podAntiAffinity
      topologySpreadConstraints: placement.topologySpreadConstraints
    labels: labels
- group: ceph.rook.io
  kind: CephNVMeOFGateway
  pods:
  - path: spec
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.tolerations
      nodeAffinity: placement.nodeAffinity
      podAffinity: placement.podAffinity
      podAntiAffinity: placement.podAntiAffinity
      topologySpreadConstraints: placement.topologySpreadConstraints
    labels: labels
    implied:
      topologySpreadConstraints:
      - maxSkew: 1
        topologyKey: kubernetes.io/hostname
        whenUnsatisfiable: ScheduleAnyway
        labelSelector: {matchLabels: {app: rook-ceph-nvmeof}}
- group: ceph.rook.io
  kind: CephObjectStore
  optional: true
  pods:
  - path: spec.gateway
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.tolerations
      nodeAffinity: placement.nodeAffinity
      podAffinity: placement.podAffinity
      podAntiAffinity: placement.podAntiAffinity
      topologySpreadConstraints: placement.topologySpreadConstraints
    labels: labels
- group: ceph.rook.io
  kind: CephRBDMirror
  pods:
  - path: spec
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints, priorityClassName]
    moved:
      tolerations: placement.tolerations
      nodeAffinity: placement.nodeAffinity
      podAffinity: placement.podAffinity
      podAntiAffinity: placement.podAntiAffinity
      topologySpreadConstraints: placement.topologySpreadConstraints
    labels: labels

# Spark. The webhook refuses a nodeSelector on both the application and a role, even an empty one. It adds a role's
# selector and tolerations to those of its pod template, and sets its other fields over them.
- group: sparkoperator.k8s.io
  kind: SparkApplication
  pods:
  - component: application
    path: spec
    fields: [nodeSelector]
    shadows: true
    emptyCounts: [nodeSelector]
    blocked: {nodeSelector: "spec.*.nodeSelector"}
  - {component: driver, path: spec.driver.template.spec, shadows: true}
  - component: driver
    path: spec.driver
    inherits: spec.driver.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    adds: [nodeSelector, tolerations]
    emptyCounts: [nodeSelector, affinity]
    exclusive: {nodeSelector: spec.nodeSelector}
    blocked: {schedulerName: spec.batchScheduler}
    labels: labels
  - {component: executor, path: spec.executor.template.spec, shadows: true}
  - component: executor
    path: spec.executor
    inherits: spec.executor.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    adds: [nodeSelector, tolerations]
    emptyCounts: [nodeSelector, affinity]
    exclusive: {nodeSelector: spec.nodeSelector}
    blocked: {schedulerName: spec.batchScheduler}
    labels: labels
- group: sparkoperator.k8s.io
  kind: ScheduledSparkApplication
  pods:
  - component: application
    path: spec.template
    fields: [nodeSelector]
    shadows: true
    emptyCounts: [nodeSelector]
    blocked: {nodeSelector: "spec.template.*.nodeSelector"}
  - {component: driver, path: spec.template.driver.template.spec, shadows: true}
  - component: driver
    path: spec.template.driver
    inherits: spec.template.driver.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    adds: [nodeSelector, tolerations]
    emptyCounts: [nodeSelector, affinity]
    exclusive: {nodeSelector: spec.template.nodeSelector}
    blocked: {schedulerName: spec.template.batchScheduler}
    labels: labels
  - {component: executor, path: spec.template.executor.template.spec, shadows: true}
  - component: executor
    path: spec.template.executor
    inherits: spec.template.executor.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    adds: [nodeSelector, tolerations]
    emptyCounts: [nodeSelector, affinity]
    exclusive: {nodeSelector: spec.template.nodeSelector}
    blocked: {schedulerName: spec.template.batchScheduler}
    labels: labels
- group: sparkoperator.k8s.io
  kind: SparkConnect
  pods:
  - {component: server, path: spec.server, create: template.spec}
  - {component: executor, path: spec.executor, create: template.spec, seed: {containers: [{name: spark-kubernetes-executor}]}}

# Strimzi
- group: kafka.strimzi.io
  kind: Kafka
  pods:
  - component: kafka
    path: spec.kafka
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
  - component: zookeeper
    path: spec.zookeeper
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
  - component: entityOperator
    path: spec.entityOperator
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
  - component: cruiseControl
    path: spec.cruiseControl
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
  - component: kafkaExporter
    path: spec.kafkaExporter
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
- group: kafka.strimzi.io
  kind: KafkaBridge
  pods:
  - path: spec
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
- group: kafka.strimzi.io
  kind: KafkaConnect
  pods:
  - component: connect
    path: spec
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
  - component: build
    path: spec
    create: template.buildPod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
- group: kafka.strimzi.io
  kind: KafkaMirrorMaker2
  pods:
  - path: spec
    create: template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
- group: kafka.strimzi.io
  kind: KafkaNodePool
  versions: [v1beta2]
  optional: true
  pods:
  # Up to Strimzi 0.48 a pool with any template ignores the Kafka's. From 0.49 it takes template.pod while it has none.
  - path: spec.template
    create: pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels
    cases:
    - when: ["!spec.template.pod"]
      over:
        what: its Kafka's template.pod under Strimzi 0.49 or later
        find: [{kind: Kafka, name: metadata.labels.strimzi.io/cluster}]
        at: spec.kafka.template.pod
        uncertain: true
- group: kafka.strimzi.io
  kind: KafkaNodePool
  versions: [v1]
  optional: true
  pods:
  # Never created: a pool's template.pod replaces the Kafka's whole.
  - path: spec.template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels

# Tekton. A field that a task's template sets replaces the run's whole.
- group: tekton.dev
  kind: PipelineRun
  versions: [v1alpha1, v1beta1]
  pods:
  - component: run
    path: spec
    create: podTemplate
    emptyCounts: [nodeSelector, tolerations, affinity]
    cases:
    - over:
        what: Tekton's default-pod-template
        find: [{globalKind: ConfigMap, key: data.default-pod-template}]
        at: data.default-pod-template
        optional: true
  - {component: task, path: "spec.taskRunSpecs[].taskPodTemplate", shadows: true}
- group: tekton.dev
  kind: PipelineRun
  versions: [v1]
  pods:
  - component: run
    path: spec
    create: taskRunTemplate.podTemplate
    emptyCounts: [nodeSelector, tolerations, affinity]
    cases:
    - over:
        what: Tekton's default-pod-template
        find: [{globalKind: ConfigMap, key: data.default-pod-template}]
        at: data.default-pod-template
        optional: true
  - {component: task, path: "spec.taskRunSpecs[].podTemplate", shadows: true}
- group: tekton.dev
  kind: TaskRun
  pods:
  - path: spec
    create: podTemplate
    emptyCounts: [nodeSelector, tolerations, affinity]
    cases:
    - over:
        what: Tekton's default-pod-template
        find: [{globalKind: ConfigMap, key: data.default-pod-template}]
        at: data.default-pod-template
        optional: true

# Uniffle
- group: uniffle.apache.org
  kind: RemoteShuffleService
  pods:
  - component: coordinator
    path: spec.coordinator
    fields: [nodeSelector, tolerations, affinity, runtimeClassName]
    labels: labels
    hostPaths: hostPathMounts
  - component: shuffleServer
    path: spec.shuffleServer
    fields: [nodeSelector, tolerations, affinity, runtimeClassName]
    labels: labels
    hostPaths: hostPathMounts

# VictoriaMetrics
- group: operator.victoriametrics.com
  kind: VLAgent
  pods:
  - {path: spec, labels: podMetadata.labels, daemonWhen: {spec.k8sCollector.enabled: "true"}}
- group: operator.victoriametrics.com
  kind: VLSingle
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMAgent
  pods:
  - {path: spec, labels: podMetadata.labels, daemonWhen: {spec.daemonSetMode: "true"}}
- group: operator.victoriametrics.com
  kind: VMAlert
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMAlertmanager
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMAnomaly
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMAuth
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMSingle
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VTSingle
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VLCluster
  pods:
  - {component: vlinsert, path: spec.vlinsert, labels: podMetadata.labels}
  - {component: vlselect, path: spec.vlselect, labels: podMetadata.labels}
  - {component: vlstorage, path: spec.vlstorage, labels: podMetadata.labels}
  - {component: requestsLoadBalancer, path: spec.requestsLoadBalancer.spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMCluster
  pods:
  - {component: vminsert, path: spec.vminsert, labels: podMetadata.labels}
  - {component: vmselect, path: spec.vmselect, labels: podMetadata.labels}
  - {component: vmstorage, path: spec.vmstorage, labels: podMetadata.labels}
  - {component: requestsLoadBalancer, path: spec.requestsLoadBalancer.spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VTCluster
  pods:
  - {component: insert, path: spec.insert, labels: podMetadata.labels}
  - {component: select, path: spec.select, labels: podMetadata.labels}
  - {component: storage, path: spec.storage, labels: podMetadata.labels}
  - {component: requestsLoadBalancer, path: spec.requestsLoadBalancer.spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VLDistributed
  pods:
  - {component: vmauth, path: spec.vmauth.spec, labels: podMetadata.labels}
  # A zone's lists replace those of zoneCommon.
  - {component: vlagent, path: "spec.zones[].vlagent.spec", inherits: spec.zoneCommon.vlagent.spec, labels: podMetadata.labels}
  - {component: vlsingle, path: "spec.zones[].vlsingle.spec", inherits: spec.zoneCommon.vlsingle.spec, labels: podMetadata.labels}
  - component: vlinsert
    path: spec.zones[].vlcluster.spec.vlinsert
    inherits: spec.zoneCommon.vlcluster.spec.vlinsert
    labels: podMetadata.labels
  - component: vlselect
    path: spec.zones[].vlcluster.spec.vlselect
    inherits: spec.zoneCommon.vlcluster.spec.vlselect
    labels: podMetadata.labels
  - component: vlstorage
    path: spec.zones[].vlcluster.spec.vlstorage
    inherits: spec.zoneCommon.vlcluster.spec.vlstorage
    labels: podMetadata.labels
  - component: requestsLoadBalancer
    path: spec.zones[].vlcluster.spec.requestsLoadBalancer.spec
    inherits: spec.zoneCommon.vlcluster.spec.requestsLoadBalancer.spec
    labels: podMetadata.labels
  - {component: vlagent, path: spec.zoneCommon.vlagent.spec, labels: podMetadata.labels}
  - {component: vlsingle, path: spec.zoneCommon.vlsingle.spec, labels: podMetadata.labels}
  - {component: vlinsert, path: spec.zoneCommon.vlcluster.spec.vlinsert, labels: podMetadata.labels}
  - {component: vlselect, path: spec.zoneCommon.vlcluster.spec.vlselect, labels: podMetadata.labels}
  - {component: vlstorage, path: spec.zoneCommon.vlcluster.spec.vlstorage, labels: podMetadata.labels}
  - {component: requestsLoadBalancer, path: spec.zoneCommon.vlcluster.spec.requestsLoadBalancer.spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMDistributed
  pods:
  - {component: vmauth, path: spec.vmauth.spec, labels: podMetadata.labels}
  # A zone's lists replace those of zoneCommon.
  - {component: vmagent, path: "spec.zones[].vmagent.spec", inherits: spec.zoneCommon.vmagent.spec, labels: podMetadata.labels}
  - {component: vmsingle, path: "spec.zones[].vmsingle.spec", inherits: spec.zoneCommon.vmsingle.spec, labels: podMetadata.labels}
  - component: vminsert
    path: spec.zones[].vmcluster.spec.vminsert
    inherits: spec.zoneCommon.vmcluster.spec.vminsert
    labels: podMetadata.labels
  - component: vmselect
    path: spec.zones[].vmcluster.spec.vmselect
    inherits: spec.zoneCommon.vmcluster.spec.vmselect
    labels: podMetadata.labels
  - component: vmstorage
    path: spec.zones[].vmcluster.spec.vmstorage
    inherits: spec.zoneCommon.vmcluster.spec.vmstorage
    labels: podMetadata.labels
  - component: requestsLoadBalancer
    path: spec.zones[].vmcluster.spec.requestsLoadBalancer.spec
    inherits: spec.zoneCommon.vmcluster.spec.requestsLoadBalancer.spec
    labels: podMetadata.labels
  - {component: vmagent, path: spec.zoneCommon.vmagent.spec, labels: podMetadata.labels}
  - {component: vmsingle, path: spec.zoneCommon.vmsingle.spec, labels: podMetadata.labels}
  - {component: vminsert, path: spec.zoneCommon.vmcluster.spec.vminsert, labels: podMetadata.labels}
  - {component: vmselect, path: spec.zoneCommon.vmcluster.spec.vmselect, labels: podMetadata.labels}
  - {component: vmstorage, path: spec.zoneCommon.vmcluster.spec.vmstorage, labels: podMetadata.labels}
  - {component: requestsLoadBalancer, path: spec.zoneCommon.vmcluster.spec.requestsLoadBalancer.spec, labels: podMetadata.labels}

# Volcano
- group: batch.volcano.sh
  kind: Job
  pods:
  - {component: job, path: spec, fields: [priorityClassName, schedulerName], implied: {schedulerName: volcano}, partial: true}
  - {component: task, path: "spec.tasks[].template.spec", inherits: spec, implied: {schedulerName: volcano}}

# VolSync
- group: volsync.backube
  kind: ReplicationSource
  optional: true
  pods:
  - {component: rclone, path: spec.rclone, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: restic, path: spec.restic, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: rsyncTLS, path: spec.rsyncTLS, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: syncthing, path: spec.syncthing, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: rsync, path: spec.rsync, outOfReach: use the rsyncTLS mover}
- group: volsync.backube
  kind: ReplicationDestination
  optional: true
  pods:
  - {component: rclone, path: spec.rclone, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: restic, path: spec.restic, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: rsyncTLS, path: spec.rsyncTLS, fields: [affinity], moved: {affinity: moverAffinity}, labels: moverPodLabels}
  - {component: rsync, path: spec.rsync, outOfReach: use the rsyncTLS mover}

# Zalando Postgres
- group: acid.zalan.do
  kind: postgresql
  pods:
  - path: spec
    fields: [tolerations, nodeAffinity, topologySpreadConstraints, priorityClassName, schedulerName]
    moved: {nodeAffinity: nodeAffinity, priorityClassName: podPriorityClassName}
    cases:
    - when: ["OperatorConfiguration:configuration.kubernetes.toleration.*"]
      over: {what: the toleration in the OperatorConfiguration, fields: [tolerations]}
    - when: ["OperatorConfiguration:configuration.kubernetes.pod_priority_class_name"]
      over: {what: pod_priority_class_name in the OperatorConfiguration, fields: [priorityClassName]}
  - component: logicalBackup
    path: spec
    whenSet: [spec.enableLogicalBackup]
    fields: [tolerations, topologySpreadConstraints]
    outOfReach: set node_readiness_label in the operator's configuration to choose its nodes

# Kinds that look as if they placed pods. Their fields choose nodes for something else, or quote a pod.
- {group: "", kind: ConfigMap, pods: []}
- {group: "", kind: Secret, pods: []}
- {group: "", kind: PersistentVolume, pods: []}
- {group: apiextensions.k8s.io, kind: CustomResourceDefinition, pods: []}
- {group: apps, kind: ControllerRevision, pods: []}
- {group: kustomize.config.k8s.io, kind: Kustomization, pods: []}
- {group: set-scheduling.fn, kind: SetScheduling, pods: []}
- {group: node.k8s.io, kind: RuntimeClass, pods: []}
- {group: apps.kruise.io, kind: ContainerRecreateRequest, pods: []}
- {group: apps.kruise.io, kind: SidecarSet, pods: []}
- {group: apps.kruise.io, kind: WorkloadSpread, pods: []}
- {group: cilium.io, kind: CiliumNodeConfig, pods: []}
- {group: cluster.open-cluster-management.io, kind: Placement, pods: []}
- {group: config.openshift.io, kind: Build, pods: []}
- {group: crd.projectcalico.org, kind: BGPPeer, pods: []}
- {group: crd.projectcalico.org, kind: IPPool, pods: []}
- {group: karpenter.sh, kind: NodePool, pods: []}
- {group: kueue.x-k8s.io, kind: ResourceFlavor, pods: []}
- {group: kueue.x-k8s.io, kind: Workload, pods: []}
- {group: kyverno.io, kind: ClusterPolicy, pods: []}
- {group: kyverno.io, kind: Policy, pods: []}
- {group: metallb.io, kind: BGPPeer, pods: []}
- {group: metallb.io, kind: L2Advertisement, pods: []}
- {group: mutations.gatekeeper.sh, kind: Assign, pods: []}
- {group: scheduling.volcano.sh, kind: Queue, pods: []}
