- chart: volsync
  version: "0.16.0"
  pods:
  - component: volsync
    kind: Deployment
    files: [templates/deployment-controller.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
