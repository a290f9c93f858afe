- chart: trust-manager
  version: "0.24.0"
  defaults:
    nodeSelector: {kubernetes.io/os: linux}
  pods:
  - component: trust-manager
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
