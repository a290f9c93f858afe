- chart: argo-rollouts
  version: "2.41.0"
  pods:
  - component: rollouts-controller
    kind: Deployment
    files: [templates/controller/deployment.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
  - component: rollouts-dashboard
    kind: Deployment
    files: [templates/dashboard/deployment.yaml]
    when: [dashboard.enabled]
    fields:
      nodeSelector: {from: [dashboard.nodeSelector]}
      tolerations: {from: [dashboard.tolerations]}
      affinity: {from: [dashboard.affinity]}
      topologySpreadConstraints: {from: [dashboard.topologySpreadConstraints]}
      priorityClassName: {from: [dashboard.priorityClassName]}
