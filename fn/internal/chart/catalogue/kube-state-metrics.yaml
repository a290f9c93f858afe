- chart: kube-state-metrics
  version: "8.4.0"
  pods:
  - component: metrics
    kind: Deployment
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
    cases:
    - when: [autosharding.enabled]
      kind: StatefulSet
