- chart: opentelemetry-collector
  version: "0.170.0"
  defaults:
    mode: ""
  pods:
  - component: standalone-collector
    kind: Deployment
    when: ["mode=deployment"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
      runtimeClassName: {from: [runtimeClassName]}
  - component: agent
    kind: DaemonSet
    when: ["mode=daemonset"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
      runtimeClassName: {from: [runtimeClassName]}
  - component: statefulset-collector
    kind: StatefulSet
    when: ["mode=statefulset"]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
      runtimeClassName: {from: [runtimeClassName]}
