- chart: loki
  version: "18.11.0"
  defaults:
    lokiCanary: {enabled: true, kind: DaemonSet}
    gateway: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    chunksCache: {enabled: true}
    memcached: {enabled: true}
    singleBinary: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: single-binary, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    resultsCache: {enabled: true}
    read: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: read, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    deploymentMode: Monolithic
    backend: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: backend, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    write: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: write, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    distributor: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: distributor, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    querier: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: querier, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}, topologySpreadConstraints: [{labelSelector: {matchLabels: {app.kubernetes.io/component: querier, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]}
    queryFrontend: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: query-frontend, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    queryScheduler: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: query-scheduler, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    compactor: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: compactor, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    indexGateway: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: index-gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    ingester: {enabled: true, topologySpreadConstraints: [{labelSelector: {matchLabels: {app.kubernetes.io/component: ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}], zoneAwareReplication: {enabled: true}, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    ruler: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: ruler, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    tableManager: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: table-manager, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    minio: {mode: distributed}
    bloomBuilder: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-builder, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    overridesExporter: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: overrides-exporter, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    patternIngester: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: pattern-ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomGateway: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomPlanner: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-planner, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
  pods:
  - component: canary
    kind: DaemonSet
    when: [lokiCanary.enabled]
    fields:
      nodeSelector: {from: [lokiCanary.nodeSelector]}
      tolerations: {from: [lokiCanary.tolerations]}
      affinity: {from: [lokiCanary.affinity]}
      priorityClassName: {from: [lokiCanary.priorityClassName]}
    cases:
    - when: ["lokiCanary.kind=Deployment"]
      kind: Deployment
    - when: ["lokiCanary.kind=StatefulSet"]
      kind: StatefulSet
  - component: gateway
    kind: Deployment
    when: [gateway.enabled]
    fields:
      nodeSelector: {from: [gateway.nodeSelector, defaults.nodeSelector]}
      tolerations: {from: [gateway.tolerations, defaults.tolerations]}
      affinity: {from: [gateway.affinity]}
      topologySpreadConstraints: {from: [gateway.topologySpreadConstraints]}
      priorityClassName: {from: [gateway.priorityClassName, defaults.priorityClassName, global.priorityClassName]}
  - component: chunks-cache
    kind: StatefulSet
    when: [chunksCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.nodeSelector]}
      tolerations: {from: [chunksCache.tolerations]}
      affinity: {from: [chunksCache.affinity]}
      topologySpreadConstraints: {from: [chunksCache.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.priorityClassName]}
  - component: single-binary
    kind: StatefulSet
    when: [singleBinary.enabled]
    fields:
      nodeSelector: {from: [singleBinary.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [singleBinary.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [singleBinary.affinity]}
      topologySpreadConstraints: {from: [singleBinary.topologySpreadConstraints]}
      priorityClassName: {from: [singleBinary.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: results-cache
    kind: StatefulSet
    when: [resultsCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [resultsCache.nodeSelector]}
      tolerations: {from: [resultsCache.tolerations]}
      affinity: {from: [resultsCache.affinity]}
      topologySpreadConstraints: {from: [resultsCache.topologySpreadConstraints]}
      priorityClassName: {from: [resultsCache.priorityClassName]}
  - component: chunks-cache-l2
    kind: StatefulSet
    when: [chunksCache.enabled, chunksCache.l2.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.l2.nodeSelector]}
      tolerations: {from: [chunksCache.l2.tolerations]}
      affinity: {from: [chunksCache.l2.affinity]}
      topologySpreadConstraints: {from: [chunksCache.l2.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.l2.priorityClassName]}
  - component: read
    kind: Deployment
    when: [read.enabled, "deploymentMode=SingleBinary<->SimpleScalable|Monolithic<->SimpleScalable|SimpleScalable|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [read.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [read.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [read.affinity]}
      topologySpreadConstraints: {from: [read.topologySpreadConstraints]}
      priorityClassName: {from: [read.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: backend
    kind: StatefulSet
    when: [backend.enabled, "deploymentMode=SingleBinary<->SimpleScalable|Monolithic<->SimpleScalable|SimpleScalable|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [backend.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [backend.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [backend.affinity]}
      topologySpreadConstraints: {from: [backend.topologySpreadConstraints]}
      priorityClassName: {from: [backend.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: write
    kind: StatefulSet
    when: [write.enabled, "deploymentMode=SingleBinary<->SimpleScalable|Monolithic<->SimpleScalable|SimpleScalable|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [write.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [write.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [write.affinity]}
      topologySpreadConstraints: {from: [write.topologySpreadConstraints]}
      priorityClassName: {from: [write.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: distributor
    kind: Deployment
    when: [distributor.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [distributor.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [distributor.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [distributor.affinity]}
      topologySpreadConstraints: {from: [distributor.topologySpreadConstraints]}
      priorityClassName: {from: [distributor.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: querier
    kind: Deployment
    when: [querier.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [querier.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [querier.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [querier.affinity]}
      topologySpreadConstraints: {from: [querier.topologySpreadConstraints]}
      priorityClassName: {from: [querier.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: query-frontend
    kind: Deployment
    when: [queryFrontend.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [queryFrontend.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [queryFrontend.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [queryFrontend.affinity]}
      topologySpreadConstraints: {from: [queryFrontend.topologySpreadConstraints]}
      priorityClassName: {from: [queryFrontend.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: query-scheduler
    kind: Deployment
    when: [queryScheduler.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [queryScheduler.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [queryScheduler.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [queryScheduler.affinity]}
      topologySpreadConstraints: {from: [queryScheduler.topologySpreadConstraints]}
      priorityClassName: {from: [queryScheduler.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: compactor
    kind: StatefulSet
    when: [compactor.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [compactor.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [compactor.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [compactor.affinity]}
      topologySpreadConstraints: {from: [compactor.topologySpreadConstraints]}
      priorityClassName: {from: [compactor.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: index-gateway
    kind: StatefulSet
    when: [indexGateway.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [indexGateway.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [indexGateway.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [indexGateway.affinity]}
      topologySpreadConstraints: {from: [indexGateway.topologySpreadConstraints]}
      priorityClassName: {from: [indexGateway.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: ingester-zone-a
    kind: StatefulSet
    when: [ingester.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneA.nodeSelector]}
      tolerations: {from: [ingester.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneA.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-a]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [ingester.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!ingester.zoneAwareReplication.enabled"]
      fields:
        nodeSelector: {from: [ingester.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
        affinity: {from: [ingester.affinity]}
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneA.extraAffinity], computed: true}
  - component: ingester-zone-b
    kind: StatefulSet
    when: [ingester.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneB.nodeSelector]}
      tolerations: {from: [ingester.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneB.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-b]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [ingester.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!ingester.zoneAwareReplication.enabled"]
      fields:
        nodeSelector: {from: [ingester.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
        affinity: {from: [ingester.affinity]}
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneB.extraAffinity], computed: true}
  - component: ingester-zone-c
    kind: StatefulSet
    when: [ingester.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneC.nodeSelector]}
      tolerations: {from: [ingester.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneC.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-c]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [ingester.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
    cases:
    - when: ["!ingester.zoneAwareReplication.enabled"]
      fields:
        nodeSelector: {from: [ingester.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
        affinity: {from: [ingester.affinity]}
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneC.extraAffinity], computed: true}
  - component: ruler
    kind: StatefulSet
    when: [ruler.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [ruler.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [ruler.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [ruler.affinity]}
      topologySpreadConstraints: {from: [ruler.topologySpreadConstraints]}
      priorityClassName: {from: [ruler.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: minio
    kind: StatefulSet
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.nodeSelector]}
      tolerations: {from: [minio.tolerations]}
      affinity: {from: [minio.affinity]}
      priorityClassName: {from: [minio.priorityClassName]}
      runtimeClassName: {from: [minio.runtimeClassName]}
  - component: minio-post-job
    kind: Job
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.postJob.nodeSelector], opaque: true}
      tolerations: {from: [minio.postJob.tolerations]}
      affinity: {from: [minio.postJob.affinity]}
  - component: rollout-operator
    kind: Deployment
    when: [rollout_operator.enabled]
    fields:
      nodeSelector: {from: [rollout_operator.nodeSelector]}
      tolerations: {from: [rollout_operator.tolerations]}
      affinity: {from: [rollout_operator.affinity]}
      priorityClassName: {from: [rollout_operator.priorityClassName]}
  - component: table-manager
    kind: Deployment
    when: [tableManager.enabled]
    fields:
      nodeSelector: {from: [tableManager.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [tableManager.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [tableManager.affinity]}
      topologySpreadConstraints: {from: [tableManager.topologySpreadConstraints]}
      priorityClassName: {from: [tableManager.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: minio-deployment
    kind: Deployment
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.nodeSelector]}
      tolerations: {from: [minio.tolerations]}
      affinity: {from: [minio.affinity]}
      priorityClassName: {from: [minio.priorityClassName]}
      runtimeClassName: {from: [minio.runtimeClassName]}
    cases:
    - when: ["minio.mode!=standalone"]
      kind: StatefulSet
  - component: bloom-builder
    kind: Deployment
    when: [bloomBuilder.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [bloomBuilder.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [bloomBuilder.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [bloomBuilder.affinity]}
      topologySpreadConstraints: {from: [bloomBuilder.topologySpreadConstraints]}
      priorityClassName: {from: [bloomBuilder.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: overrides-exporter
    kind: Deployment
    when: [overridesExporter.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [overridesExporter.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [overridesExporter.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [overridesExporter.affinity]}
      topologySpreadConstraints: {from: [overridesExporter.topologySpreadConstraints]}
      priorityClassName: {from: [overridesExporter.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: pattern-ingester
    kind: StatefulSet
    when: [patternIngester.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [patternIngester.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [patternIngester.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [patternIngester.affinity]}
      topologySpreadConstraints: {from: [patternIngester.topologySpreadConstraints]}
      priorityClassName: {from: [patternIngester.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: bloom-gateway
    kind: StatefulSet
    when: [bloomGateway.enabled, bloomGateway.replicas, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [bloomGateway.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [bloomGateway.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [bloomGateway.affinity]}
      topologySpreadConstraints: {from: [bloomGateway.topologySpreadConstraints]}
      priorityClassName: {from: [bloomGateway.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: bloom-planner
    kind: StatefulSet
    when: [bloomPlanner.enabled, bloomPlanner.replicas, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [bloomPlanner.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [bloomPlanner.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [bloomPlanner.affinity]}
      topologySpreadConstraints: {from: [bloomPlanner.topologySpreadConstraints]}
      priorityClassName: {from: [bloomPlanner.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
