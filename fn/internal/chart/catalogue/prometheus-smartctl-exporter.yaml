- chart: prometheus-smartctl-exporter
  version: "0.17.1"
  defaults:
    tolerations: [{effect: NoSchedule, operator: Exists}]
  pods:
  - component: prometheus-smartctl-exporter
    kind: DaemonSet
    files: [templates/daemonset.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
