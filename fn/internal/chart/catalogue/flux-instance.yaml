- chart: flux-instance
  version: "0.49.0"
  defaults:
    healthcheck: {affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [{matchExpressions: [{key: kubernetes.io/os, operator: In, values: [linux]}]}]}}}}
  pods:
  - component: flux
    apiVersion: fluxcd.controlplane.io/v1
    kind: FluxInstance
    files: [templates/instance.yaml]
    fields:
      priorityClassName: {implied: system-cluster-critical}
  - component: healthcheck
    kind: Job
    files: [templates/healthcheck.yaml]
    when: [healthcheck.enabled]
    fields:
      nodeSelector: {from: [healthcheck.nodeSelector]}
      tolerations: {from: [healthcheck.tolerations]}
      affinity: {from: [healthcheck.affinity]}
