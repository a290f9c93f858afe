- chart: loki
  version: "6.57.0"
  since: "6.0.0"
  before: "8.0.0"
  defaults:
    lokiCanary: {enabled: true, kind: DaemonSet}
    gateway: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    deploymentMode: SimpleScalable
    read: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: read, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    backend: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: backend, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    chunksCache: {enabled: true}
    memcached: {enabled: true}
    resultsCache: {enabled: true}
    write: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: write, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    enterprise: {gelGateway: true, provisioner: {enabled: true}, adminApi: {enabled: true}}
    distributor: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: distributor, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    querier: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: querier, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}, topologySpreadConstraints: [{labelSelector: {matchLabels: {app.kubernetes.io/component: querier, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}]}
    queryFrontend: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: query-frontend, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    queryScheduler: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: query-scheduler, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    compactor: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: compactor, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    indexGateway: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: index-gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    ingester: {zoneAwareReplication: {enabled: true}, topologySpreadConstraints: [{labelSelector: {matchLabels: {app.kubernetes.io/component: ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, maxSkew: 1, topologyKey: kubernetes.io/hostname, whenUnsatisfiable: ScheduleAnyway}], affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    ruler: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: ruler, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    singleBinary: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: single-binary, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    minio: {mode: distributed}
    tableManager: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: table-manager, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    overridesExporter: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: overrides-exporter, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomBuilder: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-builder, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomPlanner: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-planner, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomGateway: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    patternIngester: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: pattern-ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
  pods:
  - component: canary
    kind: DaemonSet
    files: [templates/loki-canary/daemonset.yaml]
    when: [lokiCanary.enabled]
    fields:
      nodeSelector: {from: [lokiCanary.nodeSelector]}
      tolerations: {from: [lokiCanary.tolerations]}
      affinity: {from: [lokiCanary.affinity]}
      priorityClassName: {from: [global.priorityClassName, lokiCanary.priorityClassName, read.priorityClassName]}
    cases:
    - when: ["lokiCanary.kind=Deployment"]
      kind: Deployment
    - when: ["lokiCanary.kind=StatefulSet"]
      kind: StatefulSet
  - component: gateway
    kind: Deployment
    files: [templates/gateway/deployment-gateway-nginx.yaml]
    when: [gateway.enabled, "!enterprise.enabled"]
    fields:
      nodeSelector: {from: [gateway.nodeSelector]}
      tolerations: {from: [gateway.tolerations]}
      affinity: {from: [gateway.affinity]}
      topologySpreadConstraints: {from: [gateway.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, gateway.priorityClassName]}
  - component: read
    kind: Deployment
    files: [templates/read/deployment-read.yaml, templates/read/statefulset-read.yaml]
    when: ["deploymentMode!=Distributed|SingleBinary"]
    fields:
      nodeSelector: {from: [read.nodeSelector]}
      tolerations: {from: [read.tolerations]}
      affinity: {from: [read.affinity]}
      topologySpreadConstraints: {from: [read.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, read.priorityClassName]}
    cases:
    - when: [read.legacyReadTarget]
      kind: StatefulSet
  - component: backend
    kind: StatefulSet
    files: [templates/backend/statefulset-backend.yaml]
    when: ["!read.legacyReadTarget", "deploymentMode!=Distributed|SingleBinary"]
    fields:
      nodeSelector: {from: [backend.nodeSelector]}
      tolerations: {from: [backend.tolerations]}
      affinity: {from: [backend.affinity]}
      topologySpreadConstraints: {from: [backend.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, backend.priorityClassName]}
  - component: chunks-cache
    kind: StatefulSet
    files: [templates/chunks-cache/statefulset-chunks-cache.yaml]
    when: [chunksCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.nodeSelector]}
      tolerations: {from: [chunksCache.tolerations]}
      affinity: {from: [chunksCache.affinity]}
      topologySpreadConstraints: {from: [chunksCache.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.priorityClassName]}
  - component: results-cache
    kind: StatefulSet
    files: [templates/results-cache/statefulset-results-cache.yaml]
    when: [resultsCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [resultsCache.nodeSelector]}
      tolerations: {from: [resultsCache.tolerations]}
      affinity: {from: [resultsCache.affinity]}
      topologySpreadConstraints: {from: [resultsCache.topologySpreadConstraints]}
      priorityClassName: {from: [resultsCache.priorityClassName]}
  - component: write
    kind: StatefulSet
    files: [templates/write/statefulset-write.yaml]
    when: ["deploymentMode!=Distributed|SingleBinary"]
    fields:
      nodeSelector: {from: [write.nodeSelector]}
      tolerations: {from: [write.tolerations]}
      affinity: {from: [write.affinity]}
      topologySpreadConstraints: {from: [write.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, write.priorityClassName]}
  - component: enterprise-logs-canary
    kind: DaemonSet
    files: [templates/loki-canary/daemonset.yaml]
    when: [lokiCanary.enabled]
    fields:
      nodeSelector: {from: [lokiCanary.nodeSelector]}
      tolerations: {from: [lokiCanary.tolerations]}
      affinity: {from: [lokiCanary.affinity]}
      priorityClassName: {from: [global.priorityClassName, lokiCanary.priorityClassName, read.priorityClassName]}
    cases:
    - when: ["lokiCanary.kind=Deployment"]
      kind: Deployment
    - when: ["lokiCanary.kind=StatefulSet"]
      kind: StatefulSet
  - component: enterprise-logs-gateway
    kind: Deployment
    files: [templates/gateway/deployment-gateway-enterprise.yaml]
    when: [gateway.enabled, enterprise.enabled]
    fields:
      nodeSelector: {from: [enterpriseGateway.nodeSelector]}
      tolerations: {from: [enterpriseGateway.tolerations]}
      affinity: {from: [enterpriseGateway.affinity]}
      topologySpreadConstraints: {from: [enterpriseGateway.topologySpreadConstraints]}
      priorityClassName: {from: [enterpriseGateway.priorityClassName]}
    cases:
    - when: ["!enterprise.gelGateway"]
      fields:
        nodeSelector: {from: [gateway.nodeSelector]}
        tolerations: {from: [gateway.tolerations]}
        affinity: {from: [gateway.affinity]}
        topologySpreadConstraints: {from: [gateway.topologySpreadConstraints]}
        priorityClassName: {from: [global.priorityClassName, gateway.priorityClassName]}
  - component: enterprise-logs-read
    kind: Deployment
    files: [templates/read/deployment-read.yaml, templates/read/statefulset-read.yaml]
    when: ["deploymentMode!=Distributed|SingleBinary"]
    fields:
      nodeSelector: {from: [read.nodeSelector]}
      tolerations: {from: [read.tolerations]}
      affinity: {from: [read.affinity]}
      topologySpreadConstraints: {from: [read.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, read.priorityClassName]}
    cases:
    - when: [read.legacyReadTarget]
      kind: StatefulSet
  - component: enterprise-logs-backend
    kind: StatefulSet
    files: [templates/backend/statefulset-backend.yaml]
    when: ["!read.legacyReadTarget", "deploymentMode!=Distributed|SingleBinary"]
    fields:
      nodeSelector: {from: [backend.nodeSelector]}
      tolerations: {from: [backend.tolerations]}
      affinity: {from: [backend.affinity]}
      topologySpreadConstraints: {from: [backend.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, backend.priorityClassName]}
  - component: enterprise-logs-chunks-cache
    kind: StatefulSet
    files: [templates/chunks-cache/statefulset-chunks-cache.yaml]
    when: [chunksCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.nodeSelector]}
      tolerations: {from: [chunksCache.tolerations]}
      affinity: {from: [chunksCache.affinity]}
      topologySpreadConstraints: {from: [chunksCache.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.priorityClassName]}
  - component: enterprise-logs-results-cache
    kind: StatefulSet
    files: [templates/results-cache/statefulset-results-cache.yaml]
    when: [resultsCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [resultsCache.nodeSelector]}
      tolerations: {from: [resultsCache.tolerations]}
      affinity: {from: [resultsCache.affinity]}
      topologySpreadConstraints: {from: [resultsCache.topologySpreadConstraints]}
      priorityClassName: {from: [resultsCache.priorityClassName]}
  - component: enterprise-logs-write
    kind: StatefulSet
    files: [templates/write/statefulset-write.yaml]
    when: ["deploymentMode!=Distributed|SingleBinary"]
    fields:
      nodeSelector: {from: [write.nodeSelector]}
      tolerations: {from: [write.tolerations]}
      affinity: {from: [write.affinity]}
      topologySpreadConstraints: {from: [write.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, write.priorityClassName]}
  - component: provisioner
    kind: Job
    files: [templates/provisioner/job-provisioner.yaml]
    when: [enterprise.enabled, enterprise.provisioner.enabled]
    fields:
      nodeSelector: {from: [enterprise.provisioner.nodeSelector]}
      tolerations: {from: [enterprise.provisioner.tolerations]}
      affinity: {from: [enterprise.provisioner.affinity]}
      priorityClassName: {from: [enterprise.provisioner.priorityClassName]}
  - component: distributor
    kind: Deployment
    files: [templates/distributor/deployment-distributor.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [distributor.nodeSelector]}
      tolerations: {from: [distributor.tolerations]}
      affinity: {from: [distributor.affinity]}
      topologySpreadConstraints: {from: [distributor.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, distributor.priorityClassName]}
  - component: querier
    kind: Deployment
    files: [templates/querier/deployment-querier.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [querier.nodeSelector]}
      tolerations: {from: [querier.tolerations]}
      affinity: {from: [querier.affinity]}
      topologySpreadConstraints: {from: [querier.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, querier.priorityClassName]}
  - component: query-frontend
    kind: Deployment
    files: [templates/query-frontend/deployment-query-frontend.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [queryFrontend.nodeSelector]}
      tolerations: {from: [queryFrontend.tolerations]}
      affinity: {from: [queryFrontend.affinity]}
      topologySpreadConstraints: {from: [queryFrontend.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, queryFrontend.priorityClassName]}
  - component: query-scheduler
    kind: Deployment
    files: [templates/query-scheduler/deployment-query-scheduler.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [queryScheduler.nodeSelector]}
      tolerations: {from: [queryScheduler.tolerations]}
      affinity: {from: [queryScheduler.affinity]}
      topologySpreadConstraints: {from: [queryScheduler.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, queryScheduler.priorityClassName]}
  - component: compactor
    kind: StatefulSet
    files: [templates/compactor/statefulset-compactor.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [compactor.nodeSelector]}
      tolerations: {from: [compactor.tolerations]}
      affinity: {from: [compactor.affinity]}
      topologySpreadConstraints: {from: [compactor.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, compactor.priorityClassName]}
  - component: index-gateway
    kind: StatefulSet
    files: [templates/index-gateway/statefulset-index-gateway.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [indexGateway.nodeSelector]}
      tolerations: {from: [indexGateway.tolerations]}
      affinity: {from: [indexGateway.affinity]}
      topologySpreadConstraints: {from: [indexGateway.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, indexGateway.priorityClassName]}
  - component: ingester-zone-a
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester-zone-a.yaml]
    when: [ingester.zoneAwareReplication.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneA.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneA.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-a]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
    cases:
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneA.extraAffinity], computed: true}
  - component: ingester-zone-b
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester-zone-b.yaml]
    when: [ingester.zoneAwareReplication.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneB.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneB.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-b]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
    cases:
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneB.extraAffinity], computed: true}
  - component: ingester-zone-c
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester-zone-c.yaml]
    when: [ingester.zoneAwareReplication.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneC.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneC.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-c]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
    cases:
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneC.extraAffinity], computed: true}
  - component: ruler
    kind: StatefulSet
    files: [templates/ruler/statefulset-ruler.yaml]
    when: [ruler.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ruler.nodeSelector]}
      tolerations: {from: [ruler.tolerations]}
      affinity: {from: [ruler.affinity]}
      topologySpreadConstraints: {from: [ruler.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ruler.priorityClassName]}
  - component: single-binary
    kind: StatefulSet
    files: [templates/single-binary/statefulset.yaml]
    when: ["deploymentMode=SingleBinary<->SimpleScalable|SingleBinary"]
    fields:
      nodeSelector: {from: [singleBinary.nodeSelector]}
      tolerations: {from: [singleBinary.tolerations]}
      affinity: {from: [singleBinary.affinity]}
      topologySpreadConstraints: {from: [singleBinary.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, singleBinary.priorityClassName]}
  - component: chunks-cache-l2
    kind: StatefulSet
    files: [templates/chunks-cache/statefulset-chunks-cache.yaml]
    when: [chunksCache.enabled, chunksCache.l2.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.l2.nodeSelector]}
      tolerations: {from: [chunksCache.l2.tolerations]}
      affinity: {from: [chunksCache.l2.affinity]}
      topologySpreadConstraints: {from: [chunksCache.l2.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.l2.priorityClassName]}
  - component: admin-api
    kind: Deployment
    files: [templates/admin-api/deployment-admin-api.yaml]
    when: [enterprise.enabled, enterprise.adminApi.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [adminApi.nodeSelector]}
      tolerations: {from: [adminApi.tolerations]}
      affinity: {from: [adminApi.affinity]}
      topologySpreadConstraints: {from: [adminApi.topologySpreadConstraints]}
      priorityClassName: {from: [adminApi.priorityClassName]}
  - component: enterprise-logs-distributor
    kind: Deployment
    files: [templates/distributor/deployment-distributor.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [distributor.nodeSelector]}
      tolerations: {from: [distributor.tolerations]}
      affinity: {from: [distributor.affinity]}
      topologySpreadConstraints: {from: [distributor.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, distributor.priorityClassName]}
  - component: enterprise-logs-querier
    kind: Deployment
    files: [templates/querier/deployment-querier.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [querier.nodeSelector]}
      tolerations: {from: [querier.tolerations]}
      affinity: {from: [querier.affinity]}
      topologySpreadConstraints: {from: [querier.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, querier.priorityClassName]}
  - component: enterprise-logs-query-frontend
    kind: Deployment
    files: [templates/query-frontend/deployment-query-frontend.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [queryFrontend.nodeSelector]}
      tolerations: {from: [queryFrontend.tolerations]}
      affinity: {from: [queryFrontend.affinity]}
      topologySpreadConstraints: {from: [queryFrontend.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, queryFrontend.priorityClassName]}
  - component: enterprise-logs-query-scheduler
    kind: Deployment
    files: [templates/query-scheduler/deployment-query-scheduler.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [queryScheduler.nodeSelector]}
      tolerations: {from: [queryScheduler.tolerations]}
      affinity: {from: [queryScheduler.affinity]}
      topologySpreadConstraints: {from: [queryScheduler.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, queryScheduler.priorityClassName]}
  - component: enterprise-logs-compactor
    kind: StatefulSet
    files: [templates/compactor/statefulset-compactor.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [compactor.nodeSelector]}
      tolerations: {from: [compactor.tolerations]}
      affinity: {from: [compactor.affinity]}
      topologySpreadConstraints: {from: [compactor.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, compactor.priorityClassName]}
  - component: enterprise-logs-index-gateway
    kind: StatefulSet
    files: [templates/index-gateway/statefulset-index-gateway.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [indexGateway.nodeSelector]}
      tolerations: {from: [indexGateway.tolerations]}
      affinity: {from: [indexGateway.affinity]}
      topologySpreadConstraints: {from: [indexGateway.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, indexGateway.priorityClassName]}
  - component: enterprise-logs-ingester-zone-a
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester-zone-a.yaml]
    when: [ingester.zoneAwareReplication.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneA.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneA.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-a]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
    cases:
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneA.extraAffinity], computed: true}
  - component: enterprise-logs-ingester-zone-b
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester-zone-b.yaml]
    when: [ingester.zoneAwareReplication.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneB.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneB.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-b]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
    cases:
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneB.extraAffinity], computed: true}
  - component: enterprise-logs-ingester-zone-c
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester-zone-c.yaml]
    when: [ingester.zoneAwareReplication.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.zoneAwareReplication.zoneC.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.zoneAwareReplication.zoneC.extraAffinity], implied: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchExpressions: [{key: rollout-group, operator: In, values: [ingester]}, {key: name, operator: NotIn, values: [ingester-zone-c]}]}, topologyKey: kubernetes.io/hostname}]}}}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
    cases:
    - when: [nameOverride]
      fields:
        affinity: {from: [ingester.zoneAwareReplication.zoneC.extraAffinity], computed: true}
  - component: enterprise-logs-ruler
    kind: StatefulSet
    files: [templates/ruler/statefulset-ruler.yaml]
    when: [ruler.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ruler.nodeSelector]}
      tolerations: {from: [ruler.tolerations]}
      affinity: {from: [ruler.affinity]}
      topologySpreadConstraints: {from: [ruler.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ruler.priorityClassName]}
  - component: enterprise-logs
    kind: StatefulSet
    files: [templates/single-binary/statefulset.yaml]
    when: ["deploymentMode=SingleBinary<->SimpleScalable|SingleBinary"]
    fields:
      nodeSelector: {from: [singleBinary.nodeSelector]}
      tolerations: {from: [singleBinary.tolerations]}
      affinity: {from: [singleBinary.affinity]}
      topologySpreadConstraints: {from: [singleBinary.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, singleBinary.priorityClassName]}
  - component: enterprise-logs-chunks-cache-l2
    kind: StatefulSet
    files: [templates/chunks-cache/statefulset-chunks-cache.yaml]
    when: [chunksCache.enabled, chunksCache.l2.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.l2.nodeSelector]}
      tolerations: {from: [chunksCache.l2.tolerations]}
      affinity: {from: [chunksCache.l2.affinity]}
      topologySpreadConstraints: {from: [chunksCache.l2.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.l2.priorityClassName]}
    cases:
    - when: ["!enterprise.enabled"]
      fields:
        nodeSelector: {from: [chunksCache.nodeSelector]}
        tolerations: {from: [chunksCache.tolerations]}
        affinity: {from: [chunksCache.affinity]}
        topologySpreadConstraints: {from: [chunksCache.topologySpreadConstraints]}
        priorityClassName: {from: [chunksCache.priorityClassName]}
  - component: ingester
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester.yaml]
    when: ["!ingester.zoneAwareReplication.enabled", "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.affinity]}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
  - component: enterprise-logs-ingester
    kind: StatefulSet
    files: [templates/ingester/statefulset-ingester.yaml]
    when: ["!ingester.zoneAwareReplication.enabled", "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [ingester.nodeSelector]}
      tolerations: {from: [ingester.tolerations]}
      affinity: {from: [ingester.affinity]}
      topologySpreadConstraints: {from: [ingester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, ingester.priorityClassName]}
  - component: minio
    kind: StatefulSet
    files: [charts/minio/templates/statefulset.yaml, charts/minio/templates/deployment.yaml]
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.nodeSelector]}
      tolerations: {from: [minio.tolerations]}
      affinity: {from: [minio.affinity]}
      priorityClassName: {from: [minio.priorityClassName]}
      runtimeClassName: {from: [minio.runtimeClassName]}
    cases:
    - when: ["minio.mode=standalone"]
      kind: Deployment
  - component: minio-post-job
    kind: Job
    files: [charts/minio/templates/post-job.yaml]
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.postJob.nodeSelector], opaque: true}
      tolerations: {from: [minio.postJob.tolerations]}
      affinity: {from: [minio.postJob.affinity]}
  - component: rollout-operator
    kind: Deployment
    files: [charts/rollout_operator/templates/deployment.yaml]
    when: [rollout_operator.enabled]
    fields:
      nodeSelector: {from: [rollout_operator.nodeSelector]}
      tolerations: {from: [rollout_operator.tolerations]}
      affinity: {from: [rollout_operator.affinity]}
      priorityClassName: {from: [rollout_operator.priorityClassName]}
  - component: table-manager
    kind: Deployment
    files: [templates/table-manager/deployment-table-manager.yaml]
    when: [tableManager.enabled]
    fields:
      nodeSelector: {from: [tableManager.nodeSelector]}
      tolerations: {from: [tableManager.tolerations]}
      affinity: {from: [tableManager.affinity]}
      priorityClassName: {from: [global.priorityClassName, tableManager.priorityClassName]}
  - component: overrides-exporter
    kind: Deployment
    files: [templates/overrides-exporter/deployment-overrides-exporter.yaml]
    when: [overridesExporter.enabled, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [overridesExporter.nodeSelector]}
      tolerations: {from: [overridesExporter.tolerations]}
      affinity: {from: [overridesExporter.affinity]}
      topologySpreadConstraints: {from: [overridesExporter.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, overridesExporter.priorityClassName]}
  - component: bloom-builder
    kind: Deployment
    files: [templates/bloom-builder/deployment-bloom-builder.yaml]
    when: [bloomPlanner.replicas, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [bloomBuilder.nodeSelector]}
      tolerations: {from: [bloomBuilder.tolerations]}
      affinity: {from: [bloomBuilder.affinity]}
      priorityClassName: {from: [global.priorityClassName, bloomBuilder.priorityClassName]}
  - component: bloom-planner
    kind: StatefulSet
    files: [templates/bloom-planner/statefulset-bloom-planner.yaml]
    when: [bloomPlanner.replicas, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [bloomPlanner.nodeSelector]}
      tolerations: {from: [bloomPlanner.tolerations]}
      affinity: {from: [bloomPlanner.affinity]}
      priorityClassName: {from: [global.priorityClassName, bloomPlanner.priorityClassName]}
  - component: bloom-gateway
    kind: StatefulSet
    files: [templates/bloom-gateway/statefulset-bloom-gateway.yaml]
    when: [bloomGateway.replicas, "deploymentMode=Distributed|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [bloomGateway.nodeSelector]}
      tolerations: {from: [bloomGateway.tolerations]}
      affinity: {from: [bloomGateway.affinity]}
      priorityClassName: {from: [global.priorityClassName, bloomGateway.priorityClassName]}
  - component: pattern-ingester
    kind: StatefulSet
    files: [templates/pattern-ingester/statefulset-pattern-ingester.yaml]
    when: ["deploymentMode=Distributed|SimpleScalable<->Distributed", patternIngester.replicas]
    fields:
      nodeSelector: {from: [patternIngester.nodeSelector]}
      tolerations: {from: [patternIngester.tolerations]}
      affinity: {from: [patternIngester.affinity]}
      topologySpreadConstraints: {from: [patternIngester.topologySpreadConstraints]}
      priorityClassName: {from: [global.priorityClassName, patternIngester.priorityClassName]}
  - component: single-binary-statefulset-recreate-job
    files: [templates/single-binary/statefulset-recreate-job.yaml]
    when: [singleBinary.persistence.enableStatefulSetRecreationForSizeChange]
- chart: loki
  version: "18.11.0"
  since: "17.0.0"
  defaults:
    lokiCanary: {enabled: true, kind: DaemonSet}
    gateway: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    chunksCache: {enabled: true}
    memcached: {enabled: true}
    singleBinary: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: single-binary, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    deploymentMode: Monolithic
    resultsCache: {enabled: true}
    read: {enabled: true, affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: read, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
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
    minio: {mode: distributed}
    tableManager: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: table-manager, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomBuilder: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-builder, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    overridesExporter: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: overrides-exporter, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    patternIngester: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: pattern-ingester, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomGateway: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-gateway, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
    bloomPlanner: {affinity: {podAntiAffinity: {requiredDuringSchedulingIgnoredDuringExecution: [{labelSelector: {matchLabels: {app.kubernetes.io/component: bloom-planner, app.kubernetes.io/instance: "{{ .Release.Name }}", app.kubernetes.io/name: '{{ include "loki.name" . }}'}}, topologyKey: kubernetes.io/hostname}]}}}
  pods:
  - component: canary
    kind: DaemonSet
    files: [templates/loki-canary/daemonset.yaml]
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
    files: [templates/gateway/deployment.yaml]
    when: [gateway.enabled]
    fields:
      nodeSelector: {from: [gateway.nodeSelector, defaults.nodeSelector]}
      tolerations: {from: [gateway.tolerations, defaults.tolerations]}
      affinity: {from: [gateway.affinity]}
      topologySpreadConstraints: {from: [gateway.topologySpreadConstraints]}
      priorityClassName: {from: [gateway.priorityClassName, defaults.priorityClassName, global.priorityClassName]}
  - component: chunks-cache
    kind: StatefulSet
    files: [templates/chunks-cache/statefulset.yaml]
    when: [chunksCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.nodeSelector]}
      tolerations: {from: [chunksCache.tolerations]}
      affinity: {from: [chunksCache.affinity]}
      topologySpreadConstraints: {from: [chunksCache.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.priorityClassName]}
  - component: single-binary
    kind: StatefulSet
    files: [templates/monolithic/workload.yaml]
    when: [singleBinary.enabled, "deploymentMode!=SimpleScalable|SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [singleBinary.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [singleBinary.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [singleBinary.affinity]}
      topologySpreadConstraints: {from: [singleBinary.topologySpreadConstraints]}
      priorityClassName: {from: [singleBinary.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: results-cache
    kind: StatefulSet
    files: [templates/results-cache/statefulset.yaml]
    when: [resultsCache.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [resultsCache.nodeSelector]}
      tolerations: {from: [resultsCache.tolerations]}
      affinity: {from: [resultsCache.affinity]}
      topologySpreadConstraints: {from: [resultsCache.topologySpreadConstraints]}
      priorityClassName: {from: [resultsCache.priorityClassName]}
  - component: chunks-cache-l2
    kind: StatefulSet
    files: [templates/chunks-cache/statefulset.yaml]
    when: [chunksCache.enabled, chunksCache.l2.enabled, memcached.enabled]
    fields:
      nodeSelector: {from: [chunksCache.l2.nodeSelector]}
      tolerations: {from: [chunksCache.l2.tolerations]}
      affinity: {from: [chunksCache.l2.affinity]}
      topologySpreadConstraints: {from: [chunksCache.l2.topologySpreadConstraints]}
      priorityClassName: {from: [chunksCache.l2.priorityClassName]}
  - component: read
    kind: Deployment
    files: [templates/read/workload.yaml]
    when: [read.enabled, "deploymentMode=SingleBinary<->SimpleScalable|Monolithic<->SimpleScalable|SimpleScalable|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [read.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [read.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [read.affinity]}
      topologySpreadConstraints: {from: [read.topologySpreadConstraints]}
      priorityClassName: {from: [read.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: backend
    kind: StatefulSet
    files: [templates/backend/workload.yaml]
    when: [backend.enabled, "deploymentMode=SingleBinary<->SimpleScalable|Monolithic<->SimpleScalable|SimpleScalable|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [backend.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [backend.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [backend.affinity]}
      topologySpreadConstraints: {from: [backend.topologySpreadConstraints]}
      priorityClassName: {from: [backend.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: write
    kind: StatefulSet
    files: [templates/write/workload.yaml]
    when: [write.enabled, "deploymentMode=SingleBinary<->SimpleScalable|Monolithic<->SimpleScalable|SimpleScalable|SimpleScalable<->Distributed"]
    fields:
      nodeSelector: {from: [write.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [write.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [write.affinity]}
      topologySpreadConstraints: {from: [write.topologySpreadConstraints]}
      priorityClassName: {from: [write.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: distributor
    kind: Deployment
    files: [templates/distributor/workload.yaml]
    when: [distributor.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [distributor.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [distributor.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [distributor.affinity]}
      topologySpreadConstraints: {from: [distributor.topologySpreadConstraints]}
      priorityClassName: {from: [distributor.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: querier
    kind: Deployment
    files: [templates/querier/workload.yaml]
    when: [querier.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [querier.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [querier.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [querier.affinity]}
      topologySpreadConstraints: {from: [querier.topologySpreadConstraints]}
      priorityClassName: {from: [querier.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: query-frontend
    kind: Deployment
    files: [templates/query-frontend/workload.yaml]
    when: [queryFrontend.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [queryFrontend.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [queryFrontend.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [queryFrontend.affinity]}
      topologySpreadConstraints: {from: [queryFrontend.topologySpreadConstraints]}
      priorityClassName: {from: [queryFrontend.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: query-scheduler
    kind: Deployment
    files: [templates/query-scheduler/workload.yaml]
    when: [queryScheduler.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [queryScheduler.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [queryScheduler.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [queryScheduler.affinity]}
      topologySpreadConstraints: {from: [queryScheduler.topologySpreadConstraints]}
      priorityClassName: {from: [queryScheduler.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: compactor
    kind: StatefulSet
    files: [templates/compactor/workload.yaml]
    when: [compactor.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [compactor.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [compactor.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [compactor.affinity]}
      topologySpreadConstraints: {from: [compactor.topologySpreadConstraints]}
      priorityClassName: {from: [compactor.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: index-gateway
    kind: StatefulSet
    files: [templates/index-gateway/workload.yaml]
    when: [indexGateway.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [indexGateway.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [indexGateway.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [indexGateway.affinity]}
      topologySpreadConstraints: {from: [indexGateway.topologySpreadConstraints]}
      priorityClassName: {from: [indexGateway.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: ingester-zone-a
    kind: StatefulSet
    files: [templates/ingester/workload.yaml]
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
    files: [templates/ingester/workload.yaml]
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
    files: [templates/ingester/workload.yaml]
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
    files: [templates/ruler/workload.yaml]
    when: [ruler.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [ruler.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [ruler.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [ruler.affinity]}
      topologySpreadConstraints: {from: [ruler.topologySpreadConstraints]}
      priorityClassName: {from: [ruler.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: minio
    kind: StatefulSet
    files: [charts/minio/templates/statefulset.yaml, charts/minio/templates/deployment.yaml]
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.nodeSelector]}
      tolerations: {from: [minio.tolerations]}
      affinity: {from: [minio.affinity]}
      priorityClassName: {from: [minio.priorityClassName]}
      runtimeClassName: {from: [minio.runtimeClassName]}
    cases:
    - when: ["minio.mode=standalone"]
      kind: Deployment
  - component: minio-post-job
    kind: Job
    files: [charts/minio/templates/post-job.yaml]
    when: [minio.enabled]
    fields:
      nodeSelector: {from: [minio.postJob.nodeSelector], opaque: true}
      tolerations: {from: [minio.postJob.tolerations]}
      affinity: {from: [minio.postJob.affinity]}
  - component: rollout-operator
    kind: Deployment
    files: [charts/rollout_operator/templates/deployment.yaml]
    when: [rollout_operator.enabled]
    fields:
      nodeSelector: {from: [rollout_operator.nodeSelector]}
      tolerations: {from: [rollout_operator.tolerations]}
      affinity: {from: [rollout_operator.affinity]}
      priorityClassName: {from: [rollout_operator.priorityClassName]}
  - component: table-manager
    kind: Deployment
    files: [templates/table-manager/deployment.yaml]
    when: [tableManager.enabled]
    fields:
      nodeSelector: {from: [tableManager.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [tableManager.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [tableManager.affinity]}
      topologySpreadConstraints: {from: [tableManager.topologySpreadConstraints]}
      priorityClassName: {from: [tableManager.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: bloom-builder
    kind: Deployment
    files: [templates/bloom-builder/workload.yaml]
    when: [bloomBuilder.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [bloomBuilder.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [bloomBuilder.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [bloomBuilder.affinity]}
      topologySpreadConstraints: {from: [bloomBuilder.topologySpreadConstraints]}
      priorityClassName: {from: [bloomBuilder.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: overrides-exporter
    kind: Deployment
    files: [templates/overrides-exporter/workload.yaml]
    when: [overridesExporter.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [overridesExporter.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [overridesExporter.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [overridesExporter.affinity]}
      topologySpreadConstraints: {from: [overridesExporter.topologySpreadConstraints]}
      priorityClassName: {from: [overridesExporter.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: pattern-ingester
    kind: StatefulSet
    files: [templates/pattern-ingester/workload.yaml]
    when: [patternIngester.enabled, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [patternIngester.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [patternIngester.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [patternIngester.affinity]}
      topologySpreadConstraints: {from: [patternIngester.topologySpreadConstraints]}
      priorityClassName: {from: [patternIngester.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: bloom-gateway
    kind: StatefulSet
    files: [templates/bloom-gateway/workload.yaml]
    when: [bloomGateway.enabled, bloomGateway.replicas, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [bloomGateway.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [bloomGateway.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [bloomGateway.affinity]}
      topologySpreadConstraints: {from: [bloomGateway.topologySpreadConstraints]}
      priorityClassName: {from: [bloomGateway.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
  - component: bloom-planner
    kind: StatefulSet
    files: [templates/bloom-planner/workload.yaml]
    when: [bloomPlanner.enabled, bloomPlanner.replicas, "deploymentMode=SimpleScalable<->Distributed|Distributed"]
    fields:
      nodeSelector: {from: [bloomPlanner.nodeSelector, defaults.nodeSelector, loki.nodeSelector]}
      tolerations: {from: [bloomPlanner.tolerations, defaults.tolerations, loki.tolerations]}
      affinity: {from: [bloomPlanner.affinity]}
      topologySpreadConstraints: {from: [bloomPlanner.topologySpreadConstraints]}
      priorityClassName: {from: [bloomPlanner.priorityClassName, defaults.priorityClassName, loki.priorityClassName, global.priorityClassName]}
