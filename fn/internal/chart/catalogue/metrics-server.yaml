- chart: metrics-server
  version: "3.13.1"
  defaults:
    priorityClassName: system-cluster-critical
  pods:
  - component: metrics-server
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      schedulerName: {from: [schedulerName]}
