- chart: kube-state-metrics
  version: "8.4.0"
  pods:
  - component: kube-state-metrics
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [autosharding.enabled]
      kind: StatefulSet
