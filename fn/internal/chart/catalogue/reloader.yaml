- chart: reloader
  version: "2.2.16"
  pods:
  - component: reloader
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [reloader.deployment.nodeSelector]}
      tolerations: {from: [reloader.deployment.tolerations]}
      affinity: {from: [reloader.deployment.affinity]}
      topologySpreadConstraints: {from: [reloader.deployment.topologySpreadConstraints]}
      priorityClassName: {from: [reloader.deployment.priorityClassName]}
      schedulerName: {from: [reloader.deployment.schedulerName]}
      runtimeClassName: {from: [reloader.deployment.runtimeClassName]}
    cases:
    - when: [reloader.enableHA]
      fields:
        affinity: {from: [reloader.deployment.affinity], computed: true}
