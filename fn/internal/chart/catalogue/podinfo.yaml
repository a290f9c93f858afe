- chart: podinfo
  version: "6.14.1"
  pods:
  - component: podinfo
    kind: Deployment
    files: [templates/deployment.yaml]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
  - component: redis
    kind: Deployment
    files: [templates/redis/deployment.yaml]
    when: [redis.enabled]
