# Where each kind keeps its pods. docs/operators.md describes the format.
# The operators' entries are model-labelled from schemas and controller source.
# Keep to block style and one-line flow collections, without anchors: this file is read on every run.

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
  - component: templateDefaults
    path: spec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
- group: argoproj.io
  kind: WorkflowTemplate
  pods:
  - component: workflow
    path: spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
  - component: templateDefaults
    path: spec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
- group: argoproj.io
  kind: ClusterWorkflowTemplate
  pods:
  - component: workflow
    path: spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
  - component: templateDefaults
    path: spec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
- group: argoproj.io
  kind: CronWorkflow
  pods:
  - component: workflow
    path: spec.workflowSpec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    moved: {priorityClassName: podPriorityClassName}
    labels: podMetadata.labels
  - component: templateDefaults
    path: spec.workflowSpec.templateDefaults
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.workflowSpec.templates[]
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.workflowSpec.templates[].steps[][].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels
  - component: template
    path: spec.workflowSpec.templates[].dag.tasks[].inline
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    shadows: true
    labels: metadata.labels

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

# Grafana
- group: grafana.integreatly.org
  kind: Grafana
  pods:
  - {path: spec, create: deployment.spec.template.spec}

# Istio. Each k8s block is a patch over the rendered chart, and a list in it replaces the chart's.
- group: install.istio.io
  kind: IstioOperator
  pods:
  # The chart adds its own toleration to these, which a copy under k8s would lose.
  - {component: pilot, path: spec.values.pilot, fields: [tolerations], shadows: true}
  - component: pilot
    path: spec.components.pilot
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.pilot
    implied: {tolerations: [{key: cni.istio.io/not-ready, operator: Exists}]}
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
  - component: ztunnel
    path: spec.components.ztunnel
    create: k8s
    fields: [nodeSelector, tolerations, nodeAffinity, podAffinity, podAntiAffinity, priorityClassName]
    inherits: spec.values.ztunnel
    implied:
      tolerations:
      - {effect: NoSchedule, operator: Exists}
      - {key: CriticalAddonsOnly, operator: Exists}
      - {effect: NoExecute, operator: Exists}
      priorityClassName: system-node-critical
    daemon: true
  - component: ingressGateway
    path: spec.components.ingressGateways[]
    create: k8s
    fields: [nodeSelector, tolerations, affinity, priorityClassName]
    inherits: spec.values.gateways.istio-ingressgateway
  - component: egressGateway
    path: spec.components.egressGateways[]
    create: k8s
    fields: [nodeSelector, tolerations, affinity, priorityClassName]
    inherits: spec.values.gateways.istio-egressgateway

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

# KServe
- group: serving.kserve.io
  kind: InferenceService
  pods:
  - {component: predictor, path: spec.predictor, labels: labels}
  - {component: worker, path: spec.predictor.workerSpec}
  - {component: transformer, path: spec.transformer, labels: labels}
  - {component: explainer, path: spec.explainer, labels: labels}
  - {component: canary, path: "spec.canary[].predictor", labels: labels}
  - {component: canaryWorker, path: "spec.canary[].predictor.workerSpec"}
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
  - {component: workloads, path: spec.workloads.nodePlacement, fields: [nodeSelector, tolerations, affinity], daemon: true}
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
  - {path: spec, fields: [nodeSelector]}

# OpenTelemetry
- group: opentelemetry.io
  kind: OpenTelemetryCollector
  pods:
  - component: collector
    path: spec
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints, priorityClassName]
    unless: {spec.mode: sidecar}
    # The CRD's rules for these fields fail without a mode. This one is the default.
    seed: {mode: deployment}
    seedFor: [tolerations, affinity, priorityClassName]
  - component: targetAllocator
    path: spec.targetAllocator
    fields: [nodeSelector, tolerations, affinity, topologySpreadConstraints]
    unless: {spec.mode: sidecar}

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

