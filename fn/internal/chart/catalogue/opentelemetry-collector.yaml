- chart: opentelemetry-collector
  version: "0.170.0"
  defaults:
    mode: ""
  pods:
  - component: standalone-collector
    kind: Deployment
    files: [templates/deployment.yaml, templates/statefulset.yaml]
    when: ["mode=deployment|statefulset"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
      runtimeClassName: {from: [runtimeClassName]}
    cases:
    - when: ["mode=statefulset"]
      kind: StatefulSet
  - component: agent
    kind: DaemonSet
    files: [templates/daemonset.yaml]
    when: ["mode=daemonset"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
      runtimeClassName: {from: [runtimeClassName]}
