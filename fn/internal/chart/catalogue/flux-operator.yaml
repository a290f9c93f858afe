- chart: flux-operator
  version: "0.49.0"
  defaults:
    affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}
  pods:
  - component: flux-operator
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
