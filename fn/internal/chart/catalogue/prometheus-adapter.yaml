- chart: prometheus-adapter
  version: "5.3.0"
  pods:
  - component: prometheus-adapter
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
