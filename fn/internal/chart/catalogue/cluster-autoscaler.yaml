- chart: cluster-autoscaler
  version: "9.59.0"
  defaults:
    priorityClassName: system-cluster-critical
  pods:
  - component: aws-cluster-autoscaler
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
