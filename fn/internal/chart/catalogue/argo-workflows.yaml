- chart: argo-workflows
  version: "0.47.5"
  before: "1.0.0"
  defaults:
    controller: {nodeSelector: {kubernetes.io/os: linux}}
    server: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}
  pods:
  - component: workflow-controller
    kind: Deployment
    files: [templates/controller/workflow-controller-deployment.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
  - component: server
    kind: Deployment
    files: [templates/server/server-deployment.yaml]
    when: [server.enabled]
    fields:
      nodeSelector: {from: [server.nodeSelector]}
      tolerations: {from: [server.tolerations]}
      affinity: {from: [server.affinity]}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName]}
- chart: argo-workflows
  version: "1.0.18"
  since: "1.0.0"
  defaults:
    controller: {nodeSelector: {kubernetes.io/os: linux}}
    server: {enabled: true, nodeSelector: {kubernetes.io/os: linux}}
    crds: {install: true, full: true}
  pods:
  - component: workflow-controller
    kind: Deployment
    files: [templates/controller/workflow-controller-deployment.yaml]
    fields:
      nodeSelector: {from: [controller.nodeSelector]}
      tolerations: {from: [controller.tolerations]}
      affinity: {from: [controller.affinity]}
      topologySpreadConstraints: {from: [controller.topologySpreadConstraints]}
      priorityClassName: {from: [controller.priorityClassName]}
  - component: server
    kind: Deployment
    files: [templates/server/server-deployment.yaml]
    when: [server.enabled]
    fields:
      nodeSelector: {from: [server.nodeSelector]}
      tolerations: {from: [server.tolerations]}
      affinity: {from: [server.affinity]}
      topologySpreadConstraints: {from: [server.topologySpreadConstraints]}
      priorityClassName: {from: [server.priorityClassName]}
  - component: crd-install
    kind: Job
    files: [templates/crds-install-job.yaml]
    when: [crds.install, crds.full]
    fields:
      nodeSelector: {from: [crds.upgradeJob.nodeSelector]}
      tolerations: {from: [crds.upgradeJob.tolerations]}
