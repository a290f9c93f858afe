- chart: prometheus-blackbox-exporter
  version: "11.17.2"
  defaults:
    kind: Deployment
  pods:
  - component: prometheus-blackbox-exporter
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
