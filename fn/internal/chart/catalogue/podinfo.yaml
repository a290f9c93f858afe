- chart: podinfo
  version: "6.14.1"
  pods:
  - component: podinfo
    kind: Deployment
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
  - component: redis
    kind: Deployment
    when: [redis.enabled]
