- chart: dragonfly-operator
  version: "1.6.1"
  pods:
  - component: controller
    kind: Deployment
    fields:
      nodeSelector: {from: [manager.nodeSelector]}
      tolerations: {from: [manager.tolerations]}
      affinity: {from: [manager.affinity]}
      topologySpreadConstraints: {from: [manager.topologySpreadConstraints]}
      priorityClassName: {from: [manager.priorityClassName]}
