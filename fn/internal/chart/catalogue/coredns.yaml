- chart: coredns
  version: "1.46.2"
  defaults:
    deployment: {enabled: true}
  pods:
  - component: coredns
    kind: Deployment
    files: [templates/deployment.yaml]
    when: [deployment.enabled]
    fields:
      nodeSelector: {from: [nodeSelector]}
      tolerations: {from: [tolerations]}
      affinity: {from: [affinity]}
      topologySpreadConstraints: {from: [topologySpreadConstraints]}
      priorityClassName: {from: [priorityClassName]}
  - component: autoscaler
    kind: Deployment
    files: [templates/deployment-autoscaler.yaml]
    when: [autoscaler.enabled, "!hpa.enabled"]
    fields:
      nodeSelector: {from: [autoscaler.nodeSelector]}
      tolerations: {from: [autoscaler.tolerations]}
      affinity: {from: [autoscaler.affinity]}
      priorityClassName: {from: [autoscaler.priorityClassName, priorityClassName]}
