- chart: flux-instance
  version: "0.49.0"
  defaults:
    healthcheck: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}
  pods:
  - component: healthcheck
    kind: Job
    when: [healthcheck.enabled]
    fields:
      nodeSelector: {from: [healthcheck.nodeSelector]}
      tolerations: {from: [healthcheck.tolerations]}
      affinity: {from: [healthcheck.affinity]}
