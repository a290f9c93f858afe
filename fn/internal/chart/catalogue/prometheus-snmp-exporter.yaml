- chart: prometheus-snmp-exporter
  version: "9.17.1"
  defaults:
    kind: Deployment
  pods:
  - component: prometheus-snmp-exporter
    kind: Deployment
    files: [templates/deployment.yaml, templates/daemonset.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: ["kind=DaemonSet"]
      kind: DaemonSet
