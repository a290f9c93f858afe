- chart: dragonfly-operator
  version: "1.6.1"
  pods:
  - component: dragonfly-operator
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [manager.nodeSelector]}
      tolerations: {from: [manager.tolerations]}
      affinity: {from: [manager.affinity]}
      topologySpreadConstraints: {from: [manager.topologySpreadConstraints]}
      priorityClassName: {from: [manager.priorityClassName]}
