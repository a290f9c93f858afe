- chart: sealed-secrets
  version: "2.18.5"
  defaults:
    createController: true
  pods:
  - component: sealed-secrets
    kind: Deployment
    files: [templates/deployment.yaml]
    when: [createController]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
      runtimeClassName: {from: [runtimeClassName]}
