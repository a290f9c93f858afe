- chart: victoria-logs-collector
  version: "0.3.7"
  pods:
  - component: victoria-logs-collector
    kind: DaemonSet
    files: [templates/server.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      runtimeClassName: {from: [runtimeClassName]}
