- chart: fluent-bit
  version: "0.58.1"
  defaults:
    kind: DaemonSet
  pods:
  - component: fluent-bit
    kind: DaemonSet
    files: [templates/daemonset.yaml, templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: ["kind=Deployment"]
      kind: Deployment