# Rook. A daemon's own placement and priority class replace those under "all", field by field.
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
  - component: mon
    path: spec.placement.mon
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
  - component: mgr
    path: spec.placement.mgr
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
  - {component: cleanup, path: spec.placement.cleanup, fields: [tolerations], shadows: true}
  # An arbiter with a placement of its own ignores "all".
  - component: arbiter
    path: spec.placement.arbiter
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
  # So do OSDs under onlyApplyOSDPlacement, which the second row of each pair is for.
  - component: osd
    path: spec
    create: placement.osd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
    unless: {spec.storage.onlyApplyOSDPlacement: "true"}
  - component: osd
    path: spec
    create: placement.osd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
  - component: prepareosd
    path: spec
    create: placement.prepareosd
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
    shadows: true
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
    unless: {spec.storage.onlyApplyOSDPlacement: "true"}
  - component: deviceSetPrepare
    path: spec.storage.storageClassDeviceSets[].preparePlacement
    fields: [tolerations, nodeAffinity, podAffinity, podAntiAffinity, topologySpreadConstraints]
    moved: {nodeAffinity: nodeAffinity, podAffinity: podAffinity, podAntiAffinity: podAntiAffinity}
  - {component: deviceSet, path: "spec.storage.storageClassDeviceSets[]", fields: [schedulerName], partial: true}
  - {component: mon, path: spec.priorityClassNames, fields: [priorityClassName], moved: {priorityClassName: mon}, shadows: true}
  - {component: mgr, path: spec.priorityClassNames, fields: [priorityClassName], moved: {priorityClassName: mgr}, shadows: true}
  - {component: osd, path: spec.priorityClassNames, fields: [priorityClassName], moved: {priorityClassName: osd}, shadows: true}
  - component: cleanup
    path: spec.priorityClassNames
    fields: [priorityClassName]
    moved: {priorityClassName: cleanup}
    shadows: true
  - component: crashcollector
    path: spec.priorityClassNames
    fields: [priorityClassName]
    moved: {priorityClassName: crashcollector}
    shadows: true
  - component: exporter
    path: spec.priorityClassNames
    fields: [priorityClassName]
    moved: {priorityClassName: exporter}
    shadows: true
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

# Spark. The webhook refuses a nodeSelector on both the application and a role, and sets a role's
# fields over those of its pod template.
- group: sparkoperator.k8s.io
  kind: SparkApplication
  pods:
  - {component: application, path: spec, fields: [nodeSelector], shadows: true}
  - {component: driver, path: spec.driver.template.spec, shadows: true}
  - component: driver
    path: spec.driver
    inherits: spec.driver.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    exclusive: {nodeSelector: spec.nodeSelector}
    blocked: {schedulerName: spec.batchScheduler}
    labels: labels
  - {component: executor, path: spec.executor.template.spec, shadows: true}
  - component: executor
    path: spec.executor
    inherits: spec.executor.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    exclusive: {nodeSelector: spec.nodeSelector}
    blocked: {schedulerName: spec.batchScheduler}
    labels: labels
- group: sparkoperator.k8s.io
  kind: ScheduledSparkApplication
  pods:
  - {component: application, path: spec.template, fields: [nodeSelector], shadows: true}
  - {component: driver, path: spec.template.driver.template.spec, shadows: true}
  - component: driver
    path: spec.template.driver
    inherits: spec.template.driver.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    exclusive: {nodeSelector: spec.template.nodeSelector}
    blocked: {schedulerName: spec.template.batchScheduler}
    labels: labels
  - {component: executor, path: spec.template.executor.template.spec, shadows: true}
  - component: executor
    path: spec.template.executor
    inherits: spec.template.executor.template.spec
    fields: [nodeSelector, tolerations, affinity, priorityClassName, schedulerName]
    exclusive: {nodeSelector: spec.template.nodeSelector}
    blocked: {schedulerName: spec.template.batchScheduler}
    labels: labels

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
  optional: true
  pods:
  # Never created: a pool's template replaces the Kafka's whole.
  - path: spec.template.pod
    fields: [tolerations, affinity, topologySpreadConstraints, priorityClassName, schedulerName]
    labels: metadata.labels

# Tekton. A field that a task's template sets replaces the run's whole.
- group: tekton.dev
  kind: PipelineRun
  versions: [v1alpha1, v1beta1]
  pods:
  - {component: run, path: spec, create: podTemplate}
  - {component: task, path: "spec.taskRunSpecs[].taskPodTemplate", shadows: true}
- group: tekton.dev
  kind: PipelineRun
  versions: [v1]
  pods:
  - {component: run, path: spec, create: taskRunTemplate.podTemplate}
  - {component: task, path: "spec.taskRunSpecs[].podTemplate", shadows: true}
- group: tekton.dev
  kind: TaskRun
  pods:
  - {path: spec, create: podTemplate}

# Uniffle
- group: uniffle.apache.org
  kind: RemoteShuffleService
  pods:
  - component: coordinator
    path: spec.coordinator
    fields: [nodeSelector, tolerations, affinity, runtimeClassName]
    labels: labels
  - component: shuffleServer
    path: spec.shuffleServer
    fields: [nodeSelector, tolerations, affinity, runtimeClassName]
    labels: labels

# VictoriaMetrics
- group: operator.victoriametrics.com
  kind: VLAgent
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VLSingle
  pods:
  - {path: spec, labels: podMetadata.labels}
- group: operator.victoriametrics.com
  kind: VMAgent
  pods:
  - {path: spec, labels: podMetadata.labels}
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

# Zalando Postgres
- group: acid.zalan.do
  kind: postgresql
  pods:
  - path: spec
    fields: [tolerations, nodeAffinity, topologySpreadConstraints, priorityClassName, schedulerName]
    moved: {nodeAffinity: nodeAffinity, priorityClassName: podPriorityClassName}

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
