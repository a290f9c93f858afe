- chart: crossplane
  version: "2.3.4"
  defaults:
    rbacManager: {deploy: true}
  pods:
  - component: cloud-infrastructure-controller
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      runtimeClassName: {from: [runtimeClassName]}
  - component: rbac-manager
    kind: Deployment
    files: [templates/rbac-manager-deployment.yaml]
    when: [rbacManager.deploy]
    fields:
      nodeSelector: {from: [rbacManager.nodeSelector]}
      tolerations: {from: [rbacManager.tolerations]}
      affinity: {from: [rbacManager.affinity]}
      topologySpreadConstraints: {from: [rbacManager.topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
      runtimeClassName: {from: [runtimeClassName]}
