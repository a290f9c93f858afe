- chart: prometheus-snmp-exporter
  version: "9.17.1"
  defaults:
    kind: Deployment
  pods:
  - component: metrics
    kind: Deployment
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
  - component: metrics-daemonset
    kind: DaemonSet
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: ["kind!=DaemonSet"]
      kind: Deployment
