- chart: argo-workflows
  version: "1.0.18"
  defaults:
    controller: {nodeSelector: {kubernetes.io/os: linux}}
    server: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}
    crds: {install: true, full: true}
  pods:
  - component: workflow-controller
    kind: Deployment
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
  - component: server
    kind: Deployment
    when: [server.enabled]
    fields:
      nodeSelector: {from: [server.nodeSelector]}
      tolerations: {from: [server.tolerations]}
      affinity: {from: [server.affinity]}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName]}
  - component: crd-install
    kind: Job
    when: [crds.install, crds.full]
    fields:
      nodeSelector: {from: [crds.upgradeJob.nodeSelector]}
      tolerations: {from: [crds.upgradeJob.tolerations]}
