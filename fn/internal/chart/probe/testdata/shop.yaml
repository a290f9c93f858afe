- chart: shop
  version: "1.2.0"
  defaults:
    api: {nodeSelector: {kubernetes.io/os: linux}, kind: Deployment}
    workers: {mail: {}}
    cleanup: {enabled: true}
    agent: {tolerations: [{key: example.com/agents, operator: Exists}]}
  pods:
  - component: api
    kind: Deployment
    files: [templates/api.yaml]
    fields:
      nodeSelector: {from: [api.nodeSelector, global.nodeSelector]}
      tolerations: {from: [api.tolerations, global.tolerations]}
      affinity: {from: [api.affinity], computed: true}
      priorityClassName: {from: [api.priorityClassName], implied: shop}
    cases:
    - when: ["api.kind=DaemonSet"]
      kind: DaemonSet
    - when: ["api.kind=StatefulSet"]
      kind: StatefulSet
  - kind: Deployment
    files: [templates/workers.yaml]
    each: workers
    fields:
      nodeSelector: {from: ["workers.*.nodeSelector", global.nodeSelector]}
      tolerations: {from: ["workers.*.tolerations", global.tolerations]}
  - component: cleanup
    kind: Job
    files: [templates/cleanup.yaml]
    when: [cleanup.enabled]
  - component: agent
    kind: DaemonSet
    files: [templates/agent.yaml]
    when: [agent.enabled]
    fields:
      nodeSelector: {from: [agent.nodeSelector, global.nodeSelector], merge: true}
      tolerations: {from: [agent.tolerations], fixed: [{key: node.kubernetes.io/not-ready, operator: Exists}]}
    cases:
    - when: [agent.tolerateAll]
      fields:
        tolerations: {fixed: [{operator: Exists}]}
  - component: sessions
    kind: StatefulSet
    files: [charts/sessions/templates/cache.yaml]
    when: [sessions.enabled]
    fields:
      nodeSelector: {from: [sessions.placement.extraNodeSelector]}
      tolerations: {from: [sessions.placement.tolerations]}
  - component: prometheus
    apiVersion: monitoring.coreos.com/v1
    kind: Prometheus
    files: [templates/prometheus.yaml]
    when: [monitoring.enabled]
    fields:
      nodeSelector: {from: [monitoring.spec.nodeSelector]}
      tolerations: {from: [monitoring.spec.tolerations]}
      affinity: {from: [monitoring.spec.affinity]}
      topologySpreadConstraints: {from: [monitoring.spec.topologySpreadConstraints]}
      priorityClassName: {from: [monitoring.spec.priorityClassName]}
      schedulerName: {from: [monitoring.spec.schedulerName]}
